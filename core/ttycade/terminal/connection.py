"""The way to a terminal: the local tty, an SSH channel, or memory."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import NamedTuple

import trio

from ttycade.errors import UserError
from ttycade.terminal.capabilities import Capabilities, capabilities_of, is_dec_terminal

DEFAULT_SIZE = (80, 24)


class Profile(NamedTuple):
    """What a terminal can show."""

    capabilities: Capabilities
    colours: int
    unicode: bool
    zone: str = ""
    """Its time zone, for `zones.in_zone`."""


def profile_of(term: str, environment: Mapping[str, str], *, unicode: bool) -> Profile:
    """`unicode` is the guess for when the environment names no locale."""
    if term.lower() == "dumb":
        raise UserError("TERM=dumb cannot move the cursor: use a terminal such as xterm")
    capabilities = capabilities_of(term)
    locale = next(filter(None, map(environment.get, ("LC_ALL", "LC_CTYPE", "LANG"))), None)
    if locale:
        unicode = _may_be_utf8(locale)
    colours = 0 if environment.get("NO_COLOR") else capabilities.colours
    zone = environment.get("TZ", "")[:64]
    return Profile(capabilities, colours, unicode and not is_dec_terminal(term), zone)


def _may_be_utf8(locale: str) -> bool:
    """A name such as en_IN does not say. The terminal will: see `Display`."""
    if "utf8" in locale.lower().replace("-", ""):
        return True
    return locale not in ("C", "POSIX") and "." not in locale and not locale.endswith("@euro")


def usable_size(width: int, height: int, most: tuple[int, int]) -> tuple[int, int]:
    """Serial lines and some clients report no size at all."""
    return min(width or DEFAULT_SIZE[0], most[0]), min(height or DEFAULT_SIZE[1], most[1])


class Connection(ABC):
    def __init__(self, profile: Profile, size: tuple[int, int]) -> None:
        self.profile, self.size = profile, size
        self.on_resize: Callable[[], None] = lambda: None
        self.suspend: Callable[[], None] | None = None
        """Hands the terminal to the shell until `fg`, where there is one."""
        self.congested = False
        """Whether earlier writes are still waiting. While they are, frames are skipped."""

    @abstractmethod
    async def receive(self) -> bytes:
        """Some bytes, or none once the other end has gone."""

    async def receive_within(self, seconds: float) -> bytes | None:
        """None if the other end sends nothing for so long."""
        with trio.move_on_after(seconds):
            return await self.receive()
        return None

    @abstractmethod
    def write(self, data: bytes) -> None:
        """Never blocks and never fails. Nothing is lost while the other end is there."""

    @abstractmethod
    async def drain(self) -> None:
        """Wait until it is no longer congested."""

    def silence(self) -> float | None:
        """Seconds since the other end was heard from, or None if the link cannot die silently.

        A live link is never silent for much more than a second.
        """
        return None

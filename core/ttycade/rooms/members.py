"""Who is on the host. Each has an id and an inbox, and nobody waits for a message to be read."""

import contextlib
import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field

import trio

from ttycade.rooms.live_game import LiveGame

INBOX_SIZE = 32  # more are dropped

TICKET = re.compile(r"seat-[0-9a-f]{24}")

Who = str | int
"""A person: their account, or a guest's id."""


def new_ticket() -> str:
    return f"seat-{secrets.token_hex(12)}"


@dataclass(frozen=True)
class Changed:
    """The lobby, or this member's room, is no longer as it was."""


@dataclass(frozen=True)
class Said:
    """There is a new line of chat."""


@dataclass(frozen=True)
class Notice:
    text: str
    urgent: bool = False


@dataclass(frozen=True)
class SignedInElsewhere:
    """This person has connected again. Leave if your link has died, or else set `heard_from`."""


Message = Changed | Said | Notice | SignedInElsewhere


@dataclass(eq=False)
class Member:
    id: int
    name: str
    inbox: trio.MemorySendChannel[Message]
    guest_id: int
    """It is never used for another person, and a guest who is back after a drop has it again."""
    ticket: str | None = field(default=None, repr=False)
    """A secret that gives them back their place in a room. Only they are ever told it."""
    account: str | None = None
    activity: str = ""
    playing: LiveGame | None = None
    ratings: Mapping[str, int] = field(default_factory=dict)
    """By game."""
    blocked: set[Who] = field(default_factory=set)
    address: str = ""
    heard_from: trio.Event = field(default_factory=trio.Event)

    @property
    def who(self) -> Who:
        return self.account or self.guest_id

    @property
    def counted_as(self) -> tuple[str | None, str]:
        """For rate limits: their account, or a guest's address, which outlives a connection."""
        return self.account, "" if self.account else self.address

    def shares_with(self, other: "Member") -> bool:
        """Whether they have one share of the rooms and places between them."""
        return self.address == other.address or self.counted_as == other.counted_as

    def post(self, message: Message) -> bool:
        """Says whether there was room for it."""
        with contextlib.suppress(trio.WouldBlock):
            self.inbox.send_nowait(message)
            return True
        return False

    async def ask_if_alive(self) -> None:
        """Wait until they have answered, or have gone because their link had died."""
        if self.heard_from.is_set():
            self.heard_from = trio.Event()
        if self.post(SignedInElsewhere()):
            await self.heard_from.wait()

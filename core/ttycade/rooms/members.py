"""Who is on the host. Each has an id and an inbox, and nobody waits for a message to be read."""

import contextlib
import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field

import trio

from ttycade.config.settings import USUAL_PER_ADDRESS
from ttycade.errors import UserError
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


class Members(dict[int, Member]):
    """Those who are connected, by id."""

    def sessions_of(self, who: Who) -> list[Member]:
        return [member for member in self.values() if member.who == who]

    def require_present(self, member: Member) -> None:
        if member.id not in self:
            raise UserError(f"{member.name} has left: find somebody else in the lobby")

    async def end_dead_sessions(self, member: Member, resume: str | None = None) -> None:
        """Wait until this player's other sessions have gone, if their links have died.

        A guest's other session has the ticket `resume`, or plays that replay at its own keyboard.
        """
        for other in list(self.values()):
            match = other.playing.match if other.playing else None
            own_game = match.header.id if match and not match.remote else None
            proved = resume and resume in (other.ticket, own_game)
            same = other.account == member.account and (member.account or proved)
            if same and other is not member and other.id in self:
                await other.ask_if_alive()


def share_of(limits: Mapping[str, int], limit: str) -> int:
    """What one player or address may hold. It leaves a quarter to the others."""
    connections = max(USUAL_PER_ADDRESS, limits["max_per_address"])
    return min(connections, limits[limit] - limits[limit] // 4)

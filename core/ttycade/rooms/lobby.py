"""Who is on the host, and who wants to play whom.

Members are known by id. The lobby leaves messages in their inboxes, and waits for none of them to
be shown.
"""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

import trio

from ttycade.match.messages import Disconnect, Resume
from ttycade.runtime.background import Background
from ttycade.runtime.ticker import Ticker

INBOX_SIZE = 32  # more are dropped


class Changed(NamedTuple):
    """The members or the offers are no longer as they were."""


class Notice(NamedTuple):
    text: str
    urgent: bool = False


class SignedInElsewhere(NamedTuple):
    """Leave if your link has died, or else call `still_here`."""


Message = Changed | Notice | SignedInElsewhere


class Entrant(NamedTuple):
    """Somebody in a seat of a new game, with their own values of its personal options."""

    name: str
    account: str | None
    personal: Mapping[str, int]


@dataclass(eq=False)
class LiveGame:
    """A match that can be watched. In a remote one, `members` has the id in each seat."""

    ticker: Ticker
    disk_error: Callable[[], str | None]
    wins: tuple[int, ...] = ()
    members: list[int] = field(default_factory=list)

    @property
    def title(self) -> str:
        match = self.ticker.match
        return f"{match.spec.title} {match.header.setup.mode}"


@dataclass
class Member:
    name: str
    inbox: trio.MemorySendChannel[Message]
    account: str | None = None
    playing: LiveGame | None = None
    heard_from: trio.Event = field(default_factory=trio.Event)


class NewMatch(NamedTuple):
    game: str
    options: Mapping[str, object]
    offerer: Entrant
    side: int = 0
    wins: tuple[int, ...] = ()


@dataclass(eq=False)
class Offer:
    """An open table; or, with `to`, a challenge to a member or to whoever has an account."""

    by: int
    match: NewMatch | str
    """A new one, or the id of a replay to continue."""
    title: str
    to: int | str | None = None
    answered: trio.Event = field(default_factory=trio.Event)
    accepted: LiveGame | None = None


class Lobby:
    def __init__(self, background: Background) -> None:
        self.members: dict[int, Member] = {}
        self.offers: list[Offer] = []
        self._background, self._ids = background, count(1)
        self._matches: list[LiveGame] = []
        self._browsing: set[int] = set()

    def join(self) -> tuple[int, trio.MemoryReceiveChannel[Message]]:
        """A new member's id and inbox. They are named as a guest."""
        taken = {member.name for member in self.members.values()}
        name = next(name for n in count(1) if (name := f"Guest {n}") not in taken)
        inbox, messages = trio.open_memory_channel[Message](INBOX_SIZE)
        self.members[member := next(self._ids)] = Member(name, inbox)
        return member, messages

    def leave(self, member: int) -> None:
        self.members.pop(member).heard_from.set()
        for offer in [offer for offer in self.offers if offer.to == member]:
            self.decline(offer)
        for game in self._matches:
            self._notice_vacancies(game)
        self._changed()

    def describe(self, who: int, name: str, account: str | None, playing: LiveGame | None) -> None:
        member = self.members[who]
        member.name, member.account, member.playing = name, account, playing
        self._changed()

    @contextlib.contextmanager
    def browsing(self, member: int) -> Iterator[None]:
        """Only those who are looking at the lobby hear of every change."""
        self._browsing.add(member)
        try:
            yield
        finally:
            self._browsing.remove(member)

    async def take_over(self, member: int) -> None:
        """Wait until this player's other sessions have gone, if their links have died."""
        account = self.members[member].account
        for other_id, other in list(self.members.items()):
            if other_id != member and other.account == account and other_id in self.members:
                if other.heard_from.is_set():
                    other.heard_from = trio.Event()
                if self._post(other_id, SignedInElsewhere()):
                    await other.heard_from.wait()

    def still_here(self, member: int) -> None:
        self.members[member].heard_from.set()

    def offers_for(self, member: int) -> list[Offer]:
        whom = (None, member, self.members[member].account)
        return [offer for offer in self.offers if offer.by != member and offer.to in whom]

    def crossing(self, offer: Offer) -> Offer | None:
        """The same challenge the other way round: two people who make those have agreed."""
        for theirs in self.offers_for(offer.by):
            if theirs.to and theirs.title == offer.title and theirs.by in self._challenged(offer):
                return theirs
        return None

    def publish(self, offer: Offer, notice: str) -> None:
        self.offers.append(offer)
        for member in self._challenged(offer):
            self._post(member, Notice(notice, urgent=True))
        self._changed()

    def cancel(self, offer: Offer) -> bool:
        """For the offerer. Says whether it was still open."""
        if was_open := self.withdraw(offer):
            text = f"{self.members[offer.by].name} is no longer waiting for you"
            for member in self._challenged(offer):
                self._post(member, Notice(text))
        return was_open

    def withdraw(self, offer: Offer) -> bool:
        """Says whether it was still open."""
        if offer not in self.offers:
            return False
        self.offers.remove(offer)
        self._changed()
        return True

    def decline(self, offer: Offer) -> None:
        if self.withdraw(offer):
            offer.answered.set()

    def run_match(self, game: LiveGame, afterwards: Callable[[], None]) -> None:
        """A remote match outlives either connection."""

        async def run() -> None:
            try:
                async with game.ticker.running():
                    await game.ticker.ended()
            finally:
                self._matches.remove(game)
                afterwards()

        self._matches.append(game)
        self._notice_vacancies(game)
        self._background.start(run)

    def seat_kept_for(self, member: int) -> LiveGame | None:
        """Gives a player back the seat that they dropped out of, while its grace period lasts."""
        account = self.members[member].account
        for game in self._matches:
            for seat, owner in enumerate(game.ticker.match.header.accounts):
                vacant = game.members[seat] not in self.members or game.members[seat] == member
                if account and owner == account and vacant and game.ticker.match.live:
                    game.members[seat] = member
                    return game
        return None

    def _notice_vacancies(self, game: LiveGame) -> None:
        for seat, member in enumerate(game.members):
            if member not in self.members:
                game.ticker.send(Disconnect(seat))
                game.ticker.send(Resume(seat))

    def _challenged(self, offer: Offer) -> Sequence[int]:
        return [
            m
            for m in self.members
            if offer.to and offer.to in (m, self.members[m].account) and m != offer.by
        ]

    def _changed(self) -> None:
        for member in self._browsing:
            self._post(member, Changed())

    def _post(self, member: int, message: Message) -> bool:
        try:
            self.members[member].inbox.send_nowait(message)
        except trio.WouldBlock:
            return False
        return True

"""Who is on the host, and who wants to play whom."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count

import trio

from ttycade.arcade.referee import Referee, RemoteSeat
from ttycade.arcade.services import Services
from ttycade.arcade.starts import Continue, NewGame
from ttycade.arcade.table import Table
from ttycade.arcade.visit import Visit

NOTICE_SECONDS = 8
LISTEN_SECONDS = 0.1


@dataclass(eq=False)
class Offer:
    """An open table; or, with `to`, a challenge to a visitor or to whoever has an account."""

    by: Visit
    start: NewGame | Continue
    title: str
    to: Visit | str | None = None
    tally: tuple[int, ...] = (0, 0)
    side: int = 0
    """The offerer's seat in a new game."""
    notice: str = ""
    """What the other is told, if this is no ordinary challenge."""
    answered: trio.Event = field(default_factory=trio.Event)
    seat: RemoteSeat | None = None
    """The offerer's, once it has been accepted."""
    abandoned: bool = False

    def is_for(self, visit: Visit) -> bool:
        return visit is not self.by and (self.to is None or self.to in (visit, visit.account))

    def matches(self, other: "Offer") -> bool:
        """Two people who offer each other the same thing have agreed."""
        personal = self.to is not None and other.to is not None
        mutual = personal and self.is_for(other.by) and other.is_for(self.by)
        return mutual and self.title == other.title


class Lobby:
    def __init__(self) -> None:
        self.visits: dict[Visit, trio.Event] = {}
        """Each with an event that is set when it has gone."""
        self.offers: list[Offer] = []
        self._listeners: list[Callable[[], None]] = []
        self._referees: list[Referee] = []

    def changed(self) -> None:
        for listener in list(self._listeners):
            listener()

    @contextlib.contextmanager
    def listening(self, listener: Callable[[], None]) -> Iterator[None]:
        self._listeners.append(listener)
        try:
            yield
        finally:
            self._listeners.remove(listener)

    @contextlib.contextmanager
    def present(self, visit: Visit) -> Iterator[None]:
        taken = {other.guest_name for other in self.visits}
        visit.guest_name = next(name for n in count(1) if (name := f"Guest {n}") not in taken)
        self.visits[visit] = trio.Event()
        try:
            yield
        finally:
            self.visits.pop(visit).set()
            for offer in [offer for offer in self.offers if offer.to is visit]:
                self.decline(offer)
            self.changed()

    async def identified(self, visit: Visit) -> None:
        """A player who comes back takes over from their sessions whose links have died."""
        for other, gone in list(self.visits.items()):
            same = other is not visit and visit.account and other.account == visit.account
            if same and await _link_has_died(other, gone):
                other.session.quit()
                await gone.wait()
        self.changed()

    @contextlib.contextmanager
    def offering(self, offer: Offer) -> Iterator[None]:
        self.offers.append(offer)
        challenge = f"{offer.by.name} challenges you to {offer.title}: see Lobby"
        for visit in self._challenged(offer):
            visit.session.announce(offer.notice or challenge, NOTICE_SECONDS)
            visit.speaker.effect("highlight")
        self.changed()
        try:
            yield
        except BaseException:
            offer.abandoned = True
            if offer.seat:
                offer.seat.leave(on_purpose=False)
            raise
        finally:
            self.cancel(offer)

    def cancel(self, offer: Offer) -> bool:
        """For the offerer. Says whether it was still open."""
        if was_open := self.withdraw(offer):
            for visit in self._challenged(offer):
                visit.session.announce(f"{offer.by.name} is no longer waiting for you")
        return was_open

    def withdraw(self, offer: Offer) -> bool:
        """Says whether it was still open."""
        if offer not in self.offers:
            return False
        self.offers.remove(offer)
        self.changed()
        return True

    def decline(self, offer: Offer) -> None:
        if self.withdraw(offer):
            offer.answered.set()

    def referee(self, table: Table, services: Services) -> Referee:
        self._referees = [referee for referee in self._referees if not referee.closed]
        self._referees.append(referee := Referee(table))
        services.start(referee.run)
        return referee

    def seat_kept_for(self, visit: Visit) -> RemoteSeat | None:
        """One that this player dropped out of, while its grace period lasts."""
        live = (referee for referee in self._referees if not referee.closed)
        empty = (seat for referee in live for seat in referee.seats if seat.vacant)
        return next(
            (seat for seat in empty if seat.account and seat.account == visit.account), None
        )

    def _challenged(self, offer: Offer) -> list[Visit]:
        return [visit for visit in self.visits if offer.to is not None and offer.is_for(visit)]


async def _link_has_died(visit: Visit, gone: trio.Event) -> bool:
    """A player can be back before the silence is long enough to tell. For a game, wait and see."""
    since, connection = trio.current_time(), visit.session.connection
    while visit.table and not visit.link_is_silent and not gone.is_set():
        if (connection.silence() or 0) <= trio.current_time() - since:
            break
        await trio.sleep(LISTEN_SECONDS)
    return visit.link_is_silent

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


@dataclass(eq=False)
class Offer:
    """An open table; or, with `to`, a challenge to a visitor or to whoever has an account."""

    by: Visit
    start: NewGame | Continue
    title: str
    to: Visit | str | None = None
    tally: tuple[int, ...] = (0, 0)
    answered: trio.Event = field(default_factory=trio.Event)
    seat: RemoteSeat | None = None
    """The offerer's, once it has been accepted."""

    def is_for(self, visit: Visit) -> bool:
        return visit is not self.by and (self.to is None or self.to in (visit, visit.account))


class Lobby:
    def __init__(self) -> None:
        self.visits: dict[Visit, trio.Event] = {}
        """Each with an event that is set when it has gone."""
        self.offers: list[Offer] = []
        self._listeners: list[Callable[[], None]] = []
        self._referees: list[Referee] = []
        self._guests = count(1)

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
        visit.guest_name = f"Guest {next(self._guests)}"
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
            if same and other.link_is_silent:
                other.session.quit()
                await gone.wait()
        self.changed()

    @contextlib.contextmanager
    def offering(self, offer: Offer) -> Iterator[None]:
        self.offers.append(offer)
        for visit in self.visits:
            if offer.to is not None and offer.is_for(visit):
                visit.session.notify(
                    f"{offer.by.name} challenges you to {offer.title}: see Lobby", 8
                )
                visit.speaker.effect("highlight")
        self.changed()
        try:
            yield
        finally:
            self.withdraw(offer)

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

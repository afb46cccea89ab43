"""A match in play, with what those who play or watch it need besides."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ttycade.rooms.room import Entrant
from ttycade.rooms.series import Series
from ttycade.runtime.ticker import Ticker


@dataclass(eq=False)
class LiveGame:
    ticker: Ticker
    disk_error: Callable[[], str | None]
    series: Series | None = None
    """As it stood before this game, by the match's seats."""
    counts: bool = True
    """A retry or a take-over leaves the series alone."""
    entrants: Sequence[Entrant] = ()
    """By seat, in a room on a host."""

    @property
    def title(self) -> str:
        match = self.ticker.match
        return f"{match.spec.title} {match.header.setup.mode}"

    @property
    def wins(self) -> tuple[int, ...]:
        return self.series.wins if self.series else ()

    def series_after(self) -> Series | None:
        outcome = self.ticker.match.simulation.outcome
        if self.series and self.counts and outcome is not None:
            return self.series.after(outcome.winner)
        return self.series

    def seats_left_to(self, entrants: Sequence[Entrant]) -> list[int]:
        """Their seats in the match, or none once they have forfeited."""
        seats = [seat for seat, entrant in enumerate(self.entrants) if entrant in entrants]
        return [] if all(self.ticker.match.seats[seat].forfeited for seat in seats) else seats

"""A game in play in a room, at one keyboard or on a host."""

from collections.abc import Sequence

from ttycade.engine.resolve import mode_named
from ttycade.engine.spec import Mode
from ttycade.match.match import Match
from ttycade.match.pause_policy import PausePolicy
from ttycade.rooms.room import Entrant
from ttycade.rooms.series import Series
from ttycade.runtime.ticker import Ticker
from ttycade.runtime.workers import Workers
from ttycade.store.recording import Recording


class LiveGame:
    """A match, with the ticker that keeps its time and the recording that stores it."""

    def __init__(self, recording: Recording, policy: PausePolicy, workers: Workers) -> None:
        self.recording = recording
        self.match = Match(
            recording.recorder,
            policy,
            recording.marks,
            recording.held,
            contest_has_closed=lambda: recording.seconds_to_close() <= 0,
        )
        self.ticker = Ticker(self.match, workers, recording.path)
        self.series: Series | None = None
        """As it stood before this game, by the match's seats."""
        self.counts = True
        """A retry or a take-over leaves the series alone."""
        self.entrants: Sequence[Entrant] = ()
        """By seat, in a room on a host."""

    @property
    def mode(self) -> Mode:
        return mode_named(self.match.spec, self.match.header.setup.mode)

    @property
    def title(self) -> str:
        return f"{self.match.spec.title} {self.mode.name}"

    @property
    def wins(self) -> tuple[int, ...]:
        return self.series.wins if self.series else ()

    @property
    def places(self) -> Sequence[int] | None:
        """For `Room.end`. None until it is over, and for a game that is no part of a series."""
        return self.match.simulation.places() if self.series and self.counts else None

    def series_after(self) -> Series | None:
        outcome = self.match.simulation.outcome
        if self.series and self.counts and outcome is not None:
            return self.series.after(self.match.simulation.winners())
        return self.series

    def seats_left_to(self, entrants: Sequence[Entrant]) -> list[int]:
        """Their seats in the match, or none once they have forfeited."""
        seats = [seat for seat, entrant in enumerate(self.entrants) if entrant in entrants]
        return [] if all(self.match.seats[seat].forfeited for seat in seats) else seats

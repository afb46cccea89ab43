"""The input window: keys wait here until no earlier key can still arrive.

Over a slow link a key is stamped with the instant that its player saw, which is in the past. So the
recorded game trails the present. With no delay it trails by nothing, and no key ever waits.
"""

from bisect import insort
from operator import attrgetter

from ttycade.engine.game import Input
from ttycade.engine.simulation import Simulation
from ttycade.replay.recorder import Recorder

FORFEIT = ""
"""As an input's action: its seat leaves the game. It takes its turn among the keys."""


def play(game: Simulation | Recorder, item: Input) -> None:
    if item.action == FORFEIT:
        game.advance(item.ms)
        game.forfeit(item.seat)
    else:
        game.apply(*item)


class InputWindow:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder, simulation = recorder, recorder.simulation
        self.waiting: list[Input] = []
        """In order of time, and of arrival within one millisecond."""
        self.floors = [simulation.now_ms] * simulation.setup.players
        """By seat, the earliest time that its next key can have."""

    def add(self, item: Input) -> Input:
        """Returns it as it will be recorded: never before its seat's floor."""
        if item.ms < self.floors[item.seat]:
            item = item._replace(ms=self.floors[item.seat])
        self.floors[item.seat] = item.ms
        insort(self.waiting, item, key=attrgetter("ms"))
        return item

    def raise_floor(self, seat: int, ms: int) -> None:
        if ms > self.floors[seat]:
            self.floors[seat] = ms

    def confirm(self, to_ms: int) -> None:
        """Record the game up to an instant that no floor is below."""
        while self.waiting and self.waiting[0].ms <= to_ms:
            play(self._recorder, self.waiting.pop(0))
        self._recorder.advance(to_ms)

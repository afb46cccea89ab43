"""The game as it will be if no more keys arrive. It is what a screen shows over a slow link."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ttycade.engine.game import Facts, Game, Input, Outcome
from ttycade.engine.simulation import Simulation
from ttycade.errors import blaming
from ttycade.match.input_window import play

EVERY_PANE = -1


class Hold(NamedTuple):
    """Something irreversible at `ms`, which a key in flight may yet undo; and the game before."""

    ms: int
    before: Game


class Prediction:
    """It is good until a key arrives that it cannot `take`, or it `is_outdated`.

    A pane is held at its last frame before a lock, a death or the end, until that is certain.
    """

    def __init__(self, truth: Simulation, waiting: Sequence[Input]) -> None:
        self.simulation = truth.copy()
        self.holds: dict[int, Hold] = {}
        self._truth, self._inputs = truth, list(waiting)
        self._played, self._changed_ms = 0, truth.now_ms
        self._marks = _marks(truth)

    def take(self, item: Input) -> bool:
        """Have `advance` play a new key, which saves a copy. False if anything came after it."""
        simulation = self.simulation
        if item.ms < self._changed_ms or self._played < len(self._inputs) or simulation.outcome:
            return False
        self._inputs = [*(each for each in self._inputs if each.ms > self._truth.now_ms), item]
        self._played = len(self._inputs) - 1
        simulation.now_ms = self._changed_ms  # only the clock has moved since then
        return True

    def advance(self, to_ms: int, floors: Sequence[int]) -> None:
        simulation, inputs = self.simulation, self._inputs
        while simulation.outcome is None:
            if self._played < len(inputs) and inputs[self._played].ms < simulation.due_ms:
                play(simulation, inputs[self._played])
                self._played += 1
            elif simulation.due_ms <= to_ms:
                simulation.advance(simulation.due_ms)
            else:
                simulation.advance(to_ms)
                return
            self._changed_ms = simulation.now_ms
            if (marks := _marks(simulation)) != self._marks:
                self._hold([p for p in marks if marks[p] != self._marks.get(p)], floors)
                self._marks = marks

    def is_outdated(self, floors: Sequence[int]) -> bool:
        return any(hold.ms <= _floor(pane, floors) for pane, hold in self.holds.items())

    def shown(self) -> Game:
        return _WithHolds(self.simulation.game, self.holds) if self.holds else self.simulation.game

    def _hold(self, panes: Sequence[int], floors: Sequence[int]) -> None:
        ms = self.simulation.now_ms
        if panes := [p for p in panes if p not in self.holds and ms > _floor(p, floors)]:
            before = self._truth.copy()  # which may have moved on, but not past a floor
            for item in self._inputs:
                if self._truth.now_ms < item.ms < ms:
                    play(before, item)
            before.advance(ms - 1)
            self.holds |= dict.fromkeys(panes, Hold(ms, before.game))


class _WithHolds(Game):
    """Only for drawing."""

    def __init__(self, game: Game, holds: dict[int, Hold]) -> None:
        self._whole = holds[EVERY_PANE].before if EVERY_PANE in holds else game
        self._holds = holds

    def panes(self) -> Sequence[object]:
        return [
            self._holds[index].before.panes()[index] if index in self._holds else pane
            for index, pane in enumerate(self._whole.panes())
        ]

    def facts(self) -> list[Facts]:
        return self._whole.facts()

    def outcome(self) -> Outcome | None:
        return None

    def apply(self, *_: Any) -> None:
        raise TypeError("a game with held panes cannot be played")


def _floor(pane: int, floors: Sequence[int]) -> int:
    """Only a seat's own keys can change its pane at once. Any key can change the whole."""
    return min(floors) if pane == EVERY_PANE else floors[pane]


def _marks(simulation: Simulation) -> dict[int, object]:
    """By pane, a value that changes with each irreversible event."""
    spec, game, outcome = simulation.spec, simulation.game, simulation.outcome
    with blaming(spec.id):
        value: Any = spec.irreversible and spec.irreversible(game)
        panes = game.panes()
    if len(panes) != simulation.setup.players or len(panes) == 1:
        return {EVERY_PANE: (outcome, value)}
    by_pane = isinstance(value, tuple) and len(value) == len(panes)
    marks: dict[int, object] = {EVERY_PANE: (outcome, None if by_pane else value)}
    for index, pane in enumerate(panes):
        marks[index] = getattr(pane, "over", None), value[index] if by_pane else None
    return marks

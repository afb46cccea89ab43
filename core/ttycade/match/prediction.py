"""The game as it will be if no more keys arrive. It is what a screen shows over a slow link."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ttycade.engine.game import Facts, Game, Input, Outcome
from ttycade.engine.seeds import OutOfDraws
from ttycade.engine.simulation import MAX_GAME_MS, Simulation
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


class Forecast:
    """What screens show of a recorded game: the game itself, or a prediction while that differs.

    A prediction costs a copy, so none is made until it would differ, and then it is kept.
    """

    def __init__(self, truth: Simulation) -> None:
        self._truth = truth
        self._prediction: Prediction | None = None
        self.lacks_draw = False
        """Whether it stands before a draw of a hidden seed that has not been told yet."""

    @property
    def due_ms(self) -> int:
        """When what is shown next changes by itself."""
        simulation = self._prediction.simulation if self._prediction else self._truth
        return MAX_GAME_MS if simulation.outcome or self.lacks_draw else simulation.due_ms

    def shown(self) -> Game:
        return self._prediction.shown() if self._prediction else self._truth.game

    def certain_ms(self, delays: Sequence[int]) -> list[int]:
        """When each pane that is held can move on, given how late each seat's keys may be."""
        holds = self._prediction.holds if self._prediction else {}
        return [h.ms + (max(delays) if p == EVERY_PANE else delays[p]) for p, h in holds.items()]

    def drop(self) -> None:
        self._prediction, self.lacks_draw = None, False

    def take(self, item: Input) -> None:
        """A new input, which is among those that wait at the next `update`."""
        if self._prediction and not self.lacks_draw and not self._prediction.take(item):
            self.drop()

    def update(self, waiting: Sequence[Input], now_ms: int, floors: Sequence[int]) -> None:
        if self.lacks_draw:
            return
        prediction = self._prediction
        if not waiting and now_ms < (self._truth.now_ms + 1 if prediction else self._truth.due_ms):
            self._prediction = None
            return
        if not prediction or prediction.is_outdated(floors):
            prediction = Prediction(self._truth, waiting)
        try:
            prediction.advance(now_ms, floors)
        except OutOfDraws:
            at_ms, self.lacks_draw = prediction.simulation.now_ms, True
            prediction = Prediction(self._truth, [item for item in waiting if item.ms < at_ms])
            prediction.advance(at_ms - 1, floors)
        self._prediction = prediction

    def peek(self, waiting: Sequence[Input], now_ms: int, floors: Sequence[int]) -> Simulation:
        """The predicted game, whether or not a screen needs it."""
        if not (prediction := self._prediction):
            (prediction := Prediction(self._truth, waiting)).advance(now_ms, floors)
        return prediction.simulation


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

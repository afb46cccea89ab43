"""Checks for game authors. Call them from your own tests."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from ttycade.engine import simulate as simulating
from ttycade.engine.catalog import fault_of
from ttycade.engine.game import EDGES, Input
from ttycade.engine.generator import Generator
from ttycade.engine.layout import draw_game, size_needed
from ttycade.engine.resolve import player_counts, resolve
from ttycade.engine.simulation import Simulation
from ttycade.engine.spec import GameSpec
from ttycade.graphics.canvas import Canvas, sheet_of
from ttycade.graphics.theme import theme_for
from ttycade.graphics.view import View
from ttycade.replay.codec import decode
from ttycade.replay.playback import play
from ttycade.replay.recorder import Recorder
from ttycade.replay.records import Header

__all__ = ["check_game", "screen_text"]

_THEMES = (theme_for(), theme_for("light"), theme_for(colours=0, ascii=True))
_GAPS_MS = (0, 0, 1, 15, 40, 120, 400)
_BeforeInput = Callable[[Simulation, int], Simulation]


def check_game(
    spec: GameSpec,
    *,
    seeds: int = 3,
    inputs: int = 150,
    options: Mapping[str, object] | None = None,
) -> None:
    """Play every mode at random, alone and in pairs. Raises AssertionError if it would not replay.

    The facts must be the same when played again, however time is sliced, from a copy, from a
    replay file, and with drawing in between; and drawing must stay inside the declared size.
    `options` are added to each game; a "mode" among them checks that mode alone.
    """
    if fault := fault_of(spec):
        raise AssertionError(f"the arcade would refuse this game: {fault}")
    for mode in spec.modes:
        chosen = {"mode": mode.name, **(options or {})}
        for players in player_counts(spec, mode) if chosen["mode"] == mode.name else ():
            for seed in range(seeds):
                _Trial(spec, seed, players, chosen, inputs).check()


def screen_text(
    game: str | GameSpec,
    *,
    seed: int = 0,
    players: int = 1,
    options: Mapping[str, object] | None = None,
    inputs: Iterable[Sequence[object]] = (),
    until_ms: int | None = None,
    size: tuple[int, int] = (80, 24),
) -> str:
    """What a monochrome terminal shows after `simulate` with the same arguments."""
    simulation = simulating.run(game, seed, players, options, inputs, until_ms)
    canvas = Canvas(*size)
    view = View(now_ms=simulation.now_ms, theme=theme_for(colours=0), running=False)
    draw_game(simulation.spec, simulation.game, canvas, view)
    return "\n".join(canvas.lines())


class _Trial:
    """One random game, played in several ways that must agree."""

    def __init__(
        self, spec: GameSpec, seed: int, players: int, options: Mapping[str, object], count: int
    ) -> None:
        self.spec, self.setup = spec, resolve(spec, seed, players, options)
        self.random = random = Generator(seed, "check")
        self.inputs, ms, actions = [], 0, list(spec.actions)
        for _ in range(count):
            ms += random.choice(_GAPS_MS)
            seat, action = random.below(players), random.choice(actions)
            self.inputs.append(Input(ms, seat, action, random.choice(EDGES)))
        self.end_ms = ms + 2000

    def check(self) -> None:
        expected = self._history(lambda simulation, _: simulation)
        ways: dict[str, _BeforeInput] = {
            "when played again (does it read the clock, or global random numbers?)": lambda s, _: s,
            "when time is sliced another way": self._in_slices,
            "from a pickled copy": lambda s, _: Simulation(self.spec, self.setup, s.snapshot()),
            "with drawing in between (does drawing change the game?)": self._drawn,
        }
        for way, before_input in ways.items():
            self._require(self._history(before_input) == expected, f"the facts differ {way}")
        self._require(self._replayed() == expected[-1], "the facts differ in its replay")

    def _require(self, holds: bool, fault: str) -> None:
        if not holds:
            game = f"{self.spec.id} (mode {self.setup.mode}, players {self.setup.players}"
            raise AssertionError(f"{game}, seed {self.setup.seed}): {fault}")

    def _history(self, before_input: _BeforeInput) -> list[dict[str, Any]]:
        simulation = Simulation(self.spec, self.setup)
        history = [self._result(simulation)]
        for item in self.inputs:
            simulation = before_input(simulation, item.ms)
            simulation.apply(*item)
            history.append(self._result(simulation))
        simulation.advance(self.end_ms)
        return [*history, self._result(before_input(simulation, self.end_ms))]

    def _result(self, simulation: Simulation) -> dict[str, Any]:
        facts = simulation.game.facts()
        scored = all(type(seat.get("score")) is int for seat in facts)
        self._require(len(facts) == self.setup.players and scored, "each seat needs an int score")
        try:
            json.loads(json.dumps(facts), parse_float=int)
        except (TypeError, ValueError):
            self._require(False, "facts must be JSON values, with no floats")
        return simulation.result()

    def _in_slices(self, simulation: Simulation, to_ms: int) -> Simulation:
        for _ in range(3):
            simulation.advance(simulation.now_ms + self.random.below(to_ms - simulation.now_ms + 1))
        return simulation

    def _drawn(self, simulation: Simulation, to_ms: int) -> Simulation:
        self._in_slices(simulation, to_ms)
        width, height = size_needed(self.spec, simulation.game)
        spare = self.random.choice((0, 0, 1, 7, 40))
        canvas = Canvas(width + 2 * spare, height + spare)
        view = View(now_ms=simulation.now_ms, theme=self.random.choice(_THEMES))
        draw_game(self.spec, simulation.game, canvas, view)
        size = f"{canvas.width}x{canvas.height}"
        self._require(not sheet_of(canvas).clipped, f"drawing leaves a canvas of {size}")
        return simulation

    def _replayed(self) -> dict[str, Any]:
        data = bytearray()
        recorder = Recorder.start(Header.new(self.spec, self.setup), self.spec, data.extend)
        for item in self.inputs:
            recorder.apply(*item)
        recorder.advance(self.end_ms)
        recorder.checkpoint()
        return play(decode(bytes(data)), self.spec).result()

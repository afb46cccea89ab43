"""One random game, played in several ways that must agree."""

import contextlib
import json
from collections.abc import Callable, Iterator
from string import ascii_lowercase
from typing import Any

from ttycade.engine import bots, contract
from ttycade.engine.game import EDGES, Input, Moment
from ttycade.engine.generator import Generator
from ttycade.engine.inputs import CELL_RANGE, MAX_TEXT_LENGTH
from ttycade.engine.options import Setup
from ttycade.engine.resolve import mode_named, rankings_of
from ttycade.engine.simulation import Simulation
from ttycade.engine.spec import BOT_LEVELS, GameSpec
from ttycade.errors import BrokenGameError, blaming, place_of
from ttycade.replay.codec import decode
from ttycade.replay.desync import first_difference
from ttycade.replay.playback import play
from ttycade.replay.recorder import Recorder
from ttycade.replay.records import Header
from ttycade.testing.drawing import drawing_fault
from ttycade.testing.outside import refusing_the_outside

History = list[dict[str, Any]]
"""The result at the start, after each input, and at the end."""

GAPS_MS = (0, 0, 1, 15, 40, 120, 400)
_ODD_TEXTS = (" ", "Zoë 蛇 #1", "w" * MAX_TEXT_LENGTH)
_BeforeInput = Callable[[Simulation, int], Simulation]


class Trial:
    def __init__(self, spec: GameSpec, setup: Setup, count: int, option: str = "") -> None:
        """`option` is the one that this trial varies, to be named in a failure."""
        self.spec, self.setup, self._option = spec, setup, option
        self._random = Generator(setup.seed, "check")
        self.inputs, ms = list[Input](), 0
        for _ in range(count):
            ms += self._random.choice(GAPS_MS)
            self.inputs.append(self.random_input(ms))
        self.end_ms = ms + 2000
        self.expected: History = []

    def check(self) -> None:
        ways: dict[str, _BeforeInput] = {
            "when played again (does it read the clock, or global random numbers?)": lambda s, _: s,
            "when time is sliced another way": self._in_slices,
            "from a pickled copy": lambda simulation, _: simulation.copy(),
            "with drawing in between (does drawing change the game?)": self.drawn,
        }
        with self.reporting():
            is_first = not (self.setup.seed or self._option)  # watching every call is slow
            with refusing_the_outside(self.spec) if is_first else contextlib.nullcontext():
                self.expected = self.history(self.inspected)
            self._check_rankings()
            for way, before_input in ways.items():
                self.compare(self.history(before_input), way)
            self._require(self._replayed() == self.expected[-1], "the facts differ in its replay")

    def check_bot(self) -> None:
        levels = list(BOT_LEVELS)
        if self.spec.bot_speed:
            levels.append(bots.with_speed(levels[-1], 2))
        with self.reporting():
            for level in levels if self.spec.bot else ():
                simulation = Simulation(self.spec, self.setup)
                for _ in range(3):
                    self._play_a_plan(simulation, level)

    def history(self, before_input: _BeforeInput = lambda simulation, _: simulation) -> History:
        simulation = Simulation(self.spec, self.setup)
        history = [self.result(simulation)]
        for item in self.inputs:
            simulation = before_input(simulation, item.ms)
            self._play(simulation, item)
            history.append(self.result(simulation))
        simulation.advance(self.end_ms)
        return [*history, self.result(before_input(simulation, self.end_ms))]

    def compare(self, history: History, way: str) -> None:
        for number, (wanted, found) in enumerate(zip(self.expected, history, strict=True)):
            if wanted != found:
                played = self.inputs[:number]
                last = f"after the input {played[-1].row()}" if played else "before any input"
                detail = first_difference(wanted["seats"], found["seats"]) or "it ends differently"
                place = place_of(self.spec.draw) if "drawing" in way else self.spec.place("create")
                self._require(
                    False, f"{place}the facts differ {way}: at {found['ms']} ms, {last}, {detail}"
                )

    def _play(self, game: Simulation | Recorder, item: Input) -> None:
        game.apply(*item)
        if self.setup.players > 2 and item is self.inputs[len(self.inputs) // 2]:
            game.forfeit(item.seat)

    def random_input(self, ms: int) -> Input:
        random = self._random
        seat, action = random.below(self.setup.players), random.choice(list(self.spec.actions))
        edge = random.choice(EDGES)
        if action == self.spec.text_action:
            word = "".join(random.choice(ascii_lowercase) for _ in range(1 + random.below(6)))
            return Input(
                ms, seat, action, "tap", word if random.below(8) else random.choice(_ODD_TEXTS)
            )
        if action in self.spec.clicks and edge != "tap":
            limit = random.choice((4, 8, 8, 16, 32, len(CELL_RANGE)))  # a script may name any cell
            return Input(ms, seat, action, "tap", (random.below(limit), random.below(limit)))
        return Input(ms, seat, action, edge)

    def _require(self, holds: object, fault: str) -> None:
        if not holds:
            raise AssertionError(f"{self.title()}: {fault}")

    def title(self) -> str:
        seed, players, options, _ = self.setup
        varied = f", {self._option}={options[self._option]}" if self._option else ""
        return f"{self.spec.id} (mode {self.setup.mode}{varied}, players {players}, seed {seed})"

    @contextlib.contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except BrokenGameError as error:
            cause = str(error).removeprefix(f"{self.spec.id}: ")
            raise AssertionError(f"{self.title()}: {cause}") from error.__cause__

    def result(self, simulation: Simulation) -> dict[str, Any]:
        result = simulation.result()
        try:
            json.loads(json.dumps(result["seats"]), parse_float=int)
        except ValueError:
            raise contract.bad_fact(self.spec, simulation.game) from None
        return result

    def inspected(self, simulation: Simulation, _to_ms: int) -> Simulation:
        """Ask what the arcade asks of a game as it is played."""
        game, spec = simulation.game, self.spec
        with blaming(spec.id):
            moments = [game.moment(), spec.fault(game) if spec.fault else None]
            for seat in range(self.setup.players):
                contract.figures_of(spec, game, seat, simulation.now_ms)
            contract.milestone_of(spec, game)
        simulation.irreversible()
        for moment in moments:
            if moment is not None and not _is_moment(moment):
                raise contract.bad_moment(spec, game, moment)
        return simulation

    def _check_rankings(self) -> None:
        if self.setup.players > 1:
            return
        mode = mode_named(self.spec, self.setup.mode)
        facts = {name: value for step in self.expected for name, value in step["seats"][0].items()}
        for ranking in rankings_of(mode):
            has_fact = ranking.fact == "time" or isinstance(facts.get(ranking.fact), int)
            self._require(
                has_fact, f"{mode.place()}the ranking {ranking.fact!r} names no integer fact"
            )
            can_win = "won" in facts or not ranking.needs_win
            self._require(
                can_win, f"{mode.place()}the ranking {ranking.fact!r} needs the fact 'won'"
            )
        self._require(
            mode.progress in facts, f"{mode.place()}the progress {mode.progress!r} names no fact"
        )

    def _play_a_plan(self, simulation: Simulation, level: str) -> None:
        if simulation.outcome is not None:
            return
        seat, before, at_ms = self.setup.players - 1, simulation.hash(), simulation.now_ms
        plan = bots.think(simulation, seat, level)
        self._require(
            simulation.hash() == before, f"{place_of(self.spec.bot)}its bot changes the game"
        )
        for wait_ms, action, *value in plan:
            simulation.advance(at_ms := at_ms + wait_ms)
            if action is not None:
                simulation.apply(at_ms, seat, action, "tap", *value)

    def _in_slices(self, simulation: Simulation, to_ms: int) -> Simulation:
        for _ in range(3):
            simulation.advance(
                simulation.now_ms + self._random.below(to_ms - simulation.now_ms + 1)
            )
        return simulation

    def drawn(self, simulation: Simulation, to_ms: int) -> Simulation:
        self._in_slices(simulation, to_ms)
        fault = drawing_fault(simulation, self._random)
        self._require(fault is None, f"at {simulation.now_ms} ms, {fault}")
        return simulation

    def _replayed(self) -> dict[str, Any]:
        data = bytearray()
        recorder = Recorder.start(Header.new(self.spec, self.setup), self.spec, data.extend)
        for item in self.inputs:
            self._play(recorder, item)
        recorder.advance(self.end_ms)
        recorder.checkpoint()
        return play(decode(bytes(data)), self.spec).result()


def _is_moment(moment: Any) -> bool:
    if not isinstance(moment, Moment) or moment.kind not in ("step", "score", "highlight"):
        return False
    return type(moment.at_ms) is int and isinstance(moment.label, str)

"""Playing games to their end, and drawing the results. Short random play seldom gets there."""

import time
import warnings
from collections import deque
from collections.abc import Sequence
from inspect import isfunction

from ttycade.engine import bots
from ttycade.engine.generator import Generator
from ttycade.engine.simulation import Simulation, play_step
from ttycade.match.match import Match
from ttycade.match.messages import Tick
from ttycade.replay.recorder import Recorder
from ttycade.replay.records import Header
from ttycade.testing.terminal import drawn, results_of
from ttycade.testing.trial import GAPS_MS, Trial

# A bot may be slow, and a game endless. Both limits are for each of a trial's inputs.
TRIES, CPU_SECONDS = 30, 0.04
IDLE_STEP_MS, IDLE_MS = 10_000, 3_600_000
LOOK_EVERY, LOSSES_SHOWN = 50, 3


def check_endings(trials: Sequence[Trial]) -> None:
    """Warns of each game whose end, or whose win, was not reached."""
    missed = []
    for trial in trials:
        with trial.reporting():
            if what := _Search(trial, CPU_SECONDS * len(trial.inputs) / len(trials)).missed():
                missed.append(f"{what} of {trial.title()}")
    if missed:
        advice = "Give it a bot that gets there, raise `inputs`, or test that yourself"
        warnings.warn(f"check_game could not reach {'; '.join(missed)}. {advice}", stacklevel=3)


def _mentions_winning(simulation: Simulation) -> bool:
    """Whether it has the fact `won`, or its board's own methods use that attribute."""
    boards = getattr(simulation.game, "boards", ())
    methods = (each for board in boards for each in vars(type(board)).values() if isfunction(each))
    return "won" in simulation.facts()[0] or any("won" in m.__code__.co_names for m in methods)


class _Search:
    def __init__(self, trial: Trial, seconds: float) -> None:
        self._trial, self._seconds = trial, seconds
        self._endings, self._won = 0, False

    def missed(self) -> str | None:
        simulation = Simulation(self._trial.spec, self._trial.setup)
        can_be_won = simulation.setup.players > 1 or _mentions_winning(simulation)
        if simulation.spec.bot:
            self._play_bots(simulation.copy())
        self._play_at_random(simulation)
        if not self._endings:
            return "the end"
        return "a win" if can_be_won and not self._won else None

    def _play_bots(self, simulation: Simulation) -> None:
        levels = dict.fromkeys(range(simulation.setup.players), "best")
        deadline = time.process_time() + self._seconds / 2
        for count, step in enumerate(bots.steps_of_all(simulation, levels)):
            play_step(simulation, step)
            if simulation.outcome or time.process_time() > deadline:
                break
            if not count % LOOK_EVERY:
                self._look(simulation)
        self._finish(simulation)

    def _play_at_random(self, simulation: Simulation) -> None:
        """After a loss it goes back a little and tries again, which wins many simple games."""
        trial, random = self._trial, Generator(simulation.setup.seed, "endings")
        deadline = time.process_time() + self._seconds / 2
        earlier = deque([simulation.snapshot()], maxlen=100)
        for count in range(TRIES * len(trial.inputs)):
            simulation.apply(*trial.random_input(simulation.now_ms + random.choice(GAPS_MS)))
            if simulation.outcome:
                self._finish(simulation)
                for _ in range(min(len(earlier) - 1, random.choice((0, 0, 0, 1, 3, 10, 30)))):
                    earlier.pop()
                simulation = Simulation(trial.spec, trial.setup, earlier[-1])
            else:
                earlier.append(simulation.snapshot())
            if (self._won and self._endings > 1) or time.process_time() > deadline:
                break
            if not count % LOOK_EVERY:
                self._look(simulation)
        if not self._endings:
            self._finish(simulation)

    def _finish(self, simulation: Simulation) -> None:
        """Let time end it if nothing else has. Failing that, end it as the pause menu does."""
        deadline, until_ms = time.process_time() + self._seconds / 4, simulation.now_ms + IDLE_MS
        while not simulation.outcome and simulation.now_ms < until_ms:
            simulation.advance(simulation.now_ms + IDLE_STEP_MS)
            if time.process_time() > deadline:
                break
        self._endings += simulation.outcome is not None
        simulation.stop()
        boards = getattr(simulation.game, "boards", ())
        won = bool(simulation.winners() or simulation.facts()[0].get("won"))
        won = won or any(getattr(board, "won", False) is True for board in boards)
        self._won |= won
        if won or self._endings <= LOSSES_SHOWN:
            self._look(simulation)
            match = Match(Recorder(Header.new(simulation.spec, simulation.setup), simulation, len))
            match.update(Tick(), 0.0)
            results = results_of(match, [0])
            for size in (results.size(), (200, 60)):
                drawn(results, size, 0.0)

    def _look(self, simulation: Simulation) -> None:
        self._trial.result(simulation)
        self._trial.drawn(self._trial.inspected(simulation, 0), simulation.now_ms)

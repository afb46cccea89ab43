"""Going to any instant of a replay. Every route to an instant gives the same state."""

from bisect import bisect_right
from pathlib import Path
from typing import NamedTuple

from ttycade.engine.game import Input, Moment
from ttycade.engine.options import Setup
from ttycade.engine.simulation import Simulation
from ttycade.engine.spec import GameSpec
from ttycade.replay.playback import apply_inputs, apply_mark, load, opening
from ttycade.replay.records import Mark, Replay

SNAPSHOTS = 512  # at most so many by time, and as many again by inputs
LEAST_SPACING_MS, LEAST_SPACING_INPUTS = 5000, 256
MAX_HIGHLIGHTS = 10_000


class Snapshot(NamedTuple):
    inputs: int
    ms: int
    state: bytes


class Survey(NamedTuple):
    """What one pass through a replay finds. It can be made in another process."""

    replay: Replay
    spec: GameSpec
    setup: Setup
    snapshots: list[Snapshot]
    highlights: list[Moment]


def survey(replay: Replay, spec: GameSpec | None = None) -> Survey:
    """Raises ReplayError if the replay does not come out as recorded."""
    simulation, done = opening(replay.header, spec), 0
    snapshots, highlights = [Snapshot(0, 0, simulation.snapshot())], list[Moment]()
    spacing_ms = max(LEAST_SPACING_MS, replay.end_ms // SNAPSHOTS)
    spacing_inputs = max(LEAST_SPACING_INPUTS, len(replay.times) // SNAPSHOTS)

    def look() -> None:
        moment, last = simulation.game.moment(), snapshots[-1]
        fresh = moment and moment.kind == "highlight" and highlights[-1:] != [moment]
        if moment and fresh and len(highlights) < MAX_HIGHLIGHTS:
            highlights.append(moment)
        if simulation.now_ms >= last.ms + spacing_ms or done >= last.inputs + spacing_inputs:
            snapshots.append(Snapshot(done, simulation.now_ms, simulation.snapshot()))

    def run_to(ms: int) -> None:
        while simulation.due_ms <= ms and simulation.outcome is None:
            simulation.advance(simulation.due_ms)
            look()

    for mark in (*replay.marks, Mark(len(replay.times), replay.end_ms, "", "")):
        while done < mark.inputs:
            run_to(replay.times[done])
            simulation.apply(replay.times[done], *replay.meanings[replay.codes[done]])
            done += 1
            look()
        run_to(mark.ms)
        if mark.name:
            apply_mark(simulation, mark)
    simulation.advance(replay.end_ms)
    end = Snapshot(done, simulation.now_ms, simulation.snapshot())
    snapshots = [snapshot for snapshot in snapshots if snapshot[:2] != end[:2]] + [end]
    return Survey(replay, simulation.spec, simulation.setup, snapshots, highlights)


def survey_file(path: Path) -> Survey:
    return survey(load(path))


class Timeline:
    """A place in a replay: so many inputs played, and the time run on to an instant."""

    def __init__(self, surveyed: Survey) -> None:
        self.replay, self.spec, self._setup, self._snapshots, self.highlights = surveyed
        self.end_ms = self._snapshots[-1].ms
        self.simulation: Simulation
        self.inputs: int
        self._restore(self._snapshots[0])

    @property
    def now_ms(self) -> int:
        return self.simulation.now_ms

    @property
    def at_end(self) -> bool:
        return (self.inputs, self.now_ms) >= self._snapshots[-1][:2]

    def seek(self, ms: int) -> None:
        """To an instant, with all of its inputs played."""
        ms = max(0, min(ms, self.end_ms))
        self._go(
            len(self.replay.times) if ms == self.end_ms else bisect_right(self.replay.times, ms), ms
        )

    def step(self, by: int) -> None:
        """To just after the next input, or the one before the last."""
        inputs = max(0, self.inputs + by)
        if inputs > len(self.replay.times):
            self.seek(self.end_ms)
        else:
            self._go(inputs, min(self.end_ms, self.replay.times[inputs - 1]) if inputs else 0)

    def next_change_ms(self) -> int:
        upcoming = self.replay.times[self.inputs : self.inputs + 1]
        return min(self.end_ms, self.simulation.due_ms, *upcoming)

    def recent_inputs(self, count: int) -> list[Input]:
        return list(self.replay.inputs(max(0, self.inputs - count), self.inputs))

    def _go(self, inputs: int, ms: int) -> None:
        index = bisect_right(self._snapshots, (inputs, ms), key=lambda snapshot: snapshot[:2])
        nearest = self._snapshots[max(0, index - 1)]
        if not nearest[:2] <= (self.inputs, self.now_ms) <= (inputs, ms):
            self._restore(nearest)
        apply_inputs(self.replay, self.simulation, self.inputs, inputs)
        self.simulation.advance(ms)
        self.inputs = inputs

    def _restore(self, snapshot: Snapshot) -> None:
        self.simulation = Simulation(self.spec, self._setup, snapshot.state)
        self.inputs = snapshot.inputs

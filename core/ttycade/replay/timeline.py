"""Going to any instant of a replay. Every route to an instant gives the same state."""

import dataclasses
from bisect import bisect_right
from collections.abc import Callable
from typing import NamedTuple

from ttycade.engine.game import Input, Moment
from ttycade.engine.options import Setup
from ttycade.engine.simulation import Simulation
from ttycade.engine.spec import GameSpec
from ttycade.errors import blaming
from ttycade.replay.playback import apply_input, apply_inputs, apply_mark, opening
from ttycade.replay.records import Mark, Replay

SNAPSHOTS = 2048  # at most so many by time, and as many again by inputs
LEAST_SPACING_MS, LEAST_SPACING_INPUTS = 5000, 256
MAX_MOMENTS = 10_000  # of highlights, and of faults
MAX_CLOCK_MARKS = 1000


class Snapshot(NamedTuple):
    inputs: int
    ms: int
    state: bytes


class Survey(NamedTuple):
    """What one pass through a replay finds. It can be made in another process.

    Its replay keeps only the marks that a viewer shows, so that it is quick to send.
    """

    replay: Replay
    spec: GameSpec
    setup: Setup
    snapshots: list[Snapshot]
    highlights: list[Moment]
    faults: list[Moment]


def survey(
    replay: Replay, spec: GameSpec, progress: Callable[[float], None] | None = None
) -> Survey:
    """Raises ReplayError if the replay does not come out as recorded."""
    simulation, done = opening(replay.header, spec), 0
    snapshots, highlights, faults = list[Snapshot](), list[Moment](), list[Moment]()
    spacing_ms = max(LEAST_SPACING_MS, replay.end_ms // SNAPSHOTS)
    spacing_inputs = max(LEAST_SPACING_INPUTS, len(replay.times) // SNAPSHOTS)

    def take_snapshot() -> None:
        if snapshots and snapshots[-1][:2] == (done, simulation.now_ms):
            snapshots.pop()
        snapshots.append(Snapshot(done, simulation.now_ms, simulation.snapshot()))
        if progress:
            progress((done + simulation.now_ms) / max(1, len(replay.times) + replay.end_ms))

    def look() -> None:
        moment, last = simulation.game.moment(), snapshots[-1]
        if moment and moment.kind == "highlight":
            _collect(highlights, moment)
        if spec.fault and (fault := spec.fault(simulation.game)):
            _collect(faults, fault)
        if simulation.now_ms >= last.ms + spacing_ms or done >= last.inputs + spacing_inputs:
            take_snapshot()

    def run_to(ms: int) -> None:
        while simulation.due_ms <= ms and simulation.outcome is None:
            simulation.advance(simulation.due_ms)
            look()

    take_snapshot()
    with blaming(spec.id):
        for mark in (*replay.marks, Mark(len(replay.times), replay.end_ms, "", "")):
            while done < mark.inputs:
                run_to(replay.times[done])
                apply_input(replay, simulation, done)
                done += 1
                look()
            run_to(mark.ms)
            if mark.name:
                apply_mark(simulation, mark, replay)
            if mark.name == "forfeit":  # a seek plays only inputs
                take_snapshot()
    simulation.advance(replay.end_ms)
    take_snapshot()
    shown = dataclasses.replace(replay, marks=_marks_to_show(replay.marks))
    return Survey(shown, spec, simulation.setup, snapshots, highlights, faults)


def _collect(moments: list[Moment], moment: Moment) -> None:
    if moments[-1:] != [moment] and len(moments) < MAX_MOMENTS:
        moments.append(moment)


def _marks_to_show(marks: list[Mark]) -> list[Mark]:
    resumes = [mark for mark in marks if mark.name == "resume"]
    unranked = [mark for mark in marks if mark.name == "unranked"]
    forfeits = [mark for mark in marks if mark.name == "forfeit"]
    some_resumes = resumes[:: 1 + len(resumes) // MAX_CLOCK_MARKS]
    return sorted({*some_resumes, *unranked[:1], *forfeits, *marks[-1:]})


class Timeline:
    """A place in a replay: so many inputs played, and the time run on to an instant.

    Moving costs nothing until `simulation` is read, so a burst of keys is one seek. That seek
    starts from the nearest snapshot.
    """

    def __init__(self, surveyed: Survey) -> None:
        self.replay, self.spec = surveyed.replay, surveyed.spec
        self.highlights, self.faults = surveyed.highlights, surveyed.faults
        self._setup, self._snapshots = surveyed.setup, surveyed.snapshots
        self.end_ms = self._snapshots[-1].ms
        self.inputs = self.now_ms = 0
        self._simulation: Simulation
        self._played: int
        self._restore(self._snapshots[0])

    @property
    def simulation(self) -> Simulation:
        place, reached = (self.inputs, self.now_ms), (self._played, self._simulation.now_ms)
        if place != reached:
            index = bisect_right(self._snapshots, place, key=lambda snapshot: snapshot[:2])
            nearest = self._snapshots[max(0, index - 1)]
            if not nearest[:2] <= reached <= place:
                self._restore(nearest)
            apply_inputs(self.replay, self._simulation, self._played, self.inputs)
            self._simulation.advance(self.now_ms)
            self._played = self.inputs
        return self._simulation

    @property
    def at_end(self) -> bool:
        return (self.inputs, self.now_ms) >= self._snapshots[-1][:2]

    def seek(self, ms: int) -> None:
        """To an instant, with all of its inputs played."""
        self.now_ms, times = max(0, min(ms, self.end_ms)), self.replay.times
        self.inputs = len(times) if self.now_ms == self.end_ms else bisect_right(times, self.now_ms)

    def step(self, by: int) -> None:
        """To just after the next input, or the one before the last."""
        inputs = max(0, self.inputs + by)
        if inputs > len(self.replay.times):
            self.seek(self.end_ms)
        else:
            self.inputs = inputs
            self.now_ms = min(self.end_ms, self.replay.times[inputs - 1]) if inputs else 0

    def next_change_ms(self) -> int:
        upcoming = [*self.replay.times[self.inputs : self.inputs + 1], *self._forfeits_ahead()]
        return min(self.end_ms, self.simulation.due_ms, *upcoming)

    def recent_inputs(self, count: int) -> list[Input]:
        return list(self.replay.inputs(max(0, self.inputs - count), self.inputs))

    def _forfeits_ahead(self) -> list[int]:
        marks = self.replay.marks if self._setup.players > 2 else ()
        return [mark.ms for mark in marks if mark.name == "forfeit" and mark.ms > self.now_ms]

    def _restore(self, snapshot: Snapshot) -> None:
        self._simulation = Simulation(self.spec, self._setup, snapshot.state)
        self._played = snapshot.inputs

"""A Simulation that writes down everything that is done to it."""

import copy
from collections.abc import Callable
from pathlib import Path

from ttycade.engine.game import Edge
from ttycade.engine.simulation import Simulation
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError
from ttycade.files import Appender
from ttycade.replay import codec
from ttycade.replay.playback import check_text, end_text
from ttycade.replay.records import MAX_FILE_BYTES, Header, Replay

CHECK_EVERY_MS = 5000
CLOSING_BYTES = 1024  # kept free under the file limit for the last records

Write = Callable[[bytes], object]


class Recorder:
    """Appends to a replay of `size` bytes whose last record is at the simulation's present."""

    def __init__(self, header: Header, simulation: Simulation, write: Write, size: int = 0) -> None:
        self.header, self.simulation, self.size = header, simulation, size
        self.inputs = self.last_input_ms = 0
        self.ended = False
        self._write = write
        self._actions = {action: index for index, action in enumerate(header.actions)}
        self._last_ms = self._checked_ms = simulation.now_ms

    @staticmethod
    def start(header: Header, spec: GameSpec, write: Write) -> "Recorder":
        recorder = Recorder(header, Simulation(spec, header.setup), write)
        recorder.write_header()
        return recorder

    def write_header(self) -> None:
        self._append(codec.encode_header(self.header))
        self._follow_up()

    def continued(self, simulation: Simulation, write: Write) -> "Recorder":
        """A recorder that goes on from here, for copies of the simulation and of the records."""
        twin = copy.copy(self)
        twin.simulation, twin._write = simulation, write
        return twin

    def advance(self, to_ms: int) -> None:
        self.simulation.advance(to_ms)
        self._follow_up()

    def apply(self, ms: int, seat: int, action: str, edge: Edge = "tap") -> None:
        """The input is written first, so that one which crashes the game is in its replay."""
        simulation = self.simulation
        simulation.advance(ms)
        # A replay from before the game had this action has no number for it.
        if simulation.outcome is None and action in self._actions:
            self._append(codec.encode_input(self._delta_ms(), seat, self._actions[action], edge))
            self.inputs, self.last_input_ms = self.inputs + 1, simulation.now_ms
            simulation.apply(ms, seat, action, edge)
        self._follow_up()

    def mark(self, name: str, text: str = "") -> None:
        if not self.ended:
            self._append(codec.encode_mark(self._delta_ms(), name, text))

    def checkpoint(self) -> None:
        self._checked_ms = self.simulation.now_ms
        self.mark("check", check_text(self.simulation))

    def stop(self) -> None:
        self.mark("stop")
        self.simulation.stop()
        self._follow_up()

    def forfeit(self, seat: int) -> None:
        self.mark("forfeit", str(seat))
        self.simulation.stop(winner=1 - seat)
        self._follow_up()

    def _follow_up(self) -> None:
        if self.simulation.outcome is not None:
            self.mark("end", end_text(self.simulation) or "")
            self.ended = True
        elif self.size > MAX_FILE_BYTES - CLOSING_BYTES:
            self.stop()
        elif self.simulation.now_ms >= self._checked_ms + CHECK_EVERY_MS:
            self.checkpoint()

    def _delta_ms(self) -> int:
        delta_ms, self._last_ms = self.simulation.now_ms - self._last_ms, self.simulation.now_ms
        return delta_ms

    def _append(self, record: bytes) -> None:
        self.size += len(record)
        self._write(record)


def check_destination(path: Path) -> None:
    """An earlier recording may be replaced; any other file is somebody's work."""
    if path.is_dir() or not path.parent.is_dir():
        raise UserError(
            f"{path}: a replay cannot be written there: name a file in a folder that exists"
        )
    if path.is_file():
        with path.open("r+b") as file:
            if (start := file.read(64)) and not codec.looks_like_replay(start):
                raise UserError(
                    f"{path}: it is not a replay, so it is not replaced: name another file"
                )


def save(path: Path, data: bytes) -> None:
    check_destination(path)
    (file := Appender(path)).write(data)
    file.close()
    if file.error:
        raise UserError(f"{path}: it cannot be written ({file.error}): check the disk")


def excerpt(replay: Replay, header: Header, inputs: int, until_ms: int) -> bytes:
    """A new, unfinished replay of the first so many inputs of another, up to an instant."""
    records, last_ms = [codec.encode_header(header)], 0
    marks = [
        mark
        for mark in reversed(replay.marks)
        if mark.name in ("check", "resume") and mark.inputs <= inputs and mark.ms <= until_ms
    ]
    for index in range(inputs + 1):
        while marks and marks[-1].inputs == index:
            mark = marks.pop()
            records.append(codec.encode_mark(mark.ms - last_ms, mark.name, mark.text))
            last_ms = mark.ms
        if index < inputs:
            ms, (seat, action, edge) = replay.times[index], replay.meanings[replay.codes[index]]
            records.append(
                codec.encode_input(ms - last_ms, seat, header.actions.index(action), edge)
            )
            last_ms = ms
    records.append(codec.encode_mark(until_ms - last_ms, "pause"))
    return b"".join(records)

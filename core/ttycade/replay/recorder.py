"""A Simulation that writes down everything that is done to it."""

import contextlib
import copy
import json
from collections.abc import Callable, Iterator
from pathlib import Path

from ttycade import files
from ttycade.engine.game import Edge, Facts, InputValue
from ttycade.engine.options import MAX_TEXT
from ttycade.engine.simulation import Simulation
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError
from ttycade.replay import codec, desync
from ttycade.replay.playback import check_text, end_text
from ttycade.replay.records import MAX_FILE_BYTES, PLACED, Header

CHECK_EVERY_MS = 5000
CLOSING_BYTES = 1024  # kept free under the file limit for the last records
_CLOSING_MARKS = ("unranked", "stop", "forfeit", "end")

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
        self._full = False
        self._facts: list[Facts] | None = None
        if desync.records_facts(simulation.spec):
            self._facts = [{} for _ in range(header.setup.players)]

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

    def apply(
        self, ms: int, seat: int, action: str, edge: Edge = "tap", value: InputValue | None = None
    ) -> None:
        """The input is written first, so that one which crashes the game is in its replay."""
        simulation = self.simulation
        simulation.advance(ms)
        # A replay from before the game had this action, or had values, cannot hold the input.
        recordable = action in self._actions and (value is None or self.header.has_values)
        if simulation.outcome is None and recordable:
            record = codec.encode_input(self._delta_ms(), seat, self._actions[action], edge, value)
            if self._append(record, CLOSING_BYTES):
                self.inputs, self.last_input_ms = self.inputs + 1, simulation.now_ms
                simulation.apply(ms, seat, action, edge, value)
                self._note_facts()
        self._follow_up()

    def mark(self, name: str, text: str = "") -> None:
        """In a full file a routine mark is left out, and the game ends as soon as it moves."""
        if not self.ended:
            reserve = 0 if name in _CLOSING_MARKS else CLOSING_BYTES
            self._append(codec.encode_mark(self._delta_ms(), name, text), reserve)

    def checkpoint(self) -> None:
        self._checked_ms = self.simulation.now_ms
        self._note_facts()
        self.mark("check", check_text(self.simulation))

    def stop(self) -> None:
        self.mark("stop")
        self.simulation.stop()
        self._follow_up()

    def stop_and_place(self) -> None:
        self.mark("stop", PLACED)
        self.simulation.stop_and_place()
        self._follow_up()

    def forfeit(self, seat: int) -> None:
        if seat not in self.simulation.forfeited:
            self.mark("forfeit", str(seat))
            self.simulation.forfeit(seat)
            self._follow_up()

    def _follow_up(self) -> None:
        if self.simulation.outcome is not None:
            if not self.ended:
                self._note_facts()
                self.mark("end", end_text(self.simulation) or "")
            self.ended = True
        elif self._full:
            self.stop()
        elif self.simulation.now_ms >= self._checked_ms + CHECK_EVERY_MS:
            self.checkpoint()

    def _note_facts(self) -> None:
        if self._facts is not None:
            facts = self.simulation.facts()
            changes, self._facts = desync.changed(self._facts, facts), facts
            if any(changes) and len(text := json.dumps(changes)) <= MAX_TEXT:
                self.mark("facts", text)

    def _delta_ms(self) -> int:
        return self.simulation.now_ms - self._last_ms

    def _append(self, record: bytes, reserve: int = 0) -> bool:
        """Write it, if that leaves so many bytes free under the limit."""
        if self.size + len(record) + reserve > MAX_FILE_BYTES:
            self._full = True
            return False
        self.size, self._last_ms = self.size + len(record), self.simulation.now_ms
        self._write(record)
        return True


def check_destination(path: Path) -> None:
    """An earlier recording may be replaced; any other file is somebody's work."""
    with _writing_to(path):
        if path.is_dir() or not path.parent.is_dir():
            advice = "name a file in a folder that exists"
            raise UserError(f"{path}: a replay cannot be written there: {advice}")
        if not path.is_file():
            return
        with path.open("r+b") as file:
            start = file.read(64)
    if start and not codec.looks_like_replay(start):
        raise UserError(f"{path}: it is not a replay, so it is not replaced: name another file")


def save(path: Path, data: bytes) -> None:
    check_destination(path)
    with _writing_to(path):
        files.replace(path, data)


@contextlib.contextmanager
def _writing_to(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        advice = "check the path and the disk"
        raise UserError(f"{path}: it cannot be written ({error.strerror}): {advice}") from None

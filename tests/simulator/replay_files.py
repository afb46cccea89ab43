"""Every replay that was written, read as an owner with the files could. Deleted ones are kept."""

import math
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import msgpack

from tests.simulator.dash import tag_of

END = msgpack.packb("end")


@dataclass(eq=False)
class ReplayFile:
    """Its properties are for after the run. None of them says whether the game is ranked."""

    path: Path
    began: float
    ended: float = math.inf
    """When the disk was first offered its last record."""
    header: dict = field(default_factory=dict)
    """As it was first written. Deleting a match takes an account out of it."""
    data: bytes = b""
    growth: list = field(default_factory=list)
    """Times, and its size after each, without the header: deleting a match rewrites that."""

    @property
    def id(self):
        return self.path.stem

    @cached_property
    def seed(self):
        return int(self.header["seed"])

    @cached_property
    def tag(self):
        return tag_of(self.seed) if self.header["game"] == "dash" else None

    @property
    def accounts(self):
        return self.header["accounts"]

    @property
    def contest(self):
        """The id of the one that it is an attempt at. Practice and take-overs have none."""
        header = self.header
        daily = header["daily"] and f"daily-{header['game']}-{header['daily']}"
        counts = self.accounts[0] and not header.get("unranked")
        return (daily or header.get("contest")) if counts else None

    @cached_property
    def inputs(self):
        """Where each ends after the header, its seat and its action."""
        actions = self.header["actions"]
        return [
            (end - self._records[0][0], record[1], actions[record[2] - 1])
            for end, record in self._records[1:]
            if isinstance(record[1], int) and isinstance(record[2], int)
        ]

    @property
    def ms(self):
        return sum(record[0] for _, record in self._records[1:])

    @property
    def finished(self):
        return len(self._records) > 1 and self._records[-1][1][1] == "end"

    @property
    def ended_by_itself(self):
        """By a timer, some time after its last input."""
        return self.finished and self._records[-1][1][0] > 0

    def inputs_by(self, time):
        at = bisect_right(self.growth, (time, math.inf))
        return sum(end <= self.growth[at - 1][1] for end, _, _ in self.inputs) if at else 0

    def is_given_away_by(self, data):
        """Whether these bytes have its seed: as text, or as a number in a message."""
        size = max(6, (self.seed.bit_length() + 7) // 8)
        forms = str(self.seed).encode(), f"{self.seed:x}".encode(), self.seed.to_bytes(size)
        return any(form in data for form in forms)

    @cached_property
    def _records(self):
        (unpacker := msgpack.Unpacker()).feed(self.data)
        return [(unpacker.tell(), record) for record in unpacker]


class ReplayFiles:
    def __init__(self, disk, clock):
        self._files, self._clock = {}, clock
        disk.on_open, disk.on_write = self._file_at, self._written

    @property
    def ids(self):
        return [file.id for file in self._files.values()]

    def readable(self):
        """For after the run: those that have a header, oldest first."""
        for file in self._files.values():
            self._read(file)
        return [file for file in self._files.values() if file.header]

    def unwritten(self):
        """After `readable`: the games of which the disk never took even the header."""
        return [file for file in self._files.values() if not file.header]

    def _file_at(self, path):
        if (name := str(path)).endswith(".replay") and name not in self._files:
            self._files[name] = ReplayFile(Path(path), self._clock())
        return self._files.get(name)

    def _written(self, path, offered):
        if file := self._file_at(path):
            self._read(file)
            if END in offered and _ends_a_game(offered):
                file.ended = min(file.ended, self._clock())

    def _read(self, file):
        try:
            file.data = file.path.read_bytes()
        except FileNotFoundError:
            return
        (unpacker := msgpack.Unpacker()).feed(file.data)
        header = next(unpacker, {})
        file.header = file.header or header
        file.growth.append((self._clock(), len(file.data) - unpacker.tell() if header else 0))


def _ends_a_game(offered):
    """A word in the header could be "end" too."""
    return b"ttycade-replay" not in offered or offered.rindex(END) > offered.rindex(b"\xa2id")

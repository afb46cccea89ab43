"""What a replay holds."""

import contextlib
import os
from array import array
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Literal, NamedTuple

from ttycade.engine.game import EDGES, Edge, Input, InputValue
from ttycade.engine.options import Setup
from ttycade.engine.seeds import is_long
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError

FORMAT = "ttycade-replay"
VERSION = 3  # the newest that can be read
EVERYBODY = "everybody"
MAX_FILE_BYTES = 64 * 1024 * 1024
PLACED = "placed"  # the text of a stop mark that places the seats as they stand
SIMULATED = "it was simulated"  # why a game that a program played is unranked
Status = Literal["finished", "unfinished", "torn"]


class ReplayError(UserError):
    """A file that cannot be played."""


def local_time() -> datetime:
    return datetime.now().astimezone().replace(microsecond=0)


def new_id(game: str, started: datetime) -> str:
    return f"{game}-{started:%Y%m%d}-{os.urandom(5).hex()}"


def daily_id(game: str, day: str) -> str:
    return f"daily-{game}-{day}"


def day_in(contest: str | None) -> str | None:
    """The UTC day in a daily's id. Any other contest has none."""
    return contest[-len("2030-01-01") :] if contest and contest.startswith("daily-") else None


def contest_in(fields: Mapping[str, Any]) -> str | None:
    """The one that a stored header names. A daily is named by its day."""
    contest, day = fields.get("contest"), fields.get("daily")
    with contextlib.suppress(TypeError, ValueError):
        return daily_id(fields.get("game", ""), date.fromisoformat(day or "").isoformat())
    return contest if isinstance(contest, str) and not day_in(contest) else None


def takes_values(spec: GameSpec) -> bool:
    return bool(spec.clicks or spec.text_action)


class Header(NamedTuple):
    id: str
    game: str
    setup: Setup
    actions: tuple[str, ...]
    started: datetime
    names: tuple[str, ...]
    accounts: tuple[str | None, ...]
    """The player in each seat, or None for a guest or a bot."""
    bots: tuple[str | None, ...]
    unranked: str | None = None
    contest: str | None = None
    """The id of the contest whose seed it has."""
    has_values: bool = False
    """Whether an input may carry a value."""
    audience: tuple[str, ...] | str | None = None
    """Who may see a match besides its players: EVERYBODY, or the accounts of a private room."""
    keyboards: tuple[tuple[int, ...], ...] = ()
    """The seats at each keyboard that two people shared."""

    def beside(self, seat: int) -> tuple[int, ...]:
        """The seats that were played at this one's keyboard, itself included."""
        return next((seats for seats in self.keyboards if seat in seats), (seat,))

    @property
    def daily(self) -> str | None:
        return day_in(self.contest)

    @property
    def version(self) -> int:
        """The oldest format that can hold the game."""
        if is_long(self.setup.seed):
            return 3
        return 2 if self.has_values or self.setup.players > 2 else 1

    @staticmethod
    def new(spec: GameSpec, setup: Setup, **fields: Any) -> "Header":
        started, nobody = local_time(), (None,) * setup.players
        names = tuple(f"Player {seat + 1}" for seat in range(setup.players))
        game_id, actions = new_id(spec.id, started), tuple(spec.actions)
        header = Header(game_id, spec.id, setup, actions, started, names, nobody, nobody)
        return header._replace(has_values=takes_values(spec), **fields)


class Mark(NamedTuple):
    """A record that is not an input. It stands after the first `inputs` inputs."""

    inputs: int
    ms: int
    name: str
    text: str


@dataclass
class Replay:
    """A decoded file. Inputs are packed in arrays, so a file at the limit still fits in memory."""

    header: Header
    times: "array[int]" = field(default_factory=lambda: array("I"))
    codes: "array[int]" = field(default_factory=lambda: array("H"))
    """For each input, an index into `meanings`."""
    values: dict[int, InputValue] = field(default_factory=dict)
    """By the index of their input."""
    marks: list[Mark] = field(default_factory=list)
    status: Status = "unfinished"
    end_ms: int = 0
    whole_bytes: int = 0
    """Where the last whole record ends."""

    def __post_init__(self) -> None:
        self.meanings: Sequence[tuple[int, str, Edge]] = [
            (seat, action, edge)
            for seat in range(self.header.setup.players)
            for action in self.header.actions
            for edge in EDGES
        ]

    def inputs(self, start: int = 0, stop: int | None = None) -> Iterator[Input]:
        for index in range(len(self.times))[start:stop]:
            yield Input(
                self.times[index], *self.meanings[self.codes[index]], self.values.get(index)
            )

    def records(self) -> Iterator[Input | Mark]:
        """Inputs and marks, in the order of the file."""
        done = 0
        for mark in self.marks:
            yield from self.inputs(done, mark.inputs)
            yield mark
            done = mark.inputs
        yield from self.inputs(done)

    def unranked(self) -> str | None:
        reasons = (mark.text for mark in self.marks if mark.name == "unranked")
        return self.header.unranked or next(reasons, None)

    def clock_marks(self) -> list[tuple[int, datetime]]:
        """The time of day at the start, and each time that play was resumed."""
        resumed = [mark for mark in self.marks if mark.name == "resume"]
        return [(0, self.header.started)] + [
            (m.ms, datetime.fromisoformat(m.text)) for m in resumed
        ]

"""A game that a program steps, and a replay that a program reads."""

import copy
import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from ttycade.engine.contract import figures_of
from ttycade.engine.game import Edge, Facts, Input, InputValue
from ttycade.engine.inputs import checked_input, checked_seat, checked_time
from ttycade.engine.simulation import Simulation
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError, quoted, with_games_own_errors
from ttycade.replay.playback import opening, play
from ttycade.replay.recorder import Recorder, save
from ttycade.replay.records import (
    PLACED,
    SIMULATED,
    Header,
    Replay,
    local_time,
    new_id,
    takes_values,
)


class Run:
    """A game with no terminal and no clock. Get one from `start`, or from a replay's `at`.

    Once the game is over, inputs and time change nothing.
    """

    def __init__(self, header: Header, simulation: Simulation) -> None:
        self._data = bytearray()
        self._simulation = simulation
        self._recorder = Recorder(header, simulation, self._data.extend)
        self._recorder.write_header()

    @property
    def now_ms(self) -> int:
        return self._simulation.now_ms

    @property
    def over(self) -> bool:
        return self._simulation.outcome is not None

    @with_games_own_errors
    def apply(
        self, action: str, seat: int = 0, edge: Edge = "tap", value: InputValue | None = None
    ) -> None:
        """Play an input at the present instant. `value` is a click's cell, or a line of text."""
        spec, players = self._simulation.spec, self._simulation.setup.players
        self._recorder.apply(
            *checked_input(spec, players, (self.now_ms, seat, action, edge, value))
        )

    @with_games_own_errors
    def advance(self, ms: int) -> None:
        """Let so many milliseconds pass."""
        self._recorder.advance(self.now_ms + checked_time(ms))

    def facts(self) -> list[Facts]:
        """The facts of each seat, as JSON values that the caller may keep or change."""
        return self._simulation.facts()

    @with_games_own_errors
    def figures(self, seat: int = 0) -> dict[str, str]:
        seat = checked_seat(self._simulation.setup.players, seat)
        return figures_of(self._simulation.spec, self._simulation.game, seat, self.now_ms)

    def result(self) -> dict[str, Any]:
        """What `simulate` returns."""
        return self._simulation.result()

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin._data, twin._simulation = self._data.copy(), self._simulation.copy()
        twin._recorder = self._recorder.continued(twin._simulation, twin._data.extend)
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the game so far as a replay. The run can go on."""
        self._recorder.checkpoint()
        save(checked_path(path), bytes(self._data))


class RecordedGame:
    """What `read_replay` returns: a replay that has come out as recorded."""

    def __init__(self, replay: Replay, spec: GameSpec) -> None:
        self._replay, self._spec = replay, spec
        self._result = play(replay, spec).result()

    @cached_property
    def inputs(self) -> Sequence[tuple[Any, ...]]:
        """Each is `(ms, seat, action, edge)`, with any value after it, as `simulate` takes it."""
        return [item.row() for item in self._replay.inputs()]

    def result(self) -> dict[str, Any]:
        """The result at the last record, with any forfeit or stop."""
        return copy.deepcopy(self._result)

    def at(self, ms: int) -> Run:
        """A new game that goes on from an instant, or from the end if that comes first."""
        replay, spec = self._replay, self._spec
        ms = min(checked_time(ms), replay.end_ms)
        header = replay.header._replace(
            id=new_id(spec.id, local_time()),
            actions=tuple(spec.actions),
            accounts=(None,) * replay.header.setup.players,
            has_values=takes_values(spec),
            unranked=SIMULATED,
            contest=None,
        )
        run = Run(header, opening(replay.header, spec))
        recorder = run._recorder
        for record in replay.records():
            if record.ms > ms:
                break
            recorder.advance(record.ms)
            if isinstance(record, Input):
                recorder.apply(*record)
            elif record.name == "stop" and record.text == PLACED:
                recorder.stop_and_place()
            elif record.name == "stop":
                recorder.stop()
            elif record.name == "forfeit":
                recorder.forfeit(int(record.text))
        recorder.advance(ms)
        return run


def simulation_of(run: Run) -> Simulation:
    """For `ttycade.testing`. It is no member, since those are public."""
    return run._simulation


def checked_path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike) or not isinstance(os.fspath(path), str):
        raise UserError(f"a path cannot be {quoted(path)}: use a string or a Path")
    return Path(path)

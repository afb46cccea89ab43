"""Playing a replay back through the Simulation, and holding it to its checks."""

from bisect import bisect_right
from collections.abc import Callable
from heapq import merge
from pathlib import Path
from typing import BinaryIO

from ttycade.engine.inputs import checked_value
from ttycade.engine.resolve import by_name, resolve
from ttycade.engine.simulation import Simulation
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError, quoted
from ttycade.graphics.text import duration
from ttycade.replay import desync
from ttycade.replay.codec import decode, too_large
from ttycade.replay.records import MAX_FILE_BYTES, PLACED, Header, Mark, Replay, ReplayError

PROGRESS_EVERY_MS = 60_000  # of game time


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            if path.stat().st_size > MAX_FILE_BYTES:
                raise too_large()
            return read_stream(file)
    except FileNotFoundError:
        raise ReplayError("no such file: check the path") from None
    except OSError as error:
        raise ReplayError(f"it cannot be read: {error.strerror}") from None


def read_stream(file: BinaryIO) -> bytes:
    """A pipe or a device has no size to go by, and may never end."""
    data = bytearray()
    while chunk := file.read(1 << 20):
        data += chunk
        if len(data) > MAX_FILE_BYTES:
            raise too_large()
    return bytes(data)


def load(path: Path) -> Replay:
    return decode(read_bytes(path))


def opening(header: Header, spec: GameSpec) -> Simulation:
    """The game before its first input."""
    if header.game != spec.id:
        raise ReplayError(f"it is a replay of {quoted(header.game)}, not of {spec.id}")
    seed, players, options, rules_version = header.setup
    if rules_version > spec.rules_version:
        raise ReplayError(f"it is from a newer {spec.id} (rules version {rules_version}): upgrade")
    if gone := _lacking(header, spec):
        cause = f"it was recorded with {gone}, which this version of {spec.id} does not have"
        raise ReplayError(f"{cause}: open it with the version that recorded it")
    try:
        setup = resolve(spec, seed, players, options)._replace(rules_version=rules_version)
        simulation = Simulation(spec, setup)
    except UserError as error:
        raise ReplayError(f"it is damaged, or from another version of {spec.id}: {error}") from None
    simulation.listed_options = tuple(name for name in setup.options if name in options)
    return simulation


def _lacking(header: Header, spec: GameSpec) -> str | None:
    """A mode, an option or an action of the replay's that the game has since lost or not gained."""
    options = by_name(header.setup.options)
    name = str(options.pop("mode", spec.modes[0].name))
    if not (mode := next((each for each in spec.modes if each.name.lower() == name.lower()), None)):
        return f"the mode {quoted(name)}"
    if unknown := set(options) - {option.name for option in mode.options}:
        return f"the option {quoted(min(unknown))}"
    unknown = set(header.actions) - set(spec.actions)
    return f"the action {quoted(min(unknown))}" if unknown else None


def apply_input(replay: Replay, simulation: Simulation, index: int) -> None:
    seat, action, edge = replay.meanings[replay.codes[index]]
    value = None
    if replay.header.has_values:
        try:
            value = checked_value(simulation.spec, action, replay.values.get(index))
        except UserError as error:
            raise ReplayError(f"it is damaged: {error}") from None
    simulation.apply(replay.times[index], seat, action, edge, value)


def apply_inputs(replay: Replay, simulation: Simulation, start: int, stop: int) -> None:
    if replay.header.has_values:
        for index in range(start, stop):
            apply_input(replay, simulation, index)
        return
    apply, meanings = simulation.apply, replay.meanings  # verifying spends its time here
    for ms, code in zip(replay.times[start:stop], replay.codes[start:stop], strict=True):
        seat, action, edge = meanings[code]
        apply(ms, seat, action, edge)


def play(
    replay: Replay, spec: GameSpec, progress: Callable[[float], None] | None = None
) -> Simulation:
    """The game after the last record. Raises ReplayError if it does not come out as recorded."""
    simulation, done = opening(replay.header, spec), 0
    ticks_ms = range(0, replay.end_ms, PROGRESS_EVERY_MS) if progress else ()
    ticks = (Mark(bisect_right(replay.times, ms), ms, "", "") for ms in ticks_ms)
    for mark in merge(replay.marks, ticks):
        apply_inputs(replay, simulation, done, mark.inputs)
        done = mark.inputs
        if mark.name:
            apply_mark(simulation, mark, replay)
        elif progress:
            simulation.advance(mark.ms)
            progress(mark.ms / replay.end_ms)
    apply_inputs(replay, simulation, done, len(replay.times))
    simulation.advance(replay.end_ms)
    return simulation


def apply_mark(simulation: Simulation, mark: Mark, replay: Replay | None = None) -> None:
    """With the replay that it is from, an error can say more of where the game went astray."""
    simulation.advance(mark.ms)
    holds, cause = simulation.now_ms == mark.ms, None
    if not holds:
        cause = f"it had ended at {duration(simulation.now_ms, precise=True)}"
    elif mark.name == "stop" and mark.text == PLACED:
        simulation.stop_and_place()
    elif mark.name == "stop":
        simulation.stop()
    elif mark.name == "forfeit":
        seats = {str(seat) for seat in range(simulation.setup.players)}
        if holds := len(seats) > 1 and mark.text in seats - set(map(str, simulation.forfeited)):
            simulation.forfeit(int(mark.text))
    elif mark.name == "facts":
        cause = desync.recorded_difference(mark, simulation.facts())
        holds = cause is None
    elif mark.name == "check":
        holds = mark.text == check_text(simulation)
    elif mark.name == "end":
        holds = mark.text == end_text(simulation)
    if holds:
        return
    where = duration(mark.ms, precise=True)
    if replay:
        last = next(replay.inputs(max(0, mark.inputs - 1), mark.inputs), None)
        where += f", {desync.after_input(mark.inputs, last)}"
        cause = cause or desync.since_last_check(replay, mark)
    detail = f"{where}: {cause}" if cause else where
    raise ReplayError(
        f"it is damaged, or the rules have changed: the game differs from its record at {detail}"
    )


def check_text(simulation: Simulation) -> str:
    return simulation.hash()[:8]


def end_text(simulation: Simulation) -> str | None:
    if simulation.outcome is None:
        return None
    winner = simulation.outcome.winner
    return simulation.hash() + ("" if winner is None else f" {winner}")

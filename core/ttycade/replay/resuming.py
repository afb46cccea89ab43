"""Playing on from a replay: from its end, or from an earlier instant as a new game.

These re-simulate, which can take seconds, so their results can be sent between processes.
"""

from bisect import bisect_right
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ttycade.engine.game import Input
from ttycade.engine.spec import GameSpec
from ttycade.replay.codec import decode, encode_header, encode_input, encode_mark
from ttycade.replay.playback import load, play
from ttycade.replay.records import Header, Mark, Replay, ReplayError, local_time, new_id


class Resumption(NamedTuple):
    header: Header
    snapshot: bytes
    held: set[tuple[int, str]]
    inputs: int
    unranked: str | None
    size: int
    data: bytes = b""
    """The replay so far, if it is not on disk yet."""


class Place(NamedTuple):
    """An instant of a replay; with `inputs`, one between two inputs of the same millisecond."""

    ms: int
    inputs: int | None = None


def branch(replay: Replay, spec: GameSpec, place: Place, changes: Mapping[str, Any]) -> Resumption:
    """A new replay, whose header has these changes."""
    inputs = bisect_right(replay.times, place.ms) if place.inputs is None else place.inputs
    header = replay.header._replace(id=new_id(replay.header.game, local_time()))._replace(**changes)
    data = _excerpt(replay, header, min(inputs, len(replay.times)), min(place.ms, replay.end_ms))
    return resumption(decode(data), spec)._replace(data=data)


def played_past(path: Path, place: Place, timed: bool) -> bool:
    replay = load(path)
    moved_on = len(replay.times) != place.inputs or (timed and replay.end_ms != place.ms)
    return moved_on or replay.status == "finished"


def after_last_input(path: Path) -> Place:
    times = load(path).times
    return Place(times[-1] if times else 0)


def resumption(replay: Replay, spec: GameSpec) -> Resumption:
    simulation = play(replay, spec)
    if simulation.outcome is not None:
        raise ReplayError("that game is over: watch its replay, and take over before the end")
    edges = {(seat, action): edge for _, seat, action, edge, _ in replay.inputs() if edge != "tap"}
    return Resumption(
        header=replay.header._replace(setup=simulation.setup),
        snapshot=simulation.snapshot(),
        held={key for key, edge in edges.items() if edge == "press"},
        inputs=len(replay.times),
        unranked=replay.unranked(),
        size=replay.whole_bytes,
    )


def _excerpt(replay: Replay, header: Header, inputs: int, until_ms: int) -> bytes:
    """A new, unfinished replay of the first so many inputs of another, up to an instant."""
    records, last_ms, done = [encode_header(header)], 0, 0
    for record in replay.records():
        if record.ms > until_ms or (isinstance(record, Input) and done == inputs):
            break
        if isinstance(record, Input):
            _, seat, action, edge, value = record
            number, done = header.actions.index(action), done + 1
            records.append(encode_input(record.ms - last_ms, seat, number, edge, value))
        elif record.name in ("check", "resume") or _others_played_on(replay, record):
            records.append(encode_mark(record.ms - last_ms, record.name, record.text))
        else:
            continue
        last_ms = record.ms
    records.append(encode_mark(until_ms - last_ms, "pause"))
    return b"".join(records)


def _others_played_on(replay: Replay, mark: Mark) -> bool:
    ended_it = replay.status == "finished" and replay.marks[-2:-1] == [mark]
    return mark.name == "forfeit" and replay.header.setup.players > 2 and not ended_it

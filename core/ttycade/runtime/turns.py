"""Turns to draw, for frames that can wait. All the sessions of a process share them.

In a full room one key changes a dozen screens. Drawn at once, a few such rooms would keep
everybody's own keys waiting. Taking turns bounds what they cost together: on a quiet host no frame
waits, and on a crowded one other people's fields move less smoothly.
"""

import contextlib
import math
from collections.abc import AsyncIterator

import trio

SHARE = 0.2  # of the loop's time, for all such frames
SHORTEST_TURN, LONGEST_TURN = 0.004, 0.02  # in seconds
SAVED_TURNS = 24  # that went unused, and can be had at once

_last_turn = trio.lowlevel.RunVar[float]("last turn", default=-math.inf)
_first_frames = trio.lowlevel.RunVar[trio.Lock | None]("first frames", default=None)
_next_first_frame = trio.lowlevel.RunVar[float]("next first frame", default=-math.inf)


@contextlib.asynccontextmanager
async def one_at_a_time() -> AsyncIterator[None]:
    """For a scene's first frame, which is slow. Keys get as long again before the next one."""
    if (lock := _first_frames.get()) is None:
        _first_frames.set(lock := trio.Lock())
    async with lock:
        if _next_first_frame.get() > trio.current_time():
            await trio.sleep_until(_next_first_frame.get())
        began = trio.current_time()
        yield
        now = trio.current_time()
        _next_first_frame.set(now + min(now - began, LONGEST_TURN))


def take_turn(frame_seconds: float = 0.0) -> float:
    """The time from which the caller may draw a frame that takes so long. It may be in the past."""
    earliest = trio.current_time() - SAVED_TURNS * SHORTEST_TURN
    length = min(max(SHORTEST_TURN, frame_seconds / SHARE), LONGEST_TURN)
    _last_turn.set(turn := max(_last_turn.get() + length, earliest))
    return turn

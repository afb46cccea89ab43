"""Turns to draw, for frames that can wait. All the sessions of a process share them.

In a full room one key changes a dozen screens. Drawn at once, a few such rooms would keep
everybody's own keys waiting. Taking turns bounds what they cost together: on a quiet host no frame
waits, and on a crowded one other people's fields move less smoothly.
"""

import math

import trio

SHARE = 0.2  # of the loop's time, for all such frames
SHORTEST_TURN, LONGEST_TURN = 0.004, 0.02  # in seconds
SAVED_TURNS = 24  # that went unused, and can be had at once

_last_turn = trio.lowlevel.RunVar[float]("last turn", default=-math.inf)
_first_frames = trio.lowlevel.RunVar[trio.Lock]("first frames")


def one_at_a_time() -> trio.Lock:
    """For a scene's first frame, which is slow. Keys are then read between one and the next."""
    try:
        return _first_frames.get()
    except LookupError:
        _first_frames.set(lock := trio.Lock())
        return lock


def take_turn(frame_seconds: float = 0.0) -> float:
    """The time from which the caller may draw a frame that takes so long. It may be in the past."""
    earliest = trio.current_time() - SAVED_TURNS * SHORTEST_TURN
    length = min(max(SHORTEST_TURN, frame_seconds / SHARE), LONGEST_TURN)
    _last_turn.set(turn := max(_last_turn.get() + length, earliest))
    return turn

"""Turns to draw, for frames that can wait. All the sessions of a process share them.

In a full room one key changes a dozen screens. Drawn at once, a few such rooms would keep
everybody's own keys waiting. Taking turns bounds what they cost together: on a quiet host no frame
waits, and on a crowded one other people's fields move less smoothly.
"""

import math

import trio

TURN_SECONDS = 0.004  # a few times what a frame takes
SAVED_TURNS = 24  # that went unused, and can be had at once

_last_turn = trio.lowlevel.RunVar[float]("last turn", default=-math.inf)


def take_turn() -> float:
    """The time from which the caller may draw. It may be in the past."""
    earliest = trio.current_time() - SAVED_TURNS * TURN_SECONDS
    _last_turn.set(turn := max(_last_turn.get() + TURN_SECONDS, earliest))
    return turn

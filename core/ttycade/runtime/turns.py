"""A queue for frames that can wait, shared by all the sessions of a process.

In a full room one key changes a dozen screens. If all were drawn at once, a few such rooms would
keep everybody's own keys waiting. So a frame that shows somebody else's move is given a time, its
turn, and all turns together get a fixed share of the event loop. On a quiet host no frame waits,
and on a crowded one other people's boards move less smoothly.
"""

import contextlib
import math
from collections.abc import AsyncIterator

import trio

from ttycade.limiter import RateLimit

SHARE = 0.2  # of the loop's time, for all such frames
SHORTEST_TURN, LONGEST_TURN = 0.004, 0.02  # in seconds
SAVED_TURNS = 24  # that went unused, and can be had at once


class _Queue:
    def __init__(self) -> None:
        self.turns = RateLimit(1, (SAVED_TURNS + 1) * SHORTEST_TURN, clock=trio.current_time)
        self.first_frame, self.next_first_frame_at = trio.Lock(), -math.inf


_queues = trio.lowlevel.RunVar[_Queue | None]("frame queue", default=None)


def _queue() -> _Queue:
    if (queue := _queues.get()) is None:
        _queues.set(queue := _Queue())
    return queue


@contextlib.asynccontextmanager
async def one_at_a_time() -> AsyncIterator[None]:
    """For a scene's first frame, which is slow. After each, as long again is left free for keys."""
    queue = _queue()
    async with queue.first_frame:
        if queue.next_first_frame_at > trio.current_time():
            await trio.sleep_until(queue.next_first_frame_at)
        began = trio.current_time()
        yield
        now = trio.current_time()
        queue.next_first_frame_at = now + min(now - began, LONGEST_TURN)


def take_turn(frame_seconds: float = 0.0) -> float:
    """The time from which the caller may draw a frame that takes so long. It may be in the past."""
    turns = _queue().turns
    turns.spend(min(max(SHORTEST_TURN, frame_seconds / SHARE), LONGEST_TURN))
    return turns.free_at

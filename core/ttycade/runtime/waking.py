"""Sleeping until somebody calls, or until a deadline that others may move."""

import math
from typing import TypeVar

import trio

T = TypeVar("T")


def waiting_in(channel: trio.MemoryReceiveChannel[T]) -> list[T]:
    """All that has been sent so far, as long as no task is waiting in the channel's `receive`."""
    return [channel.receive_nowait() for _ in range(channel.statistics().current_buffer_used)]


class Wakeup:
    """Wakes one sleeper. If nobody is waiting at the time, the next wait is short."""

    def __init__(self) -> None:
        self._woken = trio.Event()

    @property
    def woken(self) -> bool:
        return self._woken.is_set()

    def wake(self) -> None:
        self._woken.set()

    async def wait(self) -> None:
        await self._woken.wait()
        self._woken = trio.Event()


class Alarm:
    """Moving the deadline does not wake the sleeper, and nothing ever polls."""

    def __init__(self) -> None:
        self._deadline = math.inf
        self._scope = trio.CancelScope()

    def set(self, deadline: float) -> None:
        if deadline != self._deadline:
            self._deadline = self._scope.deadline = deadline

    async def wait(self) -> None:
        with trio.CancelScope(deadline=self._deadline) as self._scope:
            await trio.sleep_forever()

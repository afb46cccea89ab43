"""Sleeping until somebody calls, or until a deadline that others may move."""

import math

import trio


class Doorbell:
    """Wakes one sleeper. If nobody is waiting when it rings, the next wait is short."""

    def __init__(self) -> None:
        self._rung = trio.Event()

    def ring(self) -> None:
        self._rung.set()

    async def wait(self) -> None:
        await self._rung.wait()
        self._rung = trio.Event()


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

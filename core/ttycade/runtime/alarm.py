"""Sleeping until a deadline that others may move."""

import math

import trio


class Alarm:
    """Moving the deadline does not wake the sleeper, and nothing ever polls."""

    def __init__(self) -> None:
        self._deadline = math.inf
        self._scope: trio.CancelScope | None = None
        self._sleeper: trio.lowlevel.Task | None = None
        self._rung = False

    def set(self, deadline: float) -> None:
        if deadline != self._deadline:
            self._deadline = deadline
            if self._scope is not None:
                self._scope.deadline = deadline

    def ring(self) -> None:
        """Wake the sleeper now; if there is none, the next wait is short."""
        sleeper, self._sleeper = self._sleeper, None
        if sleeper is None:
            self._rung = self._scope is None  # otherwise it is waking already
        else:
            trio.lowlevel.reschedule(sleeper)

    async def wait(self) -> None:
        if self._rung:
            await trio.lowlevel.checkpoint()
            self._rung = False
            return
        self._sleeper = trio.lowlevel.current_task()
        try:
            with trio.CancelScope(deadline=self._deadline) as self._scope:
                await trio.lowlevel.wait_task_rescheduled(self._abort)
        finally:
            self._scope = None

    def _abort(self, _: object) -> trio.lowlevel.Abort:
        self._sleeper = None
        return trio.lowlevel.Abort.SUCCEEDED

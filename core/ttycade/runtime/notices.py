"""The lines that are shown over a scene, one at a time."""

import math
from collections import deque

MAX_WAITING = 4


class Notices:
    """A notice goes with the first frame after its time, so no timer wakes for it."""

    def __init__(self) -> None:
        self._waiting: deque[tuple[str, float]] = deque(maxlen=MAX_WAITING)
        self._until: float | None = None

    @property
    def current(self) -> str | None:
        return self._waiting[0][0] if self._waiting else None

    @property
    def until(self) -> float:
        """When the current one has had its time."""
        return math.inf if self._until is None else self._until

    def add(self, text: str, seconds: float) -> None:
        if all(text != waiting for waiting, _ in self._waiting):
            self._waiting.append((text, seconds))

    def clear(self) -> None:
        self._waiting.clear()
        self._until = None

    def update(self, now: float) -> None:
        """Call before each frame."""
        if self._until is not None and now >= self._until:
            self._waiting.popleft()
            self._until = None
        if self._waiting and self._until is None:
            self._until = now + self._waiting[0][1]

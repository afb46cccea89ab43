"""Game time, which follows a clock in seconds but can stop."""

import math

_ROUNDING = 1e-4  # of a millisecond, so that time_of(ms) always reads as ms


class GameClock:
    def __init__(self, ms: int = 0) -> None:
        self.speed = 1.0
        self.starts_at = math.inf
        """When it runs from: ahead during a countdown, and infinite while it is stopped."""
        self._from_ms = ms

    def ms_at(self, now: float) -> int:
        elapsed = now - self.starts_at
        return self._from_ms + (int(elapsed * 1000 * self.speed + _ROUNDING) if elapsed > 0 else 0)

    def time_of(self, ms: int) -> float:
        return self.starts_at + max(0, ms - self._from_ms) / 1000 / self.speed

    def set(self, ms: int, starts_at: float = math.inf) -> None:
        self._from_ms, self.starts_at = ms, starts_at

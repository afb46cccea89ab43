"""Game time, which runs with trio's clock but can stop."""

import math

import trio

_ROUNDING = 1e-4  # of a millisecond, so that time_of(ms) always reads as ms


class GameClock:
    def __init__(self, ms: int = 0) -> None:
        self.speed = 1.0
        self.starts_at = math.inf
        """The trio time from which it runs: ahead during a countdown, infinite if stopped."""
        self._from_ms = ms

    @property
    def running(self) -> bool:
        return trio.current_time() >= self.starts_at

    def now_ms(self) -> int:
        elapsed = trio.current_time() - self.starts_at
        return self._from_ms + (int(elapsed * 1000 * self.speed + _ROUNDING) if elapsed > 0 else 0)

    def time_of(self, ms: int) -> float:
        return self.starts_at + max(0, ms - self._from_ms) / 1000 / self.speed

    def stop(self, at_ms: int) -> None:
        self._from_ms, self.starts_at = at_ms, math.inf

    def start(self, delay: float = 0.0) -> None:
        self.starts_at = trio.current_time() + delay

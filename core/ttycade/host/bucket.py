"""Limiting a rate."""

import time


class Bucket:
    """Allows so much a second, and `burst_seconds` worth of that at once."""

    def __init__(self, rate: float, burst_seconds: float = 1.0) -> None:
        self.rate, self._burst_seconds, self._paid_at = rate, burst_seconds, 0.0

    def spend(self, amount: float) -> None:
        earliest = time.monotonic() - self._burst_seconds
        self._paid_at = max(self._paid_at, earliest) + amount / self.rate

    @property
    def wait(self) -> float:
        """The seconds until more may be spent."""
        return max(0.0, self._paid_at - time.monotonic())

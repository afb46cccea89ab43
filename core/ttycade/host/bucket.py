"""Limiting a rate."""

import math
import time


class Bucket:
    """Allows so much a second, and `burst_seconds` worth of that at once."""

    def __init__(
        self, rate: float, burst_seconds: float = 1.0, longest_wait: float = math.inf
    ) -> None:
        self._longest_wait = longest_wait
        self.rate, self._burst_seconds, self._paid_at = rate, burst_seconds, 0.0

    def spend(self, amount: float) -> None:
        now = time.monotonic()
        paid_at = max(self._paid_at, now - self._burst_seconds) + amount / self.rate
        self._paid_at = min(paid_at, now + self._longest_wait)

    @property
    def wait(self) -> float:
        """The seconds until more may be spent."""
        return max(0.0, self._paid_at - time.monotonic())

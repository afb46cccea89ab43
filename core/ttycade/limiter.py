"""Limits on how fast and how often. They only count: whoever asks does the waiting or refusing."""

import math
import time
from collections import deque
from collections.abc import Callable, Hashable
from contextvars import ContextVar
from typing import Generic, Protocol, TypeVar

K = TypeVar("K")
ROUNDING_SECONDS = 1e-5  # many small amounts do not add up exactly


class Asker(Protocol):
    """A connection to a host, as its limits see it."""

    origin: Hashable
    """What counts as its address."""
    weight: float
    """How many ordinary addresses that stands for."""

    def charge(self, seconds: float) -> None:
        """For CPU time that it has caused away from the event loop."""


current_asker = ContextVar[Asker | None]("asker", default=None)
"""Whom the running code works for. Tasks and the workers' threads inherit it.

It is None for a host's own work, and where there is no host.
"""


class RateLimit:
    """So much a second, and `burst_seconds` worth of that at once: a token bucket.

    Spending is never refused. Too much is made up for by a wait, of at most `longest_wait`.
    """

    def __init__(
        self,
        rate: float,
        burst_seconds: float = 1.0,
        longest_wait: float = math.inf,
        clock: Callable[[], float] | None = None,
    ) -> None:
        self.rate, self._burst_seconds, self._longest_wait = rate, burst_seconds, longest_wait
        self._clock = clock or time.monotonic
        self.free_at = -math.inf
        """When more may be spent. It is in the past while some of the burst is left."""

    def spend(self, amount: float) -> None:
        now = self._clock()
        free_at = max(self.free_at, now - self._burst_seconds) + amount / self.rate
        self.free_at = min(free_at, now + self._longest_wait)

    @property
    def wait(self) -> float:
        """The seconds until more may be spent."""
        seconds = self.free_at - self._clock()
        return seconds if seconds > ROUNDING_SECONDS else 0.0

    @property
    def as_new(self) -> bool:
        """Whether it has its whole burst again, and so can be forgotten."""
        return self.free_at <= self._clock() - self._burst_seconds


class CountLimit(Generic[K]):
    """So many times for each key in any period of `seconds`.

    This is for limits that users are told in those words. A RateLimit that allowed five at once
    and five in ten seconds would let nine through in the first ten.
    """

    def __init__(self, seconds: float) -> None:
        self._seconds, self._counted = seconds, deque[tuple[float, K]]()

    def allows(self, key: K, now: float, most: int) -> bool:
        """If so, this time is counted."""
        if allowed := self.recent(now).count(key) < most:
            self.count(key, now)
        return allowed

    def recent(self, now: float) -> list[K]:
        """The key of each time that still counts."""
        while self._counted and self._counted[0][0] <= now - self._seconds:
            self._counted.popleft()
        return [key for _, key in self._counted]

    def count(self, key: K, now: float) -> None:
        self._counted.append((now, key))

    def forget(self, key: K) -> None:
        self._counted = deque(each for each in self._counted if each[1] != key)

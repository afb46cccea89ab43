"""Each connection's share of the event loop, whatever it spends that on.

Timing every step of every task would cost every player. So the loop is sampled, as a profiler
does it: a timer that runs only while the process computes charges the time since the last sample
to whoever is running. That is known from a context variable, which a connection's callbacks and
all the tasks that they start inherit. A connection that has overspent is made to wait.

A new connection has saved nothing up, so its first seconds, with its login, are also charged to its
address, and so is the end of a short visit. That is why connecting again gains nothing.
"""

import contextlib
import signal
import time
from collections.abc import Hashable, Iterator
from contextvars import Context, copy_context

from ttycade.limiter import RateLimit, current_asker

SAMPLE_SECONDS = 0.01
# Fractions of a core. Ordinary play takes well under a hundredth.
LEAST_SHARE, GREATEST_SHARE, ALL_HEAVY_SHARES = 0.02, 0.1, 0.4
BURST_SECONDS = 2.5
LEEWAY_SECONDS = 0.25  # frames wait first: input waits only when that has not been enough
MEMORY_SECONDS = 5.0  # overspending is forgotten after this long
NEW_SECONDS = 5.0  # for which a connection is new
SHORT_VISIT_SECONDS = 10.0
VISIT_COST = 0.02  # seconds, for what no sample sees: the writes, and a worker that checks its game


class AddressShare:
    """What all the connections from one address have in common.

    `weight` is how many ordinary addresses it stands for.
    """

    def __init__(self, name: Hashable, weight: float = 1.0) -> None:
        self.name, self.weight, self.rate = name, weight, GREATEST_SHARE * weight
        self.new_connections = RateLimit(self.rate, NEW_SECONDS, MEMORY_SECONDS)


class Share:
    """A connection is heavy while it takes more than the least share, which all are sure of."""

    def __init__(self, address: AddressShare | None = None) -> None:
        self.address, self._began = address or AddressShare(object()), time.monotonic()
        self.origin, self.weight = self.address.name, self.address.weight
        self._new_until = self._began + NEW_SECONDS
        self._least = RateLimit(LEAST_SHARE, BURST_SECONDS, MEMORY_SECONDS)
        self._allowed = RateLimit(GREATEST_SHARE, BURST_SECONDS, MEMORY_SECONDS)
        self._slowed_until = 0.0

    @property
    def wait(self) -> float:
        """The seconds until it may do more."""
        for_address = min(self.address.new_connections.wait, self._new_until - time.monotonic())
        return max(self._allowed.wait, for_address)

    @property
    def input_wait(self) -> float:
        """The seconds until more may be read from it."""
        return max(0.0, self.wait - LEEWAY_SECONDS)

    @property
    def heavy(self) -> bool:
        return self._least.wait > 0

    @property
    def slowed(self) -> bool:
        """Whether it has had to wait lately."""
        return time.monotonic() < self._slowed_until

    def spend(self, seconds: float, heavy_share: float) -> None:
        self._allowed.rate = heavy_share if self.heavy else GREATEST_SHARE
        self._allowed.spend(seconds)
        self._least.spend(seconds)
        if time.monotonic() < self._new_until:
            self.address.new_connections.spend(seconds)
        if self.wait:
            self._slowed_until = time.monotonic() + MEMORY_SECONDS

    def charge(self, seconds: float) -> None:
        self.spend(seconds, self._allowed.rate)

    def end_visit(self) -> None:
        """Charged on leaving, so that a class that arrives together does not pay it."""
        if time.monotonic() < self._began + SHORT_VISIT_SECONDS:
            self.address.new_connections.spend(VISIT_COST)

    def context(self) -> Context:
        """What runs in this context is charged here."""
        context = copy_context()
        context.run(current_asker.set, self)
        return context


class Sampler:
    """Heavy connections split one allowance, and their address's, so that more gain little."""

    def __init__(self) -> None:
        self._heavy: list[Share] = []
        self._sampled_at = time.thread_time()

    def charge(self, share: Share, seconds: float) -> None:
        self._heavy = [other for other in self._heavy if other.heavy and other is not share]
        neighbours = sum(other.address.name == share.address.name for other in self._heavy)
        equal_part = min(
            ALL_HEAVY_SHARES / (len(self._heavy) + 1), share.address.rate / (neighbours + 1)
        )
        share.spend(seconds, min(GREATEST_SHARE, max(LEAST_SHARE, equal_part)))
        if share.heavy:
            self._heavy.append(share)

    @contextlib.contextmanager
    def sampling(self) -> Iterator[None]:
        before = signal.signal(signal.SIGPROF, self._sample)
        signal.setitimer(signal.ITIMER_PROF, SAMPLE_SECONDS, SAMPLE_SECONDS)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            signal.signal(signal.SIGPROF, before)

    def _sample(self, *_: object) -> None:
        """Python calls this on the loop's thread, in the context of the code that it interrupts."""
        since, self._sampled_at = self._sampled_at, time.thread_time()
        if isinstance(share := current_asker.get(), Share):
            self.charge(share, self._sampled_at - since)

"""How many connections and sessions are let in."""

import contextlib
import ipaddress
import resource
import time
from collections.abc import Mapping, Sized
from functools import lru_cache
from typing import Generic, Protocol, TypeVar

import trio

from ttycade.config.settings import USUAL_PER_ADDRESS
from ttycade.host.fairness.cpu import AddressShare, Share

CLOSING = "the host is shutting down: try again soon"
NO_DESCRIPTORS = "the arcade is full (the host can open no more files): try later"
MAX_TURNING_AWAY = 32  # saying why takes a key exchange; past this many, we just hang up
OWN_DESCRIPTORS = 30  # the loops, the listeners, the database and the workers
SESSION_DESCRIPTORS = 2  # a replay and its lease
KEPT_SECONDS = 60  # an address's share, after its last connection began
LOCAL_NETWORKS = tuple(map(ipaddress.IPv6Network, ("::1", "fc00::/7", "fe80::/10")))


@lru_cache(maxsize=1 << 12)
def origin(address: str) -> str:
    """What the limits count as one address. On the internet, one machine can use a whole /64."""
    with contextlib.suppress(ValueError):
        network = ipaddress.IPv6Network((address.partition("%")[0], 64), strict=False)
        if not any(map(network.overlaps, LOCAL_NETWORKS)):
            return str(network)
    return address


class Applicant(Protocol):
    """A connection."""

    address: str

    @property
    def channels(self) -> Sized: ...


C = TypeVar("C", bound=Applicant)


class Admission(Generic[C]):
    """Nobody is let in who could take the descriptors that those inside need for their games."""

    def __init__(self, limits: Mapping[str, int]) -> None:
        self._limits = limits
        self.inside, self._turning_away = set[C](), set[C]()
        self.closing = False
        self._shares: dict[str, tuple[AddressShare, float]] = {}
        """By origin, with the time of its last connection. The latest is last."""

    def share_for(self, address: str) -> Share:
        """Of the CPU, for a new connection. An owner who allows an address more, gives it more."""
        now, name = time.monotonic(), origin(address)
        weight = max(1.0, self._limits["max_per_address"] / USUAL_PER_ADDRESS)
        shared, _ = self._shares.pop(name, (AddressShare(name, weight), now))
        self._shares[name] = shared, now
        while self._shares[oldest := next(iter(self._shares))][1] < now - KEPT_SECONDS:
            del self._shares[oldest]
        return Share(shared)

    def admit(self, connection: C) -> str | None:
        """Returns why not, if it is refused. Either way, it counts until it is released."""
        refusal = self._why_full(connection.address)
        (self._turning_away if refusal else self.inside).add(connection)
        return refusal

    def release(self, connection: C) -> None:
        self.inside.discard(connection)
        self._turning_away.discard(connection)

    def _why_full(self, address: str) -> str | None:
        if self.closing:
            return CLOSING
        if len(self.inside) >= (most := self._limits["max_sessions"]):
            return f"the arcade is full (too many connections, {most}): try later"
        from_there = sum(origin(each.address) == origin(address) for each in self.inside)
        if from_there >= (most := self._limits["max_per_address"]):
            return f"too many connections from your address ({most}): close one"
        return NO_DESCRIPTORS if self._spare_descriptors() <= SESSION_DESCRIPTORS else None

    def why_no_session(self, open_already: int) -> str | None:
        if self.closing:
            return CLOSING
        if open_already >= (most := self._limits["max_channels"]):
            return f"too many sessions on one connection ({most}): close one"
        if open_already and self._spare_descriptors() < SESSION_DESCRIPTORS:
            return NO_DESCRIPTORS
        return None

    @property
    def can_explain(self) -> bool:
        """Whether the connections that are being turned away can all be told why."""
        return len(self._turning_away) <= min(MAX_TURNING_AWAY, max(1, self._spare_descriptors()))

    def raise_descriptor_limit(self) -> None:
        """As far as the limits need, and the system allows."""
        each = 1 + self._limits["max_channels"] * SESSION_DESCRIPTORS
        wanted = self._limits["max_sessions"] * each + OWN_DESCRIPTORS + MAX_TURNING_AWAY
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        most = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        if 0 <= soft < most:
            with contextlib.suppress(ValueError, OSError):  # macOS has a lower limit than it says
                resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))

    async def emptied(self) -> None:
        while self.inside:
            await trio.sleep(0.01)

    def _spare_descriptors(self) -> int:
        sessions = sum(len(each.channels) or 1 for each in self.inside)
        taken = len(self.inside) + sessions * SESSION_DESCRIPTORS
        return resource.getrlimit(resource.RLIMIT_NOFILE)[0] - OWN_DESCRIPTORS - taken

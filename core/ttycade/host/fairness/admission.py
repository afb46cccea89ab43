"""How many connections and sessions are let in."""

import contextlib
import resource
from collections import Counter
from collections.abc import Mapping

import trio

CLOSING = "the host is shutting down: try again soon"
NO_DESCRIPTORS = "the arcade is full (the host can open no more files): try later"
MAX_TURNING_AWAY = 32  # saying why takes a key exchange; past this many, we just hang up
OWN_DESCRIPTORS = 30  # the loops, the listeners, the database and the workers
SESSION_DESCRIPTORS = 2  # a replay and its lease


class Admission:
    """Nobody is let in who could take the descriptors that those inside need for their games."""

    def __init__(self, limits: Mapping[str, int]) -> None:
        self._limits = limits
        self.addresses = Counter[str]()
        """Connections that were let in, by where they came from."""
        self.further_sessions = 0
        """Those beyond the first of each connection."""
        self.turning_away = 0
        self.closing = False

    def why_full(self, address: str) -> str | None:
        limits = self._limits
        if self.closing:
            return CLOSING
        if self.addresses.total() >= limits["max_sessions"]:
            return f"the arcade is full (too many connections, {limits['max_sessions']}): try later"
        if self.addresses[address] >= limits["max_per_address"]:
            return (
                f"too many connections from your address ({limits['max_per_address']}): close one"
            )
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
        return self.turning_away <= min(MAX_TURNING_AWAY, max(1, self._spare_descriptors()))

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
        while self.addresses:
            await trio.sleep(0.01)

    def _spare_descriptors(self) -> int:
        connections = self.addresses.total()
        taken = connections + (connections + self.further_sessions) * SESSION_DESCRIPTORS
        return resource.getrlimit(resource.RLIMIT_NOFILE)[0] - OWN_DESCRIPTORS - taken

"""The clock of a game whose every seat is played on one joined client.

The client plays until SILENCE_MS after the latest time that the host has told it. The host stops
its own clock a little less than that after the latest such time that the client has answered. So
when a link stalls, the client has always played as far as the host: no time is taken back, and none
passes unseen. The match then waits for the client's last keys, across a reconnection if need be.
"""

from dataclasses import dataclass

SILENCE_MS = 1000
MOST_QUIET_MS = 500  # between the host's reports; after a longer gap, a stall is the host's own
MARGIN_MS = 50  # the client's clock is a little behind the host's


@dataclass
class LoneClient:
    told_ms: int
    heard_ms: int
    keys: int = 0
    """How many it has sent since the game was handed over."""
    late_ms: int = -1
    """When the host was last late with a report."""

    @property
    def latest_ms(self) -> int:
        """As far as it can have played."""
        return self.told_ms + SILENCE_MS

    def tell(self, now_ms: int) -> None:
        if now_ms - self.told_ms > MOST_QUIET_MS:
            self.late_ms = now_ms
        self.told_ms = now_ms

    def stall_ms(self, delay_ms: int) -> int:
        """When the game stops unless it answers. Until then, no key of its can be too late."""
        return self.heard_ms + delay_ms - MARGIN_MS

    def host_was_late(self, now_ms: int) -> bool:
        return self.late_ms > self.heard_ms or now_ms - self.told_ms > MOST_QUIET_MS

    def saved(self, stopped_ms: int) -> str:
        """For the replay, with the time at which the host's clock stopped."""
        return f"{stopped_ms} {self.told_ms} {self.keys}"

    @staticmethod
    def restored(saved: str) -> tuple["LoneClient", int]:
        stopped_ms, told_ms, keys = map(int, saved.split())
        return LoneClient(told_ms, told_ms, keys), stopped_ms

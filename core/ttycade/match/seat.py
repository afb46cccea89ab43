"""One player's place in a match: their pauses, and their link."""

import math
from dataclasses import dataclass

from ttycade.match.messages import PauseCause


@dataclass
class Allowance:
    """So many seconds, which run down between `start` and `stop`."""

    left: float
    ends: float = math.inf

    def start(self, now: float) -> None:
        self.ends = now + self.left

    def stop(self, now: float) -> None:
        if self.ends < math.inf:
            self.left, self.ends = max(0.0, self.ends - now), math.inf


@dataclass
class Seat:
    pause_time: Allowance
    grace_time: Allowance
    paused: PauseCause | None = None
    connected: bool = True
    forfeited: bool = False
    delay_ms: int = 0
    """How far in the past its keys may be."""
    joined: bool = False
    """Whether it has been handed over: its client runs the game too, and stamps its keys."""

"""How fast and how cleanly someone plays."""

from typing import NamedTuple


class Effort(NamedTuple):
    """What had been counted at some time."""

    at_ms: int = 0
    pieces: int = 0
    keys: int = 0
    faults: int = 0
    attack: int = 0

    def figures(self) -> dict[str, str]:
        ms = max(1000, self.at_ms)
        return {
            "Pieces a second": f"{self.pieces * 1000 / ms:.2f}",
            "Keys a piece": f"{self.keys / max(1, self.pieces):.2f}",
            "Finesse faults": str(self.faults),
            "Attack a minute": f"{self.attack * 60_000 / ms:.1f}",
        }

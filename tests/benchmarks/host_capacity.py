"""How many players of host_load's kind one core holds."""

import tempfile

from tests.benchmarks.host_load import SECONDS, UNLIMITED, load, pinned

TARGET_MS = 25
MOST, STEPS = 640, 5


def _holds(players, seconds):
    with tempfile.TemporaryDirectory() as folder, pinned(folder, *UNLIMITED) as host:
        try:
            return load(host, players, seconds).percentile(95) <= TARGET_MS
        except TimeoutError:
            return False


def measure(seconds: float = SECONDS) -> dict[str, str]:
    held, too_many = 0, MOST
    for _ in range(STEPS):
        players = (held + too_many) // 2
        held, too_many = (players, too_many) if _holds(players, seconds) else (held, players)
    return {f"Players on one core at p95 {TARGET_MS} ms": f"{held} (to the next {MOST >> STEPS})"}

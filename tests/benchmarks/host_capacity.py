"""How many players of each of host_load's kinds one core holds, in three runs out of three."""

import tempfile

from tests.benchmarks.host_load import (
    SECONDS,
    UNLIMITED,
    JoinedPlayer,
    LastingJoinedPlayer,
    LastingPlayer,
    Player,
    SnakePlayer,
    load,
    pinned,
)

TARGET_MS, RUNS = 25, 3
KINDS = {  # the most that is tried, and by how many that is lowered
    "Tetris over ssh": (Player, 240, 20),
    "Tetris over ssh, players who last": (LastingPlayer, 320, 20),
    "Snake over ssh": (SnakePlayer, 160, 20),
    "Tetris through join": (JoinedPlayer, 500, 50),
    "Tetris through join, players who last": (LastingJoinedPlayer, 700, 50),
}


def holds(kind, players, seconds):
    with tempfile.TemporaryDirectory() as folder, pinned(folder, *UNLIMITED) as host:
        try:
            result = load(host, players, seconds, kind)
        except TimeoutError:
            return False
    print(
        f"    {players}: p95 {result.percentile(95):.1f} ms at {result.cpu_share:.0%}", flush=True
    )
    return result.percentile(95) <= TARGET_MS


def measure(seconds: float = SECONDS, only: str = "") -> dict[str, str]:
    """`only` is a part of the names of the kinds to try."""
    figures = {}
    for name, (kind, players, step) in KINDS.items():
        if only not in name:
            continue
        while players and not all(holds(kind, players, seconds) for _ in range(RUNS)):
            players -= step
        figures[f"{name}, on one core at p95 {TARGET_MS} ms"] = f"{players} (to the next {step})"
    return figures

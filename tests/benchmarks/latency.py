"""Start-up, key latency, bytes a key and idle cost on a real pty, beside floor.py and the C games."""

import os
import re
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean, median

from tests.support.programs import TTYCADE
from tests.support.real_pty import Pty

SIDEWAYS = ("left", "right")
FLOOR = [sys.executable, "-P", Path(__file__).with_name("floor.py")]
TETRIS = [*TTYCADE, "play", "tetris", "--seed", "1"]
PEERS = {  # Debian's packages: the command, the keys that start a game, and those that move
    "vitetris": (["/usr/games/vitetris", "-nomenu"], ["enter"], SIDEWAYS),
    "bastet": (["/usr/games/bastet"], ["enter", "\x1bOB", "\x1bOB"], ("\x1bOD", "\x1bOC")),
    "tint": (["/usr/games/tint", "-l", "1"], [], ("j", "l")),
}


def wakeups(pid):
    texts = (path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/status"))
    return sum(int(n) for text in texts for n in re.findall(r"ctxt_switches:\s+(\d+)", text))


def start_ms(argv):
    """Into a data folder that does not exist yet, which is the slowest case."""
    with (
        tempfile.TemporaryDirectory() as home,
        Pty(argv, home, env={"TTYCADE_HOME": None}) as program,
    ):
        while b"Score" not in program.output:
            assert program.read(10)
        return (time.perf_counter() - program.started) * 1e3


def keys(argv, opening=(), moves=SIDEWAYS):
    """The median ms from a key to the first byte, mean bytes a key, and the cost of a pause."""
    with tempfile.TemporaryDirectory() as home, Pty(argv, home) as program:
        program.expect(r"\S")
        for key in opening:
            program.drain(0.3)
            program.send(key)
        program.drain(2)
        delays, sizes = [], []
        for key in moves * 40:
            sent = time.perf_counter()
            program.send(key)
            size = program.read(1)
            delays.append((time.perf_counter() - sent) * 1e3)
            sizes.append(size + program.drain(0.04))
        program.send("p")
        program.drain(1)
        before, idle_bytes = wakeups(program.pid), program.drain(12)
        return (
            median(delays),
            mean(sizes),
            f"{idle_bytes} bytes, {wakeups(program.pid) - before} wake-ups",
        )


def measure():
    starts = [(start_ms(FLOOR), start_ms(TETRIS)) for _ in range(41)]
    start = median(ours for _, ours in starts)
    ratio = median(ours / floor for floor, ours in starts)  # in pairs: a machine's speed drifts
    (floor_key, _, _), (key, size, idle) = keys(FLOOR), keys(TETRIS)
    figures = {
        "start over the floor's": f"{ratio:.2f} ({start:.0f} ms)",
        "key to first byte over the floor's": f"{key / floor_key:.2f} ({key:.2f} to {floor_key:.2f} ms)",
        "bytes a sideways move": f"{size:.0f}",
        "paused for 12 s": idle,
    }
    for name, peer in PEERS.items():
        if os.path.exists(peer[0][0]):
            key, size, _ = keys(*peer)
            figures[name] = f"{size:.0f} bytes a sideways move, {key:.2f} ms"
    return figures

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
from ttycade.terminal.display import ASK_KEYBOARD

SIDEWAYS = ("left", "right")
FLOOR = [sys.executable, "-P", Path(__file__).with_name("floor.py")]
TETRIS = [*TTYCADE, "play", "tetris", "--seed", "1"]
CLEAR = b"\x1b[2J"
LOADED = ASK_KEYBOARD.encode()  # it goes with the first frame that a session paints
STARTS = (
    "Tetris's first screen",
    "Tetris taking keys",
    "the arcade's first screen",
    "the arcade taking keys",
)
PEERS = {  # Debian's packages: the command, the keys that start a game, and those that move
    "vitetris": (["/usr/games/vitetris", "-nomenu"], ["enter"], SIDEWAYS),
    "bastet": (["/usr/games/bastet"], ["enter", "\x1bOB", "\x1bOB"], ("\x1bOD", "\x1bOC")),
    "tint": (["/usr/games/tint", "-l", "1"], [], ("j", "l")),
}


def wakeups(pid):
    texts = (path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/status"))
    return sum(int(n) for text in texts for n in re.findall(r"ctxt_switches:\s+(\d+)", text))


def start_ms(argv, *marks):
    """Until each of them is sent. The data folder does not exist yet, which is the slowest case."""
    times = []
    with (
        tempfile.TemporaryDirectory() as home,
        Pty(argv, home, env={"TTYCADE_HOME": None}) as program,
    ):
        for mark in marks:
            while mark not in program.output:
                assert program.read(10)
            times.append((time.perf_counter() - program.started) * 1e3)
    return times


def keys(argv, opening=(), moves=SIDEWAYS, pause_seconds=0):
    """The median ms from a key to the first byte, mean bytes a key, and a pause's bytes and wake-ups."""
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
        before, idle_bytes = wakeups(program.pid), program.drain(pause_seconds)
        return median(delays), mean(sizes), (idle_bytes, wakeups(program.pid) - before)


def measure(rounds=41, pause_seconds=12):
    starts = [
        (
            *start_ms(FLOOR, b"Score"),
            *start_ms(TETRIS, b"Score", LOADED),
            *start_ms(TTYCADE, CLEAR, LOADED),
        )
        for _ in range(rounds)
    ]
    figures = {}
    for at, name in enumerate(STARTS, 1):
        ratio = median(each[at] / each[0] for each in starts)  # in pairs: a machine's speed drifts
        figures[f"{name} over the floor's start"] = (
            f"{ratio:.2f} ({median(each[at] for each in starts):.0f} ms)"
        )
    (floor_key, _, _), (key, size, idle) = keys(FLOOR), keys(TETRIS, pause_seconds=pause_seconds)
    assert idle == (0, 0), "a pause cost {} bytes and {} wake-ups".format(*idle)
    figures |= {
        "key to first byte over the floor's": f"{key / floor_key:.2f} ({key:.2f} to {floor_key:.2f} ms)",
        "bytes a sideways move": f"{size:.0f}",
        f"paused for {pause_seconds} s": "{} bytes, {} wake-ups".format(*idle),
    }
    for name, peer in PEERS.items():
        if os.path.exists(peer[0][0]):
            key, size, _ = keys(*peer)
            figures[name] = f"{size:.0f} bytes a sideways move, {key:.2f} ms"
    return figures

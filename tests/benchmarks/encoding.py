"""Bytes and CPU for a frame, beside ncurses's for the very same screens."""

import os
import pty
import time
import tty

from tests.support.frames import SCRIPTS, played
from tests.support.ncurses import draw_with_ncurses
from ttycade.terminal import encoder as encoding
from ttycade.terminal.capabilities import capabilities_of
from ttycade.terminal.encoder import Encoder


def encoding_seconds(canvases, earlier_game):
    """With the write to a pty, as curses's time has. The caches have seen only another game."""
    capabilities = capabilities_of("xterm-256color")
    for cache in (encoding._pieces, encoding._retyped, capabilities.move):
        cache.cache_clear()
    list(map(Encoder(capabilities).encode, earlier_game))
    master, terminal = pty.openpty()
    tty.setraw(terminal)
    encoder, seconds = Encoder(capabilities), 0.0
    encoder.encode(canvases[0])
    for canvas in canvases[1:]:
        start = time.process_time()
        size = os.write(terminal, encoder.encode(canvas))
        seconds += time.process_time() - start
        while size:
            size -= len(os.read(master, size))
    os.close(master)
    os.close(terminal)
    return seconds


def measure(rounds=9):
    figures = {}
    for game, script in SCRIPTS.items():
        frames = played(game, *script)
        canvases, count = [frame.canvas for frame in frames], len(frames) - 1
        sent = sum(frame.sent for frame in frames[1:])
        reference, theirs = min(draw_with_ncurses(canvases) for _ in range(rounds))
        earlier = [frame.canvas for seed in (2, 3, 4) for frame in played(game, *script, seed=seed)]
        ours = min(encoding_seconds(canvases, earlier) for _ in range(rounds))
        figures[f"{game} bytes over ncurses's"] = (
            f"{sent / reference:.2f} ({sent} to {reference}, {count} frames)"
        )
        _, careful = min(draw_with_ncurses(canvases, careful=True) for _ in range(rounds))
        figures[f"{game} CPU a frame"] = f"{ours / count * 1e6:.0f} us"
        figures[f"{game} CPU over curses's"] = (
            f"{ours / theirs:.2f}; given only the changed rows, {ours / careful:.2f}"
        )
    return figures

"""A progress bar on the terminal, for long work."""

import contextlib
import sys
from collections.abc import Callable, Iterator

from ttycade.replay.records import Replay

LONG_BYTES, LONG_MS = 200_000, 3_600_000  # each takes about half a second to simulate
BAR_COLUMNS = 20


def is_long(replay: Replay) -> bool:
    return replay.whole_bytes > LONG_BYTES or replay.end_ms > LONG_MS


@contextlib.contextmanager
def progress(doing: str, long: bool) -> Iterator[Callable[[float], None] | None]:
    """Gives a function to call with the fraction done, if it is worth showing and can be."""
    stream, shown = sys.stderr, ""

    def show(fraction: float) -> None:
        nonlocal shown
        bar = "#" * round(fraction * BAR_COLUMNS)
        if (line := f"[{bar:{BAR_COLUMNS}}] {doing}: {fraction:.0%} ") != shown:
            print(f"\r{(shown := line)}", end="", file=stream, flush=True)

    try:
        yield show if long and stream.isatty() else None
    finally:
        if shown:
            print(f"\r{'':{len(shown)}}\r", end="", file=stream, flush=True)

"""A replay that is being watched or raced is in memory whole, so a host limits the long ones."""

import contextlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ttycade.errors import UserError

SHORT_BYTES = 1 << 20  # many hours of play
WATCHED_BYTES = 32 << 20

# By address, because names cost nothing.
_watched = Counter[str]()


@contextlib.contextmanager
def watching(path: Path, address: str) -> Iterator[None]:
    """Raises UserError if too much is open there. A short replay, or a first one, always fits."""
    size = _size_if_long(path)
    if size and _watched[address] and _watched[address] + size > WATCHED_BYTES:
        raise UserError("too many long replays are open at your address: close one")
    _watched[address] += size
    try:
        yield
    finally:
        _watched[address] -= size
        if not _watched[address]:
            del _watched[address]


def require_short(path: Path) -> None:
    if _size_if_long(path):
        raise UserError("that replay is too long to race on a host: download it to race it")


def _size_if_long(path: Path) -> int:
    try:
        size = path.stat().st_size
    except OSError:
        return 0  # reading it will say why
    return size if size > SHORT_BYTES else 0

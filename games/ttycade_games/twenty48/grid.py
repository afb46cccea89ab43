"""How tiles slide and merge.

A grid is bytes, row by row. Each is a rank: the tile is 2 ** rank, and 0 is an empty cell.
"""

from collections.abc import Iterator
from functools import cache, lru_cache

DIRECTIONS = ("up", "left", "down", "right")
CACHED_LINES = 1 << 15  # a long game meets a few thousand; a big grid has too many to keep


@cache
def lines(size: int, direction: str) -> tuple[slice, ...]:
    """The rows or columns of a grid, each starting from the side moved towards."""
    along, across = (1, size) if direction in ("left", "right") else (size, 1)
    ends = [(index * across, index * across + along * (size - 1)) for index in range(size)]
    if direction in ("left", "up"):
        return tuple(slice(first, last + 1, along) for first, last in ends)
    return tuple(slice(last, first - 1 if first else None, -along) for first, last in ends)


def journeys(line: bytes) -> Iterator[tuple[int, int, bool]]:
    """For each tile of a line: where it is, where it stops, and whether it merges there."""
    stop, partner = -1, 0
    for start, rank in enumerate(line):
        if rank:
            merges = rank == partner
            stop, partner = (stop, 0) if merges else (stop + 1, rank)
            yield start, stop, merges


@lru_cache(maxsize=CACHED_LINES)
def slid(line: bytes) -> tuple[bytes, int, int]:
    """A line after a move towards its start, the points made, and the biggest tile made."""
    # This repeats the rule in `journeys` for speed: the lines of a big grid often miss the cache.
    after, partner, points, biggest = bytearray(), 0, 0, 0
    for rank in line.replace(b"\0", b""):
        if rank == partner:
            after[-1], partner, made = rank + 1, 0, 2 << rank
            points, biggest = points + made, max(biggest, made)
        else:
            after.append(partner := rank)
    return bytes(after).ljust(len(line), b"\0"), points, biggest


def moved(cells: bytes, size: int, direction: str) -> tuple[bytearray, int, int]:
    """The same as `slid`, for a whole grid."""
    after, points, biggest = bytearray(cells), 0, 0
    for line in lines(size, direction):
        after[line], gained, made = slid(cells[line])
        points += gained
        if made > biggest:
            biggest = made
    return after, points, biggest


def open_directions(cells: bytes, size: int) -> list[str]:
    return [way for way in DIRECTIONS if moved(cells, size, way)[0] != cells]


def is_stuck(cells: bytes, size: int) -> bool:
    return 0 not in cells and not open_directions(cells, size)


def tile(rank: int) -> int:
    return 1 << rank if rank else 0

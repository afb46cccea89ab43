"""A stack as the bits of one integer, so that one operation asks the same of every cell.

A cell is bit `y * STRIDE + x`. So `cells << 1` is the cells to their right, and `cells << STRIDE`
those above them.
"""

from functools import cache
from typing import NamedTuple

from ttycade_games.tetris.pieces import STRIDE


class Masks(NamedTuple):
    inside: int
    floor: int
    """The lowest row."""
    first_column: int
    right_wall: int
    """Adding `first_column` to a stack carries into the wall in each full row."""


@cache
def masks(width: int, rows: int) -> Masks:
    floor, first_column = (1 << width) - 1, ((1 << rows * STRIDE) - 1) // ((1 << STRIDE) - 1)
    return Masks(first_column * floor, floor, first_column, first_column << width)


def height(bits: int) -> int:
    return (bits.bit_length() + STRIDE - 1) // STRIDE


def filled_in(bits: int) -> int:
    """The blocks, and every cell under one."""
    while (lower := bits | bits >> STRIDE) != bits:
        bits = lower | lower >> 2 * STRIDE
    return bits


def hole_count(bits: int) -> int:
    return (filled_in(bits) ^ bits).bit_count()


def without_rows(bits: int, marks: int) -> int:
    """Removes the row of each mark. A row has at most one."""
    while marks:
        start = (marks.bit_length() - 1) // STRIDE * STRIDE
        below = (1 << start) - 1
        bits, marks = bits >> start + STRIDE << start | bits & below, marks & below
    return bits

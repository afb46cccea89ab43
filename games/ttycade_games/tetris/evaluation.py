"""How good a placement is: a weighted sum of features, counted on the stack's bits.

The shaft is the column with the lowest top, where an I would clear most. The weights were found
by the cross-entropy method: one set for attack a piece, and one for outlasting rising garbage.
"""

from typing import NamedTuple

from ttycade_games.tetris.pieces import STRIDE, Shape
from ttycade_games.tetris.stack import Stack

TALLEST_PIECE = 4
COMFORTABLE_ROWS = 8


class Weights(NamedTuple):
    landing: int
    """For twice the height of the piece's middle."""
    row_edges: int
    column_edges: int
    """For each place where a block meets a gap, along rows and up columns."""
    holes: int
    rows_with_holes: int
    lids: int
    """For each block within three rows above a hole."""
    pits: int
    """For gaps one column wide outside the shaft. Each counts 1 + 2 + ... + its depth."""
    shaft_depth: int
    ready_rows: int
    """For each row, up to four, that lacks only the shaft."""
    shaft_at_wall: int
    excess_height: int
    """For the square of the height above what is comfortable."""
    clears: tuple[int, int, int, int, int]
    """By the number of lines."""
    spare_i: int
    """For having an I in hold."""


ATTACKING = Weights(
    -14, -10, -66, -91, -80, -43, -12, 10, 51, 31, -2, (0, -146, -170, -84, 258), 189
)
DIGGING = Weights(-17, -24, -46, -110, 0, -40, -26, -41, 17, 7, -1, (0, 5, 95, 99, 335), 55)


class Judge:
    """Rates placements on one stack, under which so many rows are about to rise."""

    def __init__(self, stack: Stack, weights: Weights, rising: int = 0) -> None:
        self._bits, self._width, self._weights = stack.bits, stack.width, weights
        self._comfortable = COMFORTABLE_ROWS - rising
        self._size = (len(stack.rows) + TALLEST_PIECE + 1) * STRIDE
        self._floor = (1 << stack.width) - 1
        self._first_column = ((1 << self._size) - 1) // ((1 << STRIDE) - 1)
        self._inside = self._first_column * self._floor
        self._right_wall = self._first_column << stack.width

    def rate(self, shape: Shape, x: int, y: int) -> int:
        """Higher is better."""
        weights, first_column, wall = self._weights, self._first_column, self._right_wall
        bits = self._bits | shape.mask << y * STRIDE + x
        # Adding one to a full row carries into the wall.
        if full := bits + first_column & wall:
            bits = self._without_rows(bits, full)

        covered, span = bits, STRIDE
        while span < self._size:
            covered |= covered >> span
            span *= 2
        holes, uncovered = covered ^ bits, self._inside ^ covered
        shaft_x = ((uncovered & -uncovered).bit_length() - 1) % STRIDE
        shaft = first_column << shaft_x
        ready = (bits | shaft & uncovered) + first_column & wall

        walled, on_the_left = bits | wall, bits << 1 | first_column
        narrow = on_the_left & walled >> 1 & (self._inside ^ bits)
        pits, pit_cells = 0, narrow & ~shaft
        while pit_cells:
            pits += pit_cells.bit_count()
            pit_cells &= pit_cells >> STRIDE

        rating = (
            weights.landing * (2 * y + shape.height - 1)
            + weights.row_edges * (walled ^ on_the_left).bit_count()
            + weights.column_edges * (bits ^ (bits << STRIDE | self._floor)).bit_count()
            + weights.pits * pits
            + weights.shaft_depth * (narrow & shaft).bit_count()
            + weights.ready_rows * min(4, ready.bit_count())
            + weights.shaft_at_wall * (shaft_x in (0, self._width - 1))
            + weights.clears[full.bit_count()]
        )
        if (excess := -(-bits.bit_length() // STRIDE) - self._comfortable) > 0:
            rating += weights.excess_height * excess * excess
        if holes:
            lids = bits & (holes << STRIDE | holes << 2 * STRIDE | holes << 3 * STRIDE)
            rating += (
                weights.holes * holes.bit_count()
                + weights.rows_with_holes * (holes + self._inside & wall).bit_count()
                + weights.lids * lids.bit_count()
            )
        return rating

    def _without_rows(self, bits: int, full: int) -> int:
        while full:
            carry = full.bit_length() - 1
            start = carry - self._width
            bits = bits >> start + STRIDE << start | bits & (1 << start) - 1
            full ^= 1 << carry
        return bits

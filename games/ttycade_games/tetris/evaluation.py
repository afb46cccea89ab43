"""How good a placement is, by Pierre Dellacherie's six features, counted on the stack's bits."""

from ttycade_games.tetris.pieces import STRIDE, Shape
from ttycade_games.tetris.stack import Stack

TALLEST_PIECE = 4


class Judge:
    """Rates the placements of one piece on one stack."""

    def __init__(self, stack: Stack) -> None:
        self._bits, self._width = stack.bits, stack.width
        self._size = (len(stack.rows) + TALLEST_PIECE) * STRIDE
        self._floor = (1 << stack.width) - 1
        self._first_column = ((1 << self._size) - 1) // ((1 << STRIDE) - 1)
        self._inside = self._first_column * self._floor
        self._right_wall = self._first_column << stack.width

    def rate(self, shape: Shape, x: int, y: int) -> int:
        """Higher is better. It is twice the usual sum, so that the landing height is whole."""
        piece = shape.mask << y * STRIDE + x
        bits, eroded = self._bits | piece, 0
        # Adding one to a full row carries into the wall.
        if full := bits + self._first_column & self._right_wall:
            eroded = full.bit_count() * (piece & full - (full >> self._width)).bit_count()
            bits = self._without_rows(bits, full)
        walled = bits | self._right_wall
        on_the_left = bits << 1 | self._first_column
        row_transitions = (walled ^ on_the_left).bit_count()
        column_transitions = (bits ^ (bits << STRIDE | self._floor)).bit_count()

        covered, span = bits, STRIDE
        while span < self._size:
            covered |= covered >> span
            span *= 2
        holes = (covered ^ bits).bit_count()

        # A well counts 1 + 2 + ... + its depth.
        wells, well_cells = 0, on_the_left & walled >> 1 & (self._inside ^ bits)
        while well_cells:
            wells += well_cells.bit_count()
            well_cells &= well_cells >> STRIDE

        faults = row_transitions + column_transitions + 4 * holes + wells
        return 2 * (eroded - faults) - (2 * y + shape.height - 1)

    def _without_rows(self, bits: int, full: int) -> int:
        while full:
            carry = full.bit_length() - 1
            start = carry - self._width
            bits = bits >> start + STRIDE << start | bits & (1 << start) - 1
            full ^= 1 << carry
        return bits

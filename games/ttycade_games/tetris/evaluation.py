"""How good a stack is, and a lock: weighted sums of features. A row of attack is worth about 100.

The shaft is the column with the lowest top, where an I would clear most. A notch is a gap that
would hold a T with its point down, and a slot is a notch with a roof, ready for a T-spin.
There are two sets of weights: one for attack a piece, and one for outlasting rising garbage.
"""

from typing import NamedTuple

from ttycade_games.tetris.bitboard import filled_in, height, masks, without_rows
from ttycade_games.tetris.pieces import STRIDE
from ttycade_games.tetris.scoring import Clear

COMFORTABLE_ROWS = 8
DANGER = -1000  # for each row at the very top of the well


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
    shaft_from_wall: tuple[int, int, int, int]
    """By the columns between them: none, one, two, or more."""
    excess_height: int
    """For the square of the height above what is comfortable."""
    clears: tuple[int, int, int, int, int]
    """By the number of lines."""
    spare_i: int
    spare_t: int = 0
    """For having that piece in hold."""
    height: int = 0
    cliffs: int = 0
    """For each row but the first of a step between two columns, away from the shaft."""
    attack: int = 0
    t_spins: tuple[int, int, int, int] = (0, 0, 0, 0)
    """Added for a T that makes no full spin with a clear, or else by its lines."""
    back_to_back: int = 0
    """For the next four or spin being back-to-back."""
    notch: int = 0
    notch_in_full_row: int = 0
    slot: int = 0
    slot_gaps: int = 0
    """For each cell that a slot's two rows still lack."""
    full_slot: int = 0

    def of_clear(self, clear: Clear) -> int:
        return self.clears[clear.lines] + self.attack * clear.garbage()


ATTACKING = Weights(
    landing=-5,
    row_edges=-18,
    column_edges=-30,
    holes=-90,
    rows_with_holes=-90,
    lids=-20,
    pits=-12,
    shaft_depth=5,
    ready_rows=25,
    shaft_from_wall=(0, -40, 20, 20),
    excess_height=-3,
    clears=(0, -160, -210, -200, -50),
    spare_i=50,
    spare_t=50,
    height=-3,
    cliffs=-6,
    attack=100,
    t_spins=(-150, -100, 50, 100),
    back_to_back=130,
    notch=30,
    notch_in_full_row=30,
    slot=170,
    slot_gaps=-10,
    full_slot=300,
)
DIGGING = Weights(
    landing=-17,
    row_edges=-24,
    column_edges=-46,
    holes=-110,
    rows_with_holes=0,
    lids=-40,
    pits=-26,
    shaft_depth=-41,
    ready_rows=17,
    shaft_from_wall=(7, 0, 0, 0),
    excess_height=-1,
    clears=(0, 5, 95, 99, 335),
    spare_i=55,
)


class Judge:
    """Rates stacks in a well of one size, under which so many rows are about to rise."""

    def __init__(self, weights: Weights, width: int, well_height: int, rising: int = 0) -> None:
        self._weights, self._width = weights, width
        self._comfortable, self._safe = COMFORTABLE_ROWS - rising, well_height - 2 - rising
        self._by_shaft = [weights.shaft_from_wall[min(3, x, width - 1 - x)] for x in range(width)]

    def rate(self, bits: int) -> int:
        """Higher is better."""
        weights, top = self._weights, height(bits)
        inside, floor, first_column, wall = masks(self._width, top + 1)
        rating = DANGER * (top - self._safe) if top > self._safe else 0
        covered = filled_in(bits)
        uncovered = inside ^ covered
        notches = uncovered & (uncovered & bits << 1 & bits >> 1) << STRIDE
        if notches and weights.slot:
            worth, after = self._with_t(bits, covered, notches)
            rating += worth
            if after != bits:
                bits, covered = after, filled_in(after)
                uncovered = inside ^ covered

        shaft_x = ((uncovered & -uncovered).bit_length() - 1) % STRIDE
        shaft = first_column << shaft_x
        ready = (bits | shaft & uncovered) + first_column & wall
        steps = (covered ^ covered >> 1) & inside & ~(shaft | shaft >> 1 | wall >> 1)

        walled, on_the_left = bits | wall, bits << 1 | first_column
        narrow = on_the_left & walled >> 1 & (inside ^ bits)
        pits, pit_cells = 0, narrow & ~shaft
        while pit_cells:
            pits += pit_cells.bit_count()
            pit_cells &= pit_cells >> STRIDE

        rows = height(bits)
        rating += (
            weights.row_edges * ((walled ^ on_the_left).bit_count() - 2 * (top + 1))
            + weights.column_edges * (bits ^ (bits << STRIDE | floor)).bit_count()
            + weights.pits * pits
            + weights.cliffs * (steps & steps >> STRIDE).bit_count()
            + weights.shaft_depth * (narrow & shaft).bit_count()
            + weights.ready_rows * min(4, ready.bit_count())
            + weights.height * rows
            + self._by_shaft[shaft_x]
        )
        if (excess := rows - self._comfortable) > 0:
            rating += weights.excess_height * excess * excess
        if holes := covered ^ bits:
            lids = bits & (holes << STRIDE | holes << 2 * STRIDE | holes << 3 * STRIDE)
            rating += (
                weights.holes * holes.bit_count()
                + weights.rows_with_holes * (holes + inside & wall).bit_count()
                + weights.lids * lids.bit_count()
            )
        return rating

    def _with_t(self, bits: int, covered: int, centres: int) -> tuple[int, int]:
        """The worth of the lowest slot, or of notches, and the stack to rate in this one's place.

        The gap under a slot's roof is no hole, and a full slot's rows are as good as cleared.
        """
        weights = self._weights
        inside, floor, first_column, wall = masks(self._width, height(bits) + 1)
        empty, uncovered = inside ^ bits, inside ^ covered
        centres &= empty << 1 & empty >> 1
        roofs = bits >> STRIDE
        if slots := centres & (roofs << 1 & uncovered >> 1 | roofs >> 1 & uncovered << 1):
            centre = slots & -slots
            point = centre >> STRIDE
            cells = centre << 1 | centre | centre >> 1 | point
            rows = (floor << STRIDE | floor) << (height(point) - 1) * STRIDE
            gaps = rows & empty ^ cells
            if not gaps:
                return weights.full_slot, without_rows(bits, centre | point)
            if gaps & covered:
                return 0, bits
            return weights.slot + weights.slot_gaps * gaps.bit_count(), bits | cells & covered
        if notches := centres & uncovered << 1 & uncovered >> 1:
            in_full_row = bool((bits | notches >> STRIDE) + first_column & wall)
            return weights.notch + weights.notch_in_full_row * in_full_row, bits
        return 0, bits

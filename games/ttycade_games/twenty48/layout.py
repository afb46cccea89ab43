"""The biggest tiles that a pane can hold, and whether the figures go beside or above them."""

from functools import lru_cache
from typing import NamedTuple

from ttycade_games.twenty48.puzzle import Puzzle

PANEL_WIDTH, PANEL_HEIGHT, PANEL_GAP = 16, 17, 3
HEADER_ROWS, FOOTER_ROWS, STACKED_WIDTH = 4, 5, 30


class Tiling(NamedTuple):
    """A tile's size in cells, and the columns between two. There is always one row between."""

    width: int
    height: int
    gap: int

    @property
    def capped(self) -> bool:
        """Two rows have no middle, so such a tile is one row with half a row each side."""
        return self.height == 2

    def extent(self, size: int) -> tuple[int, int]:
        width = size * (self.width + self.gap) - self.gap
        return width, size * (self.height + 1) - (not self.capped)

    def corner(self, index: int, size: int) -> tuple[int, int]:
        row, column = divmod(index, size)
        return column * (self.width + self.gap), row * (self.height + 1)


# Biggest first. Square where there is room, and of odd height so that the number is centred.
TILINGS = (
    *(Tiling(23, 11, 2), Tiling(19, 9, 2), Tiling(17, 7, 2), Tiling(15, 7, 2), Tiling(10, 5, 2)),
    *(Tiling(7, 3, 2), Tiling(6, 3, 2), Tiling(6, 3, 1)),
    *(Tiling(6, 2, 2), Tiling(6, 2, 1), Tiling(5, 2, 1)),
    *(Tiling(6, 1, 1), Tiling(5, 1, 1), Tiling(4, 1, 1)),
)


def size(puzzle: Puzzle) -> tuple[int, int]:
    width, height = TILINGS[-1].extent(puzzle.size)
    return max(STACKED_WIDTH + 2, width + 1), HEADER_ROWS + height + FOOTER_ROWS


@lru_cache(maxsize=256)
def fitted(size: int, width: int, height: int) -> tuple[Tiling, bool]:
    """The tiling for a pane, and whether there is a panel beside it."""
    for tiling in TILINGS:
        columns, rows = tiling.extent(size)
        margin = 2 * (tiling.height > 5)  # a window this big can spare it
        beside = columns + PANEL_GAP + PANEL_WIDTH + 2 <= width
        if beside and max(PANEL_HEIGHT, rows + margin) <= height:
            return tiling, True
        if columns + 4 <= width and HEADER_ROWS + rows + FOOTER_ROWS <= height:
            return tiling, False
    return TILINGS[-1], False

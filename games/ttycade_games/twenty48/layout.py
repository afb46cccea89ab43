"""The biggest tiles that a pane can hold, and where the figures go."""

from functools import lru_cache
from typing import Literal, NamedTuple

from ttycade_games.twenty48.puzzle import Puzzle

PANEL_WIDTH, LARGE_PANEL_WIDTH, PANEL_HEIGHT, PANEL_GAP = 16, 24, 17, 3
HEADER_ROWS, FOOTER_ROWS, STACKED_WIDTH = 3, 1, 30
SMALL_WIDTH = 12

Arrangement = Literal["panel", "stacked", "small"]
"""The figures are beside the grid; or above it, with keys below; or one line, with no keys."""


class Tiling(NamedTuple):
    """A tile's size in cells, and the columns and rows between two."""

    width: int
    height: int
    gap: int
    row_gap: int = 1

    @property
    def capped(self) -> bool:
        """An even height has no middle row, so such a tile has half a row at its top and bottom."""
        return self.height % 2 == 0

    @property
    def panel_width(self) -> int:
        return LARGE_PANEL_WIDTH if self.height >= 9 else PANEL_WIDTH

    def extent(self, size: int) -> tuple[int, int]:
        width = size * (self.width + self.gap) - self.gap
        return width, size * (self.height + self.row_gap) - (0 if self.capped else self.row_gap)

    def corner(self, index: int, size: int) -> tuple[int, int]:
        row, column = divmod(index, size)
        return column * (self.width + self.gap), row * (self.height + self.row_gap)


# Biggest first, and square where there is room.
TILINGS = (
    *(Tiling(31, 15, 2), Tiling(23, 11, 2), Tiling(19, 9, 2), Tiling(15, 7, 2), Tiling(11, 5, 2)),
    *(Tiling(10, 4, 2), Tiling(7, 3, 2), Tiling(6, 3, 2), Tiling(6, 3, 1)),
    *(Tiling(6, 2, 2), Tiling(6, 2, 1), Tiling(5, 2, 1)),
    *(Tiling(6, 1, 1), Tiling(5, 1, 1), Tiling(4, 1, 1)),
)
SMALL_TILINGS = (Tiling(4, 1, 1), Tiling(4, 1, 1, 0), Tiling(3, 1, 0, 0))


def size(puzzle: Puzzle) -> tuple[int, int]:
    return _needed(TILINGS[-1], puzzle.size, "stacked")


def sizes(puzzle: Puzzle) -> list[tuple[int, int]]:
    """Each one also with a spare row, which keeps it clear of what is below."""
    tight = [_needed(tiling, puzzle.size, "small") for tiling in reversed(SMALL_TILINGS)]
    tight += [_needed(tiling, puzzle.size, "stacked") for tiling in reversed(TILINGS)]
    return [(columns, rows + spare) for columns, rows in tight for spare in (0, 1)]


@lru_cache(maxsize=256)
def fitted(size: int, width: int, height: int) -> tuple[Tiling, Arrangement]:
    choices: list[tuple[Tiling, Arrangement]] = []
    for tiling in TILINGS:
        choices += (tiling, "panel"), (tiling, "stacked")
    for tiling in SMALL_TILINGS:
        choices.append((tiling, "small"))
    for tiling, arrangement in choices:
        columns, rows = _needed(tiling, size, arrangement)
        if columns <= width and rows <= height:
            return tiling, arrangement
    return choices[-1]


def _needed(tiling: Tiling, size: int, arrangement: Arrangement) -> tuple[int, int]:
    """With a column to spare, so that two grids side by side do not read as one."""
    columns, rows = tiling.extent(size)
    if arrangement == "panel":
        return columns + PANEL_GAP + tiling.panel_width + 2, max(PANEL_HEIGHT, rows)
    if arrangement == "stacked":
        spare = 1 if tiling == TILINGS[-1] else 4
        return max(STACKED_WIDTH + 2, columns + spare), HEADER_ROWS + rows + FOOTER_ROWS
    return max(SMALL_WIDTH, columns) + 1, 1 + rows

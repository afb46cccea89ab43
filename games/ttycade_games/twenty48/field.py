"""The grid on the screen: at rest, sliding, and popping."""

from collections.abc import Iterator

from ttycade import Canvas, Theme, View
from ttycade_games.twenty48 import grid
from ttycade_games.twenty48.layout import Tiling
from ttycade_games.twenty48.puzzle import Move, Puzzle
from ttycade_games.twenty48.tiles import draw_tile

SLIDE_MS, SLIDE_FRAMES, POP_MS = 60, 2, 70


def draw(puzzle: Puzzle, canvas: Canvas, tiling: Tiling, view: View) -> None:
    field, move = _Field(canvas, tiling, puzzle.size, view.theme), puzzle.last_move
    if move and (frame := view.animate(move.at_ms, SLIDE_MS, SLIDE_FRAMES)) is not None:
        field.draw_slide(move, frame + 1)
    elif move and view.animate(move.at_ms + SLIDE_MS, POP_MS) is not None:
        field.draw_pop(move, puzzle.cells, puzzle.spawned)
    else:
        field.draw_cells(puzzle.cells)


class _Field:
    def __init__(self, canvas: Canvas, tiling: Tiling, size: int, theme: Theme) -> None:
        self._canvas, self._tiling, self._size, self._theme = canvas, tiling, size, theme

    def draw_cells(self, cells: bytes) -> None:
        for index, rank in enumerate(cells):
            self._draw_tile(*self._corner(index), rank)

    def draw_slide(self, move: Move, step: int) -> None:
        moving = {start: stop for start, stop, _ in self._journeys(move) if start != stop}
        self.draw_cells(bytes(0 if at in moving else rank for at, rank in enumerate(move.before)))
        for start, stop in moving.items():
            ends = zip(self._corner(start), self._corner(stop), strict=True)
            x, y = (first + (last - first) * step // (SLIDE_FRAMES + 1) for first, last in ends)
            self._draw_tile(x, y, move.before[start])

    def draw_pop(self, move: Move, cells: bytes, spawned: int | None) -> None:
        """Merged tiles swell, and the new one is still small."""
        self.draw_cells(bytes(0 if index == spawned else rank for index, rank in enumerate(cells)))
        if spawned is not None:
            self._draw_tile(*self._corner(spawned), cells[spawned], growth=-1)
        for _, stop, merges in self._journeys(move):
            if merges:
                self._draw_tile(*self._corner(stop), cells[stop], growth=1)

    def _journeys(self, move: Move) -> Iterator[tuple[int, int, bool]]:
        for line in grid.lines(self._size, move.direction):
            indices = range(len(move.before))[line]
            for start, stop, merges in grid.journeys(move.before[line]):
                yield indices[start], indices[stop], merges

    def _corner(self, index: int) -> tuple[int, int]:
        return self._tiling.corner(index, self._size)

    def _draw_tile(self, x: int, y: int, rank: int, growth: int = 0) -> None:
        canvas, tiling = self._canvas, self._tiling
        width, height = tiling.width, tiling.height + tiling.capped
        taller = growth if height > 3 and not tiling.capped else 0
        left, right = max(0, x - growth), min(canvas.width, x + width + growth)
        top, bottom = max(0, y - taller), min(canvas.height, y + height + taller)
        box = left, top, right - left, bottom - top
        canvas.stamp(*box, draw_tile, rank, tiling.capped, self._theme)

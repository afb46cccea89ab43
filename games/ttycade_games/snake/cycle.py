"""Filling an open field: follow a cycle through every cell, and cut across it when that is safe.

While the body lies in the cycle's order from tail to head, the next cell of the cycle is free or
is the tail, so the snake can never be trapped. A short cut keeps that order unless it passes the
tail, and gains nothing if it passes the food.
"""

from functools import lru_cache

from ttycade_games.snake.field import Cell
from ttycade_games.snake.pit import Pit, Snake


def direction(pit: Pit, snake: Snake, moves: dict[str, Cell]) -> str | None:
    """The best of the open moves. None if there is no cycle here, or the snake is not on it."""
    width, height = pit.field.width, pit.field.height
    cells = width * height
    if cells % 2 or pit.walls or len(pit.snakes) > 1 or not pit.foods:
        return None
    order = _order(width, height)
    here = order[snake.body[0]]
    # In a crowded field the gaps that short cuts leave behind cost more than they save.
    limit = 1
    if 2 * len(snake.body) < cells:
        limit = min((order[cell] - here) % cells for cell in (snake.body[-1], pit.foods[0]))
    jumps = {(order[cell] - here) % cells: way for way, cell in moves.items()}
    return jumps[max(jump for jump in jumps if jump <= limit)] if 1 in jumps else None


@lru_cache(maxsize=4)
def _order(width: int, height: int) -> dict[Cell, int]:
    """Each cell's place on a cycle that a new snake, heading right, already follows."""
    if height % 2:
        path = [(x, y) for y, x in _back_and_forth(height, width)]
    else:
        path = _back_and_forth(width, height)
        if height // 2 % 2:
            path.reverse()
    return {cell: place for place, cell in enumerate(path)}


def _back_and_forth(width: int, height: int) -> list[Cell]:
    """Along each of an even number of rows, then home up the first column."""
    path = [(width - x if y % 2 else x, y) for y in range(height) for x in range(1, width)]
    return path + [(0, y) for y in reversed(range(height))]

"""The cells that snakes move over, and the food. y is down."""

from collections.abc import Iterable

from ttycade import Generator

Cell = tuple[int, int]
STEPS = {"up": (0, -1), "left": (-1, 0), "down": (0, 1), "right": (1, 0)}
OPPOSITE = {"up": "down", "down": "up", "left": "right", "right": "left"}
FREE, WALL = ".", "#"
BODIES = "abcdef"  # by seat; a capital is a stripe on that snake


class Field:
    """A string for each row, so that a step changes two rows however long the snake is."""

    def __init__(self, width: int, height: int, *, wrap: bool) -> None:
        self.width, self.height, self.wrap = width, height, wrap
        self.rows = [FREE * width] * height

    def holds(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.width and 0 <= cell[1] < self.height

    def is_free(self, cell: Cell) -> bool:
        return self.holds(cell) and self.rows[cell[1]][cell[0]] == FREE

    def beside(self, cell: Cell, direction: str) -> Cell:
        """The next cell that way. Without `wrap` it may be off the field."""
        dx, dy = STEPS[direction]
        x, y = cell[0] + dx, cell[1] + dy
        return (x % self.width, y % self.height) if self.wrap else (x, y)

    def direction(self, start: Cell, end: Cell) -> str | None:
        """The way from a cell to its neighbour. Two cells wide, the direct way beats wrapping."""
        ways = [way for way in STEPS if self.beside(start, way) == end]
        offset = end[0] - start[0], end[1] - start[1]
        return max(ways, key=lambda way: STEPS[way] == offset, default=None)

    def mirrored(self, cells: Iterable[Cell]) -> list[Cell]:
        return [(self.width - 1 - x, y) for x, y in cells]

    def mark(self, cell: Cell, mark: str) -> None:
        x, y = cell
        self.rows[y] = _marked(self.rows[y], x, mark)

    def random_free(
        self, generator: Generator, avoid: Iterable[Cell] = (), *, from_right: bool = False
    ) -> Cell | None:
        """Each free cell, but those to avoid, is as likely as any other. None if there is none.

        It always draws twice, and the second draw counts only if the first cell is taken. So
        fields with one seed get the same food wherever that is free in both.
        """
        rows = self.rows.copy()
        for x, y in avoid:
            rows[y] = _marked(rows[y], x, WALL)
        if from_right:
            rows = [row[::-1] for row in rows]
        counts = [row.count(FREE) for row in rows]
        y, x = divmod(generator.below(self.width * self.height), self.width)
        index = generator.below(sum(counts))
        if not any(counts):
            return None
        if rows[y][x] != FREE:
            y = 0
            while index >= counts[y]:
                index, y = index - counts[y], y + 1
            x = [at for at, mark in enumerate(rows[y]) if mark == FREE][index]
        return self.width - 1 - x if from_right else x, y


def _marked(row: str, x: int, mark: str) -> str:
    return row[:x] + mark + row[x + 1 :]

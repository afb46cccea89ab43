"""Random walls.

A wall is straight, and touches neither the border nor another wall, even at a corner. So every
free cell can be reached, and none is a dead end.
"""

from collections.abc import Iterator
from itertools import chain, islice

from ttycade import Generator
from ttycade_games.snake.field import Cell, Field

CELLS_PER_WALL = 60
LENGTHS = range(3, 8)
TRIES_PER_WALL = 10
TRIES_PER_CELL = 200


def scatter(field: Field, spared: set[Cell], generator: Generator, *, mirror: bool) -> list[Cell]:
    """The hard difficulty's walls. With `mirror` the right half reflects the left."""
    # The middle of a mirrored field stays open, so that a wall cannot touch its own reflection.
    columns = range(1, (field.width - 1) // 2 if mirror else field.width - 1)
    taken = spared | set(field.mirrored(spared) if mirror else ())
    wanted = max(1, field.width * field.height // CELLS_PER_WALL // (2 if mirror else 1))
    walls = _walls(field, columns, taken, generator, wanted * TRIES_PER_WALL)
    cells = list(chain.from_iterable(islice(walls, wanted)))
    return sorted(cells + field.mirrored(cells) if mirror else cells)


def covering(count: int, field: Field, spared: set[Cell], generator: Generator) -> list[Cell]:
    """Walls of so many cells in all. The last one is cut short."""
    walls = _walls(field, range(1, field.width - 1), spared, generator, count * TRIES_PER_CELL)
    return sorted(islice(chain.from_iterable(walls), count))


def _walls(
    field: Field, columns: range, spared: set[Cell], generator: Generator, tries: int
) -> Iterator[list[Cell]]:
    rows, taken = range(1, field.height - 1), set(spared)
    for _ in range(tries):
        left, top = generator.below(field.width), generator.below(field.height)
        dx, dy = generator.choice(((1, 0), (0, 1)))
        wall = [(left + dx * n, top + dy * n) for n in range(generator.choice(LENGTHS))]
        if all(x in columns and y in rows for x, y in wall) and taken.isdisjoint(wall):
            taken.update((x + i, y + j) for x, y in wall for i in (-1, 0, 1) for j in (-1, 0, 1))
            yield wall

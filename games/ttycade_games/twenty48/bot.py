"""The bot: expectimax, which takes the best of our moves and the average of the new tiles.

Positions are judged line by line, with the features and weights that Robert Xiao and Petr Morávek
published: empty cells, merges in waiting, order along the line, and few big tiles. It is all in
integers, and depth depends on the position alone, so every machine plays the same game.
"""

from functools import lru_cache
from itertools import pairwise
from math import isqrt
from operator import itemgetter

from ttycade import Generator, Plan, SideBySide
from ttycade_games.twenty48 import grid
from ttycade_games.twenty48.puzzle import Puzzle

PACE_MS = {"easy": range(700, 1200), "normal": range(400, 700), "best": range(200, 201)}
EASY_SLIPS_ONE_IN = 6
STUCK_WAIT_MS = 60_000  # a bot never undoes, so it has nothing more to do

EMPTY, MERGE, DISORDER, BULK = 270, 700, 47, 11
LOSS = 1_600_000
MAX_DEPTH = 3  # new tiles to look past
EFFORT = 50_000  # cells to judge for one move, roughly


def plan(
    game: SideBySide[Puzzle], seat: int, level: str, now_ms: int, generator: Generator
) -> Plan:
    puzzle = game.boards[seat]
    cells, size = puzzle.cells, puzzle.size
    directions = grid.open_directions(cells, size)
    if not directions:
        return [(STUCK_WAIT_MS, None)]
    wait_ms = generator.choice(PACE_MS[level])
    if len(directions) == 1 or (level == "easy" and not generator.below(EASY_SLIPS_ONE_IN)):
        return [(wait_ms, generator.choice(directions))]
    worths = rate(puzzle, affordable_depth(cells) if level == "best" else 0)
    return [(wait_ms, max(worths, key=worths.__getitem__))]


def rate(puzzle: Puzzle, depth: int) -> dict[str, int]:
    """The worth of each open direction, looking past so many new tiles."""
    search, cells, size = _Search(puzzle), puzzle.cells, puzzle.size
    return {
        direction: search.expected(bytes(grid.moved(cells, size, direction)[0]), depth)
        for direction in grid.open_directions(cells, size)
    }


def affordable_depth(cells: bytes) -> int:
    """A crowded board has fewer futures, and more need of foresight."""
    branches = 6 * (cells.count(0) + 2)  # three moves or so, two values, and room made by merges
    depths = range(MAX_DEPTH + 1)
    return max(depth for depth in depths if branches**depth * len(cells) <= EFFORT)


class _Search:
    def __init__(self, puzzle: Puzzle) -> None:
        rows, columns = grid.lines(puzzle.size, "left"), grid.lines(puzzle.size, "up")
        self._all_lines = itemgetter(*rows, *columns)
        self._ways = [itemgetter(*grid.lines(puzzle.size, way)) for way in grid.DIRECTIONS]
        self._four_one_in = puzzle.four_one_in
        self._known: dict[tuple[bytes, int], int] = {}
        self._lost = self.expected(puzzle.cells, 0) - LOSS

    def expected(self, cells: bytes, depth: int) -> int:
        """The worth of a position that is about to get a new tile."""
        if not depth:
            return sum(map(_line_worth, self._all_lines(cells)))
        if (cells, depth) not in self._known:
            total = 0
            for index, rank in enumerate(cells):
                if not rank:
                    head, tail = cells[:index], cells[index + 1 :]
                    total += self._best(head + b"\1" + tail, depth - 1) * (self._four_one_in - 1)
                    total += self._best(head + b"\2" + tail, depth - 1)
            self._known[cells, depth] = total // (cells.count(0) * self._four_one_in)
        return self._known[cells, depth]

    def _best(self, cells: bytes, depth: int) -> int:
        best = self._lost
        for way in self._ways:
            before = way(cells)
            after = tuple(map(_slid_line, before))
            # Joining the lines turns or mirrors the grid, which does not change its worth.
            if after != before and (worth := self.expected(b"".join(after), depth)) > best:
                best = worth
        return best


@lru_cache(maxsize=grid.CACHED_LINES)
def _slid_line(line: bytes) -> bytes:
    return grid.slid(line)[0]


@lru_cache(maxsize=grid.CACHED_LINES)
def _line_worth(line: bytes) -> int:
    merging = 2 * sum(merges for _, _, merges in grid.journeys(line))
    steps = [one**4 - other**4 for one, other in pairwise(line)]
    falls, rises = sum(step for step in steps if step > 0), -sum(step for step in steps if step < 0)
    bulk = sum(isqrt(rank**7) for rank in line)
    return EMPTY * line.count(0) + MERGE * merging - DISORDER * min(falls, rises) - BULK * bulk

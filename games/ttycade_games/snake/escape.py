"""Whether a snake can still live, if no more food appears and the others keep out of its way.

It can if its head can come to a cell that its body has been in and left: from there it can follow
its own trail for ever.
"""

from enum import IntEnum

from ttycade_games.snake import flood
from ttycade_games.snake.field import STEPS, WALL, Cell
from ttycade_games.snake.pit import Pit, Snake

MOST_WORK = 40_000  # cells to look at


class Fate(IntEnum):
    DOOMED = 0
    UNKNOWN = 1
    SAFE = 2


def fate(pit: Pit, snake: Snake, meals_to_win: int) -> Fate:
    if not snake.alive:
        return Fate.DOOMED
    if snake.won or pit.over or not meals_to_win:
        return Fate.SAFE
    reach = flood.reach(pit.field, snake.body[0], (), snake.body[-1])
    if reach.finds_tail and len(snake.body) > 2:
        return Fate.SAFE
    return _Search(pit, snake, meals_to_win).fate()


class _Search:
    """Tries every path, but for those into a space that is too small to wait in."""

    def __init__(self, pit: Pit, snake: Snake, meals_to_win: int) -> None:
        self._field, self._foods, self._meals_to_win = pit.field, set(pit.foods), meals_to_win
        self._head, self._length, self._work = snake.body[0], len(snake.body), 0
        self._trail = {cell: -age for age, cell in enumerate(snake.body)}
        """The step at which the head was in each cell."""
        self._others = {
            cell: len(other.body) - age
            for other in pit.snakes
            if other.alive and other is not snake
            for age, cell in enumerate(other.body)
        }
        """The step at which each cell of another snake is free."""

    def fate(self) -> Fate:
        path: list[Cell] = []
        waiting = [(1, 0, cell) for cell in self._beside(self._head)]
        while waiting:
            if self._work > MOST_WORK:
                return Fate.UNKNOWN
            step, meals, cell = waiting.pop()
            while len(path) >= step:
                del self._trail[path.pop()]
            if cell in self._trail:
                if step - self._trail[cell] >= max(3, self._length + meals):  # it cannot reverse
                    return Fate.SAFE
            elif step >= self._others.get(cell, 0):
                meals += cell in self._foods
                if meals >= self._meals_to_win:
                    return Fate.SAFE
                path.append(cell)
                self._trail[cell] = step
                if self._has_room(cell, step, meals):
                    # Keeping to the edges first wastes the least room.
                    onward = sorted(self._beside(cell), key=self._openness, reverse=True)
                    waiting += [(step + 1, meals, each) for each in onward]
        return Fate.DOOMED

    def _has_room(self, start: Cell, step: int, meals: int) -> bool:
        """Whether the space ahead could last until a cell of the trail beside it is free."""
        space, seen, oldest = [start], {start}, step
        for count, cell in enumerate(space, 1):
            self._work += 1
            for each in self._beside(cell):
                if each in self._trail:
                    oldest = min(oldest, self._trail[each])
                elif each not in seen:
                    seen.add(each)
                    space.append(each)
            if step + count - oldest >= self._length + meals:
                return True
        return meals + len(self._foods & seen - {start}) >= self._meals_to_win

    def _openness(self, cell: Cell) -> int:
        if cell in self._trail:
            return -1
        return sum(each not in self._trail for each in self._beside(cell))

    def _beside(self, cell: Cell) -> list[Cell]:
        field = self._field
        cells = [field.beside(cell, way) for way in STEPS]
        return [(x, y) for x, y in cells if field.holds((x, y)) and field.rows[y][x] != WALL]

"""How fast and how cleanly someone plays: the keys that they spend, and those not needed."""

from functools import cache
from typing import NamedTuple

from ttycade_games.tetris.pieces import SHAPES, TURNS, Shape

COSTS = {"cw": 1, "ccw": 1, "left": 1, "right": 1, "wall_left": 1, "wall_right": 1, "flip": 2}
Keys = tuple[str, ...]


class Way(NamedTuple):
    cost: int
    keys: Keys
    shape: Shape
    x: int


class Fault(NamedTuple):
    """A piece that cost more than it had to, and the keys that would have done."""

    at_ms: int
    right_keys: Keys


@cache
def cheapest_ways(kind: str, facing: int, x: int, width: int) -> dict[tuple[int, int], Way]:
    """The cheapest way to each place in an empty well, by the piece's mask and column there."""
    ways: dict[tuple[int, int], Way] = {}
    waiting, seen = [Way(0, (), SHAPES[kind][facing], x)], set()
    while waiting:
        way = min(waiting, key=lambda each: each.cost)
        waiting.remove(way)
        if (way.shape.facing, way.x) not in seen:
            seen.add((way.shape.facing, way.x))
            ways.setdefault((way.shape.mask, way.x), way)
            waiting += [
                Way(way.cost + cost, (*way.keys, key), *_after(key, way.shape, way.x, width))
                for key, cost in COSTS.items()
            ]
    return ways


def _after(key: str, shape: Shape, x: int, width: int) -> tuple[Shape, int]:
    columns = {"left": x - 1, "right": x + 1, "wall_left": 0, "wall_right": width - shape.width}
    if key in columns:
        tries = [(shape, columns[key])]
    else:
        turned, moves = TURNS[shape.kind, shape.facing, key]
        tries = [(turned, x + dx) for dx, _ in moves]
    return next(((new, at) for new, at in tries if 0 <= at <= width - new.width), (shape, x))


class Finesse:
    """One player's count of keys and faults."""

    def __init__(self, width: int) -> None:
        self.keys = self.faults = 0
        """Both are counted as a piece locks."""
        self.latest: Fault | None = None
        self._width, self._start = width, ("", 0, 0)
        self._pressed = self._cost = 0

    def begin(self, shape: Shape, x: int) -> None:
        self._start, self._cost = (shape.kind, shape.facing, x), 0

    def press(self, action: str) -> None:
        self._pressed += 1
        self._cost += COSTS.get(action, 0)

    def count_keys(self) -> None:
        self.keys = self._pressed

    def judge(self, now_ms: int, shape: Shape, x: int) -> Fault | None:
        """Count the faults of a piece that is about to lock."""
        best = cheapest_ways(*self._start, self._width)[shape.mask, x]
        if self._cost <= best.cost:
            return None
        self.faults += self._cost - best.cost
        self.latest = Fault(now_ms, best.keys)
        return self.latest


class Effort(NamedTuple):
    """What had been counted at some time."""

    at_ms: int = 0
    pieces: int = 0
    keys: int = 0
    faults: int = 0
    attack: int = 0

    def figures(self) -> dict[str, str]:
        ms = max(1000, self.at_ms)
        return {
            "Pieces a second": f"{self.pieces * 1000 / ms:.2f}",
            "Keys a piece": f"{self.keys / max(1, self.pieces):.2f}",
            "Finesse faults": str(self.faults),
            "Attack a minute": f"{self.attack * 60_000 / ms:.1f}",
        }

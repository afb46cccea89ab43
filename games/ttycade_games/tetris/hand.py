"""What a bot can do with a piece in the time that there is, if each key arrives a little late."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ttycade import Plan
from ttycade_games.tetris.finesse import Keys, Way, cheapest_ways
from ttycade_games.tetris.pieces import SHAPES, SIDEWAYS, TO_THE_WALL, TURNS, Shape
from ttycade_games.tetris.well import Well

LATE_MS = 20
SAFE_MS = 100  # a drop that came after the lock would throw the next piece away
FASTEST_RACED_MS = 7  # for a row. A faster piece is left to land, and slid along the stack
TURNS_BY_QUARTERS = ((), ("cw",), ("cw", "cw"), ("ccw",))
MOST_KEYS = 8  # for one piece, but for the rarest


class Pace(NamedTuple):
    think_ms: int
    tap_ms: int
    drop_ms: int
    hurries: bool = False
    """Whether it taps faster when pieces fall faster."""
    piece_ms: int = 0
    """If set, the drop comes this long after the piece appeared."""

    def at_speed(self, pieces_a_second: float) -> "Pace":
        piece_ms = round(1000 / pieces_a_second)
        tap_ms = min(self.tap_ms, piece_ms // (MOST_KEYS + 2))
        return self._replace(think_ms=piece_ms // 5, tap_ms=tap_ms, piece_ms=piece_ms)


class _Route(NamedTuple):
    """Some keys, and the piece after them."""

    keys: Keys
    shape: Shape
    x: int
    y: int


class Hand:
    def __init__(self, well: Well, pace: Pace, now_ms: int) -> None:
        assert well.shape
        self._stack, self._start = well.stack, _Route((), well.shape, well.x, well.y)
        self._gravity_ms, self._lock_delay_ms = well.gravity_ms(), well.lock_delay_ms
        self._holds = False
        self._spare_ms = well.lock_ms() - now_ms if well.resting else self._lasts_ms(self._start)
        if pace.hurries and self._gravity_ms >= FASTEST_RACED_MS:
            think_ms = min(pace.think_ms, 2 * self._gravity_ms)
            pace = pace._replace(think_ms=think_ms, tap_ms=min(pace.tap_ms, self._gravity_ms // 2))
        self._pace = pace._replace(think_ms=min(pace.think_ms, self._spare_ms // 4))

    @classmethod
    def after_holding(cls, well: Well, pace: Pace, now_ms: int) -> "Hand | None":
        """The hand that starts with a hold, if that brings another kind of piece."""
        if not well.can_hold or well.hold_used:
            return None
        shape, hand = SHAPES[(well.hold or well.queue[0]).kind][0], cls(well, pace, now_ms)
        if shape.kind == hand._start.shape.kind or not (entrance := well.entrance(shape)):
            return None
        hand._holds, hand._start = True, _Route((), shape, *entrance)
        hand._spare_ms = hand._pace.think_ms + hand._lasts_ms(hand._start)
        return hand

    @property
    def y(self) -> int:
        return self._start.y

    def ways(self) -> Iterable[Way]:
        """One for each place, whether or not it can be reached."""
        _, shape, x, _ = self._start
        return cheapest_ways(shape.kind, shape.facing, x, self._stack.width).values()

    def steps_to(self, way: Way) -> Plan | None:
        floor = self._stack.landing(way.shape, way.x, self.y)
        for route in self._routes(way):
            arrives = route and (route.shape.mask, route.x) == (way.shape.mask, way.x)
            if route and arrives and self._stack.landing(*route[1:]) == floor:
                return self._steps(route)
        return None

    def _routes(self, way: Way) -> Iterator[_Route | None]:
        """The fewest keys; failing that, a turn and single steps, in either order."""
        if self._gravity_ms or not set(way.keys) & set(TO_THE_WALL):
            yield self._follow(self._start, way.keys)
        for turns in TURNS_BY_QUARTERS:
            if (turned := self._follow(self._start, turns)) and turned.shape.mask == way.shape.mask:
                steps = ("left" if way.x < turned.x else "right",) * abs(way.x - turned.x)
                yield self._follow(turned, steps)
                yield self._follow(self._start, (*steps, *turns))

    def _steps(self, route: _Route) -> Plan:
        think_ms, tap_ms, drop_ms, _, piece_ms = self._pace
        keys = ("hold", *route.keys) if self._holds else route.keys
        steps: list[tuple[int, str | None]] = [(think_ms, None), *((tap_ms, key) for key in keys)]
        if piece_ms:
            drop_ms = max(0, piece_ms - think_ms - tap_ms * len(keys))
        locks_in_ms = self._lasts_ms(route) if route.keys else self._spare_ms - think_ms
        if locks_in_ms <= 2 * LATE_MS:
            return [*steps, (LATE_MS, None)]
        return [*steps, (min(drop_ms, max(locks_in_ms // 2, locks_in_ms - SAFE_MS)), "hard")]

    def _lasts_ms(self, route: _Route) -> int:
        """The least time for which a piece that has just moved stays unlocked."""
        rows = route.y - self._stack.landing(*route[1:])
        if self._lock_delay_ms:
            return max(0, rows - 1) * self._gravity_ms + self._lock_delay_ms
        return rows * self._gravity_ms

    def _follow(self, start: _Route, keys: Keys) -> _Route | None:
        route: _Route | None = start
        for key in keys:
            route = route and self._after(route, key)
        return route

    def _after(self, route: _Route, key: str) -> _Route | None:
        """The piece after it has fallen until the next key and taken it, if it can."""
        keys, shape, x, y = route
        fallen = self._rows_fallen(len(keys)) if keys else 0
        if rows := self._rows_fallen(len(keys) + 1) - fallen:
            floor = self._stack.landing(shape, x, y)
            if y - rows < floor and not self._lock_delay_ms:
                return None
            y = max(floor, y - rows)
        if key in TO_THE_WALL:
            x = self._stack.farthest(shape, x, y, TO_THE_WALL[key], self._stack.width)
            return _Route((*keys, key), shape, x, y)
        if key in SIDEWAYS:
            moves: tuple[tuple[int, int], ...] = ((SIDEWAYS[key], 0),)
        else:
            shape, moves = TURNS[shape.kind, shape.facing, key]
        for dx, dy in moves:
            if self._stack.fits(shape, x + dx, y + dy):
                return _Route((*keys, key), shape, x + dx, y + dy)
        return None

    def _rows_fallen(self, keys: int) -> int:
        """By the time that so many keys have arrived."""
        if not self._gravity_ms:
            return keys * self._start.y
        waited_ms = 0 if self._holds else self._pace.think_ms
        return (waited_ms + keys * self._pace.tap_ms + LATE_MS) // self._gravity_ms

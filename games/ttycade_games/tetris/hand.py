"""What a bot can do with a piece in the time that there is, if each key arrives a little late.

A route never counts on gravity: each key must do the same whether or not the piece has fallen.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ttycade import Plan
from ttycade_games.tetris.finesse import Keys, cheapest_ways
from ttycade_games.tetris.pieces import (
    LAST_KICK,
    SHAPES,
    SIDEWAYS,
    STRIDE,
    TO_THE_WALL,
    Offset,
    Shape,
)
from ttycade_games.tetris.places import Place, Places
from ttycade_games.tetris.scoring import Spin, t_spin
from ttycade_games.tetris.well import Well

LATE_MS = 20
SAFE_MS = 100  # a drop that came after the lock would throw the next piece away
FASTEST_RACED_MS = 7  # for a row. A faster piece is left to land, and slid along the stack
USUAL_KEYS = 8  # that any speed leaves time for
MOST_KEYS = 40
PLAIN_KEYS = ("cw", "ccw", "left", "right")
EXPERT_KEYS = (*PLAIN_KEYS, *TO_THE_WALL, "floor", "flip", "soft")


class Pace(NamedTuple):
    think_ms: int
    tap_ms: int
    drop_ms: int
    expert: bool = False
    """Whether it holds, looks for tucks and spins, and taps faster when pieces fall faster."""
    piece_ms: int = 0
    """If set, the drop comes this long after the piece appeared."""

    def at_speed(self, pieces_a_second: float) -> "Pace":
        piece_ms = round(1000 / pieces_a_second)
        tap_ms = min(self.tap_ms, piece_ms // (USUAL_KEYS + 2))
        return self._replace(think_ms=piece_ms // 5, tap_ms=tap_ms, piece_ms=piece_ms)


INSTANT = Pace(0, 0, 0, expert=True)


class Route(NamedTuple):
    """Some keys, and the piece after them."""

    keys: Keys
    shape: Shape
    x: int
    y: int
    """If it has not fallen by itself."""
    fallen_y: int
    """If it has fallen as far as it may have."""
    floor: int
    """Where it would land."""
    since_fall_ms: int
    spin: Spin = ""


class Hand:
    def __init__(self, well: Well, pace: Pace, now_ms: int) -> None:
        assert well.shape
        self._stack, self._pays_for_spins = well.stack, well.pays_for_spins
        self._gravity_ms, self._lock_delay_ms = well.gravity_ms(), well.lock_delay_ms
        self._holds = False
        start = self._route_from(well.shape, well.x, well.y)
        self._spare_ms = well.lock_ms() - now_ms if well.resting else self._lasts_ms(start)
        if pace.expert and self._gravity_ms >= FASTEST_RACED_MS:
            think_ms = min(pace.think_ms, 2 * self._gravity_ms)
            pace = pace._replace(think_ms=think_ms, tap_ms=min(pace.tap_ms, self._gravity_ms // 2))
        self._pace = pace._replace(think_ms=min(pace.think_ms, self._spare_ms // 4))
        self._start = start._replace(since_fall_ms=self._pace.think_ms + LATE_MS, spin=well.spin())

    @classmethod
    def after_holding(cls, well: Well, pace: Pace, now_ms: int) -> "Hand | None":
        """The hand that starts with a hold, if that brings another kind of piece."""
        if not well.can_hold or well.hold_used:
            return None
        shape, hand = SHAPES[(well.hold or well.queue[0]).kind][0], cls(well, pace, now_ms)
        if shape.kind == hand._start.shape.kind or not (entrance := well.entrance(shape)):
            return None
        hand._holds, hand._start = True, hand._route_from(shape, *entrance)
        hand._spare_ms = hand._pace.think_ms + hand._lasts_ms(hand._start)
        return hand

    def routes(self) -> dict[Place, Route]:
        """A short route to each place that can be reached. A plain drop has no finesse fault."""
        start, stack = self._start, self._stack
        found, missing = {_place(start): start}, set()
        for way in cheapest_ways(
            start.shape.kind, start.shape.facing, start.x, stack.width
        ).values():
            y = stack.landing(way.shape, way.x, start.y)
            missing.add((way.shape.mask << y * STRIDE + way.x, ""))
            if route := self._follow(way.keys):
                found.setdefault(_place(route), route)
        if self._pace.expert:
            for cells, spin in Places(stack.bits, stack.width).every(start.shape.kind):
                missing.add((cells, spin if self._pays_for_spins else ""))
        missing -= found.keys()
        # A piece that is already down among the blocks may reach what one from above cannot.
        is_down = self._pace.expert and start.y < len(stack.rows)
        for route in self._all_routes() if missing or is_down else ():
            found.setdefault(place := _place(route), route)
            missing.discard(place)
            if not missing and not is_down:
                break
        return found

    def steps(self, route: Route) -> Plan:
        think_ms, tap_ms, drop_ms, _, piece_ms = self._pace
        keys = ("hold", *route.keys) if self._holds else route.keys
        steps: list[tuple[int, str | None]] = [(think_ms, None), *((tap_ms, key) for key in keys)]
        if piece_ms:
            drop_ms = max(0, piece_ms - think_ms - tap_ms * len(keys))
        if piece_ms and "floor" in keys:  # it cannot wait for long once it is down
            above = self._follow(route.keys[: route.keys.index("floor")])
            assert above
            wait_ms = max(0, min(drop_ms, self._falls_for_ms(above) - above.since_fall_ms - tap_ms))
            steps[keys.index("floor") + 1] = (wait_ms + tap_ms, "floor")
            drop_ms -= wait_ms
        locks_in_ms = self._lasts_ms(route) if route.keys else self._spare_ms - think_ms
        if locks_in_ms <= 2 * LATE_MS:
            return [*steps, (LATE_MS, None)]
        return [*steps, (min(drop_ms, max(locks_in_ms // 2, locks_in_ms - SAFE_MS)), "hard")]

    def _route_from(self, shape: Shape, x: int, y: int) -> Route:
        floor = self._stack.landing(shape, x, y)
        y = y if self._gravity_ms else floor
        return Route((), shape, x, y, y, floor, LATE_MS)

    def _falls_for_ms(self, route: Route) -> int:
        return max(0, route.fallen_y - route.floor - 1) * self._gravity_ms

    def _lasts_ms(self, route: Route) -> int:
        """The least time for which a piece that has just moved stays unlocked."""
        if self._lock_delay_ms:
            return self._falls_for_ms(route) + self._lock_delay_ms
        to_next_fall_ms = self._gravity_ms - route.since_fall_ms if "floor" in route.keys else 0
        return (route.fallen_y - route.floor) * self._gravity_ms + to_next_fall_ms

    def _all_routes(self) -> Iterator[Route]:
        """The shortest to each position, shortest first."""
        think_ms, tap_ms, _, expert, piece_ms = self._pace
        keys, most_keys = EXPERT_KEYS if expert else PLAIN_KEYS, MOST_KEYS
        if piece_ms and tap_ms:
            most_keys = min(most_keys, (piece_ms - think_ms) // tap_ms - self._holds)
        waiting, open_air = [self._start], len(self._stack.rows) + 2
        seen = {(self._start.shape.facing, self._start.x, self._start.y, self._start.spin)}
        for route in waiting:
            if len(route.keys) >= most_keys:
                return
            # In the open air, a key does nothing after a soft drop that it would not do before.
            sinking = route.keys[-1:] == ("soft",) and route.y >= open_air
            for key in ("soft",) if sinking else keys:
                if after := self._after(route, key):
                    position = after.shape.facing, after.x, after.y, after.spin
                    if position not in seen:
                        seen.add(position)
                        waiting.append(after)
                        yield after

    def _follow(self, keys: Keys) -> Route | None:
        route: Route | None = self._start
        for key in keys:
            route = route and self._after(route, key)
        return route

    def _after(self, route: Route, key: str) -> Route | None:
        """The piece after it has waited for the next key and taken it, if that is sure to work."""
        keys, shape, x, y, fallen_y, floor, since_fall_ms, _ = route
        if self._gravity_ms:
            rows, since_fall_ms = divmod(since_fall_ms + self._pace.tap_ms, self._gravity_ms)
            if fallen_y - rows < floor and not self._lock_delay_ms:
                return None
            fallen_y = max(floor, fallen_y - rows)
        elif key in TO_THE_WALL:  # the piece would drop into any gap on its way
            return None

        if key in ("floor", "soft"):
            # At a set speed, the spare time is spent before `floor`.
            too_soon = self._pace.piece_ms and "floor" not in keys
            if y == floor or (key == "soft" and (y != fallen_y or too_soon)):
                return None
            since_fall_ms = 0 if fallen_y > floor else since_fall_ms
            y = floor if key == "floor" else y - 1
            return Route((*keys, key), shape, x, y, y, floor, since_fall_ms)

        move = self._move(shape, x, y, key)
        if not move or (fallen_y != y and move != self._move(shape, x, fallen_y, key)):
            return None
        shape, dx, dy, kick = move
        x, y, fallen_y = x + dx, y + dy, fallen_y + dy
        floor = self._stack.landing(shape, x, y)
        if fallen_y < floor:
            return None
        spin: Spin = ""
        if kick is not None and y == floor and shape.kind == "T" and self._pays_for_spins:
            spin = t_spin(self._stack, shape, x, y, last_kick=kick == LAST_KICK)
        if not self._gravity_ms:
            y = fallen_y = floor
        return Route((*keys, key), shape, x, y, fallen_y, floor, since_fall_ms, spin)

    def _move(
        self, shape: Shape, x: int, y: int, key: str
    ) -> tuple[Shape, int, int, int | None] | None:
        """The new shape, how far it goes across and up, and which kick a turn used."""
        stack = self._stack
        if key in SIDEWAYS:
            dx = SIDEWAYS[key]
            return (shape, dx, 0, None) if stack.fits(shape, x + dx, y) else None
        if key in TO_THE_WALL:
            dx = stack.farthest(shape, x, y, TO_THE_WALL[key], stack.width) - x
            return (shape, dx, 0, None) if dx else None
        return stack.turned(shape, x, y, key)


def cells_of(route: Route) -> frozenset[Offset]:
    return frozenset([(route.x + dx, route.floor + dy) for dx, dy in route.shape.cells])


def _place(route: Route) -> Place:
    return route.shape.mask << route.floor * STRIDE + route.x, route.spin

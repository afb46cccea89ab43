"""A bot that places one piece at a time: it turns it, slides it and drops it.

It considers only the places that it can reach at its own pace while the piece falls, and it
supposes that each key arrives a little late.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ttycade import Generator, Plan, SideBySide
from ttycade_games.tetris.evaluation import Judge
from ttycade_games.tetris.modern import LOCK_DELAY_MS, ModernWell
from ttycade_games.tetris.pieces import TURNS, Shape
from ttycade_games.tetris.well import SIDEWAYS, Well

LATE_MS = 20
EVERY_FACING = ((), ("cw",), ("ccw",), ("cw", "cw"))
FACINGS = {"O": 1, "I": 2, "S": 2, "Z": 2}  # that differ in shape; the others have four


class Pace(NamedTuple):
    think_ms: int
    tap_ms: int
    drop_ms: int
    misjudges_by: int = 0


PACES = {
    "easy": Pace(500, 200, 300, misjudges_by=28),
    "normal": Pace(250, 110, 150, misjudges_by=14),
    "best": Pace(0, 35, 160),
}

Route = tuple[tuple[str, ...], Shape, int, int]
"""Some taps, and the piece's shape, x and y after them."""


def plan(game: SideBySide[Well], seat: int, level: str, now_ms: int, generator: Generator) -> Plan:
    well = game.boards[seat]
    if well.shape is None:
        return []
    hand = _Hand(well, level, now_ms)
    judge, blur = Judge(well.stack), hand.pace.misjudges_by

    def merit(route: Route) -> tuple[int, int]:
        taps, shape, x, y = route
        rating = judge.rate(shape, x, well.stack.landing(shape, x, y))
        return rating + (generator.below(blur) if blur else 0), -len(taps)

    return hand.play(max(hand.routes(), key=merit))


class _Hand:
    """What can be done with the falling piece in the time that there is."""

    def __init__(self, well: Well, level: str, now_ms: int) -> None:
        assert well.shape
        self._stack, self._start = well.stack, ((), well.shape, well.x, well.y)
        self._gravity_ms = well.gravity_ms()
        self._slides_at_rest = isinstance(well, ModernWell)
        if well.resting:
            self._spare_ms = well.lock_ms() - now_ms
        else:
            rows = well.y - well.stack.landing(well.shape, well.x, well.y)
            self._spare_ms = rows * self._gravity_ms + LOCK_DELAY_MS * self._slides_at_rest
        pace = PACES[level]
        tap_ms = min(pace.tap_ms, self._gravity_ms // 2) if level == "best" else pace.tap_ms
        self.pace = pace._replace(think_ms=min(pace.think_ms, self._spare_ms // 4), tap_ms=tap_ms)

    def routes(self) -> Iterator[Route]:
        for turns in EVERY_FACING[: FACINGS.get(self._start[1].kind, 4)]:
            turned: Route | None = self._start
            for action in turns:
                turned = turned and self._after(turned, action)
            if turned:
                yield turned
                for action in SIDEWAYS:
                    route: Route | None = turned
                    while route := route and self._after(route, action):
                        yield route

    def play(self, route: Route) -> Plan:
        taps, shape, x, y = route
        think_ms, tap_ms, drop_ms, _ = self.pace
        steps: list[tuple[int, str | None]] = [(think_ms, None), *((tap_ms, tap) for tap in taps)]
        if self._slides_at_rest:
            locks_in_ms = LOCK_DELAY_MS if taps else self._spare_ms - think_ms
        else:
            locks_in_ms = (y - self._stack.landing(shape, x, y)) * self._gravity_ms
            locks_in_ms -= 0 if taps else think_ms
        # A drop that came after the lock would throw the next piece away.
        if locks_in_ms <= 2 * LATE_MS:
            return [*steps, (LATE_MS, None)]
        return [*steps, (min(drop_ms, locks_in_ms // 2), "hard")]

    def _after(self, route: Route, action: str) -> Route | None:
        """The piece after it has fallen until the next tap and taken it, if it can."""
        taps, shape, x, y = route
        tap_ms = self.pace.think_ms + (len(taps) + 1) * self.pace.tap_ms + LATE_MS
        fallen = (tap_ms - self.pace.tap_ms) // self._gravity_ms if taps else 0
        if rows := tap_ms // self._gravity_ms - fallen:
            floor = self._stack.landing(shape, x, y)
            if y - rows < floor and not self._slides_at_rest:
                return None
            y = max(floor, y - rows)
        if action in SIDEWAYS:
            moves: tuple[tuple[int, int], ...] = ((SIDEWAYS[action], 0),)
        else:
            shape, moves = TURNS[shape.kind, shape.facing, action]
        for dx, dy in moves:
            if self._stack.fits(shape, x + dx, y + dy):
                return (*taps, action), shape, x + dx, y + dy
        return None

"""One player's well: the falling piece and its timers, as every mode has them.

Timers of one instant run in this order: a held soft drop, gravity, the lock, a held sideways key.
While a piece rests, its drop timers keep their rhythm but are not due, so nothing wakes for them.
"""

from abc import abstractmethod
from typing import ClassVar

from ttycade import AutoRepeat, Board, Edge, Facts, Generator, Moment, OptionError, Setup
from ttycade_games.tetris import position
from ttycade_games.tetris.finesse import Effort, Fault, Finesse
from ttycade_games.tetris.garbage import Garbage, Holes
from ttycade_games.tetris.pieces import (
    LAST_KICK,
    QUARTERS,
    SHAPES,
    SIDEWAYS,
    TO_THE_WALL,
    Piece,
    Shape,
)
from ttycade_games.tetris.scoring import Clear, Cleared, Spin, t_spin
from ttycade_games.tetris.stack import Row, Stack


class Well(Board):
    """Subclasses say how pieces are dealt, appear, lock and pay."""

    previews: ClassVar[int]
    spawn_rows: ClassVar[int] = 0
    can_hold: ClassVar[bool] = False
    pays_for_drops: ClassVar[bool] = False
    pays_for_spins: ClassVar[bool] = False

    def __init__(self, setup: Setup, seat: int, width: int, height: int) -> None:
        self.mode, self.height, self.opponents = setup.mode, height, setup.players - 1
        self.team = setup.number("team", seat) if "team" in setup.options else 0
        self.stack = Stack(width)
        self.garbage = Garbage(setup.seed, width)
        self.finesse = Finesse(width)
        self._rules_version = setup.rules_version
        self.attack = 0
        """All the rows that this player's clears were worth, sent or not."""
        self.outgoing = 0
        """Rows on their way to an opponent."""
        self.battle = False
        self.lock_delay_ms = 0
        """How long a piece may rest after a movement. With 0, it locks on gravity's next tick."""
        self.level = self.lines = self.pieces = self.fours = self.t_spins = 0
        self.goal = self.locked_ms = 0
        self.combo, self.last_was_difficult = 0, False
        self.hold: Piece | None = None
        self.hold_used = False
        self.cleared: Cleared | None = None
        self.entered_ms = 0
        self.placed: tuple[Shape, int, int, Spin] | None = None
        """The last piece to lock: its shape, column, row and spin."""
        self.shape: Shape | None = None
        self.colour = ""
        self.x = self.y = 0
        self.resting = False
        self.dealer = Generator(setup.seed, "pieces")
        kinds = position.queue_kinds(setup.text("queue"))
        self.queue = [Piece(kind, 0, kind) for kind in kinds]
        for row in position.board_rows(setup.text("board"), width):
            self.stack.push_up(row)
        self.starting_garbage = setup.number("garbage", seat) if "garbage" in setup.options else 0
        holes = Holes(Generator(setup.seed, "handicap"), width)
        for _ in range(self.starting_garbage):
            self.stack.push_garbage(holes.next())
        self._repeat = AutoRepeat(setup.number("das", seat), setup.number("arr", seat))
        self._last_input: tuple[int, str, Edge] | None = None
        self._instant_repeat = setup.number("arr", seat) == 0
        self._soft_factor = setup.number("sdf", seat)
        self._soft_ms: int | None = None
        self._fall_ms = 0
        self._kick: int | None = None  # set while the last movement was a turn
        self._lowered = False  # by a key
        self._moment: Moment | None = None

    @abstractmethod
    def gravity_ms(self) -> int: ...

    @abstractmethod
    def lock_ms(self) -> int:
        """When the resting piece locks."""

    @abstractmethod
    def _deal(self) -> list[Piece]: ...

    @abstractmethod
    def entrance(self, shape: Shape) -> tuple[int, int] | None:
        """Where a new piece starts, or None if it does not fit."""

    @abstractmethod
    def _settle(self, rows: list[Row], spin: Spin) -> Clear:
        """Score a lock that cleared these rows, which may be none."""

    @abstractmethod
    def _topped_out(self) -> bool: ...

    def _moved(self, now_ms: int, was_resting: bool) -> None:
        """Told of every movement, for the lock delay."""

    def _entered(self, now_ms: int) -> None:
        """Told of every new piece."""

    def progress(self) -> int:
        """What counts towards the goal."""
        return self.lines

    def start(self, place: str) -> None:
        """Bring in the first piece."""
        piece = self._next()
        if place:
            facing, x, y = position.place(place)
            if not self.stack.fits(SHAPES[piece.kind][facing], x, y):
                raise OptionError("place", f"the {piece.kind} does not fit there")
            self._enter(0, piece._replace(facing=facing), (x, y))
        else:
            self._enter(0, piece)

    def apply(self, now_ms: int, action: str, edge: Edge) -> None:
        last, self._last_input = self._last_input, (now_ms, action, edge)
        pressed_twice = edge == "press" and last == self._last_input
        if pressed_twice and action in SIDEWAYS and self._rules_version > 1:
            self._repeat.charge(now_ms)  # it was held through the countdown
            return
        if edge != "release":
            self.finesse.press(action)
        if action in SIDEWAYS:
            self._repeat.update(now_ms, action, edge)
            if edge != "release":
                self._shift(now_ms, SIDEWAYS[action], 1)
        elif action == "hard":
            self._hard_drop(now_ms)
        elif action == "soft":
            if edge != "tap":
                self._soft_ms = now_ms + self._soft_interval_ms() if edge == "press" else None
            if edge != "release":
                self._soft_drop(now_ms, 1)
        elif action in TO_THE_WALL:
            self._shift(now_ms, TO_THE_WALL[action], self.stack.width)
        elif action == "hold":
            self._swap(now_ms)
        elif action == "floor":
            self._soft_drop(now_ms, self.y)
        elif action in QUARTERS:
            self._turn(now_ms, action)
        if self._instant_repeat:
            self._slide_if_charged(now_ms)

    def due_ms(self) -> int:
        if self.resting:
            due_ms = self.lock_ms()
        else:
            due_ms = self._fall_ms if self._soft_ms is None else min(self._fall_ms, self._soft_ms)
        return due_ms if self._repeat.due_ms is None else min(due_ms, self._repeat.due_ms)

    def fire(self, now_ms: int) -> None:
        if not self.resting and self._soft_ms is not None and self._soft_ms <= now_ms:
            self._soft_ms = now_ms + self._soft_interval_ms()
            self._soft_drop(now_ms, 1)
        if not self.resting and self._fall_ms <= now_ms:
            self._fall(now_ms)
        if self.resting and self.lock_ms() <= now_ms:
            self._lock(now_ms)
        if not self.over and (action := self._repeat.fire(now_ms)):
            self._shift(now_ms, SIDEWAYS[action], 0 if self._instant_repeat else 1)
        if self._instant_repeat:
            self._slide_if_charged(now_ms)

    def facts(self) -> Facts:
        piece = None
        if shape := self.shape:
            cells = [[self.x + dx, self.y + dy] for dx, dy in shape.cells]
            piece = {"kind": shape.kind, "facing": shape.facing, "cells": cells}
        return {
            "score": self.score,
            "lines": self.lines,
            "level": self.level,
            "won": self.won,
            "board": [row.kinds for row in reversed(self.stack.rows)],
            "piece": piece,
            "hold": self.hold.kind if self.hold else None,
            "next": "".join([piece.kind for piece in self.queue[: self.previews]]),
            "garbage": self.garbage.rows,
            "pieces": self.pieces,
        }

    def moment(self) -> Moment | None:
        return self._moment

    def figures(self, now_ms: int) -> dict[str, str]:
        return {
            "Lines": str(self.lines),
            "Level": str(self.level),
            **self.effort(now_ms).figures(),
            "Attack": str(self.attack),
            "Tetrises": str(self.fours),
        }

    def effort(self, at_ms: int) -> Effort:
        return Effort(at_ms, self.pieces, self.finesse.keys, self.finesse.faults, self.attack)

    def _next(self) -> Piece:
        while len(self.queue) <= self.previews:
            self.queue += self._deal()
        return self.queue.pop(0)

    def _enter(self, now_ms: int, piece: Piece, at: tuple[int, int] | None = None) -> None:
        shape = SHAPES[piece.kind][piece.facing]
        if (at := at or self.entrance(shape)) is None:
            self._finish()
            return
        self.shape, self.colour, (self.x, self.y) = shape, piece.colour, at
        self.resting = not self.stack.fits(shape, self.x, self.y - 1)
        self._kick, self._lowered, self.entered_ms = None, False, now_ms
        self.finesse.begin(shape, self.x)
        self._fall_ms = now_ms + self.gravity_ms()
        if self._soft_ms is not None:
            self._soft_ms = now_ms + self._soft_interval_ms()
        self._entered(now_ms)

    def _finish(self) -> None:
        self.over, self.shape, self.resting = True, None, False

    def _go(self, now_ms: int, shape: Shape, x: int, y: int, kick: int | None = None) -> None:
        was_resting = self.resting
        self.shape, self.x, self.y, self._kick = shape, x, y, kick
        self.resting = not self.stack.fits(shape, x, y - 1)
        if was_resting and not self.resting:
            self._fall_ms = _next_beat(self._fall_ms, self.gravity_ms(), now_ms)
            if self._soft_ms is not None:
                self._soft_ms = _next_beat(self._soft_ms, self._soft_interval_ms(), now_ms)
        self._moved(now_ms, was_resting)

    def _shift(self, now_ms: int, step: int, most: int) -> None:
        assert self.shape
        x = self.stack.farthest(self.shape, self.x, self.y, step, most)
        if x != self.x:
            self._go(now_ms, self.shape, x, self.y)

    def _slide_if_charged(self, now_ms: int) -> None:
        if self._repeat.charged and not self.over:
            self._shift(now_ms, SIDEWAYS[self._repeat.charged], self.stack.width)

    def _turn(self, now_ms: int, action: str) -> None:
        assert self.shape
        if turn := self.stack.turned(self.shape, self.x, self.y, action):
            shape, dx, dy, kick = turn
            self._go(now_ms, shape, self.x + dx, self.y + dy, kick)

    def _fall(self, now_ms: int, rows: int = 1) -> None:
        assert self.shape
        self._fall_ms = now_ms + self.gravity_ms()
        self._go(now_ms, self.shape, self.x, self.y - rows)

    def _soft_interval_ms(self) -> int:
        return max(1, self.gravity_ms() // self._soft_factor)

    def _soft_drop(self, now_ms: int, most: int) -> None:
        assert self.shape
        self._lowered = True
        if not self.resting:
            rows = min(most, self.y - self.stack.landing(self.shape, self.x, self.y))
            if self.pays_for_drops:
                self.score += rows
            self._fall(now_ms, rows)

    def _hard_drop(self, now_ms: int) -> None:
        assert self.shape
        if not self.resting:
            y = self.stack.landing(self.shape, self.x, self.y)
            if self.pays_for_drops:
                self.score += 2 * (self.y - y)
            self.y, self._kick = y, None
        self._lock(now_ms)

    def _swap(self, now_ms: int) -> None:
        assert self.shape
        if self.can_hold and not self.hold_used:
            piece = self.hold or self._next()
            self.hold, self.hold_used = Piece(self.shape.kind, 0, self.colour), True
            self._enter(now_ms, piece)

    def _lock(self, now_ms: int) -> None:
        self._judge_finesse(now_ms)
        self._place(now_ms)

    def _judge_finesse(self, now_ms: int) -> Fault | None:
        """A piece is judged if a straight drop would have done as well."""
        assert self.shape
        self.finesse.count_keys()
        if self._rules_version == 1:
            excused = self._lowered
        else:
            tucked = self.stack.landing(self.shape, self.x, len(self.stack.rows)) != self.y
            excused = tucked or bool(self.spin())
        return None if excused else self.finesse.judge(now_ms, self.shape, self.x)

    def spin(self) -> Spin:
        """What the falling piece would make if it locked where it is."""
        assert self.shape
        if (
            not self.pays_for_spins
            or self.shape.kind != "T"
            or self._kick is None
            or not self.resting
        ):
            return ""
        return t_spin(self.stack, self.shape, self.x, self.y, last_kick=self._kick == LAST_KICK)

    def _place(self, now_ms: int) -> None:
        assert self.shape
        spin = self.spin()
        self.placed = self.shape, self.x, self.y, spin
        rows = self.stack.place(self.shape, self.x, self.y, self.colour)
        self.pieces, self.locked_ms = self.pieces + 1, now_ms
        self.lines += len(rows)
        clear = self._settle(list(rows.values()), spin)
        if rows or clear.spin:
            self._celebrate(Cleared(now_ms, tuple(rows), clear))
        else:
            self._moment = Moment(now_ms, "step")
        if rows:
            self.attack += clear.garbage()
            self.outgoing += self.garbage.cancel(clear.garbage()) if self.battle else 0
        elif self.battle:
            self.garbage.rise(now_ms, self.stack)
        if self.won or self._topped_out():
            self._finish()
        else:
            self.hold_used = False
            self._enter(now_ms, self._next())

    def _celebrate(self, cleared: Cleared) -> None:
        self.cleared, clear = cleared, cleared.clear
        self.fours += clear.lines == 4
        self.t_spins += bool(clear.spin)
        if clear.lines == 4 or clear.spin or clear.perfect:
            self._moment = Moment(cleared.at_ms, "highlight", ", ".join(clear.words()))
        else:
            self._moment = Moment(cleared.at_ms, "score")


def _next_beat(beat_ms: int, interval_ms: int, now_ms: int) -> int:
    """The first tick after now of a timer that has been left to run."""
    return beat_ms if beat_ms > now_ms else now_ms + interval_ms - (now_ms - beat_ms) % interval_ms

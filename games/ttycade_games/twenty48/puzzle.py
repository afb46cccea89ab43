"""One player's game of 2048.

Only a move that changes the grid counts or draws random numbers: first the new tile's cell, then
its value. The goal is made by a merge, so a practice board that holds it has not won yet.
"""

from collections import deque
from math import isqrt
from typing import NamedTuple

from ttycade import Board, Edge, Facts, Generator, Moment, OptionError, Setup, SideBySide
from ttycade_games.twenty48 import grid, practice

FOUR_ONE_IN = {"standard": 10, "classic": 2, "endless": 3}
OPENING_TWOS = {"standard": 0, "classic": 2, "endless": 1}
UNDO_DEPTH = 1024  # moves; every snapshot of the game carries them, at about 40 bytes each
HIGHLIGHT_TILE = 256

Position = tuple[bytes, int, int, int | None, bool]
"""What an undo puts back: the cells, score, generator state, newest tile and `won`."""


class Move(NamedTuple):
    """Enough for the drawing to work out where each tile went."""

    at_ms: int
    direction: str
    before: bytes
    biggest_made: int


class Puzzle(Board):
    def __init__(self, setup: Setup, seat: int) -> None:
        self.mode, self.racing = setup.mode, setup.players > 1
        self.goal = _goal(setup, seat)
        self.can_undo = not unused_actions(setup)
        self.four_one_in = FOUR_ONE_IN[self.mode]
        self.moves = 0
        self.score = setup.number("head_start", seat) if self.mode == "endless" else 0
        self.spawned: int | None = None
        self.last_move: Move | None = None
        self._generator = Generator(setup.seed, "tiles")
        self._history: deque[Position] = deque(maxlen=UNDO_DEPTH)
        given = setup.text("board")
        self.cells = practice.board_cells(given) if given else self._opening(setup.number("size"))
        self.size = isqrt(len(self.cells))
        self._judge()

    def apply(self, now_ms: int, action: str, edge: Edge) -> None:
        if action == "undo":
            self._undo()
            return
        before = self.cells
        after, points, biggest = grid.moved(before, self.size, action)
        if after == before:
            return
        if self.can_undo:
            position = before, self.score, self._generator.state, self.spawned, self.won
            self._history.append(position)
        self.spawned = self._add_tile(after)
        self.cells = bytes(after)
        self.score += points
        self.moves += 1
        self.last_move = Move(now_ms, action, before, biggest)
        if self.goal and biggest >= self.goal:
            self.won = True
        self._judge()

    def facts(self) -> Facts:
        rows = grid.lines(self.size, "left")
        return {
            "score": self.score,
            "moves": self.moves,
            "won": self.won,
            "stuck": self.stuck,
            "board": [[grid.tile(rank) for rank in self.cells[row]] for row in rows],
            "spawned": None if self.spawned is None else list(divmod(self.spawned, self.size)),
        }

    def figures(self, now_ms: int) -> dict[str, str]:
        return {"Moves": str(self.moves), "Best tile": str(grid.tile(max(self.cells)))}

    def moment(self) -> Moment | None:
        if not (move := self.last_move):
            return None
        if move.biggest_made >= min(HIGHLIGHT_TILE, self.goal or HIGHLIGHT_TILE):
            return Moment(move.at_ms, "highlight", str(move.biggest_made))
        return Moment(move.at_ms, "score" if move.biggest_made else "step")

    def milestone(self) -> str | None:
        return "You win!" if self.won and not (self.over or self.racing) else None

    def _opening(self, size: int) -> bytes:
        cells = bytearray(size * size)
        for count in range(2):
            self._add_tile(cells, may_be_four=count >= OPENING_TWOS[self.mode])
        return bytes(cells)

    def _add_tile(self, cells: bytearray, may_be_four: bool = True) -> int:
        index = cells.index(0)
        for _ in range(self._generator.below(cells.count(0))):
            index = cells.index(0, index + 1)
        cells[index] = 2 if may_be_four and not self._generator.below(self.four_one_in) else 1
        return index

    def _undo(self) -> None:
        if self._history:
            position = self._history.pop()
            self.cells, self.score, self._generator.state, self.spawned, self.won = position
            self.moves -= 1
            self.last_move = None
            self._judge()

    def _judge(self) -> None:
        self.stuck = grid.is_stuck(self.cells, self.size)
        self.over = (self.stuck and not self.can_undo) or (self.won and self.mode == "classic")


def create(setup: Setup) -> SideBySide[Puzzle]:
    return SideBySide([Puzzle(setup, seat) for seat in range(setup.players)], by_score=True)


def unused_actions(setup: Setup) -> tuple[str, ...]:
    return () if setup.text("undo") == "on" and setup.players == 1 else ("undo",)


def _goal(setup: Setup, seat: int) -> int | None:
    goal = setup.number("goal", seat)
    if goal.bit_count() != 1:
        raise OptionError("goal", "it is not a power of two")
    return None if setup.mode == "endless" else goal

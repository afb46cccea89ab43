"""Practice and puzzles: no hurry, and a piece can be taken back."""

from copy import copy
from typing import Any

from ttycade import Edge, Setup
from ttycade_games.tetris.finesse import Keys
from ttycade_games.tetris.modern import GRAVITY_MS, ModernWell
from ttycade_games.tetris.pieces import Piece
from ttycade_games.tetris.puzzles import PUZZLES
from ttycade_games.tetris.scoring import Clear, Spin
from ttycade_games.tetris.stack import Row

NEVER_MS = 10**9  # longer than any game
MOST_UNDOS = 100
TAKEN_BACK = (
    *("stack", "queue", "dealer", "hold", "score", "lines", "pieces", "attack"),
    *("fours", "t_spins", "combo", "last_was_difficult"),
)
"""What `undo` puts back. Keys and faults stay counted."""


class PracticeWell(ModernWell):
    """Without gravity a piece stays where it is, and locks only when it is dropped."""

    def __init__(self, setup: Setup, seat: int) -> None:
        super().__init__(setup, seat)
        self.falls = bool(setup.options.get("level"))
        self.strict = setup.options.get("finesse") == "strict"
        self.correction: Keys | None = None
        """The right keys for the piece that has been sent back to the top."""
        self._turns: list[tuple[Piece, dict[str, Any]]] = []
        if not self.falls:
            self.lock_delay_ms = NEVER_MS

    def gravity_ms(self) -> int:
        return super().gravity_ms() if self.falls else NEVER_MS

    def start(self, place: str) -> None:
        super().start(place)
        self._remember()

    def apply(self, now_ms: int, action: str, edge: Edge) -> None:
        if action == "undo":
            self._undo(now_ms)
        else:
            super().apply(now_ms, action, edge)

    def _soft_interval_ms(self) -> int:
        return max(1, min(self.gravity_ms(), GRAVITY_MS[0]) // self._soft_factor)

    def _lock(self, now_ms: int) -> None:
        assert self.shape
        fault = self._judge_finesse(now_ms)
        if fault and self.strict:
            self.correction = fault.right_keys
            self.score = self._turns[-1][1]["score"]  # the drop is not paid
            self._enter(now_ms, Piece(self.shape.kind, 0, self.colour))
        else:
            self.correction = None
            self._place(now_ms)
            self._remember()

    def _remember(self) -> None:
        if self.shape:
            state = {name: copy(getattr(self, name)) for name in TAKEN_BACK}
            self._turns.append((Piece(self.shape.kind, 0, self.colour), state))
            del self._turns[: -MOST_UNDOS - 1]

    def _undo(self, now_ms: int) -> None:
        """Go back to when the last locked piece appeared."""
        if len(self._turns) > 1:
            self._turns.pop()
        piece, state = self._turns[-1]
        for name, value in state.items():
            setattr(self, name, copy(value))
        self.hold_used, self.cleared, self.correction = False, None, None
        self._enter(now_ms, piece)


class PuzzleWell(PracticeWell):
    """It is won when it is empty, and lost when the pieces run out."""

    can_hold = False

    def __init__(self, setup: Setup, seat: int) -> None:
        self.name = setup.text("puzzle")
        puzzle = PUZZLES[self.name]
        given = {"board": puzzle.board, "queue": puzzle.queue}
        super().__init__(setup._replace(options={**setup.options, **given}), seat)

    def _next(self) -> Piece:
        return self.queue.pop(0)

    def _settle(self, rows: list[Row], spin: Spin) -> Clear:
        clear = super()._settle(rows, spin)
        self.won = clear.perfect
        return clear

    def _topped_out(self) -> bool:
        return not self.queue or super()._topped_out()

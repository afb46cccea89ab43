"""Rows that rise under a player's stack."""

from dataclasses import dataclass

from ttycade import Generator
from ttycade_games.tetris.stack import Stack

WAIT_MS = 500
MOST_AT_ONCE = 8


class Holes:
    """Columns for the holes in rows of garbage, never the same twice running."""

    def __init__(self, generator: Generator, width: int) -> None:
        self._generator, self._width = generator, width
        self._last = generator.below(width)

    def next(self) -> int:
        self._last = (self._last + 1 + self._generator.below(self._width - 1)) % self._width
        return self._last


@dataclass
class Attack:
    rows: int
    hole: int
    ready_ms: int


class Garbage:
    """The attacks that are waiting to rise."""

    def __init__(self, seed: int, width: int) -> None:
        self._holes, self._width = Generator(seed, "garbage"), width
        self._attacks: list[Attack] = []
        self.rows = 0

    def receive(self, now_ms: int, rows: int) -> None:
        self._attacks.append(Attack(rows, self._holes.below(self._width), now_ms + WAIT_MS))
        self.rows += rows

    def cancel(self, rows: int) -> int:
        """Spend an attack on the waiting rows. Returns what is left of it."""
        cancelled = min(rows, self.rows)
        for _ in range(cancelled):
            self._take()
        return rows - cancelled

    def rise(self, now_ms: int, stack: Stack) -> None:
        for _ in range(min(self.rows, MOST_AT_ONCE)):
            if self._attacks[0].ready_ms <= now_ms:
                stack.push_garbage(self._take())

    def _take(self) -> int:
        attack = self._attacks[0]
        attack.rows -= 1
        self.rows -= 1
        if not attack.rows:
            del self._attacks[0]
        return attack.hole

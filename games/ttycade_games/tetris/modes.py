"""The ranked modern modes, each as what it adds to a modern well."""

from ttycade import Facts, Generator, Setup
from ttycade_games.tetris.garbage import Holes
from ttycade_games.tetris.modern import LOCK_DELAY_MS, WIDTH, ModernWell
from ttycade_games.tetris.pieces import Shape
from ttycade_games.tetris.scoring import Clear, Spin
from ttycade_games.tetris.stack import GARBAGE, Row

LINES_A_LEVEL = 10
BATTLE_LEVEL_MS = 30_000
SPLIT_LINES, MOST_SPLITS = 10, 10
ULTRA_MS = 120_000
DIG_ROWS = 10
MASTER_LINES, MASTER_LOCK_STEP_MS = 200, 15
FIRST_RISE_MS, FASTEST_RISE_MS, RISE_PERCENT = 4000, 1000, 95


class MarathonWell(ModernWell):
    def _settle(self, rows: list[Row], spin: Spin) -> Clear:
        clear = super()._settle(rows, spin)
        self.level = max(self.level, 1 + self.lines // LINES_A_LEVEL)
        return clear


class BattleWell(ModernWell):
    """Marathon against others: no goal, and the level goes by the clock."""

    def __init__(self, setup: Setup, seat: int) -> None:
        super().__init__(setup, seat)
        self.battle, self.goal = True, 0
        self._level_ms = BATTLE_LEVEL_MS

    def due_ms(self) -> int:
        return min(super().due_ms(), self._level_ms)

    def fire(self, now_ms: int) -> None:
        if self._level_ms <= now_ms:
            self.level += 1
            self._level_ms += BATTLE_LEVEL_MS
        super().fire(now_ms)


class SprintWell(ModernWell):
    def __init__(self, setup: Setup, seat: int) -> None:
        super().__init__(setup, seat)
        self.splits: dict[str, str] = {}
        """The time at each tenth line, in seconds, as figures."""

    def figures(self, now_ms: int) -> dict[str, str]:
        at_goal = f"{self.goal} lines"  # that is the game's time
        return super().figures(now_ms) | {k: v for k, v in self.splits.items() if k != at_goal}

    def _place(self, now_ms: int) -> None:
        super()._place(now_ms)
        if len(self.splits) < min(MOST_SPLITS, self.progress() // SPLIT_LINES):
            seconds = f"{now_ms // 10 / 100:.2f}"  # rounded down, as every clock is
            self.splits[f"{SPLIT_LINES * (len(self.splits) + 1)} lines"] = seconds


class DigWell(SprintWell):
    """A sprint in which only rows of garbage count."""

    def __init__(self, setup: Setup, seat: int) -> None:
        super().__init__(setup, seat)
        self.dug = 0
        self._holes = Holes(Generator(setup.seed, "dig"), WIDTH)
        given = sum(GARBAGE in row.kinds for row in self.stack.rows)
        if setup.text("board").count(GARBAGE):
            self.goal = min(given, self.goal + self.starting_garbage)
        else:
            self.goal += self.starting_garbage
        self._laid = given
        self._top_up()

    def progress(self) -> int:
        return self.dug

    def facts(self) -> Facts:
        return super().facts() | {"dug": self.dug}

    def _settle(self, rows: list[Row], spin: Spin) -> Clear:
        self.dug += sum(GARBAGE in row.kinds for row in rows)
        clear = super()._settle(rows, spin)
        self._top_up()
        return clear

    def _top_up(self) -> None:
        while self._laid < min(self.goal, self.dug + DIG_ROWS):
            self.stack.push_garbage(self._holes.next())
            self._laid += 1


class UltraWell(ModernWell):
    def due_ms(self) -> int:
        return min(super().due_ms(), ULTRA_MS)

    def fire(self, now_ms: int) -> None:
        super().fire(now_ms)
        if now_ms >= ULTRA_MS and not self.over:
            self.won = not self.opponents  # several players are judged by score
            self._finish()


class MasterWell(MarathonWell):
    """A piece is always at rest: it falls as it appears, and after every step and turn."""

    def __init__(self, setup: Setup, seat: int) -> None:
        super().__init__(setup, seat)
        self.goal = MASTER_LINES

    def gravity_ms(self) -> int:
        return 0

    def _entered(self, now_ms: int) -> None:
        assert self.shape
        self.y, self.resting = self.stack.landing(self.shape, self.x, self.y), True
        super()._entered(now_ms)

    def _go(self, now_ms: int, shape: Shape, x: int, y: int, kick: int | None = None) -> None:
        floor = self.stack.landing(shape, x, y)
        super()._go(now_ms, shape, x, floor, kick if floor == y else None)

    def _shift(self, now_ms: int, step: int, most: int) -> None:
        for _ in range(most):  # on its way to the wall, a piece drops into any gap
            super()._shift(now_ms, step, 1)

    def _settle(self, rows: list[Row], spin: Spin) -> Clear:
        self.lock_delay_ms = LOCK_DELAY_MS - MASTER_LOCK_STEP_MS * (self.lines // LINES_A_LEVEL)
        return super()._settle(rows, spin)


class SurvivalWell(ModernWell):
    def __init__(self, setup: Setup, seat: int) -> None:
        super().__init__(setup, seat)
        self._holes = Holes(Generator(setup.seed, "survival"), WIDTH)
        self._rise_ms = self._interval_ms = FIRST_RISE_MS

    def due_ms(self) -> int:
        return min(super().due_ms(), self._rise_ms)

    def fire(self, now_ms: int) -> None:
        super().fire(now_ms)
        if self._rise_ms <= now_ms and self.shape:
            self._interval_ms = max(FASTEST_RISE_MS, self._interval_ms * RISE_PERCENT // 100)
            self._rise_ms += self._interval_ms
            self.stack.push_garbage(self._holes.next())
            if not self.stack.fits(self.shape, self.x, self.y):  # the stack lifts the piece
                self.y += 1
                self._lowest += 1
            if self.resting == self.stack.fits(self.shape, self.x, self.y - 1):
                self._go(now_ms, self.shape, self.x, self.y)

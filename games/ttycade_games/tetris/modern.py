"""Marathon, sprint, ultra and dig: the 7-bag, hold, lock delay and spins."""

from ttycade import Facts, Generator, Setup
from ttycade_games.tetris.pieces import KINDS, Shape
from ttycade_games.tetris.practice import MAX_ROWS
from ttycade_games.tetris.scoring import Clear, Spin
from ttycade_games.tetris.stack import GARBAGE, Row
from ttycade_games.tetris.well import Piece, Well

WIDTH, HEIGHT = 10, 20
GRAVITY_MS = (1000, 793, 618, 473, 355, 262, 190, 135, 94, 64, 43, 28, 18, 11, 7, 4, 3, 1)
LOCK_DELAY_MS, LOCK_RESETS = 500, 15
ULTRA_MS = 120_000
BATTLE_LEVEL_MS = 30_000
DIG_ROWS = 10
BAG = tuple(Piece(kind, 0, kind) for kind in KINDS)


class ModernWell(Well):
    previews = 5
    spawn_rows = 2
    can_hold = True
    pays_for_drops = True

    def __init__(self, setup: Setup, seat: int) -> None:
        super().__init__(setup, seat, WIDTH, HEIGHT)
        self._solo = setup.players == 1
        self.battle = self.mode == "marathon" and not self._solo
        self.level = int(setup.options.get("level", 1))
        self.goal = 0 if self.battle else int(setup.options.get("goal", 0))
        self.dug = 0
        self._combo, self._last_was_difficult = 0, False
        self._lock_ms = self._resets = self._lowest = 0
        self._clock_ms = ULTRA_MS if self.mode == "ultra" else BATTLE_LEVEL_MS * self.battle
        if self.mode == "dig":
            self._bury(Generator(setup.seed, "dig"))
        self.start(setup.text("place"))

    def gravity_ms(self) -> int:
        return GRAVITY_MS[min(self.level, len(GRAVITY_MS)) - 1]

    def lock_ms(self) -> int:
        return self._lock_ms

    def due_ms(self) -> int:
        return min(super().due_ms(), self._clock_ms) if self._clock_ms else super().due_ms()

    def fire(self, now_ms: int) -> None:
        clock_is_due = 0 < self._clock_ms <= now_ms
        if clock_is_due and self.battle:
            self.level += 1
            self._clock_ms += BATTLE_LEVEL_MS
        super().fire(now_ms)
        if clock_is_due and not self.battle and not self.over:
            self.won = self._solo  # two players are judged by score
            self._finish()

    def facts(self) -> Facts:
        return super().facts() | ({"dug": self.dug} if self.mode == "dig" else {})

    def figures(self, now_ms: int) -> dict[str, str]:
        return super().figures(now_ms) | {"T-spins": str(self.t_spins)}

    def _bury(self, holes: Generator) -> None:
        """Lay the rows to dig through, unless a practice board has brought its own."""
        given = sum(GARBAGE in row.kinds for row in self.stack.rows)
        self.goal = min(given, DIG_ROWS) or DIG_ROWS
        hole = holes.below(WIDTH)
        for _ in range(0 if given else DIG_ROWS):
            hole = (hole + 1 + holes.below(WIDTH - 1)) % WIDTH
            self.stack.push_garbage(hole)

    def _deal(self) -> list[Piece]:
        return self.dealer.shuffled(BAG)

    def _appear(self, shape: Shape) -> tuple[int, int] | None:
        x = (WIDTH - shape.width) // 2
        if not self.stack.fits(shape, x, HEIGHT):
            return None
        return x, HEIGHT - self.stack.fits(shape, x, HEIGHT - 1)

    def _entered(self, now_ms: int) -> None:
        self._lock_ms, self._resets, self._lowest = now_ms + LOCK_DELAY_MS, 0, self.y

    def _moved(self, now_ms: int, was_resting: bool) -> None:
        if self.y < self._lowest:
            self._entered(now_ms)
        elif self._resets < LOCK_RESETS:
            self._lock_ms = now_ms + LOCK_DELAY_MS
            self._resets += was_resting

    def _settle(self, rows: list[Row], spin: Spin) -> Clear:
        if not rows:
            self._combo = 0
            clear = Clear(0, spin)
        else:
            difficult = len(rows) == 4 or bool(spin)
            back_to_back = difficult and self._last_was_difficult
            clear = Clear(len(rows), spin, back_to_back, self._combo, not self.stack.rows)
            self._combo, self._last_was_difficult = self._combo + 1, difficult
            self.dug += sum(GARBAGE in row.kinds for row in rows)
        self.score += clear.points() * self.level
        if self.mode == "marathon" and not self.battle:
            self.level = max(self.level, 1 + self.lines // 10)
        self.won = 0 < self.goal <= (self.dug if self.mode == "dig" else self.lines)
        return clear

    def _topped_out(self) -> bool:
        return self.y >= HEIGHT or len(self.stack.rows) > MAX_ROWS

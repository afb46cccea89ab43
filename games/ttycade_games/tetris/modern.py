"""What the modern modes share: the 7-bag, hold, lock delay, spins and combos."""

from ttycade import Setup
from ttycade_games.tetris.pieces import KINDS, Piece, Shape
from ttycade_games.tetris.position import MAX_ROWS
from ttycade_games.tetris.scoring import Clear, Spin
from ttycade_games.tetris.stack import Row
from ttycade_games.tetris.well import Well

WIDTH, HEIGHT = 10, 20
GRAVITY_MS = (1000, 793, 618, 473, 355, 262, 190, 135, 94, 64, 43, 28, 18, 11, 7, 4, 3, 1)
LOCK_DELAY_MS, LOCK_RESETS = 500, 15
BAG = tuple(Piece(kind, 0, kind) for kind in KINDS)


class ModernWell(Well):
    """It is won when its progress reaches its goal, if it has one."""

    previews = 5
    spawn_rows = 2
    can_hold = True
    pays_for_drops = True
    pays_for_spins = True

    def __init__(self, setup: Setup, seat: int) -> None:
        super().__init__(setup, seat, WIDTH, HEIGHT)
        self.level = max(1, setup.number("level", seat)) if "level" in setup.options else 1
        self.goal = setup.number("goal", seat) if "goal" in setup.options else 0
        self.lock_delay_ms = LOCK_DELAY_MS
        self._lock_ms = self._resets = self._lowest = 0

    def gravity_ms(self) -> int:
        return GRAVITY_MS[min(self.level, len(GRAVITY_MS)) - 1]

    def lock_ms(self) -> int:
        return self._lock_ms

    def figures(self, now_ms: int) -> dict[str, str]:
        return super().figures(now_ms) | {"T-spins": str(self.t_spins)}

    def _deal(self) -> list[Piece]:
        return self.dealer.shuffled(BAG)

    def entrance(self, shape: Shape) -> tuple[int, int] | None:
        x = (WIDTH - shape.width) // 2
        if not self.stack.fits(shape, x, HEIGHT):
            return None
        return x, HEIGHT - self.stack.fits(shape, x, HEIGHT - 1)

    def _entered(self, now_ms: int) -> None:
        self._lock_ms, self._resets, self._lowest = now_ms + self.lock_delay_ms, 0, self.y

    def _moved(self, now_ms: int, was_resting: bool) -> None:
        if self.y < self._lowest:
            self._entered(now_ms)
        elif self._resets < LOCK_RESETS:
            self._lock_ms = now_ms + self.lock_delay_ms
            self._resets += was_resting

    def _settle(self, rows: list[Row], spin: Spin) -> Clear:
        if not rows:
            self.combo = 0
            clear = Clear(0, spin)
        else:
            difficult = len(rows) == 4 or bool(spin)
            back_to_back = difficult and self.last_was_difficult
            clear = Clear(len(rows), spin, back_to_back, self.combo, not self.stack.rows)
            self.combo, self.last_was_difficult = self.combo + 1, difficult
        self.score += clear.points() * self.level
        self.won = 0 < self.goal <= self.progress()
        return clear

    def _topped_out(self) -> bool:
        return self.y >= HEIGHT or len(self.stack.rows) > MAX_ROWS

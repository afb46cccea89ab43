"""Classic and ladder: random pieces, one preview, and a lock on the first tick at rest."""

from ttycade import Setup
from ttycade_games.tetris.pieces import KINDS, Piece, Shape
from ttycade_games.tetris.scoring import Clear, Spin
from ttycade_games.tetris.stack import Row
from ttycade_games.tetris.well import Well

CLASSIC_LEVELS = {"easy": 0, "normal": 5, "hard": 10}
CLASSIC_POINTS = (0, 10, 30, 60, 100)
CLASSIC_LEVEL_POINTS, CLASSIC_TOP_LEVEL = 200, 19
LADDER_WEIGHTS = {"novice": 1, "expert": 2, "master": 3}
LADDER_GRAVITY_MS = {1: 700, 2: 400, 3: 200}


class VintageWell(Well):
    previews = 1

    def __init__(self, setup: Setup, seat: int, width: int, height: int, level: int) -> None:
        super().__init__(setup, seat, width, height)
        self.battle = self.opponents > 0
        self.level = self.start_level = level

    def lock_ms(self) -> int:
        return self._fall_ms

    def entrance(self, shape: Shape) -> tuple[int, int] | None:
        x, y = (self.stack.width - shape.width) // 2, self.height - shape.height
        return (x, y) if self.stack.fits(shape, x, y) else None

    def _topped_out(self) -> bool:
        return len(self.stack.rows) >= self.height


class ClassicWell(VintageWell):
    def __init__(self, setup: Setup, seat: int) -> None:
        super().__init__(setup, seat, 12, 24, CLASSIC_LEVELS[setup.text("difficulty")])

    def gravity_ms(self) -> int:
        return 800 - 40 * self.level

    def _deal(self) -> list[Piece]:
        return [Piece(self.dealer.choice(KINDS), self.dealer.below(4), self.dealer.choice(KINDS))]

    def _settle(self, rows: list[Row], spin: Spin) -> Clear:
        self.score += CLASSIC_POINTS[len(rows)]
        self.level = min(CLASSIC_TOP_LEVEL, self.start_level + self.score // CLASSIC_LEVEL_POINTS)
        return Clear(len(rows))


class LadderWell(VintageWell):
    """Its level is the difficulty's weight."""

    def __init__(self, setup: Setup, seat: int) -> None:
        super().__init__(setup, seat, 10, 20, LADDER_WEIGHTS[setup.text("difficulty")])

    def gravity_ms(self) -> int:
        return LADDER_GRAVITY_MS[self.level]

    def _deal(self) -> list[Piece]:
        kind = self.dealer.choice(KINDS)
        return [Piece(kind, 0, kind)]

    def _settle(self, rows: list[Row], spin: Spin) -> Clear:
        self.score += sum(range(len(rows) + 1)) * self.level
        return Clear(len(rows))

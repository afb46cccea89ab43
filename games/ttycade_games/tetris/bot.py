"""A bot that places one piece at a time: the best that it can reach at its own pace."""

from ttycade import Generator, Plan, SideBySide
from ttycade_games.tetris.hand import Pace
from ttycade_games.tetris.search import rate
from ttycade_games.tetris.well import Well

PACES = {
    "easy": Pace(900, 200, 300),
    "normal": Pace(420, 110, 150),
    "best": Pace(0, 35, 160, expert=True),
}
WORK = {"easy": 0, "normal": 0, "best": 1200}
MISJUDGES_BY = {"easy": 420, "normal": 250}
VARIETY = 25  # or several `best` bots, with the same pieces, would all build the same stack


def plan(
    game: SideBySide[Well],
    seat: int,
    level: str,
    now_ms: int,
    generator: Generator,
    speed: float | None = None,
) -> Plan:
    """`speed` is in pieces a second. Without it, each level has a pace of its own."""
    pace = PACES[level].at_speed(speed) if speed else PACES[level]
    placements = rate(game.boards[seat], now_ms, WORK[level], pace)
    if not placements:
        return []
    if blur := MISJUDGES_BY.get(level, VARIETY if len(game.boards) > 2 else 0):
        return max(placements, key=lambda each: each.value + generator.below(blur)).plan()
    return placements[0].plan()

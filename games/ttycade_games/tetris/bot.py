"""A bot that places one piece at a time: it may hold it, then turns it, slides it and drops it.

It rates every place, and takes the best that it can reach at its own pace while the piece falls.
"""

from ttycade import Generator, Plan, SideBySide
from ttycade_games.tetris.evaluation import ATTACKING, DIGGING, Judge
from ttycade_games.tetris.hand import FASTEST_RACED_MS, Hand, Pace
from ttycade_games.tetris.well import Well

PACES = {
    "easy": Pace(900, 200, 300),
    "normal": Pace(420, 110, 150),
    "best": Pace(0, 35, 160, hurries=True),
}
MISJUDGES_BY = {"easy": 420, "normal": 250}
VARIETY = 25  # or several `best` bots, with the same pieces, would all build the same stack
HIGHEST_ATTACKING_STACK = 12
CLOSING_LINES = 4  # so near the goal, any clear will do


def plan(
    game: SideBySide[Well],
    seat: int,
    level: str,
    now_ms: int,
    generator: Generator,
    speed: float | None = None,
) -> Plan:
    """`speed` is in pieces a second. Without it, each level has a pace of its own."""
    well = game.boards[seat]
    if well.shape is None:
        return []
    pace, expert = PACES[level], level == "best"
    pace = pace.at_speed(speed) if speed else pace
    weights = ATTACKING if expert and _can_afford_to_attack(well) else DIGGING
    judge, blur = Judge(well.stack, weights, well.garbage.rows), MISJUDGES_BY.get(level)
    if expert and len(game.boards) > 2:
        blur = VARIETY

    hands = {Hand(well, pace, now_ms): well.hold.kind if well.hold else ""}  # and what stays held
    if expert and (swapped := Hand.after_holding(well, pace, now_ms)):
        hands[swapped] = well.shape.kind

    choices = []
    for hand, held in hands.items():
        for way in hand.ways():
            rating = judge.rate(way.shape, way.x, well.stack.landing(way.shape, way.x, hand.y))
            rating += weights.spare_i if held == "I" else 0
            rating += generator.below(blur) if blur else 0
            choices.append((rating, hand, way))
    choices.sort(key=lambda choice: -choice[0])
    return next(steps for _, hand, way in choices if (steps := hand.steps_to(way)))


def _can_afford_to_attack(well: Well) -> bool:
    return (
        well.can_hold
        and well.mode not in ("dig", "survival")
        and len(well.stack.rows) + well.garbage.rows <= HIGHEST_ATTACKING_STACK
        and well.gravity_ms() >= FASTEST_RACED_MS
        and not 0 < well.goal - well.progress() < CLOSING_LINES
    )

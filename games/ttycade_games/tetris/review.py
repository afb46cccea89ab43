"""A placement beside the one that the best bot would have chosen."""

from copy import deepcopy

from ttycade import Choice, Review, SideBySide
from ttycade_games.tetris.bot import WORK
from ttycade_games.tetris.pieces import Offset
from ttycade_games.tetris.scoring import Spin
from ttycade_games.tetris.search import UNSOLVABLE, Placement, rate
from ttycade_games.tetris.stack import GARBAGE, Row
from ttycade_games.tetris.well import Well

LEAST_LOSS = 500
LEAST_PLAIN_LOSS = 200  # if anybody can see what is wrong with the placement
GLANCE_WORK = 250  # enough to pass most placements
NOT_AFTER_ATTACK = ("sprint", "dig", "survival", "practice")

Move = tuple[frozenset[Offset], Spin]


def _pieces(game: SideBySide[Well], seat: int) -> int:
    return game.boards[seat].pieces


def _choices(before: SideBySide[Well], after: SideBySide[Well], seat: int) -> list[Choice]:
    well, later = before.boards[seat], after.boards[seat]
    if later.pieces != well.pieces + 1 or later.won:  # an undo is no placement
        return []
    move, now_ms = _move(well, later), well.entered_ms
    for work in (GLANCE_WORK, WORK["best"]):
        placements = rate(well, now_ms, work)
        played = _find(placements, move)
        best = played and _best_instead(well, played, placements)
        if not (played and best) or not _is_mistake(played, best):
            return []
    # The search may have given up on the player's move early, and only estimated its value.
    played = _find(rate(well, now_ms, WORK["best"] // 2, only=[move[0]]), move)
    if not (played and best and _is_mistake(played, best)):
        return []
    return [
        Choice(played.value, _harm(well, played, best), _shown(well, played), played=True),
        Choice(best.value, _gain(well, played, best), _shown(well, best)),
    ]


def _is_mistake(played: Placement, best: Placement) -> bool:
    made_holes = played.holes >= max(0, best.holes) + 2
    missed_attack = best.clear.garbage() >= played.clear.garbage() + 4
    least = LEAST_PLAIN_LOSS if made_holes or missed_attack else LEAST_LOSS
    return best.value - played.value >= least


def _move(well: Well, later: Well) -> Move:
    """Where the piece locked, on the stack as it was when the piece appeared."""
    assert later.placed
    shape, x, y, spin = later.placed
    if well.mode == "survival":  # less the rows that rose meanwhile
        width = well.stack.width
        added = later.stack.bits.bit_count() - well.stack.bits.bit_count() - len(shape.cells)
        y -= (added + width * (later.lines - well.lines)) // (width - 1)
    return frozenset([(x + dx, y + dy) for dx, dy in shape.cells]), spin


def _find(placements: list[Placement], move: Move) -> Placement | None:
    cells, spin = move
    there = [each for each in placements if each.cells == cells]
    return max(there, key=lambda each: each.clear.spin == spin, default=None)


def _best_instead(well: Well, played: Placement, placements: list[Placement]) -> Placement | None:
    """Where attack gains nothing, a placement is only blamed for its holes."""
    if well.mode in NOT_AFTER_ATTACK:
        return next((each for each in placements if max(0, each.holes) < played.holes), None)
    return placements[0]


def _harm(well: Well, played: Placement, best: Placement) -> str:
    if well.mode == "puzzle" and played.value < UNSOLVABLE // 2 < best.value:
        return "left no way to solve it"
    if played.holes > max(0, best.holes):
        return f"made {played.holes} holes" if played.holes > 1 else "made a hole"
    if best.clear.lines > played.clear.lines:
        return "missed a clear"
    return "left a worse stack"


def _gain(well: Well, played: Placement, best: Placement) -> str:
    assert well.shape
    clear = best.clear
    size = ("", "single", "double", "triple", "Tetris")[clear.lines]
    if clear.perfect:
        return "a perfect clear was there"
    if clear.lines and clear.spin == "full" and not played.clear.spin:
        return f"a T-spin {size} was there"
    if clear.lines > played.clear.lines:
        return f"a {size} was there"
    return f"the {best.kind} goes here" + ("" if best.kind == well.shape.kind else ", after a hold")


def _shown(well: Well, placement: Placement) -> Well:
    """The piece in its place, just before it locks. The stack is grey, so that it stands out."""
    well, route = deepcopy(well), placement.route
    assert well.shape
    if placement.kind != well.shape.kind:
        well.apply(well.entered_ms, "hold", "tap")
    well.shape, well.x, well.y = route.shape, route.x, route.floor
    well.stack.rows = [
        Row(row.kinds, "".join(kind if kind == "." else GARBAGE for kind in row.kinds))
        for row in well.stack.rows
    ]
    return well


REVIEW = Review(_pieces, _choices)

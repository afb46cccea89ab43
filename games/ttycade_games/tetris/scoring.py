"""What a lock is worth: in points, in garbage, and in words."""

from typing import Literal, NamedTuple

from ttycade_games.tetris.pieces import Shape
from ttycade_games.tetris.stack import Stack

Spin = Literal["", "mini", "full"]

POINTS = {"": (0, 100, 300, 500, 800), "mini": (100, 200, 400), "full": (400, 800, 1200, 1600)}
PERFECT_POINTS = (0, 800, 1200, 1800, 2000)
PERFECT_BACK_TO_BACK_FOUR = 3200
COMBO_POINTS = 50
GARBAGE = {"": (0, 0, 1, 2, 4), "mini": (0, 0, 1), "full": (0, 2, 4, 6)}
COMBO_GARBAGE = (0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5)
PERFECT_GARBAGE = 10
CORNERS = ((0, 2), (2, 2), (2, 0), (0, 0))  # of the T's box, clockwise from the top left


def t_spin(stack: Stack, shape: Shape, x: int, y: int, *, last_kick: bool) -> Spin:
    """The kind of spin for a T whose last movement was a turn."""
    left, bottom = x - shape.in_box[0], y - shape.in_box[1]
    filled = [stack.blocked(left + dx, bottom + dy) for dx, dy in CORNERS]
    if sum(filled) < 3:
        return ""
    beside_point = filled[shape.facing] and filled[(shape.facing + 1) % 4]
    return "full" if beside_point or last_kick else "mini"


class Clear(NamedTuple):
    """A lock that cleared lines, or spun. The first clear in a row has a combo of 0."""

    lines: int
    spin: Spin = ""
    back_to_back: bool = False
    combo: int = 0
    perfect: bool = False

    def points(self) -> int:
        """At level 1 of the modern modes."""
        points = POINTS[self.spin][self.lines]
        if self.back_to_back:
            points += points // 2
        if self.perfect:
            best = self.back_to_back and self.lines == 4
            points += PERFECT_BACK_TO_BACK_FOUR if best else PERFECT_POINTS[self.lines]
        return points + COMBO_POINTS * self.combo

    def garbage(self) -> int:
        if self.perfect:
            return PERFECT_GARBAGE
        combo = COMBO_GARBAGE[min(self.combo, len(COMBO_GARBAGE) - 1)]
        return GARBAGE[self.spin][self.lines] + self.back_to_back + combo

    def words(self) -> list[str]:
        """What to shout about, if anything."""
        count = ("", "SINGLE", "DOUBLE", "TRIPLE", "TETRIS")[self.lines]
        spin = {"": "", "mini": "MINI T-SPIN", "full": "T-SPIN"}[self.spin]
        words = [
            f"{spin} {count}".strip() if spin or self.lines == 4 else "",
            "BACK-TO-BACK" if self.back_to_back else "",
            f"COMBO {self.combo}" if self.combo else "",
            "PERFECT CLEAR" if self.perfect else "",
        ]
        return [word for word in words if word]


class Cleared(NamedTuple):
    at_ms: int
    heights: tuple[int, ...]
    clear: Clear

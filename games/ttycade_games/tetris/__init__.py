"""Tetris: its modes, options and keys."""

from ttycade import GameSpec, Mode, Option
from ttycade_games.tetris import bot, drawing, game, practice
from ttycade_games.tetris.vintage import CLASSIC_LEVELS, LADDER_WEIGHTS

HELP = """\
Move and turn the falling pieces to fill rows. Full rows vanish, and the game ends when the stack \
reaches the top.
In the modern modes four rows at once, T-spins (turning a T into a tight spot), combos and \
back-to-back clears pay most. Hold keeps a piece for later.
In a battle, clearing two rows or more sends garbage to the other player. The red meter shows \
what is coming: clear rows to cancel it."""

SHARED = (
    Option("das", 167, range(1001), "ms before a held key repeats", personal=True),
    Option("arr", 33, range(501), "ms between repeats; 0 goes to the wall", personal=True),
    Option("sdf", 20, range(1, 1001), "how many times faster a soft drop falls", personal=True),
    *practice.OPTIONS,
)
LEVEL = Option("level", 1, range(1, 16), "the level to start at", ranked=True)


def _goal(lines: int, in_versus: int) -> Option:
    about = "lines to clear; 0 for no end"
    return Option("goal", lines, range(1_000_001), about, versus_default=in_versus)


def _difficulty(levels: dict[str, int]) -> Option:
    return Option("difficulty", next(iter(levels)), tuple(levels), "how fast pieces fall")


WALLS = {"wall_left": ",", "wall_right": "."}
ARROWS = {"left": "left", "right": "right", "soft": "down", "cw": "up"}
CLASSIC_KEYS = {**ARROWS, "hard": "enter", **WALLS, "pause": "space"}
LADDER_KEYS = {
    "left": "a left",
    "right": "d right",
    "cw": "w up",
    "hard": "s down",
    **WALLS,
    "pause": "space",
}
LEFT_PLAYER = {
    "left": "a",
    "right": "d",
    "soft": "s",
    "cw": "w",
    "ccw": "q",
    "hard": "space",
    "hold": "e",
    "wall_left": "z",
    "wall_right": "c",
}
RIGHT_PLAYER = {**ARROWS, "ccw": "/", "hard": "enter", "hold": "m", **WALLS}

SPEC = GameSpec(
    id="tetris",
    title="Tetris",
    help=HELP,
    create=game.create,
    draw=drawing.draw,
    size=drawing.size,
    bot=bot.plan,
    actions={
        "left": "move",
        "right": "move",
        "cw": "turn",
        "ccw": "turn",
        "flip": "flip",
        "soft": "down",
        "hard": "drop",
        "hold": "hold",
        "wall_left": "wall",
        "wall_right": "wall",
    },
    held=("left", "right", "soft"),
    tap_tip="tap, or use the to-the-wall keys",
    keys={**ARROWS, "cw": "up x", "ccw": "z", "flip": "a", "hard": "space", "hold": "c", **WALLS},
    versus_keys=(LEFT_PLAYER, RIGHT_PLAYER),
    modes=(
        Mode(
            "marathon", "150 lines, ever faster. For two, a battle", (LEVEL, _goal(150, 0), *SHARED)
        ),
        Mode(
            "sprint",
            "40 lines against the clock",
            (_goal(40, 40), *SHARED),
            rankings=("time",),
            progress="lines",
        ),
        Mode("ultra", "The highest score in two minutes", SHARED),
        Mode("dig", "Dig through ten rows of garbage", SHARED, rankings=("time",), progress="dug"),
        Mode(
            "classic",
            "A 12×24 well, random pieces, no hold",
            (_difficulty(CLASSIC_LEVELS), *SHARED),
            keys=CLASSIC_KEYS,
        ),
        Mode(
            "ladder",
            "Each line of a clear pays more than the last",
            (_difficulty(LADDER_WEIGHTS), *SHARED),
            keys=LADDER_KEYS,
        ),
    ),
)

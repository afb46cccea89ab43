"""Snake: its modes, options and keys."""

from ttycade import GameSpec, Mode, Option
from ttycade_games.snake import bot, drawing, game, start
from ttycade_games.snake.field import STEPS
from ttycade_games.snake.pit import DIFFICULTIES

HELP = """\
Steer the snake to the food. Each one makes it longer, and filling the field wins. The border, a \
wall or a body ends the game.
Two quick turns are both taken, one each step. Press the way you are already going to hurry, or \
hold that key to keep hurrying.
In a race each player has a field, and the higher score wins. In a duel you share one and nobody \
hurries: the survivor wins, and heads that meet draw."""

SHARED = (
    Option("difficulty", "normal", tuple(DIFFICULTIES), "speed and points; hard adds walls"),
    Option("wrap", "off", ("off", "on"), "join opposite edges"),
    Option("boost", "on", ("on", "off"), "the current direction hurries; ignored in a duel"),
    *start.PRACTICE_OPTIONS,
)


def _size(in_versus: str) -> Option:
    return Option("size", "32x22", start.SIZES, "the field, in cells", versus_default=in_versus)


SPEC = GameSpec(
    id="snake",
    title="Snake",
    help=HELP,
    create=game.create,
    draw=drawing.draw,
    size=drawing.size,
    bot=bot.plan,
    actions=dict.fromkeys(STEPS, "move"),
    held=tuple(STEPS),
    keys={
        "up": "up w k 8",
        "left": "left a h 4",
        "down": "down s j 2",
        "right": "right d l 6",
        "pause": "space",
    },
    versus_keys=(
        {"up": "w", "left": "a", "down": "s", "right": "d", "pause": "space"},
        {"up": "up", "left": "left", "down": "down", "right": "right"},
    ),
    modes=(
        Mode("solo", "Eat and grow. For two, a race side by side", (_size("18x20"), *SHARED)),
        Mode("duel", "Two snakes in one field", (_size("32x22"), *SHARED), players=(2,)),
    ),
)

"""Snake: its modes, options and keys."""

from ttycade import TEAM, GameSpec, Mode, Option, Setup, SideBySide
from ttycade_games.snake import bot, drawing, levels, music, review, start
from ttycade_games.snake.field import STEPS
from ttycade_games.snake.game import DIFFICULTIES, FULL_SPEED, AnyGame, Shared, Solo, new_pit

HELP = """\
Steer the snake to the food. Each one makes it longer, and filling the field wins. The border, a \
wall or a body ends the game.
Two quick turns are both taken, one each step. Press the way you are already going to boost, or \
hold that key to keep boosting.
In levels, enough food opens a faster field with more walls. A bonus pays more the sooner you get \
there.
In a race each player has a field, and the highest score wins. In an arena or a duel you share one \
and nobody boosts: the last one alive wins."""

DIFFICULTY = Option(
    "difficulty", "normal", tuple(DIFFICULTIES), "speed and points; hard adds walls"
)
WRAP = Option(
    "wrap", "off", ("off", "on"), "join opposite edges", leaderboards=("on",), menu=("off", "on")
)
BOOST = Option("boost", "on", ("on", "off"), "pressing the way you are going boosts", personal=True)
SPEED = Option(
    "speed",
    FULL_SPEED,
    range(50, 201),
    "per cent of the difficulty's speed",
    unit="{}%",
    handicap=True,
    menu=(50, 75, 100, 125, 150, 200),
)
LEVEL = Option(
    "level", 1, range(1, levels.LAST_LEVEL + 1), "the first level", menu=(1, 5, 10, 15, 20)
)
RACE_AND_DUEL = (DIFFICULTY, WRAP, BOOST, *start.PRACTICE_OPTIONS)


def _size(in_versus: str) -> Option:
    offered = ("12x10", "18x20", "32x22", "48x26")
    return Option(
        "size", "32x22", start.SIZES, "the field, in cells", versus_default=in_versus, menu=offered
    )


def create(setup: Setup) -> AnyGame:
    if setup.mode in ("arena", "duel"):
        return Shared(setup)
    if setup.mode == "levels":
        return SideBySide([levels.Levels(setup)])
    title = setup.text("difficulty").capitalize()
    boards = [Solo(setup, new_pit(setup, 1, seat), title, seat) for seat in range(setup.players)]
    return SideBySide(boards, by_score=True)


def survivors(game: AnyGame) -> list[bool]:
    """A death that has been shown is never taken back."""
    snakes = game.pit.snakes if isinstance(game, Shared) else [one.snake for one in game.boards]
    return [snake.alive for snake in snakes]


def is_out(game: AnyGame, seat: int) -> bool:
    return isinstance(game, Shared) and not game.pit.snakes[seat].alive


SPEC = GameSpec(
    id="snake",
    title="Snake",
    help=HELP,
    create=create,
    draw=drawing.draw,
    size=drawing.size,
    sizes=drawing.sizes,
    review=review.REVIEW,
    irreversible=survivors,
    is_out=is_out,
    music=music.MUSIC,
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
        Mode(
            "solo",
            "Eat and grow. With others, a race side by side",
            (_size("18x20"), *RACE_AND_DUEL, SPEED),
            players=range(1, 7),
        ),
        Mode(
            "levels", "Each field is faster and has more walls", (LEVEL, WRAP, BOOST), players=(1,)
        ),
        Mode(
            "arena",
            "Up to six snakes in one field; the last alive wins",
            (_size("32x22"), DIFFICULTY, WRAP, SPEED, TEAM),
            players=range(2, 7),
        ),
        Mode(
            "duel", "Two snakes in one field", (_size("32x22"), *RACE_AND_DUEL, SPEED), players=(2,)
        ),
    ),
)

"""Tetris: its modes and their options."""

from ttycade import GameSpec, Mode, Option, Ranking, Setup
from ttycade_games.tetris import bot, drawing, game, keys, layout, music, position
from ttycade_games.tetris.puzzles import PUZZLES
from ttycade_games.tetris.vintage import CLASSIC_LEVELS, LADDER_WEIGHTS

HELP = """\
Move and turn the falling pieces to fill rows. Full rows vanish, and the game ends when the stack \
reaches the top.
In the modern modes four rows at once, T-spins (turning a T into a tight spot), combos and \
back-to-back clears pay most. Hold keeps a piece for later. Floor lowers a piece without locking \
it. A finesse fault is a key that a piece did not need.
In a battle, clearing two rows or more sends garbage to an opponent. The red meter shows what is \
coming: clear rows to cancel it."""

UP_TO_SIX = range(1, 7)
HANDLING = (
    Option("das", 167, range(1001), "ms before a held key repeats", personal=True),
    Option("arr", 33, range(501), "ms between repeats; 0 goes to the wall", personal=True),
    Option("sdf", 20, range(1, 1001), "how many times faster a soft drop falls", personal=True),
)
GARBAGE = Option(
    "garbage", 0, range(11), "rows of garbage at the start", handicap=True, menu=(0, 2, 4, 6, 8, 10)
)
ATTACK = Option(
    "attack",
    100,
    range(25, 201),
    "the percentage of attack that is sent",
    handicap=True,
    menu=(25, 50, 75, 100, 150, 200),
)
SHARED = (*HANDLING, *position.OPTIONS, GARBAGE)
GOALS, ABOUT_GOAL = range(1_000_001), "lines to clear; 0 for no end"


def _difficulty(levels: dict[str, int]) -> Option:
    return Option("difficulty", next(iter(levels)), tuple(levels), "how fast pieces fall")


def _unused_actions(setup: Setup) -> tuple[str, ...]:
    return game.unused_actions(setup.mode)


MODES = (
    Mode(
        "marathon",
        "150 lines, ever faster. Against others, a battle",
        (
            Option(
                "level",
                1,
                range(1, 16),
                "the level to start at",
                ranked=True,
                menu=tuple(range(1, 16)),
            ),
            Option("goal", 150, GOALS, ABOUT_GOAL, versus_default=0, menu=(150, 0)),
            *SHARED,
            ATTACK,
        ),
        players=UP_TO_SIX,
    ),
    Mode(
        "sprint",
        "20, 40 or 100 lines against the clock",
        (
            Option("goal", 40, GOALS, ABOUT_GOAL, leaderboards=(20, 100), menu=(20, 40, 100)),
            *SHARED,
        ),
        players=UP_TO_SIX,
        rankings=("time",),
        progress="lines",
    ),
    Mode("ultra", "The highest score in two minutes", SHARED, UP_TO_SIX, against_clock=True),
    Mode(
        "dig",
        "Dig through 10, 18 or 100 rows of garbage",
        (
            Option(
                "goal",
                10,
                range(1, 1001),
                "rows of garbage to clear",
                leaderboards=(18, 100),
                menu=(10, 18, 100),
            ),
            *SHARED,
        ),
        players=UP_TO_SIX,
        rankings=("time",),
        progress="dug",
    ),
    Mode(
        "classic",
        "A 12×24 well, random pieces, no hold",
        (_difficulty(CLASSIC_LEVELS), *SHARED, ATTACK),
        players=UP_TO_SIX,
        keys=keys.CLASSIC_KEYS,
    ),
    Mode(
        "ladder",
        "Each line of a clear pays more than the last",
        (_difficulty(LADDER_WEIGHTS), *SHARED, ATTACK),
        players=UP_TO_SIX,
        keys=keys.LADDER_KEYS,
    ),
    Mode("master", "200 lines, and pieces fall at once", SHARED, UP_TO_SIX),
    Mode(
        "survival",
        "Garbage rises ever faster. Last as long as you can",
        SHARED,
        players=UP_TO_SIX,
        rankings=(Ranking("time", "Survived"),),
        progress="lines",
    ),
    Mode(
        "practice",
        "No gravity, undo, and a finesse trainer",
        (
            Option(
                "level",
                0,
                range(16),
                "how fast pieces fall; 0 for not at all",
                menu=tuple(range(16)),
            ),
            Option(
                "finesse",
                "off",
                ("off", "strict"),
                "strict sends back a piece that wasted keys",
                menu=("off", "strict"),
            ),
            *HANDLING,
            *position.OPTIONS,
        ),
        players=(1,),
        rankings=(),
    ),
    Mode(
        "puzzle",
        "Empty the well with tucks and spins",
        (
            Option(
                "puzzle",
                next(iter(PUZZLES)),
                tuple(PUZZLES),
                "which one to solve",
                menu=tuple(PUZZLES),
            ),
            *HANDLING,
        ),
        players=(1,),
        rankings=(),
        ticked="puzzle",
    ),
)

SPEC = GameSpec(
    id="tetris",
    title="Tetris",
    help=HELP,
    modes=MODES,
    create=game.create,
    fault=game.latest_fault,
    irreversible=game.locks,
    draw=drawing.draw,
    size=layout.size,
    sizes=layout.sizes,
    music=music.TUNE,
    bot=bot.plan,
    bot_speed="pieces a second",
    actions=keys.ACTIONS,
    unused_actions=_unused_actions,
    held=("left", "right", "soft"),
    tap_tip="tap, or use the to-the-wall keys",
    keys=keys.SOLO_KEYS,
    versus_keys=(keys.LEFT_PLAYER, keys.RIGHT_PLAYER),
)

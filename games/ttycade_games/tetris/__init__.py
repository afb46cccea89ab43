"""Tetris: its modes and their options."""

from dataclasses import replace
from functools import partial

from ttycade import TEAM, GameSpec, Mode, Option, Ranking
from ttycade_games.tetris import bot, drawing, game, keys, layout, music, position, review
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

_handling = partial(Option, personal=True, for_held_keys=True)
HANDLING = (
    _handling("das", 167, range(1001), "ms before a held key repeats"),
    _handling("arr", 33, range(501), "ms between repeats; 0 goes to the wall"),
    _handling("sdf", 20, range(1, 1001), "how many times faster a soft drop falls"),
)
GARBAGE = Option(
    "garbage",
    0,
    range(11),
    "rows of garbage at the start",
    unit="{} rows",
    handicap=True,
    menu=(0, 2, 4, 6, 8, 10),
)
ATTACK = Option(
    "attack",
    100,
    range(25, 201),
    "the percentage of attack that is sent",
    unit="{}%",
    handicap=True,
    menu=(25, 50, 75, 100, 150, 200),
)
SHARED = (*HANDLING, *position.OPTIONS, GARBAGE)
GOALS, ABOUT_GOAL = range(1_000_001), "lines to clear; with none (0), there is no end"


def _listed(name: str, values: range | tuple[str, ...], about: str) -> Option:
    """An option whose first value is the default, and whose menu offers every value."""
    return Option(name, values[0], values, about, menu=tuple(values))


def _difficulty(levels: dict[str, int]) -> Option:
    return Option("difficulty", next(iter(levels)), tuple(levels), "how fast pieces fall")


START_LEVEL = replace(
    _listed("level", range(1, 16), "the level to start at"), ranked=True, handicap=True
)
MARATHON_GOAL = Option(
    "goal", 150, GOALS, ABOUT_GOAL, unit="{} lines", versus_default=0, menu=(150, 0)
)
SPRINT_GOAL = Option(
    "goal",
    40,
    GOALS,
    ABOUT_GOAL,
    unit="{} lines",
    leaderboards=(20, 100),
    handicap=True,
    menu=(20, 40, 100),
)
DIG_GOAL = Option(
    "goal",
    10,
    range(1, 1001),
    "rows of garbage to clear",
    unit="{} rows",
    leaderboards=(18, 100),
    handicap=True,
    menu=(10, 18, 100),
)
PRACTICE_LEVEL = _listed("level", range(16), "how fast pieces fall; 0 for not at all")
FINESSE = _listed("finesse", ("off", "strict"), "strict sends back a piece that wasted keys")
PUZZLE = _listed("puzzle", tuple(PUZZLES), "which one to solve")

_for_up_to_six = partial(Mode, players=range(1, 7))
_unranked_solo = partial(Mode, players=(1,), rankings=())
_fastest_wins = partial(_for_up_to_six, rankings=("time",))

MODES = (
    _for_up_to_six(
        "marathon",
        "150 lines, ever faster. Against others, a battle",
        (START_LEVEL, MARATHON_GOAL, *SHARED, ATTACK, TEAM),
    ),
    _fastest_wins(
        "sprint", "20, 40 or 100 lines against the clock", (SPRINT_GOAL, *SHARED), progress="lines"
    ),
    _for_up_to_six("ultra", "The highest score in two minutes", SHARED, against_clock=True),
    _fastest_wins(
        "dig", "Dig through 10, 18 or 100 rows of garbage", (DIG_GOAL, *SHARED), progress="dug"
    ),
    _for_up_to_six(
        "classic",
        "A 12×24 well, random pieces, no hold",
        (_difficulty(CLASSIC_LEVELS), *SHARED, ATTACK, TEAM),
        keys=keys.CLASSIC_KEYS,
    ),
    _for_up_to_six(
        "ladder",
        "Each line of a clear pays more than the last",
        (_difficulty(LADDER_WEIGHTS), *SHARED, ATTACK, TEAM),
        keys=keys.LADDER_KEYS,
    ),
    _for_up_to_six("master", "200 lines, and pieces fall at once", SHARED),
    _for_up_to_six(
        "survival",
        "Garbage rises ever faster. Last as long as you can",
        SHARED,
        rankings=(Ranking("time", "Survived"),),
        progress="lines",
    ),
    _unranked_solo(
        "practice",
        "No gravity, undo, and a finesse trainer",
        (PRACTICE_LEVEL, FINESSE, *HANDLING, *position.OPTIONS),
    ),
    _unranked_solo(
        "puzzle", "Empty the well with tucks and spins", (PUZZLE, *HANDLING), ticked="puzzle"
    ),
)

SPEC = GameSpec(
    id="tetris",
    title="Tetris",
    help=HELP,
    modes=MODES,
    rules_version=2,
    create=game.create,
    fault=game.latest_fault,
    review=review.REVIEW,
    irreversible=game.locks,
    charge_ms=game.charge_ms,
    draw=drawing.draw,
    size=layout.size,
    sizes=layout.sizes,
    music=music.TUNE,
    bot=bot.plan,
    bot_speed="pieces a second",
    actions=keys.ACTIONS,
    unused_actions=game.unused_actions,
    held=("left", "right", "soft"),
    tap_tip="tap, or use the to-the-wall keys",
    keys=keys.SOLO_KEYS,
    versus_keys=(keys.LEFT_PLAYER, keys.RIGHT_PLAYER),
)

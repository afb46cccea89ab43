"""2048: its modes, options and keys."""

from dataclasses import replace

from ttycade import GameSpec, Mode, Option
from ttycade_games.twenty48 import bot, drawing, layout, music, practice, puzzle, review

HELP = """\
Slide all the tiles up, down, left or right. Two equal tiles that meet merge into one, and its \
value is added to your score. After each move a new 2 or 4 appears.
Make the goal tile to win. The game ends when no move is left, so keep your biggest tile in a \
corner and leave yourself room.
In a race all players start alike. The first to make the goal wins; if the moves run out, the \
highest score does.
A hint, or playing with undo on, makes a game unranked."""

OPTIONS = (
    Option(
        "size",
        4,
        practice.SIZES,
        "tiles along each side",
        leaderboards=(3, 5, 6),
        menu=tuple(practice.SIZES),
    ),
    Option(
        "goal",
        2048,
        range(4, (1 << practice.MAX_RANK) + 1),
        "the tile that wins, a power of two; ignored in endless",
        versus_default=512,
        handicap=True,
        menu=(128, 256, 512, 1024, 2048, 4096, 8192),
    ),
    Option("undo", "off", ("off", "on"), "take moves back; ignored in a race", menu=("off", "on")),
    practice.BOARD,
)
HEAD_START = Option(
    "head_start",
    0,
    range(100_001),
    "points to start with",
    handicap=True,
    menu=(0, 500, 1000, 2000, 5000, 10_000),
)
ENDLESS_OPTIONS = (*(replace(o, menu=()) if o.name == "goal" else o for o in OPTIONS), HEAD_START)
MODES = {
    "standard": "Make 2048, then play on if you like",
    "classic": "Half the new tiles are 4s, and 2048 ends the game",
    "endless": "No goal: last as long as you can",
}

SPEC = GameSpec(
    id="2048",
    title="2048",
    help=HELP,
    create=puzzle.create,
    draw=drawing.draw,
    size=layout.size,
    sizes=layout.sizes,
    unused_actions=puzzle.unused_actions,
    music=music.MUSIC,
    actions={"left": "move", "up": "move", "down": "move", "right": "move", "undo": "undo"},
    keys={
        "left": "left a h 4",
        "up": "up w k 8",
        "down": "down s j 2",
        "right": "right d l 6",
        "undo": "u",
        "save": "i",
        "hint": "?",
    },
    versus_keys=(
        {"up": "w", "left": "a", "down": "s", "right": "d"},
        {"left": "left", "up": "up", "down": "down", "right": "right"},
    ),
    modes=tuple(
        Mode(
            name,
            MODES[name],
            ENDLESS_OPTIONS if name == "endless" else OPTIONS,
            players=range(1, 7),
            rankings=("score", "moves"),
        )
        for name in MODES
    ),
    timed=False,
    bot=bot.plan,
    review=review.REVIEW,
)

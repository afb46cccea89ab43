"""Things that many flow tests do."""

import re

import trio

from ttycade.arcade.menus import home
from ttycade.arcade.playing import keyboard
from ttycade.arcade.playing.starts import NewGame
from ttycade.engine import catalog
from ttycade.match.match import COUNTDOWN_SECONDS
from ttycade.replay.playback import load
from ttycade.runtime.fresh_press import REST_SECONDS

MOVES = ("left", "down", "right", "up")
HOME = "Leaderboards"


def replays(arcade):
    return [load(path) for path in arcade.store.paths.replays.iterdir()]


def lines_with(visitor, text):
    return [line for line in visitor.text.splitlines() if text in line]


async def countdown():
    await trio.sleep(COUNTDOWN_SECONDS + 0.01)


async def start(visitor, game, item="Play"):
    """From the main menu. Returns the match, running."""
    await visitor.choose(game)
    await visitor.choose(item)
    await countdown()
    return visitor.match


async def enter_playing(arcade, game, name="alice", size=(80, 24), **choices):
    """A visitor who starts in a game, as from the command line, and then gets the arcade."""

    async def program(user):
        await keyboard.play(user, NewGame(catalog.find(game), **choices))
        await home.show(user)

    visitor = await arcade.enter(name, program, size=size)
    await countdown()
    return visitor


async def results(visitor):
    await visitor.expect("Play again")
    await trio.sleep(REST_SECONDS)


async def go_home(visitor):
    """From the results, through the menu of the game."""
    await visitor.press("n")
    await visitor.expect("▸ Play")
    await visitor.press("escape")


def wrapping(words):
    """A pattern for words that may go on in the next row of the results, beside a field."""
    return re.escape(words).replace(r"\ ", r"(?: | *\n.*? )")


async def end_game(visitor):
    await visitor.press("p", "up", "enter")
    if "End your attempt?" in visitor.text:
        await visitor.press("y")
    await results(visitor)


async def top_out(visitor, drop="space"):
    match = visitor.match
    for _ in range(100):
        if match.over:
            return
        await visitor.press(drop)
    raise AssertionError(f"the game takes no keys:\n{visitor.text}")


async def score_some(visitor, points=8):
    """In 2048. Returns the score."""
    game = visitor.match.simulation.game
    while game.facts()[0]["score"] < points:
        await visitor.press(*MOVES)
    return game.facts()[0]["score"]


async def finish_2048(visitor, points=8, item="Play"):
    """From the main menu, and back to it. Returns the score."""
    await start(visitor, "2048", item)
    score = await score_some(visitor, points)
    await end_game(visitor)
    await go_home(visitor)
    return score


async def register(visitor, name, password="hunter2"):
    await visitor.choose("Player")
    await visitor.choose("Register")
    await visitor.press(name, "enter", password, "enter", password, "enter")

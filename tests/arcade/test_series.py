"""Several games at one keyboard, and the ways back to the menus."""

import dataclasses

import pytest
import trio

from tests.arcade import steps
from ttycade.arcade.menus import home
from ttycade.arcade.user import GAMES_TO_LEARN
from ttycade.engine import catalog

LEFT, RIGHT = "space", "enter"


async def lose(visitor, drop):
    await steps.top_out(visitor, drop)
    await steps.results(visitor)


async def play_again(visitor):
    await visitor.press("y", LEFT, RIGHT)
    await steps.countdown()


async def test_both_say_that_they_are_ready_and_a_series_has_a_winner(arcade, autojump_clock):
    alice = await steps.enter_playing(arcade, "tetris", players=2, first_to=2)
    await lose(alice, RIGHT)
    await alice.press("y", "a", "d")
    await trio.sleep(5)
    await alice.expect(r"(?s)first to 2.*● ○ +○ ○.*Ready +Ready\? Press Enter")
    await alice.press("up")
    await steps.countdown()
    await lose(alice, RIGHT)
    await alice.expect("alice wins the series")
    await alice.press("y")
    await alice.expect("○ ○ +○ ○")


async def test_a_retry_leaves_the_series_alone(arcade, autojump_clock):
    alice = await steps.enter_playing(arcade, "tetris", players=2)
    await trio.sleep(6)
    await lose(alice, RIGHT)
    await alice.press("t")
    await steps.countdown()
    await lose(alice, LEFT)
    await alice.expect("alice 1 - 0 Player 2")
    await play_again(alice)
    assert alice.user.playing.wins == (1, 0)


async def test_handicaps_are_offered_after_a_one_sided_series(arcade, autojump_clock):
    alice = await steps.enter_playing(arcade, "tetris", players=2, first_to=2, options={"level": 3})
    await lose(alice, RIGHT)
    assert "handicaps" not in alice.text
    await play_again(alice)
    await lose(alice, RIGHT)
    await alice.expect("H handicaps")
    await alice.press("h")
    await alice.select("alice: attack")
    await alice.press("left", "escape")
    share = (await alice.expect(r"attack (\d+)"))[1]
    await alice.press(LEFT, RIGHT)
    options = alice.match.header.setup.options
    assert (options["attack"], options["level"]) == (f"{share},100", 3)


@pytest.mark.parametrize(
    ("choices", "bots"),
    [
        ({}, (None, None, "normal", "normal")),
        ({"bot": "easy"}, (None, "easy", "easy", "easy")),
        ({"bot": "easy", "people": 2}, (None, None, "easy", "easy")),
    ],
)
async def test_bots_take_the_further_seats(arcade, autojump_clock, choices, bots):
    alice = await steps.enter_playing(arcade, "snake", players=4, **choices)
    assert alice.match.header.bots == bots
    assert len(set(alice.match.header.names)) == 4


async def test_n_after_a_game_goes_to_its_own_menu(alice, autojump_clock):
    await steps.start(alice, "2048")
    await steps.end_game(alice)
    await alice.press("n")
    await alice.expect("(?s)▸ Play.*Today's daily")


async def test_key_hints_give_way_after_a_few_games(arcade, autojump_clock):
    alice, shown = await steps.enter_playing(arcade, "2048"), []
    for _ in range(GAMES_TO_LEARN + 1):
        shown.append("←" in alice.text)
        await alice.press("r")
        await alice.expect("Score")
    assert shown == [True] * GAMES_TO_LEARN + [False]


def crash(*_):
    raise ZeroDivisionError("oops")


def with_only(monkeypatch, **changes):
    spec = dataclasses.replace(catalog.find("2048"), **changes)
    monkeypatch.setattr(catalog, "games", lambda: [spec])
    monkeypatch.setattr(catalog, "find", lambda game: spec)


@pytest.mark.parametrize("part", ["draw", "size", "create"])
async def test_a_game_that_crashes_says_so_and_leaves_the_arcade_standing(
    arcade, autojump_clock, monkeypatch, part
):
    with_only(monkeypatch, **{part: crash})
    alice = await arcade.enter("alice")
    await alice.press("x")
    await alice.choose("2048")
    await alice.choose("Play")
    await alice.expect("(?s)The game has crashed.*oops")
    await alice.press("enter")
    await alice.expect(steps.HOME)


@pytest.mark.parametrize("part", ["draw", "bot", "create"])
async def test_a_demo_that_crashes_goes_unnoticed(arcade, autojump_clock, monkeypatch, part):
    with_only(monkeypatch, **{part: crash})
    alice = await arcade.enter("alice")
    await alice.press("x")
    await trio.sleep(home.IDLE_SECONDS + 5)
    assert steps.HOME in alice.text and "oops" not in alice.text

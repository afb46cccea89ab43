"""What the results show, and where."""

import re

import pytest
import trio

from tests.arcade import steps
from tests.arcade.steps import enter_playing
from ttycade.arcade.playing.results import standing_text
from ttycade.engine import catalog
from ttycade.engine.resolve import resolve
from ttycade.engine.simulation import Simulation
from ttycade.gameplay.figures import table_of
from ttycade.rooms.series import Series

SIZES = (46, 19), (80, 22), (80, 24), (200, 55)


def framed(visitor):
    """The rows inside the first frame on the screen, which must be whole."""
    rows = visitor.text.splitlines()
    top, match = next((y, m) for y, row in enumerate(rows) if (m := re.search("┌[^┐]*┐", row)))
    left, right = match.start(), match.end() - 1
    bottom = next(y for y, row in enumerate(rows) if row[left : left + 1] == "└")
    assert all(row[left] == row[right] == "│" for row in rows[top + 1 : bottom])
    return [row[left + 1 : right] for row in rows[top + 1 : bottom]]


@pytest.mark.parametrize("game", ["tetris", "snake", "2048"])
async def test_the_final_field_shows_whole_at_every_size(arcade, game, autojump_clock):
    alice = await enter_playing(arcade, game, seed=1)
    await alice.press("left", "down")
    await steps.end_game(alice)
    await trio.sleep(4)  # for the tip to go
    for size in SIZES:
        alice.terminal.resize(*size)
        await trio.sleep(0.3)
        await alice.expect(r"(?s)Game over.*Score.*Unranked.*Play again\?", seconds=0)
        assert len(framed(alice)) >= 7


async def test_the_field_is_the_one_that_ended_the_game(arcade, autojump_clock):
    board = "2,4,8/16,32,64/128,256,512"
    alice = await enter_playing(arcade, "2048", size=(46, 19), options={"board": board})
    await steps.results(alice)
    await trio.sleep(3)  # for the tip to go
    await alice.press("ctrl+l")
    assert " ".join(framed(alice)).split() == re.findall(r"\d+", board)


async def test_figures_that_do_not_fit_scroll(arcade, autojump_clock):
    alice = await enter_playing(arcade, "snake", size=(46, 19))
    await steps.end_game(alice)
    assert "↑↓" in alice.text and "Field filled" not in alice.text
    await alice.press("up")
    await alice.expect("Field filled", seconds=0)


async def test_a_sprint_leads_with_its_time_and_a_bot_wins_it_for_itself(arcade, autojump_clock):
    alice = await enter_playing(arcade, "tetris", bot="best", options={"mode": "sprint", "goal": 1})
    await alice.expect(r"(?s)Best bot wins.*Time.*Score.*Pieces a second.*Finesse faults", 30)
    assert "You win" not in alice.text


async def test_six_players_are_compared_in_the_order_of_their_places(arcade, autojump_clock):
    options = {"mode": "arena", "size": "12x10"}
    alice = await enter_playing(arcade, "snake", players=6, bot="easy", seed=1, options=options)
    match = alice.match
    await alice.expect("Play again", 120)
    places = [int(place) for place in re.findall(r"(\d)(?:st|nd|rd|th)", alice.text)]
    assert places == sorted(match.simulation.places())
    alice.terminal.resize(46, 19)
    await alice.expect("←→")


async def test_a_match_that_is_ended_early_is_no_draw(arcade, autojump_clock):
    alice = await enter_playing(arcade, "tetris", players=3, bot="easy")
    await steps.end_game(alice)
    assert "Ended early" in alice.text and "1st" not in alice.text


def test_splits_are_shown_against_the_best():
    spec = catalog.find("tetris")
    simulation = Simulation(spec, resolve(spec, 1, 1, {"mode": "sprint"}))
    simulation.game.boards[0].splits |= {"10 lines": "10.00", "20 lines": "21.50"}
    table = table_of(simulation, ["alice"], {"10 lines": "11.25", "20 lines": "21.00"})
    assert table.rows[-2:] == (("10 lines", "10.00", "-1.25"), ("20 lines", "21.50", "+0.50"))
    simulation.game.boards[0].splits |= {"10 lines": "1:02", "20 lines": "1,200"}
    table = table_of(simulation, ["alice"], {"10 lines": "0:59", "20 lines": "1,250"})
    assert [row[2] for row in table.rows[-2:]] == ["+3", "-50"]


@pytest.mark.parametrize(
    ("wins", "first_to", "text"),
    [
        ((2, 1), 0, "a 2 - 1 b."),
        ((2, 1), 3, "a 2 - 1 b. First to 3."),
        ((1, 3), 3, "b wins the series! a 1 - 3 b."),
        ((1, 0, 2), 5, "Wins: c (2), a (1). First to 5."),
    ],
)
def test_the_standing_of_a_series(wins, first_to, text):
    assert standing_text(Series(first_to, wins), "abc"[: len(wins)]) == text

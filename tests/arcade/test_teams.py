"""Teams from the menu to the results, at one keyboard and on a host."""

import time
from unittest.mock import Mock

import pytest
import trio

from tests.arcade import steps
from tests.games.test_teams import together
from tests.support.remote_play import all_ready, hosted, in_room, set_up
from tests.support.slow_links import SlowLink, playing_over
from ttycade.replay.playback import play
from ttycade.runtime import playing_out
from ttycade.runtime.playing_out import remaining_steps

TOP_OUT = ["space"] * 15


@pytest.fixture(autouse=True)
def short_finish(monkeypatch):
    monkeypatch.setattr(playing_out, "THINKING_SECONDS", 0.5)


async def test_two_at_a_keyboard_take_on_bots(arcade, alice, autojump_clock):
    await alice.choose("Tetris")
    for label, count in (("Players", 1), ("Bots", 2), ("Teams", 1)):
        await alice.select(label)
        await alice.press(*["right"] * count)
    await alice.expect(r"1\+2 v 3\+4")
    await alice.choose("Play")
    await alice.expect("Team 1 +Team 1")
    await alice.press("space", "enter")
    await steps.countdown()
    await trio.sleep(10)
    match = alice.match
    await alice.press(*TOP_OUT, *["enter"] * 15)
    await alice.expect(r"(?s)Team 2 wins!.*Team 1: 0, Team 2: 1")
    (replay,) = steps.replays(arcade)
    assert play(replay, match.spec).places() == (2, 2, 1, 1)
    await steps.results(alice)
    await alice.press("y", "space", "enter")
    await steps.countdown()
    await alice.press(*TOP_OUT, *["enter"] * 15)
    await steps.results(alice)
    await alice.expect("(?s)T1 alice .*T2 Bot 3 .*Team 2: 2")
    await steps.go_home(alice)
    await alice.choose("Replays")
    await alice.expect("Bot 3 and Bot 4 won")


async def test_bots_finish_at_once_and_the_game_is_dated_now(arcade, autojump_clock):
    choices = {"players": 4, "bot": "normal", "seed": 1, "options": {"mode": "arena"}}
    alice = await steps.enter_playing(arcade, "snake", **choices)
    match, began = alice.match, trio.current_time()
    await alice.press("up")
    await alice.expect("Play again")
    assert trio.current_time() - began < 2 and match.now_ms > match.people_out_ms
    (replay,) = steps.replays(arcade)
    assert play(replay, match.spec).places()[0] == 4
    await trio.sleep(1)
    (entry,) = await arcade.store.games.page("alice", None, "all", "date", 9)
    assert entry.played < time.time() + 2


async def test_a_slow_link_is_not_redrawn_over_and_over_while_bots_finish(
    arcade, nursery, autojump_clock, monkeypatch
):
    choices = {"players": 4, "bot": "normal", "seed": 1, "options": {"mode": "arena"}}
    alice, match = await playing_over(arcade, nursery, "snake", SlowLink(40), **choices)
    compute, painter = arcade.workers.compute, alice.session.painter

    async def never_finishing(function, *arguments, **how):
        await trio.sleep(1000 * (function is remaining_steps))
        return await compute(function, *arguments, **how)

    monkeypatch.setattr(arcade.workers, "compute", never_finishing)
    await alice.press("up")
    await alice.expect("The bots are finishing")
    monkeypatch.setattr(painter, "draw", draw := Mock(wraps=painter.draw))
    match.seats[0].delay_ms = 0  # as if the round trip had changed since
    painter.redraw()
    for _ in range(100):
        await trio.lowlevel.checkpoint()
    assert draw.call_count == 1


async def test_a_cooperative_win_is_not_a_draw(arcade, autojump_clock, monkeypatch):
    spec, find = together(), steps.catalog.find
    monkeypatch.setattr(steps.catalog, "find", lambda game: spec if game == "2048" else find(game))
    alice = await steps.enter_playing(arcade, "2048", players=2)
    await alice.press("w")
    await alice.expect("(?s)alice and Player 2 win!.*Wins together: 1")


@hosted
async def test_teams_on_a_host_are_rated_as_teams(arcade):
    ann, bob, cy, di = visitors = await in_room(arcade, "ann", "bob", "cy", "di")
    await set_up(ann, Seats=-2, Teams=2)
    await cy.expect(r"(?s)seats 1\+3 v 2\+4.*cy +Team 1")
    await all_ready(*visitors)
    await trio.sleep(5)
    for visitor in (ann, bob, di):
        await visitor.press(*TOP_OUT)
    await ann.expect(r"(?s)Team 1 wins!.*Rating.*\(\+\d+\)")
    ratings = await arcade.store.scores.ratings_of(["ann", "bob", "cy", "di"])
    by_name = {name: rating for (name, _), rating in ratings.items()}
    assert by_name["ann"] == by_name["cy"] > by_name["bob"] == by_name["di"]
    records = await arcade.store.scores.head_to_head("ann")
    assert records == [("tetris", "bob", 1, 0, 0), ("tetris", "di", 1, 0, 0)]
    assert ann.user.room.series.wins == (1, 0, 1, 0)


@hosted
async def test_a_room_is_free_as_soon_as_its_people_are_out(arcade):
    ann, bob = await in_room(arcade, "ann", "bob")
    await set_up(ann, Seats=-2, Free_seats=1)
    match = await all_ready(ann, bob)
    await bob.press(*TOP_OUT)
    await trio.sleep(1)
    await ann.press(*TOP_OUT)
    await bob.expect("Play again")
    assert not ann.user.room.playing
    assert play(steps.replays(arcade)[0], match.spec).places()[:2] == (3, 4)

"""Challenges, dailies, cups and seasons, as members meet them."""

import contextlib
import json

import pytest
import trio

from tests.arcade import steps
from tests.support.data_folders import Folder
from tests.support.data_folders import run as command_line
from tests.support.in_memory import open_arcade
from tests.support.slow_links import SlowLink, enter_over, is_drawn_by_client
from ttycade import contests
from ttycade.contests import DAY, HOUR
from ttycade.engine import catalog
from ttycade.errors import UserError
from ttycade.remote import commands


class Calendar:
    """It runs with trio's clock, from noon on a day whose Tetris daily is sprint."""

    def __init__(self):
        self.start = contests.start_of("2030-01-01") + 12 * HOUR

    def now(self):
        return self.start + (trio.current_time() if trio.lowlevel.in_trio_run() else 0)


@pytest.fixture(autouse=True)
def calendar(monkeypatch):
    monkeypatch.setattr("ttycade.store.clock.now", (calendar := Calendar()).now)
    return calendar


@pytest.fixture
async def host(tmp_path):
    async with open_arcade(tmp_path, hosted=True) as arcade:
        for name in ("alice", "bob", "cy"):
            await arcade.store.players.local(name)
        yield arcade


def screens(line):
    command, parameters = commands.parse(line)
    return command.screens()(**parameters)


async def run(arcade, name, line):
    """Somebody who gave that command. `refusal` is the line that it ended with, if any."""
    refusals = []

    async def program(user):
        try:
            await screens(line)(user)
        except UserError as error:
            refusals.append(str(error))

    visitor = await arcade.enter(name, program)
    await steps.countdown()
    visitor.refusal = "".join(refusals)
    return visitor


async def listed(arcade, name):
    chunks = commands.PRINTING["contests"].output()(arcade.store, name, as_json=True)
    return json.loads("".join([chunk async for chunk in chunks]))


async def test_a_challenge_is_sent_answered_watched_and_sent_back(tmp_path, autojump_clock):
    async with open_arcade(tmp_path) as arcade:  # two people on one local data folder
        await arcade.store.players.local("bob")
        alice = await arcade.enter("alice")
        await alice.press("x")
        await alice.choose("Members")
        await alice.choose("bob")
        await alice.select("Game")
        await alice.press("left")
        await alice.choose("Message")
        await alice.press(*"hi", "enter")
        await alice.select("Send it")
        await alice.press("enter")
        await alice.expect("Challenge attempt")
        score = await steps.score_some(alice, 100)
        await steps.end_game(alice)
        await alice.expect(steps.wrapping("bob still to play"))

        bob = await arcade.enter("bob")
        await bob.press("x")
        await bob.choose("Contests")
        await bob.choose("v alice")
        await bob.expect(r"(?s)alice: hi.*alice +has played")
        await bob.press("enter")
        await bob.expect(f"{score} behind alice")
        await steps.end_game(bob)
        await bob.expect(steps.wrapping("alice won the challenge. Rating"))
        await bob.press("b")
        await bob.expect("bob .* alice ")
        await bob.press("end")
        await bob.expect(rf"\b{score}\b")
        await bob.press("q")
        await steps.results(bob)
        await bob.press("c")
        await bob.expect(r"(?s)To +alice.*2048")
        await bob.press("enter")
        await bob.expect("Challenge attempt")
        assert (await arcade.store.contests.waiting("alice"))[0].sender == "bob"

        await alice.press("n", "escape")
        await alice.choose("Members")
        await alice.expect(r"bob .* won 1")


async def test_the_list_and_the_screen_give_a_daily_the_same_close(host, calendar, autojump_clock):
    calendar.start += HOUR / 2
    chunks = commands.PRINTING["contests"].output()(host.store, "alice", as_json=False)
    closes = "".join([chunk async for chunk in chunks]).splitlines()[0].split(", ")[-1]
    alice = await host.enter("alice")
    await alice.expect(f"3 dailies to play +{closes}")


async def test_the_commands_and_what_they_refuse(host, calendar, autojump_clock):
    for line, why in (
        ("challenge nobody 2048", "there is no member"),
        ("challenge bob tetris --mode practice", "needs a ranked set-up"),
        ("contest nothing", "there is no contest"),
        ("play tetris --daily --mode dig", "today's daily is Tetris sprint"),
    ):
        assert why in (await run(host, "alice", line)).refusal
    alice = await run(host, "alice", "challenge bob,cy 2048 --mode classic")
    score = await steps.score_some(alice)
    await steps.end_game(alice)
    own, others = (await listed(host, "alice"))[0], (await listed(host, "bob"))[0]
    assert (own["kind"], own["game"], own["mode"]) == ("challenge", "2048", "classic")
    assert [each["entries"][0]["value"] for each in (own, others)] == [score, None]
    assert {each["kind"] for each in await listed(host, None)} == {"daily"}
    again = await run(host, "alice", f"contest {own['id']}")
    await again.expect(rf"(?s)1 alice +{score}.*bob +to play")
    assert (await run(host, "bob", f"contest {own['id']}")).match.stakes.contest

    await steps.end_game(await run(host, "cy", "play 2048 --daily"))
    assert "had your one attempt" in (await run(host, "cy", "play 2048 --daily")).refusal
    calendar.start += 3 * DAY
    await (await run(host, "cy", f"contest {own['id']}")).expect("(?s)closed.*cy +did not play")


@pytest.mark.parametrize("keys", [["r"], ["p", "up", "enter"]])
async def test_ending_an_attempt_asks_first(host, keys, autojump_clock):
    alice = await run(host, "alice", "play tetris --daily")
    await alice.expect("Daily attempt")
    match = alice.match
    await alice.press(*keys)
    await alice.expect("End your attempt")
    await alice.press("enter")
    assert match.live and match.stakes.contest
    await steps.countdown()
    await alice.press(*keys, "y")
    await alice.expect("No result")


@pytest.mark.parametrize("slept", [True, False])
async def test_an_attempt_ends_at_the_close_as_it_stands(host, calendar, slept, autojump_clock):
    alice = await run(host, "alice", "play 2048 --daily")
    score, match = await steps.score_some(alice), alice.match
    inputs = match.recorder.inputs
    if slept:  # the machine did, so no timer has fired
        calendar.start += 13 * HOUR
        await alice.press("left", "up")
    else:
        await trio.sleep(13 * HOUR)
    await alice.expect("Number 1 of 1 in")
    assert match.recorder.inputs == inputs
    assert (await listed(host, None))[-1]["entries"][0]["value"] == score


async def test_a_joined_client_shows_the_lead_but_a_watcher_gets_no_pieces(
    host, nursery, autojump_clock
):
    alice = await run(host, "alice", "challenge bob tetris")
    await alice.press("space", "space")
    await steps.end_game(alice)
    line = f"contest {(await listed(host, 'bob'))[0]['id']}"
    link = SlowLink(80, joined=True)
    bob = await enter_over(host, nursery, link, name="bob", program=screens(line))
    await bob.expect("[0-9]+ behind alice")
    assert is_drawn_by_client(bob) and "Challenge attempt" in bob.text
    watcher = await enter_over(host, nursery, SlowLink(0, joined=True), name="alice")
    nursery.start_soon(watcher.user.watch, bob.user.playing)
    await watcher.expect("watching")
    assert not is_drawn_by_client(watcher)


async def test_the_daily_screen_turns_to_the_new_games_at_midnight(host, calendar, autojump_clock):
    calendar.start += 12 * HOUR - 30
    bob = await host.enter("bob")
    await bob.press("x")
    await bob.choose("Dailies")
    await bob.expect("(?s)New games in under 1 min.*Tetris sprint")
    await trio.sleep(31)
    await bob.expect("(?s)New games in 2[34] h.*Tetris ultra +to play")


async def test_dailies_statistics_and_the_season(host, calendar, autojump_clock):
    calendar.start += 29 * DAY
    for _ in range(3):
        for name, points in (("alice", 60), ("bob", 4)):
            visitor = await run(host, name, "play 2048 --daily")
            await steps.score_some(visitor, points)
            await steps.end_game(visitor)
            await visitor.press("n")
        calendar.start += DAY
    await host.store.contests.open_cup("Winter", [(catalog.find("snake"), {})])
    bob = await host.enter("bob")
    await bob.press("x")
    await bob.choose("Dailies")
    await bob.expect(r"(?s)New games in 11 h. Your streak: 3 days.*2048 standard +to play +alice")
    await bob.press("left", "up")
    await bob.expect(r"(?s)2 of 2.*1 alice")
    await bob.press("tab", "left")
    await bob.expect(r"(?s)January 2030.*1 alice ★1 +200.0.*2 bob ★2")
    await bob.press("escape", "escape")
    await bob.choose("Statistics")
    await bob.expect("bob: 2048 standard")
    await bob.press("escape")
    await bob.choose("Contests")
    await bob.choose("Winter")
    await bob.press("enter", "enter")
    await bob.expect("Cup attempt")


async def test_a_leaderboard_leads_to_its_daily_and_its_players(host, autojump_clock):
    alice, bob = await host.enter("alice"), await host.enter("bob")
    await alice.press("x"), await bob.press("x")
    await steps.finish_2048(alice)
    await bob.choose("Leaderboards")
    await bob.press("enter")
    await bob.press("t")
    await bob.expect("Daily: 2048 standard")
    await bob.press("escape", "c")
    await bob.expect("(?s)alice is on now.*Invite to play now")
    await bob.press("enter")
    await bob.expect(r"(?s)To +alice.*2048.*standard")
    await bob.press("escape", "c", "down", "enter", "enter")
    assert host.lobby.invitations.shown_to(alice.user.member)


def test_the_owner_opens_a_cup(tmp_path, monkeypatch):
    monkeypatch.setenv("TTYCADE_HOME", str(tmp_path))
    with contextlib.closing((folder := Folder(tmp_path)).database):
        folder.players.create("ann", "password")
    cup = "admin", "cup", "Winter cup", "--round", "2048", "--round"
    for text, why in (
        ("tetris --seed 1", "a round cannot be"),
        ("tetris --mode practice", "ranked"),
    ):
        with pytest.raises(UserError, match=why):
            command_line(*cup, text)
    assert "Winter cup is open for 2 days" in command_line(*cup, "tetris --mode dig", "--days", 2)
    rounds = [
        each for each in json.loads(command_line("contests", "--json")) if each["kind"] == "cup"
    ]
    assert [(each["mode"], each["open"]) for each in rounds] == [("standard", True), ("dig", True)]


async def test_a_daily_is_told_once_and_has_its_place_in_the_index(host, autojump_clock):
    alice = await run(host, "alice", "play 2048 --daily")
    await steps.score_some(alice)
    await steps.end_game(alice)
    await alice.expect("Number 1 of 1 so far")
    alice = await host.enter("alice")
    await alice.press("x")
    await alice.choose("Dailies")
    await alice.choose("2048")
    await alice.expect("Daily: 2048 standard")
    assert "Number 1" not in alice.text
    await alice.press("escape", "escape")
    await alice.choose("Leaderboards")
    await alice.expect("(?m)2048 +dailies *$")
    await alice.press("enter")
    await alice.expect("2048 standard, daily 2030-01-01")

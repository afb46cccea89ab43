"""Leaderboards, statistics, the replay library, the daily game and quotas."""

import contextlib
import re

import trio

from tests.arcade import steps
from tests.arcade.steps import finish_2048, lines_with, replays, start
from tests.support.in_memory import open_arcade
from ttycade.engine import catalog
from ttycade.engine.resolve import resolve
from ttycade.replay.records import Header
from ttycade.viewer.viewer import Viewer


def listed_scores(visitor):
    return [int(score) for score in re.findall(r"standard +(\d+) ", visitor.text)]


async def test_a_leaderboard_has_bests_own_games_all_games_and_moves(arcade, alice, autojump_clock):
    bob = await arcade.enter("bob")
    best, other = await finish_2048(bob, 100), await finish_2048(alice)
    await start(alice, "2048")
    third = await steps.score_some(alice, other + 1)
    await steps.end_game(alice)
    await steps.go_home(alice)
    await alice.choose("Leaderboards")
    await alice.press("enter")
    await alice.expect(rf"(?s)each player's best.*1 bob +{best} .*2 alice +{third} .*2 players")
    assert len(lines_with(alice, "alice")) == 1
    await alice.press("m")
    await alice.expect(f"2 records, average {(other + third) // 2}")
    assert "bob" not in alice.text
    await alice.press("m")
    await alice.expect(rf"(?s)3 alice +{other} .*3 records")
    await alice.press("right")
    await alice.expect("by moves")


async def test_enter_on_a_row_plays_it_and_it_can_be_taken_over(alice, autojump_clock):
    await start(alice, "Tetris")
    await trio.sleep(3)
    await steps.top_out(alice)
    await steps.results(alice)
    await steps.go_home(alice)
    await alice.choose("Leaderboards")
    await alice.press("enter")
    await alice.press("enter")
    assert isinstance(alice.session.scene, Viewer)
    await alice.press("end", "t")
    await alice.expect("The game is over here")
    await alice.press("5", "t")
    assert alice.match.simulation.now_ms == 1505
    await steps.end_game(alice)
    await alice.expect("Unranked: it was taken over")


async def test_one_key_races_a_row(arcade, alice, autojump_clock):
    score = await finish_2048(alice)
    (rival,) = replays(arcade)
    await alice.choose("Leaderboards")
    await alice.press("enter")
    await alice.press("r")
    assert alice.match.header.setup == rival.header.setup
    await alice.expect(f"{score} behind")
    await steps.end_game(alice)
    await alice.expect("Unranked: it was a race")


async def test_statistics_plot_the_results(alice, autojump_clock):
    await alice.choose("Statistics")
    await alice.expect("Nothing to plot")
    await alice.press("enter")
    least = await finish_2048(alice)
    best = await finish_2048(alice, 100)
    await alice.choose("Statistics")
    await alice.expect(rf"(?s)alice: 2048 standard.*\b{best}\b")
    axis = [int(label) for label in re.findall(r"(\d+) │", alice.text)]
    assert (axis[0], axis[-1]) == (best, least)
    await alice.expect(f"best {best} .*avg {(best + least) // 2}")
    await alice.press("down", "down")
    await alice.expect("Moves +2 games")


async def test_a_match_is_listed_with_its_winner_and_counted_head_to_head(arcade, autojump_clock):
    alice = await steps.enter_playing(arcade, "tetris", players=2, second_name="bob")
    await steps.top_out(alice)
    await steps.results(alice)
    await alice.press("n")
    alice.terminal.resize(46, 19)
    await alice.choose("Replays")
    await alice.expect("Tetris marathon +bob beat alice")
    await alice.press("escape")
    await alice.choose("Statistics")
    await alice.expect("bob +Tetris +0 +1 +0")


async def test_ratings_have_a_leaderboard(arcade, alice, autojump_clock):
    spec = catalog.find("snake")
    await arcade.store.players.local("bob")
    pair = "alice", "bob"
    header = Header.new(spec, resolve(spec, 1, 2), names=pair, accounts=pair)
    with contextlib.closing(await arcade.store.games.start(spec, header)) as recording:
        recording.recorder.advance(100)
        recording.recorder.forfeit(0)
    await alice.choose("Leaderboards")
    await alice.press("enter")
    await alice.expect(r"(?s)Snake: ratings.*1 bob +\d+ +1.*2 alice")


async def test_the_library_sorts_filters_keeps_and_deletes(arcade, alice, autojump_clock):
    high, low = await finish_2048(alice, 100), await finish_2048(alice)
    await start(alice, "Snake")
    await alice.press("q")
    await alice.choose("Replays")
    assert "unfinished" in lines_with(alice, "Snake")[0]
    await alice.press("left")
    assert "Snake" not in alice.text and sorted(listed_scores(alice)) == [low, high]
    await alice.press("o")
    assert listed_scores(alice) == [high, low]
    await alice.press("p", "x")
    await alice.expect("That replay is kept")
    await alice.press("enter", "down", "x", "enter")
    assert listed_scores(alice) == [high, low], "Enter alone must not delete"
    await alice.press("f")
    assert listed_scores(alice) == [high]
    await alice.press("f", "f", "f", "down", "x", "y")
    assert listed_scores(alice) == [high] and len(replays(arcade)) == 2


async def test_an_unfinished_ranked_game_is_watched_or_raced_only_once_unranked(
    alice, autojump_clock
):
    first = await start(alice, "Tetris")
    await alice.press("q")
    await alice.choose("Replays")
    await alice.press("r")
    await alice.expect("▸ Keep it ranked")
    await alice.press("enter", "enter", "y")
    assert (alice.match.header.id, alice.match.stakes.unranked) == (first.header.id, None)
    await alice.press("q")
    await alice.choose("Replays")
    await alice.press("enter")
    await alice.choose("Unrank it")
    assert isinstance(alice.session.scene, Viewer)
    await alice.press("q", "enter")
    assert isinstance(alice.session.scene, Viewer), "it asks only once"
    await alice.press("q", "escape")
    await alice.choose("Continue")
    assert "opened" in alice.match.stakes.unranked


async def test_only_the_first_daily_attempt_is_ranked(alice, autojump_clock):
    first = await start(alice, "2048", "Today's daily")
    await steps.score_some(alice)
    await alice.press("q")
    assert (await start(alice, "2048", "Today's daily")).header.id == first.header.id
    await steps.end_game(alice)
    await alice.expect("Number 1(?s:.*)daily")
    await alice.press("y")
    assert alice.match.header.setup.seed != first.header.setup.seed
    assert not alice.match.header.contest


async def test_the_restart_key_does_not_end_the_attempt(alice, autojump_clock):
    match = await start(alice, "2048", "Today's daily")
    await alice.press("left", "r")
    assert alice.match is match and match.live and match.stakes.contest


async def test_the_save_key_says_that_an_attempt_has_no_slots(alice, autojump_clock):
    await start(alice, "2048", "Today's daily")
    await alice.press("i")
    await alice.expect("cannot be saved to a slot")


async def test_a_daily_game_is_hidden_until_you_have_played_it(arcade, alice, autojump_clock):
    await finish_2048(await arcade.enter("bob"), 100, "Today's daily")
    await alice.choose("Leaderboards")
    await alice.press("enter")
    for key in ("enter", "r"):
        await alice.press(key)
        await alice.expect("open contest")
        await alice.press("enter")
    await alice.press("escape", "escape")
    await finish_2048(alice, item="Today's daily")
    await alice.choose("Leaderboards")
    await alice.press("enter")
    await alice.expect("▸ +1 bob")
    await alice.press("enter")
    assert isinstance(alice.session.scene, Viewer)
    assert len({replay.header.setup.seed for replay in replays(arcade)}) == 1


async def test_a_quota_deletes_spare_games_and_never_a_score(tmp_path, autojump_clock):
    (tmp_path / "config.toml").write_text("[host]\nplayer_storage_kb = 1")
    async with open_arcade(tmp_path, hosted=True) as arcade:
        alice = await arcade.enter()
        await start(alice, "2048")
        await alice.press(*"r" * 12)
        assert len(replays(arcade)) < 7
        finished = 0
        while "limit of 1 KB" not in alice.text:
            await steps.end_game(alice)
            await alice.press("y")
            finished += 1
            assert finished < 10
        await alice.press("enter")
        await alice.choose("Leaderboards")
        await alice.press("enter")
        await alice.press("m")
        await alice.expect(f"{finished} records")

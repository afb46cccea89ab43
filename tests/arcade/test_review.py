"""The review: what it finds in each game, its screen, and its command."""

import json
from dataclasses import replace

import pytest
import trio

from tests.arcade.steps import countdown, enter_playing, results, top_out
from tests.support.recordings import record, ttycade
from tests.support.remote_play import all_ready, hosted, in_room
from ttycade import Choice, Review
from ttycade.engine import catalog
from ttycade.replay.codec import decode
from ttycade.replay.timeline import survey
from ttycade.runtime import playing_out
from ttycade.viewer.mistakes import Finder, seats_to_review, slices

SLOT = "##......../#...######/##.#######"
BEFORE_A_LOSS = "8,32,0/64,16,128/8,64,16"
HOOK = "0,2/1,2/1,1/1,0/2,0/3,0/4,0/5,0/6,0/7,0/8,0/9,0"


def mistakes(game, inputs=(), spec=None, **choices):
    replay = decode(record(game, inputs, **choices))
    *_, finder = slices(survey(replay, spec or catalog.find(game)), seats_to_review(replay.header))
    return finder.mistakes


def keys(text, seat=0):
    return [(100 * (at + 1), seat, key) for at, key in enumerate(text.split())]


def test_tetris_names_the_holes_and_when_the_piece_locked():
    (found,) = mistakes(
        "tetris", keys("left right hard"), board="###..#####/" * 3 + "###..#####", queue="IO"
    )
    assert (found.ms, found.retry.ms, found.played.text) == (300, 0, "made 8 holes")


@pytest.mark.parametrize(("mode", "count"), [("marathon", 1), ("sprint", 0)])
def test_a_missed_spin_counts_only_where_attack_does(mode, count):
    inputs = keys("wall_right hard")
    found = mistakes("tetris", inputs, mode=mode, board=SLOT, queue="TOOOOOO")
    assert [each.better.text for each in found] == ["a T-spin double was there"] * count


def test_at_most_five_are_listed_and_the_largest_is_first():
    losses = [each.loss for each in mistakes("tetris", keys("hard " * 20))]
    assert len(losses) == 5 and losses == sorted(losses, reverse=True)


@pytest.mark.parametrize(("game", "ms"), [("tetris", 4000), ("snake", 20_000), ("2048", 3000)])
def test_the_best_bot_makes_none(game, ms):
    assert mistakes(game, bot="best", until_ms=ms) == []


def test_2048_names_the_safe_direction_for_the_seat_that_missed_it():
    inputs = [(100, 0, "up"), (200, 1, "right")]
    (found,) = mistakes("2048", inputs, players=2, board=BEFORE_A_LOSS)
    assert (found.ms, found.seat, found.better.text) == (200, 1, "up was safer")


def test_snake_blames_the_step_into_a_trap_and_not_the_crash():
    (found,) = mistakes("snake", [(0, 0, "up")], until_ms=2000, body=HOOK)
    assert found.ms == 110
    assert found.text == "turned up, into a trap; turning down was safe"


def test_snake_blames_the_crash_where_one_turn_would_have_done():
    (found,) = mistakes("snake", until_ms=9000)
    assert found.played.text == "went on, and crashed"
    assert 500 < found.ms - found.retry.ms < 1000, "there is time to react"
    assert not found.played.pane.snake.alive and found.better.pane.snake.alive


def test_snakes_that_meet_head_on_could_each_have_turned():
    found = mistakes("snake", players=2, mode="duel", size="13x9", until_ms=9000)
    assert sorted(each.seat for each in found) == [0, 1]


def test_a_slow_snake_is_shown_after_its_own_step():
    (found,) = mistakes(
        "snake", [(0, 0, "up")], players=2, mode="duel", speed="50,60", until_ms=9000
    )[:1]
    seat, played, better = found.seat, found.played.pane.pit, found.better.pane.pit
    assert better.snakes[seat].alive and better.snakes[seat].body[0] != played.snakes[seat].body[0]
    assert better.snakes[1 - seat].body == played.snakes[1 - seat].body


@pytest.mark.parametrize("names", [("ann", "bob"), ("ann", "cy", "bob"), ("ann", None)])
@pytest.mark.parametrize("way", ["review", "viewer"])
def test_trying_a_match_again_gives_ones_own_seat_and_keys(tmp_path, names, way):
    async def play(arcade):
        *others, last = visitors = await in_room(arcade, *names)
        match = await all_ready(*visitors)
        for visitor in (last, *others[1:]):
            await visitor.press(*["space"] * 15)
        await results(last)
        await last.press("m" if way == "review" else "v")
        await last.expect("T try again" if way == "review" else "0:00")
        await last.press("t")
        await countdown()
        retried, seat = last.match, len(others)
        assert retried is not match and retried.header.accounts[seat] == names[-1]
        assert [bool(bot) for bot in retried.header.bots] == [True] * seat + [False]
        await last.press(*["space"] * 15)
        assert retried.simulation.is_out(seat) and not retried.simulation.is_out(0)
        await results(last)
        await last.press("y")
        await countdown()
        assert last.match is not retried and last.match.header.bots == retried.header.bots
        assert last.match.header.accounts[seat] == names[-1]

    hosted(play)(tmp_path)


def test_any_game_is_reviewed_through_the_hook():
    def choices(before, after, seat):
        way = after.boards[seat].last_move.direction
        return [Choice(-len(way), way, None, played=True), Choice(-2, "up", None)]

    hook = Review(lambda game, seat: game.boards[seat].moves, choices, least_loss=2)
    spec = replace(catalog.find("2048"), review=hook)
    found = mistakes("2048", keys("up left right"), spec, board="0,0,0/0,2,0/0,0,0")
    assert [(each.ms, each.text) for each in found] == [(300, "right; up"), (200, "left; up")]


@pytest.fixture(autouse=True)
def short_finish(monkeypatch):
    monkeypatch.setattr(playing_out, "THINKING_SECONDS", 0.05)


async def test_the_results_open_it_and_t_tries_again_from_the_mistake(arcade, autojump_clock):
    alice = await enter_playing(arcade, "2048", options={"board": BEFORE_A_LOSS}, seed=1)
    await alice.press("right")
    await results(alice)
    await alice.press("m")
    await alice.expect("You: right risked a loss.* Better: up was safer")
    await alice.press("t")
    await countdown()
    assert alice.match.simulation.facts()[0]["board"][0] == [8, 32, 0]
    assert alice.match.header.unranked


async def test_a_notice_does_not_stay_over_it(arcade, autojump_clock):
    alice = await enter_playing(arcade, "2048", options={"board": BEFORE_A_LOSS}, seed=1)
    await alice.press("right")
    await results(alice)
    await alice.press("m")
    alice.session.announce("bob is here", 3)
    await alice.expect("(?s)bob is here.*Better")
    await trio.sleep(4)
    assert "bob is here" not in alice.text


async def test_the_viewer_has_help_and_a_review_that_can_be_cancelled(arcade, autojump_clock):
    alice = await enter_playing(arcade, "tetris", seed=1)
    await top_out(alice)
    await results(alice)
    await alice.press("v", "?")
    await alice.expect("review the mistakes")
    await alice.press("q")
    compute, pools = arcade.workers.compute, []

    async def slowly(function, *arguments, who=None, pool=None):
        if function is Finder.after_a_slice:
            pools.append((who, pool))
            await trio.sleep(60)
        return await compute(function, *arguments)

    arcade.workers.compute = slowly
    await alice.press("m")
    await alice.expect("Reviewing: 0%")
    await alice.press("q")
    await alice.expect("Paused")
    assert pools == [("alice", "reviews")]


def test_the_command_prints_them(tmp_path, home):
    (file := tmp_path / "a.replay").write_bytes(
        record("snake", [(0, 0, "up")], until_ms=900, body=HOOK)
    )
    text = "turned up, into a trap; turning down was safe"
    assert json.loads(ttycade("review", file, "--json").stdout) == [
        {"ms": 110, "seat": 0, "text": text}
    ]


async def test_the_command_refuses_a_copy_of_an_open_ranked_game(arcade, autojump_clock, tmp_path):
    alice = await enter_playing(arcade, "2048")
    await alice.press("left", "up")
    (copy := tmp_path / "copy").write_bytes(next(arcade.store.paths.replays.iterdir()).read_bytes())
    done = ttycade("review", copy, env={"TTYCADE_HOME": str(tmp_path)})
    assert (done.returncode, done.stdout) == (1, "") and "hidden until it ends" in done.stderr

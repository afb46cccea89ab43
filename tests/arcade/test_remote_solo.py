"""A solo game on a link that drops or dies."""

import trio

from tests.support.remote_play import hosted, replays, top_out, under_way
from ttycade.match.messages import State


async def playing(arcade, game):
    alice = await arcade.enter("alice")
    await alice.choose(game)
    await alice.choose("Play")
    return alice, await under_way(alice)


async def continued(arcade):
    alice = await arcade.enter("alice")
    await alice.choose("Continue")
    await under_way(alice)
    return alice.match


@hosted
async def test_a_dropped_game_is_offered_at_the_next_login_and_still_ranked(arcade):
    alice, match = await playing(arcade, "Tetris")
    await alice.press("space")
    alice.terminal.hang_up()
    await trio.sleep(600)
    continuing = await continued(arcade)
    assert (continuing.header.id, continuing.stakes.unranked) == (match.header.id, None)
    (before,), (after,) = (each.simulation.game.facts() for each in (match, continuing))
    assert after["board"] == before["board"] != []


@hosted
async def test_a_silent_link_pauses_within_three_seconds_and_stays_paused(arcade):
    alice, match = await playing(arcade, "Tetris")
    alice.terminal.heard_at = trio.current_time()
    await trio.sleep(3)
    assert match.state is State.PAUSED
    alice.terminal.heard_at = None
    await trio.sleep(10)
    assert match.state is not State.RUNNING and "Paused" in alice.text


@hosted
async def test_a_new_login_takes_over_even_before_the_silence_is_noticed(arcade):
    dead, match = await playing(arcade, "Tetris")
    dead.terminal.heard_at = trio.current_time()
    await trio.sleep(0.5)
    assert (await continued(arcade)).header.id == match.header.id
    assert dead.gone.is_set()


@hosted
async def test_a_second_login_leaves_a_live_session_and_its_game_alone(arcade):
    first, match = await playing(arcade, "Tetris")
    second = await arcade.enter("alice")
    await second.expect("Lobby")
    assert "Continue" not in second.text
    assert await under_way(first) is match


@hosted
async def test_a_game_that_ended_in_the_silence_is_played_on_unranked(arcade):
    alice, match = await playing(arcade, "Snake")
    while match.simulation.game.facts()[0]["body"][0][0] < 24:
        await trio.sleep(0.05)
    await alice.press("up")
    last_key_ms, alice.terminal.heard_at = match.simulation.now_ms, trio.current_time()
    await trio.sleep(30)
    assert match.over
    alice = await arcade.enter("alice")
    await alice.choose("Play on from your last key")
    assert alice.match.stakes.unranked and alice.match.simulation.now_ms == last_key_ms
    assert len(replays(arcade)) == 2


@hosted
async def test_a_game_that_ended_in_plain_sight_is_not_offered(arcade):
    alice, _ = await playing(arcade, "Snake")
    await alice.expect("Play again", seconds=30)
    await trio.sleep(2)
    alice.terminal.hang_up()
    await alice.gone.wait()
    alice = await arcade.enter("alice")
    await alice.expect("Lobby")
    assert "Continue" not in alice.text


@hosted
async def test_resume_goes_straight_back_into_ones_own_unfinished_game(arcade):
    for name in ("alice", None):
        dead = await arcade.enter(name)
        await dead.choose("Tetris")
        await dead.choose("Play")
        resume = {"resume": (await under_way(dead)).header.id}
        dead.terminal.heard_at = trio.current_time()
        await trio.sleep(0.5)
        await (await arcade.enter("bob", begin=resume)).expect("Lobby")
        back = await arcade.enter(name, begin=resume)
        await trio.sleep(3)
        assert (await under_way(back)).header.id == resume["resume"]
        await top_out(back)
        for replay in (resume["resume"], "gone", "../../config"):
            await (await arcade.enter(name, begin={"resume": replay})).expect("Lobby", seconds=0)

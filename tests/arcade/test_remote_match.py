"""The rules for two connections: own keys, limited pauses, grace periods and forfeits."""

import trio

from tests.support.in_memory import open_arcade
from tests.support.recordings import play
from tests.support.remote_play import (
    accept,
    battle,
    hosted,
    in_lobby,
    invite,
    replays,
    top_out,
    under_way,
)
from ttycade.match.messages import State
from ttycade.rooms.hosted_room import KEPT_SECONDS


def recorded_winner(arcade):
    (replay,) = replays(arcade)
    return replay.header.names[play(replay).outcome.winner]


def scores(match):
    return [seat["score"] for seat in match.simulation.game.facts()]


@hosted
async def test_each_player_has_their_own_solo_keys_and_handling(arcade):
    alice, bob = await in_lobby(arcade, "alice", "bob")
    tetris = "games", "tetris"
    bob.user.preferences.change({(*tetris, "das"): 80, (*tetris, "keys", "solo", "hard"): ("g",)})
    await invite(alice, "bob")
    await accept(bob, "alice")
    match = await under_way(alice, bob)
    await bob.press("space")
    await alice.press("g")
    assert scores(match) == [0, 0]
    await bob.press("g")
    assert [bool(score) for score in scores(match)] == [False, True]
    await alice.press("space")
    assert all(scores(match))
    assert str(match.header.setup.options["das"]) == "167,80"


@hosted
async def test_each_player_pauses_for_a_minute_in_all(arcade):
    alice, bob, match = await battle(arcade)
    await alice.press("p")
    await bob.expect("alice has paused: at most 60 s more")
    await trio.sleep(45)
    await alice.choose("Continue")
    await under_way(alice, bob)
    await alice.press("p")
    await trio.sleep(14.9)
    assert match.state is State.PAUSED
    await under_way(alice, bob)
    assert "Paused" not in alice.text
    await alice.press("p")
    await alice.expect("No pause left")
    assert match.state is State.RUNNING
    await bob.press("p")
    await trio.sleep(59)
    assert match.state is not State.RUNNING


@hosted
async def test_a_window_that_is_too_small_uses_up_the_pause(arcade):
    alice, bob, match = await battle(arcade)
    alice.terminal.resize(40, 10)
    await bob.expect("alice has paused")
    await trio.sleep(59.9)
    assert match.state is State.PAUSED
    await under_way(alice, bob)
    assert "too small" in alice.text
    alice.terminal.resize(80, 24)
    await alice.press("space")
    assert scores(match)[0]


@hosted
async def test_leaving_from_the_menu_is_a_forfeit(arcade):
    alice, bob, match = await battle(arcade)
    await bob.press("q")
    assert not match.over
    await bob.choose("Forfeit")
    await alice.expect("alice wins by forfeit")
    assert recorded_winner(arcade) == "alice"


@hosted
async def test_ctrl_c_is_a_forfeit_at_once_even_in_the_others_pause(arcade):
    alice, bob, _ = await battle(arcade)
    await bob.press("p")
    await alice.press("ctrl+c")
    await bob.expect("bob wins by forfeit", seconds=0.1)
    assert recorded_winner(arcade) == "bob"


@hosted
async def test_a_drop_is_a_forfeit_after_twenty_seconds(arcade):
    alice, bob, match = await battle(arcade)
    bob.terminal.hang_up()
    await alice.expect("bob has lost the connection: forfeit in 20 s")
    await trio.sleep(19.5)
    assert not match.over and match.state is not State.RUNNING
    await alice.expect("alice wins by forfeit", seconds=1)
    assert recorded_winner(arcade) == "alice"


@hosted
async def test_coming_back_within_the_grace_period(arcade):
    alice, bob, match = await battle(arcade)
    bob.terminal.hang_up()
    await trio.sleep(15)
    assert not (await arcade.enter("carol")).match
    bob = await arcade.enter("bob")
    assert await under_way(alice, bob) is match
    await trio.sleep(10)
    await top_out(bob)
    await alice.expect("alice wins!")
    await alice.press("y")
    await bob.press("y")
    assert await under_way(alice, bob) is not match


@hosted
async def test_a_silent_link_that_recovers_goes_on(arcade):
    alice, bob, match = await battle(arcade)
    bob.terminal.heard_at = trio.current_time()
    await alice.expect("bob has lost the connection", seconds=3)
    await trio.sleep(15)
    bob.terminal.heard_at = None
    await trio.sleep(10)
    assert await under_way(alice, bob) is match


@hosted
async def test_a_new_login_takes_the_seat_of_a_dead_session(arcade):
    alice, dead, match = await battle(arcade)
    dead.terminal.heard_at = trio.current_time()
    await trio.sleep(5)
    bob = await arcade.enter("bob")
    assert dead.gone.is_set()
    assert await under_way(alice, bob) is match


@hosted
async def test_when_both_drop_the_first_to_go_forfeits(arcade):
    alice, bob, _ = await battle(arcade)
    alice.terminal.hang_up()
    await trio.sleep(1)
    bob.terminal.hang_up()
    await trio.sleep(30)
    assert recorded_winner(arcade) == "bob"
    assert not arcade.store.games.playing


@hosted
async def test_dropping_just_as_an_invitation_is_accepted_leaves_nobody_waiting(arcade):
    for turns in range(8):
        alice, bob = await in_lobby(arcade, "alice", "bob")
        await invite(alice, "bob")
        await bob.choose("alice")
        bob.terminal.send("enter")
        for _ in range(turns):
            await trio.lowlevel.checkpoint()
        alice.terminal.hang_up()
        await bob.expect("invitation has gone|alice has lost the connection|alice is away")
        await bob.press("ctrl+c")
        await trio.sleep(KEPT_SECONDS + 1)


async def test_a_match_goes_on_after_a_restart_once_both_are_back(tmp_path, autojump_clock):
    async with open_arcade(tmp_path, hosted=True) as arcade:
        alice, bob, first = await battle(arcade)
        await alice.press("space")
    async with open_arcade(tmp_path, hosted=True) as arcade:
        await arcade.store.catch_up()
        bob = await arcade.enter("bob")
        await bob.choose("Continue")
        await bob.expect("Waiting for alice")
        alice = await arcade.enter("alice")
        await alice.choose("Continue")
        match = await under_way(alice, bob)
        assert scores(match) == scores(first)
        await top_out(bob)
        assert recorded_winner(arcade) == "alice"


@hosted
async def test_a_game_that_crashes_ends_only_its_own_match(arcade):
    alice, bob, match = await battle(arcade)
    carol = await arcade.enter("carol")
    await carol.choose("Tetris")
    await carol.choose("Play")

    def crash(now_ms):
        raise ZeroDivisionError

    match.simulation.game.fire = crash
    for visitor in (alice, bob):
        await visitor.expect("match has crashed")
        await visitor.press("enter", "escape")
        await visitor.expect("Lobby: 3 online")
    assert arcade.store.games.playing == {(await under_way(carol)).header.id}

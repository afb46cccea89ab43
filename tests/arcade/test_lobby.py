"""Finding each other on the host: invitations, open rooms, rematches and watching."""

import trio

from tests.support.recordings import play
from tests.support.remote_play import (
    all_ready,
    battle,
    hosted,
    in_lobby,
    in_room,
    invite,
    replays,
    set_up,
    top_out,
    under_way,
)
from ttycade.match.messages import State


async def watching(arcade, name, **terminal):
    watcher = await arcade.enter("carol", **terminal)
    await watcher.choose("Lobby")
    await watcher.choose(name)
    return watcher


async def playing_alone(arcade, name="alice", item="Play"):
    visitor = await arcade.enter(name)
    await visitor.choose("Tetris")
    await visitor.choose(item)
    return visitor, await under_way(visitor)


@hosted
async def test_the_lobby_follows_who_is_on_and_what_they_play(arcade):
    (bob,) = await in_lobby(arcade, "bob")
    await arcade.enter(None)
    await bob.expect(r"Guest \d+ +is in the menus")
    alice, _ = await playing_alone(arcade)
    await bob.expect(r"(?s)3 online.*alice +is playing Tetris marathon")
    alice.terminal.hang_up()
    await bob.expect("2 online")
    assert "alice" not in bob.text


@hosted
async def test_an_invitation_reaches_somebody_in_the_menus_and_only_them(arcade):
    bob = await arcade.enter("bob")
    alice, carol = await in_lobby(arcade, "alice", "carol")
    await invite(alice, "bob")
    await bob.expect("alice invites you to Tetris marathon")
    assert "invites" not in carol.text


@hosted
async def test_a_match_is_one_replay_and_the_invitation_leaves_the_screen(arcade):
    alice, bob, match = await battle(arcade)
    assert "invites" not in bob.text
    await bob.press("left")
    await top_out(alice)
    for visitor in (alice, bob):
        await visitor.expect("bob wins!")
    (replay,) = replays(arcade)
    assert replay.header.names == replay.header.accounts == ("alice", "bob")
    assert play(replay).game.facts() == match.simulation.game.facts()


@hosted
async def test_declining(arcade):
    alice, bob = await in_lobby(arcade, "alice", "bob")
    await invite(alice, "bob")
    await bob.choose("alice")
    await bob.choose("Decline")
    await alice.expect("(?i)bob is not playing")
    assert not arcade.lobby.invitations and not replays(arcade)


@hosted
async def test_a_cancelled_invitation_cannot_be_accepted(arcade):
    alice, bob = await in_lobby(arcade, "alice", "bob")
    await invite(alice, "bob")
    await bob.choose("alice")
    await alice.press("escape")
    await bob.expect("alice is no longer waiting")
    await bob.choose("Accept")
    await bob.expect("invitation has gone")
    assert not replays(arcade)


@hosted
async def test_an_invitation_ends_when_either_side_goes(arcade):
    alice, bob, carol = await in_lobby(arcade, "alice", "bob", "carol")
    await invite(alice, "bob")
    bob.terminal.hang_up()
    await alice.expect("(?i)bob is not playing")
    await invite(carol, "alice")
    carol.terminal.hang_up()
    await carol.gone.wait()
    assert not arcade.lobby.invitations


@hosted
async def test_anybody_enters_an_open_room_and_only_the_first_gets_the_seat(arcade):
    alice, guest, carol = await in_lobby(arcade, "alice", None, "carol")
    await alice.choose("Open a room")
    await alice.press("den", "enter")
    await alice.select("Game")
    await alice.press("right")
    await alice.select("Mode")
    await alice.press("left")
    await alice.choose("Open a room")
    await carol.expect("#den +Snake duel, 1/2 seats")
    await carol.select("#den")
    await guest.select("#den")
    guest.terminal.send("enter")
    carol.terminal.send("enter")
    await alice.expect("Queue")
    for visitor in (alice, guest, carol):
        await visitor.press("enter")
    await trio.sleep(0.1)
    (joined,) = [visitor for visitor in (guest, carol) if visitor.match]
    match = await under_way(alice, joined)
    assert match.header.setup.mode == "duel"
    assert match.header.names == ("alice", joined.user.name)


@hosted
async def test_an_invitation_shows_every_option_and_handicap(arcade):
    alice, bob = await in_lobby(arcade, "alice", "bob")
    await alice.choose("bob")
    await alice.select("Level")
    await alice.press("left")
    await alice.choose("Handicaps")
    await alice.select("bob: attack")
    await alice.press("left", "escape")
    await alice.choose("Invite bob")
    await bob.choose("alice")
    await bob.expect("First to 3, level 15")
    share = (await bob.expect(r"Handicap for you: attack (\d+)"))[1]
    await bob.choose("Accept")
    options = (await under_way(alice, bob)).header.setup.options
    assert (options["level"], options["attack"]) == (15, f"100,{share}")


@hosted
async def test_invitations_that_cross_start_a_game_only_if_they_are_the_same(arcade):
    alice, bob, carol = await in_lobby(arcade, "alice", "bob", "carol")
    await bob.choose("alice")
    await carol.choose("alice")
    await alice.choose("bob")
    await alice.select("Level")
    await alice.press("left")
    await alice.choose("Invite bob")
    await bob.choose("Invite alice")
    await bob.expect("level 15")
    await bob.choose("Decline")
    assert not replays(arcade)
    await alice.press("escape")
    await invite(alice, "carol")
    await carol.choose("Invite alice")
    assert (await under_way(alice, carol)).header.setup.options["level"] == 1


@hosted
async def test_an_invitation_that_changes_while_it_is_read_is_not_accepted(arcade):
    alice, bob = await in_lobby(arcade, "alice", "bob")
    await invite(alice, "bob")
    await bob.choose("alice")
    await set_up(alice, Level=-1)
    await alice.press("enter")
    await bob.choose("Accept")
    await bob.expect("(?s)level 15.*The set-up has changed")
    await trio.sleep(5)
    assert not replays(arcade)


@hosted
async def test_rematches_keep_the_sides_and_the_tally(arcade):
    alice, bob, _ = await battle(arcade)
    await top_out(alice)
    await bob.press("y")
    await alice.expect("bob wants a rematch")
    await alice.press("y")
    assert (await under_way(alice, bob)).header.names == ("alice", "bob")
    await alice.expect(r"alice \(0\) +bob \(1\)")
    await top_out(alice)
    await bob.expect("alice 0 - 2 bob")
    assert len(replays(arcade)) == 2


@hosted
async def test_both_ask_for_a_rematch_at_the_same_instant(arcade):
    alice, bob, first = await battle(arcade)
    await top_out(alice)
    alice.terminal.send("y")
    bob.terminal.send("y")
    assert await under_way(alice, bob) is not first


@hosted
async def test_a_rematch_is_refused_and_then_impossible(arcade):
    alice, bob, _ = await battle(arcade)
    await top_out(alice)
    await alice.press("y")
    await bob.press("n")
    await alice.expect("(?s)bob .* not ready.*Waiting for bob")
    await bob.press("escape")
    await alice.expect("(?s)Waiting for more players.*bob has left")
    await trio.sleep(5)
    assert len(replays(arcade)) == 1


@hosted
async def test_a_watcher_sees_the_game_at_their_own_size(arcade):
    alice, match = await playing_alone(arcade)
    carol = await watching(arcade, "alice", size=(120, 40))
    await alice.press("space", "space")
    for visitor in (alice, carol):
        await visitor.expect(rf"Score\s+{match.simulation.game.facts()[0]['score']}\b")
    assert carol.text.partition("Score")[0].count("\n") > (
        alice.text.partition("Score")[0].count("\n")
    )
    await top_out(alice)
    await carol.expect("Game over")


@hosted
async def test_a_watcher_never_plays_pauses_or_holds_up_a_game(arcade):
    match = await all_ready(*await in_room(arcade, "alice", "bob"))
    carol = await watching(arcade, "alice")
    await carol.expect("watching")
    await carol.press("p", "space", "left")
    carol.terminal.resize(20, 5)
    await carol.expect("too small")
    carol.terminal.stall(True)
    carol.terminal.heard_at = trio.current_time()
    before = match.clock.ms_at(trio.current_time())
    await trio.sleep(5)
    carol.terminal.hang_up()
    await carol.gone.wait()
    assert match.state is State.RUNNING and match.clock.ms_at(trio.current_time()) - before >= 4999
    assert match.recorder.inputs == 0


@hosted
async def test_a_ranked_field_is_hidden_from_watchers_in_a_pause(arcade):
    alice, _ = await playing_alone(arcade)
    carol = await watching(arcade, "alice")
    await carol.expect("· · ·")  # the well
    await alice.press("p")
    await carol.expect("Paused")
    assert "· · ·" not in carol.text
    await alice.choose("Save and leave")
    await carol.expect("The player has left")
    assert "· · ·" not in carol.text


@hosted
async def test_the_daily_game_is_watched_only_after_playing_it(arcade):
    alice, _ = await playing_alone(arcade, item="Today's daily")
    await alice.press("p")
    await (await watching(arcade, "alice")).expect("finish your own")
    carol, _ = await playing_alone(arcade, "carol", "Today's daily")
    await (await watching(arcade, "alice")).expect("finish your own")
    await top_out(carol)
    await (await watching(arcade, "alice")).expect("watching")

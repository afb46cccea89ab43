"""Named rooms on a host: seats for six, the queue, watchers, invitations and limits."""

import trio

from tests.support.recordings import play
from tests.support.remote_play import (
    all_ready,
    hosted,
    in_lobby,
    in_room,
    replays,
    set_up,
    top_out,
    under_way,
)
from ttycade.match.messages import State
from ttycade.match.pause_policy import GRACE_SECONDS
from ttycade.rooms.hosted_room import PATIENCE_SECONDS
from ttycade.runtime.turns import take_turn


async def go_out(visitor):
    """Of a battle that goes on without them."""
    await visitor.press(*["space"] * 15)


async def only_watching(arcade, name):
    (visitor,) = await in_room(arcade, name)
    await visitor.press("w")
    return visitor


@hosted
async def test_six_seats_hold_people_a_shared_keyboard_and_bots(arcade):
    alice, bob, guest = await in_room(arcade, "alice", "bob", None)
    await bob.press("m")
    await bob.choose("Add a second player")
    await bob.press("eve", "enter")
    await set_up(alice, Free_seats=1)
    await alice.press("enter")
    await guest.press("enter")
    await bob.press("enter", "space")
    await trio.sleep(2)
    assert not alice.match
    await bob.press("enter")
    match = await under_way(alice, bob, guest)
    assert match.header.names == ("alice", "bob", guest.user.name, "eve", "Bot 5", "Bot 6")
    assert match.header.accounts == ("alice", "bob", None, None, None, None)
    await bob.press("enter")  # the right player's hard drop
    scored = [bool(facts["score"]) for facts in match.simulation.game.facts()]
    assert scored[:4] == [False, False, False, True]


@hosted
async def test_the_winner_stays_on_and_the_room_keeps_the_standings(arcade):
    alice, bob, carol = await in_room(arcade, "alice", "bob", "carol")
    await set_up(alice, Seats=1, Series=-2)
    await carol.expect("(?s)First to 1.*Queue +carol")
    await all_ready(alice, bob)
    await carol.expect("watching")
    await top_out(alice)
    await bob.expect("bob wins the series")
    await bob.press("y")
    await carol.expect("Press Enter when you are ready")
    await carol.press("enter")
    assert (await under_way(bob, carol)).header.names == ("carol", "bob")
    await alice.expect("watching")
    await top_out(carol)
    await alice.expect("Room den")
    await alice.press("m")
    await alice.choose("Standings")
    await alice.expect(r"bob +2 +2 +2\s+alice +0 +0 +1\s+carol +0 +0 +1")


@hosted
async def test_ratings_show_in_the_room_and_the_lobby(arcade):
    alice, bob = await in_room(arcade, "alice", "bob")
    await all_ready(alice, bob)
    await top_out(alice)
    await alice.press("n")
    ratings = await arcade.store.scores.ratings_of(["alice", "bob"])
    assert ratings["bob", "tetris"] > ratings["alice", "tetris"]
    await alice.expect(rf"bob .* {ratings['bob', 'tetris']} ")
    (carol,) = await in_lobby(arcade, "carol")
    await carol.expect(rf"alice +is in #den +{ratings['alice', 'tetris']} ")


@hosted
async def test_a_watcher_follows_from_game_to_game_and_is_not_idle(arcade):
    carol = await only_watching(arcade, "carol")
    alice, bob = await in_room(arcade, "alice", "bob")
    async with trio.open_nursery() as nursery:
        nursery.start_soon(carol.user.idle_for, 2)
        for _ in range(2):
            await all_ready(alice, bob)
            await carol.expect("watching")
            await top_out(alice)
            await carol.expect("bob wins")
            await carol.expect("Room den")
        assert nursery.child_tasks
        alice.terminal.hang_up()
        bob.terminal.hang_up()
        await trio.sleep(3)
        assert not nursery.child_tasks


@hosted
async def test_among_three_a_drop_stops_nobody_and_is_out_after_the_grace_period(arcade):
    alice, bob, carol = await in_room(arcade, "alice", "bob", "carol")
    match = await all_ready(alice, bob, carol)
    await alice.press("p")
    await alice.expect("nobody can pause")
    assert match.state is State.RUNNING
    await alice.press("p")
    carol.terminal.hang_up()
    await trio.sleep(GRACE_SECONDS - 1)
    assert match.state is State.RUNNING and not match.simulation.forfeited
    await trio.sleep(2)
    await top_out(bob)
    (replay,) = replays(arcade)
    assert play(replay).places() == (1, 2, 3)
    await alice.press("n")
    await alice.expect("3 +carol .* away")


@hosted
async def test_somebody_who_drops_gets_their_seat_back_and_keeps_it(arcade):
    alice, bob, carol = await in_room(arcade, "alice", "bob", "carol")
    match = await all_ready(alice, bob, carol)
    carol.terminal.hang_up()
    await trio.sleep(5)
    carol = await arcade.enter("carol", begin={"room": "den"})
    assert await under_way(alice, carol) is match
    await trio.sleep(GRACE_SECONDS)
    await go_out(alice)
    await top_out(bob)
    await carol.expect("carol wins")
    await carol.press("n")
    await carol.expect("3 +carol +● ○ ○")


@hosted
async def test_a_room_outlives_its_maker_and_an_empty_one_goes_away(arcade):
    alice, bob = await in_room(arcade, "alice", "bob")
    await alice.press("escape")
    await set_up(bob, Level=1)
    await bob.expect("level 2")
    await bob.press("escape")
    assert not arcade.lobby.rooms


@hosted
async def test_bots_do_not_play_on_in_an_empty_room(arcade):
    (alice,) = await in_room(arcade, "alice")
    await set_up(alice, Seats=2, Free_seats=1)
    match = await all_ready(alice)
    assert len(match.seats) == 3
    await alice.press("ctrl+c")
    await trio.sleep(2 * GRACE_SECONDS)
    assert match.over and not arcade.lobby.rooms and not arcade.store.games.playing


@hosted
async def test_a_key_that_was_on_its_way_does_not_accept_a_new_set_up(arcade):
    alice, bob = await in_room(arcade, "alice", "bob")
    await alice.press("s")
    await alice.select("Level")
    await alice.press("left")
    await alice.choose("Use this set-up")
    await alice.press("enter")
    await bob.press("enter")
    await bob.expect("(?s)level 15.*The set-up has changed")
    await trio.sleep(2)
    assert not replays(arcade)
    await bob.press("enter")
    assert (await under_way(alice, bob)).header.setup.options["level"] == 15


@hosted
async def test_the_seat_of_somebody_who_keeps_the_room_waiting_can_be_freed(arcade):
    alice, bob, carol = await in_room(arcade, "alice", "bob", "carol")
    await alice.press("enter")
    await bob.press("enter", "m")
    assert "Free carol" not in bob.text
    await trio.sleep(PATIENCE_SECONDS)
    await bob.press("escape", "m")
    await bob.choose("Free carol's seat")
    await under_way(alice, bob)
    await carol.expect("watching")


@hosted
async def test_a_private_room_is_only_for_those_invited(arcade):
    alice, bob, carol = await in_lobby(arcade, "alice", "bob", "carol")
    await alice.choose("Private room")
    await alice.press("den", "enter", "enter", "i")
    await alice.choose("bob")
    assert "#den" not in carol.text
    await bob.choose("alice")
    await bob.expect("alice invites you to den")
    await bob.choose("Accept")
    await bob.expect("Press Enter when you are ready")
    await bob.press("escape")
    await bob.choose("#den")
    await bob.expect(r"Room den \(by invitation\)")
    assert "by invitation: ask" in await arcade.refusal("dave", room="DEN")


@hosted
async def test_a_match_of_three_people_can_be_taken_over_by_one(arcade):
    alice, bob, carol = await in_room(arcade, "alice", "bob", "carol")
    await all_ready(alice, bob, carol)
    await trio.sleep(2)
    await go_out(bob)
    await top_out(carol)
    await alice.press("v", "t")
    match = await under_way(alice)
    await alice.press("space")
    assert not match.remote and match.simulation.game.facts()[0]["score"]


@hosted
async def test_somebody_who_has_forfeited_is_not_put_back_in_the_match(arcade):
    alice, bob, carol = await in_room(arcade, "alice", "bob", "carol")
    await all_ready(alice, bob, carol)
    await carol.press("p")
    await carol.choose("Forfeit")
    await carol.expect("(?s)bob .* playing.*carol .* out")
    await carol.press("ctrl+c")
    await carol.gone.wait()
    await in_room(arcade, "carol", room="other")


@hosted
async def test_a_second_screen_of_a_player_watches(arcade):
    _, projector = await in_room(arcade, "alice", "alice")
    await projector.expect("(?s)2 +free.*Watching +alice")


@hosted(limits={"max_rooms": 1, "max_room_members": 2, "max_invitations": 1})
async def test_rooms_members_and_invitations_have_limits(arcade):
    alice, _ = await in_room(arcade, "alice", "bob")
    assert "is full, with 2 people" in await arcade.refusal("carol", room="den")
    assert "its most rooms, 1" in await arcade.refusal("carol", room="other")
    await in_lobby(arcade, "dave", "erin")
    for name in ("dave", "erin"):
        await alice.press("i")
        await alice.choose(name)
    await alice.expect("most unanswered invitations, 1")
    assert len(arcade.lobby.invitations) == 1


@hosted
async def test_a_room_fits_a_small_window(arcade):
    visitors = await in_room(arcade, *"abcdefgh", size=(46, 19))
    await visitors[-1].press("w")
    await visitors[0].expect(r"(?s)6 +f .*not ready.*Queue +g.*Watching +h.*Esc leave")


@hosted
async def test_on_a_crowded_host_only_other_peoples_moves_wait(arcade):
    alice, bob, carol, watcher = await in_room(arcade, "alice", "bob", "carol", "dave")
    await watcher.press("w")
    match = await all_ready(alice, bob, carol)
    await alice.press("space")
    await trio.sleep(0.3)

    def frames():
        return [len(each.terminal.output) for each in (alice, bob, watcher)]

    def crowd(seconds):
        while take_turn() < trio.current_time() + seconds:
            pass

    before = frames()
    crowd(0.2)
    await bob.press("space")
    assert [now > then for now, then in zip(frames(), before, strict=True)] == [False, True, False]
    await trio.sleep(0.25)
    assert all(now > then for now, then in zip(frames(), before, strict=True))
    before = frames()
    crowd(5)
    await trio.sleep_until(match.clock.time_of(match.simulation.game.panes()[0].due_ms()) + 0.01)
    assert frames()[0] > before[0]  # her own piece has fallen

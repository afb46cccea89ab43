"""A seat is played by its own person, who gets it back after a drop."""

import logging
import re

import pytest
import trio

from tests.support.in_memory import open_arcade
from tests.support.remote_play import (
    all_ready,
    battle,
    hosted,
    in_lobby,
    in_private_room,
    in_room,
    say,
    set_up,
    ticket_of,
    top_out,
    under_way,
)
from tests.support.slow_links import SlowLink, enter_over
from ttycade.store import headers

KEPT_SECONDS, FREED_SECONDS = 300, 20


async def drop(*visitors):
    for visitor in visitors:
        visitor.terminal.hang_up()
    await trio.sleep(2)


async def resuming(arcade, name, ticket):
    return await arcade.enter(name, begin={"resume": ticket})


@hosted
async def test_a_drop_on_the_results_keeps_the_series(arcade):
    alice, bob, _ = await battle(arcade)
    await top_out(alice)
    await drop(bob)
    await alice.press("y")
    await alice.expect("(?s)bob +● ○ ○ .* away.*bob is away")
    bob = await arcade.enter("bob")
    await bob.press("enter")
    await under_way(alice, bob)
    await top_out(alice)
    await bob.expect("alice 0 - 2 bob")


@hosted
async def test_a_link_that_has_only_just_died_is_taken_over_between_games(arcade):
    alice, dead = await in_room(arcade, "alice", "bob")
    dead.terminal.heard_at = trio.current_time()
    await trio.sleep(0.5)
    bob = await arcade.enter("bob", begin={"room": "den"})
    await bob.expect("Press Enter when you are ready")
    await all_ready(alice, bob)


@hosted
async def test_the_room_is_as_it_was_after_everybody_has_dropped(arcade):
    alice, bob = await in_private_room(arcade, "alice", "bob")
    await alice.press("s")
    await alice.choose("Handicaps")
    await alice.select("bob: attack")
    await alice.press("left", "escape")
    await alice.choose("Use this set-up")
    await trio.sleep(1)
    await say(bob, "psst")
    await all_ready(alice, bob)
    await top_out(alice)
    await alice.press("n")
    await bob.press("n")
    before = alice.text
    assert re.search(r"(?s)by invitation.*bob: attack.*bob +● ○ ○ +1 +1 .*psst", before)
    await drop(alice, bob)
    await trio.sleep(KEPT_SECONDS - 10)
    assert "by invitation" in await arcade.refusal("carol", room="den")
    _, alice = await in_room(arcade, "bob", "alice")
    assert alice.text.partition("Esc leave")[0] == before.partition("Esc leave")[0]
    await alice.expect("bob: psst")


@hosted
async def test_a_turn_in_the_queue_is_kept(arcade):
    alice, _, carol, _ = await in_room(arcade, "alice", "bob", "carol", "dave")
    await set_up(alice, Seats=1)
    await drop(carol)
    await (await arcade.enter("carol")).expect("Queue +carol, dave")


@hosted
async def test_no_game_starts_with_somebody_who_was_ready_and_is_away(arcade):
    alice, bob = await in_room(arcade, "alice", "bob")
    await bob.press("enter")
    await drop(bob)
    await alice.press("enter")
    await alice.expect("bob is away")
    assert not alice.match


@hosted
async def test_the_others_can_free_the_seat_of_somebody_who_is_away(arcade):
    alice, bob, carol = await in_room(arcade, "alice", "bob", "carol")
    await drop(carol)
    await alice.press("enter")
    await bob.press("enter", "m")
    assert "Free carol" not in bob.text
    await trio.sleep(FREED_SECONDS)
    await bob.press("escape", "m")
    await bob.choose("Free carol's seat")
    await under_way(alice, bob)


@hosted
async def test_a_place_is_kept_for_five_minutes_and_an_old_ticket_opens_no_room(arcade):
    alice, guest = await in_private_room(arcade, "alice", None)
    ticket = await ticket_of(guest)
    await drop(guest)
    await trio.sleep(KEPT_SECONDS - 5)
    await alice.expect("Guest.* away", seconds=0)
    await alice.expect("2 +free")
    await drop(alice)
    await trio.sleep(KEPT_SECONDS)
    await (await resuming(arcade, None, ticket)).expect("not kept for you")
    assert not arcade.lobby.rooms


@hosted
async def test_leaving_on_purpose_keeps_nothing(arcade):
    for key in ("escape", "ctrl+c"):
        (guest,) = await in_room(arcade, None)
        ticket = await ticket_of(guest)
        await guest.press(key)
        await drop(guest)
        assert not arcade.lobby.rooms
        await (await resuming(arcade, None, ticket)).expect("Lobby")


@hosted
async def test_entering_another_room_gives_up_the_kept_seat(arcade):
    alice, bob = await in_room(arcade, "alice", "bob")
    await drop(bob)
    await in_room(arcade, "bob", room="other")
    await alice.expect("2 +free")


@hosted(limits={"max_rooms": 2, "max_room_members": 2})
async def test_kept_places_count_towards_the_limits_and_lone_drops_fill_no_host(arcade):
    await drop(*await in_room(arcade, "alice", "bob"))
    assert "is full" in await arcade.refusal("carol", room="den")
    for number in range(3):
        await drop(*await in_room(arcade, None, room=f"lone{number}"))
    await in_room(arcade, "carol", room="other")
    assert "its most rooms" in await arcade.refusal("dave", room="third")
    assert [room.name for room in arcade.lobby.rooms] == ["den", "other"]
    await all_ready(*await in_room(arcade, "alice", "bob"))


@hosted
async def test_only_a_guests_own_ticket_gives_back_their_seat(arcade):
    alice, guest, other = await in_private_room(arcade, "alice", None, None)
    name, ticket, others = guest.user.name, await ticket_of(guest), await ticket_of(other)
    await other.press("escape")
    await say(alice, "psst")
    match = await all_ready(alice, guest)
    guest.terminal.heard_at = trio.current_time()
    await trio.sleep(4)
    for who, resume in [(None, None), (None, match.header.id), (None, others), ("bob", ticket)]:
        stranger = await resuming(arcade, who, resume)
        await stranger.expect("Lobby")
        assert not stranger.match and b"psst" not in stranger.terminal.output
    assert not guest.gone.is_set()
    back = await resuming(arcade, None, ticket)
    assert await under_way(alice, back) is match and back.user.name == name
    await top_out(alice)
    await drop(back)
    again = await resuming(arcade, None, ticket)
    await again.expect(f"(?s){name} +● ○ ○.*psst")
    await again.press("escape")
    await again.choose("Lobby")
    await again.choose("#den")
    await again.expect("Room den")
    assert not any(ticket.encode() in each.terminal.output for each in (alice, other))


@hosted
async def test_a_second_player_without_an_account_opens_no_way_to_the_first_ones_seat(arcade):
    alice, bob = await in_room(arcade, "alice", "bob")
    await bob.press("m")
    await bob.choose("Add a second player")
    await bob.press("eve", "enter", "enter", "space")
    await trio.sleep(2)
    await bob.press("enter")
    match = await all_ready(alice)
    await drop(bob)
    assert not (await resuming(arcade, None, match.header.id)).match
    assert await under_way(await arcade.enter("bob")) is match


@hosted
async def test_a_guests_number_is_not_given_out_while_a_room_remembers_it(arcade):
    guest, alice = await in_room(arcade, None, "alice")
    await all_ready(guest, alice)
    await top_out(alice)
    await drop(guest)
    for _ in ("while the seat is kept", "while the standings have the name"):
        newcomer = await arcade.enter(None)
        assert newcomer.user.name != guest.user.name
        await drop(newcomer)
        await trio.sleep(KEPT_SECONDS)


@hosted
async def test_logging_out_gives_neither_a_guests_name_nor_the_accounts_admission(arcade):
    alice, guest = await in_private_room(arcade, "alice", None)
    await alice.press("escape")
    await alice.choose("Player")
    await alice.choose("Log out")
    assert alice.user.name != guest.user.name
    await alice.choose("Lobby")
    assert "#den" not in alice.text


async def test_join_holds_one_ticket_for_a_whole_stay(tmp_path, autojump_clock, caplog):
    caplog.set_level(logging.DEBUG)
    async with open_arcade(tmp_path, hosted=True) as arcade, trio.open_nursery() as nursery:
        link = SlowLink(20, joined=True)
        guest = await enter_over(arcade, nursery, link, None, begin={"room": "den"})
        (alice,) = await in_room(arcade, "alice")
        await guest.expect("alice")
        await trio.sleep(1)
        held = [link.client.ticket]
        await all_ready(alice, guest)
        held.append(link.client.ticket)
        await alice.press(*["space"] * 15)
        await guest.expect("wins")
        held.append(link.client.ticket)
        link.far.hang_up()
        await guest.gone.wait()
        back = await resuming(arcade, None, held[0])
        await back.expect(f"{guest.user.name} +● ○ ○")
        assert held == [await ticket_of(back)] * 3 and held[0] not in caplog.text
        nursery.cancel_scope.cancel()


async def cut_short(folder, *names):
    """Returns the id of a match that the host's shutdown ended."""
    async with open_arcade(folder, hosted=True) as arcade:
        match = await all_ready(*(visitors := await in_private_room(arcade, *names)))
        await visitors[0].press("space")
    return match.header.id


@pytest.mark.parametrize("names", [("al", "bo"), ("al", None), (None, "al"), (None, None)], ids=str)
async def test_nobody_continues_a_match_without_the_other_player(tmp_path, autojump_clock, names):
    replay = await cut_short(tmp_path, *names)
    async with open_arcade(tmp_path, hosted=True) as arcade:
        if "bo" in names:
            headers.disown(arcade.store.paths.replay(replay), "bo")
        await arcade.store.catch_up()
        for name in ("al", None):
            visitor = await resuming(arcade, name, replay)
            await visitor.expect("Lobby")
            if "Continue" in visitor.text:
                await visitor.choose("Continue")
                await visitor.expect("cannot")
            assert not visitor.match


async def test_a_hosts_match_does_not_go_on_at_its_own_keyboard(tmp_path, autojump_clock):
    await cut_short(tmp_path, "al", "bo")
    async with open_arcade(tmp_path) as arcade:
        al = await arcade.enter("al")
        await al.choose("Continue")
        await al.expect("only on its host")
        assert not al.match


async def test_a_match_goes_on_in_private_with_its_seats_kept_for_its_players(
    tmp_path, autojump_clock
):
    await cut_short(tmp_path, "al", "bo")
    async with open_arcade(tmp_path, hosted=True) as arcade:
        await arcade.store.catch_up()
        al, (carol, dave) = await arcade.enter("al"), await in_lobby(arcade, "carol", "dave")
        await al.choose("Continue")
        await al.press("m")
        await al.choose("Entry")
        await al.expect("A game has begun")
        await al.press("enter", "i")
        await al.choose("carol")
        await carol.choose("al ")
        await carol.choose("Accept")
        await al.expect("(?s)2 +free.*Watching +carol")
        bo = await arcade.enter("bo")
        await bo.choose("Continue")
        await under_way(al, bo)
        await dave.expect("al +is busy")

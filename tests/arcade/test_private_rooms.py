"""A private room's games, chat and replays are for its members."""

from pathlib import Path
from unittest.mock import patch

import pytest
import trio

from tests.support.remote_play import (
    all_ready,
    battle,
    hosted,
    in_lobby,
    in_private_room,
    in_room,
    replays,
    say,
    switch_entry,
    top_out,
    under_way,
)
from ttycade.engine import catalog
from ttycade.errors import UserError
from ttycade.rooms.hosted_room import HostedRoom
from ttycade.rooms.room_setup import RoomSetup


async def cannot_watch(arcade, name, player):
    (outsider,) = await in_lobby(arcade, name)
    await outsider.expect(f"{player} +is busy")
    await outsider.select(player)
    await outsider.press("w")
    await outsider.expect("is private")
    await outsider.press("enter", "enter")
    await outsider.expect(f"Invite {player}")
    assert not any(word in outsider.terminal.output for word in (b"watching", b"#den", b"playing"))


@hosted
async def test_the_lobby_sees_nothing_of_a_private_rooms_game(arcade):
    alice, bob, carol = await in_private_room(arcade, "alice", "bob", "carol")
    await carol.press("escape")
    await all_ready(alice, bob)
    assert "by invitation" in await arcade.refusal(None, room="den")
    for name in (None, "dave"):
        await cannot_watch(arcade, name, "alice")
    await carol.choose("Lobby")
    await carol.choose("alice")
    await carol.expect("watching")


@hosted
async def test_an_invitation_is_private(arcade):
    await battle(arcade)
    await cannot_watch(arcade, "carol", "alice")
    (dave,) = await in_room(arcade, "dave")
    await dave.press("i")
    await dave.select("alice")
    await dave.expect("Is busy")


@hosted
async def test_a_replay_names_those_who_were_admitted_when_its_match_began(arcade):
    bob, alice, guest, carol = await in_private_room(arcade, "bob", "alice", None, "carol")
    await guest.press("escape")
    await carol.press("escape")
    for audience in (("alice", "bob", "carol"), "everybody"):
        match = await all_ready(alice, bob)
        await top_out(alice)
        stored = {each.header.id: each.header.audience for each in replays(arcade)}
        assert stored[match.header.id] == audience
        await alice.press("n")
        await bob.press("n")
        await switch_entry(alice)


def test_an_audience_is_the_last_256_accounts_to_enter():
    room = HostedRoom("den", RoomSetup("tetris", {"mode": "marathon"}), by_invitation=True)
    names = [f"p{number:03}" for number in range(300)]
    for name in (*names, names[0]):
        room.admit(name)
    assert room.audience == (names[0], *names[45:])


@hosted
async def test_a_room_turns_private_only_between_games(arcade):
    alice, bob, carol = await in_room(arcade, "alice", "bob", "carol")
    await all_ready(alice, bob, carol)
    (dave,) = await in_lobby(arcade, "dave")
    await dave.choose("alice")
    await carol.press("p")
    await carol.choose("Forfeit")
    await switch_entry(carol)
    await carol.expect("A game has begun")
    await carol.press("enter", "escape")
    await top_out(bob)
    await dave.expect("alice wins")
    await alice.press("n")
    await bob.press("n")
    await switch_entry(alice)
    await all_ready(alice, bob)
    assert "alice wins" in dave.text
    await dave.press("escape")
    await dave.expect("alice +is busy")


@hosted
async def test_lines_that_are_typed_just_before_leaving_stay_in_the_room(arcade):
    alice, bob = await in_private_room(arcade, "alice", "bob")

    async def read_from_a_busy_disk():
        await trio.sleep(0.5)
        return set()

    with patch.object(type(arcade.store.players), "silenced", staticmethod(read_from_a_busy_disk)):
        bob.terminal.send("tab", "psst", "enter", "tab", "a secret", "enter", "escape")
        await trio.sleep(2)
    assert bob.user.room is None and arcade.lobby.chat.lines == []
    await alice.expect("a secret")


@hosted
async def test_what_was_said_in_private_is_not_there_once_the_room_is_open(arcade):
    alice, bob = await in_private_room(arcade, "alice", "bob")
    await say(bob, "psst")
    await alice.expect("psst")
    await switch_entry(alice)
    (carol,) = await in_room(arcade, "carol")
    await say(bob, "hello")
    await carol.expect("hello")
    assert b"psst" not in carol.terminal.output


@hosted
async def test_a_private_match_that_is_taken_over_stays_private(arcade):
    alice, bob = await in_private_room(arcade, "alice", "bob")
    await all_ready(alice, bob)
    await trio.sleep(2)
    await top_out(bob)
    await alice.press("v", "t")
    assert not (await under_way(alice)).remote
    for name in (None, "carol"):
        await cannot_watch(arcade, name, "alice")


@hosted
async def test_no_watcher_sees_a_players_secret(arcade):
    async def compute(
        function, *arguments, who=None, pool=None
    ):  # a game from a file has no plain pickle
        return function(*arguments)

    arcade.workers.compute = compute
    spec = catalog.from_file(Path(__file__).parents[2] / "docs/examples/word_duel.py")
    with catalog.including(spec):
        alice, bob = await in_room(arcade, "alice", "bob")
        arcade.lobby.rooms[0].change(RoomSetup("words", {"mode": "duel"}))
        arcade.lobby.changed(arcade.lobby.rooms[0])
        await trio.sleep(2)
        await all_ready(alice, bob)
        watchers = await in_lobby(arcade, "bob", None)
        for watcher in watchers:
            await watcher.choose("alice")
        watchers += [await arcade.enter(name, begin={"room": "den"}) for name in ("bob", None)]
        await alice.press("zinc", "enter")
        await alice.expect("Word  zinc")
        for other in (bob, *watchers):
            await other.expect(r"Word  \*{4}")
            assert b"zinc" not in other.terminal.output


@hosted
async def test_a_guest_takes_over_their_own_private_match_and_the_copy_is_private(arcade):
    alice, guest = await in_private_room(arcade, "alice", None)
    match = await all_ready(alice, guest)
    await top_out(alice)
    await guest.press("v", "t")
    copy = await under_way(guest)
    assert copy.header.id != match.header.id and copy.header.audience == ("alice",)
    guest.terminal.hang_up()
    await trio.sleep(1)
    back = await arcade.enter(None, begin={"resume": copy.header.id})
    assert (await under_way(back)).header.id == copy.header.id
    await top_out(back)
    await back.press("t")
    assert (await under_way(back)).header.id != copy.header.id
    for replay in (match.header.id, copy.header.id):
        with pytest.raises(UserError, match="no replay"):
            await arcade.store.games.viewable(replay, None)

"""Chat in the lobby and in rooms, and the ways to keep it civil."""

import copy

import trio

from tests.support.data_folders import Folder
from tests.support.remote_play import all_ready, challenge, hosted, in_lobby, in_room, say
from ttycade.rooms.chat import KEPT_LINES, RATE_SECONDS


@hosted
async def test_a_line_reaches_its_own_place_and_those_who_come_later(arcade):
    alice, bob = await in_room(arcade, "alice", "bob")
    (carol,) = await in_lobby(arcade, "carol")
    await say(alice, "你好 привет, quit?")
    await say(carol, "anybody?")
    await bob.expect("alice: 你 ?好 ? привет, quit")
    (dave,) = await in_lobby(arcade, "dave")
    await dave.expect("carol: anybody")
    assert "anybody?" not in bob.text and "привет" not in dave.text


@hosted(limits={"chat_lines": 10})
async def test_everybodys_lines_show_and_the_last_are_kept(arcade):
    visitors = await in_room(arcade, *"abcdefg")
    for number in range(KEPT_LINES + 1):
        member = arcade.lobby.members[1 + number % 7]
        arcade.lobby.say(member, arcade.lobby.room_of(member), f"line {number}")
    await visitors[0].expect(f"b: line {KEPT_LINES}")
    await visitors[0].press("tab", *["up"] * 2 * KEPT_LINES)
    await visitors[0].expect("─\\s+b: line 1\\s+Say")


@hosted
async def test_a_line_is_only_text(arcade):
    alice, bob = await in_room(arcade, "alice", "bob")
    await say(alice, "\x1b[200~a\x1b]0;title\x07b\u202e\r\nbob: c\x1b[201~")
    await bob.expect("alice: a.*b.* bob: c")
    assert not any(code in bob.terminal.output for code in (b"\x1b]0;title", "\u202e".encode()))


@hosted
async def test_no_name_or_text_passes_for_the_owners_even_without_colour(arcade):
    alice = await arcade.enter("alice", environment={"NO_COLOR": "1"})
    await alice.choose("Lobby")
    await in_lobby(arcade, "bob")
    member = copy.copy(arcade.lobby.members[2])
    for name, text in (("Host", "fake"), ("! Host", "fake"), ("b", "x" * 70 + " ! Host: fake")):
        member.name = name
        arcade.lobby.say(member, None, text)
    arcade.lobby.announce("real " * 20)
    await alice.expect("Host: real")
    cells, rows = alice.terminal.emulator.screen.buffer, alice.text.split("\n")
    margin = next(row for row in rows if "Host: real" in row).index("!")
    for word, count, marked in (("fake", 3, False), ("real", 2, True)):
        found = [(y, row.index(word)) for y, row in enumerate(rows) if word in row]
        marks = [(rows[y][margin] != " ", cells[y][x].reverse) for y, x in found]
        assert marks == [(marked, marked)] * count


@hosted(limits={"chat_length": 10, "chat_lines": 2})
async def test_lines_are_limited_in_length_and_rate(arcade):
    alice, bob = await in_room(arcade, "alice", "bob")
    for text in ("0123456789abc", "two", "three"):
        await say(alice, text)
    await alice.expect("the limit is 2 lines in 10 s")
    await trio.sleep(RATE_SECONDS)
    await say(alice, "four")
    await bob.expect(r"alice: 0123456789\s+alice: two\s+alice: four")


@hosted
async def test_chat_takes_no_key_and_no_row_from_a_game(arcade):
    alice, bob, carol = await in_room(arcade, "alice", "bob", "carol")
    await carol.press("w")
    await alice.press("enter", "tab", "half a li")
    match = await all_ready(bob)
    before = alice.text
    await say(carol, "go on")
    await carol.expect("carol: go on")
    assert alice.text == before
    await alice.press("tab", "space")
    assert match.simulation.game.facts()[0]["score"]


@hosted
async def test_a_tall_window_has_chat_below_the_game(arcade):
    alice, bob, carol = await in_room(arcade, "alice", "bob", "carol", size=(100, 40))
    await carol.press("w")
    await all_ready(alice, bob)
    await say(carol, "go on")
    await alice.expect(r"(?s)┘.*\n *carol: go on\s*$")


@hosted
async def test_a_block_hides_chat_and_challenges_and_is_kept(arcade):
    alice, bob = await in_lobby(arcade, "alice", "bob")
    await say(bob, "boo")
    await alice.select("bob")
    await alice.press("b")
    assert "boo" not in alice.text
    alice.terminal.hang_up()
    (alice,) = await in_lobby(arcade, "alice")
    await challenge(bob, "alice")
    assert "boo" not in alice.text and "challenges you" not in alice.text
    await alice.select("bob")
    await alice.press("b")
    await alice.expect("(?s)bob +challenges you.*bob: boo")


@hosted
async def test_a_silenced_player_is_told_and_not_heard(arcade):
    alice, bob = await in_lobby(arcade, "alice", "bob")
    Folder(arcade.store.paths.data).admin.set_silenced("alice", True)
    await say(alice, "hello")
    await alice.expect("has silenced you")
    assert "hello" not in bob.text


@hosted(limits={"chat": 0})
async def test_chat_can_be_turned_off(arcade):
    (alice,) = await in_room(arcade, "alice")
    await alice.press("tab")
    assert "chat" not in alice.text and "Say" not in alice.text

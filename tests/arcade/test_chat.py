"""Chat in the lobby and in rooms, and the ways to keep it civil."""

import copy

import trio

from tests.support.data_folders import Folder
from tests.support.remote_play import (
    all_ready,
    hosted,
    in_lobby,
    in_room,
    invite,
    say,
    under_way,
)
from ttycade.match.messages import State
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
        marks = [(rows[y][margin] not in " •", cells[y][x].reverse) for y, x in found]
        assert marks == [(marked, marked)] * count


@hosted(limits={"chat_length": 10, "chat_lines": 2})
async def test_lines_are_limited_in_length_and_rate(arcade):
    alice, bob = await in_room(arcade, "alice", "bob")
    for text in ("0123456789abc", "two", "three"):
        await say(alice, text)
    await alice.expect("the limit is 2 lines in 10 s")
    assert "Say: three_" in alice.text and "three" not in bob.text
    await trio.sleep(RATE_SECONDS)
    await alice.press("enter")
    await bob.expect(r"alice: 0123456789\s+alice: two\s+alice: three")


@hosted(limits={"chat_length": 10})
async def test_a_paste_that_is_too_long_says_so(arcade):
    (alice,) = await in_room(arcade, "alice")
    await alice.press("tab", "\x1b[200~0123456789abc\x1b[201~")
    assert "the limit is 10 characters" in alice.text


@hosted
async def test_a_line_is_edited_as_in_a_shell(arcade):
    alice, bob = await in_room(arcade, "alice", "bob")
    await alice.press("tab", "helo", "left", "l", "end", " all", "\x1bb", "to ", "enter")
    await bob.expect("alice: hello to all")
    await say(alice, word := "می\u200cخواهم")
    assert arcade.lobby.rooms[0].chat[-1].text == word
    assert "ی\u200c".encode() in bob.terminal.output


@hosted(limits={"chat_lines": 100})
async def test_chat_that_is_scrolled_back_stays_where_it_is(arcade):
    alice, bob = await in_room(arcade, "alice", "bob")
    for number in range(10):
        await say(bob, f"line {number}")
    await alice.press("tab", "up", "up")
    before = alice.text
    await say(bob, "more")
    assert alice.text == before and "line 7" in before and "line 8" not in before
    await alice.press("down")
    assert "line 8" in alice.text and "line 9" not in alice.text
    await alice.press("down", "down")
    await say(bob, "newest")
    await alice.expect("bob: newest")


@hosted
async def test_the_rest_of_a_sentence_does_not_play_a_match_that_starts(arcade):
    alice, bob = await in_room(arcade, "alice", "bob")
    await alice.press("enter", "tab", "good luck")
    await bob.press("enter")
    for key in ", and please do not pause or quit":
        await trio.sleep(0.2)
        await alice.press(key)
    match = alice.match
    assert match.state is State.RUNNING and not match.simulation.game.facts()[0]["score"]
    assert "or quit_" in alice.text
    await alice.press("enter", "space")
    assert arcade.lobby.rooms[0].chat[-1].text == "good luck, and please do not pause or quit"
    assert match.simulation.game.facts()[0]["score"] and "Say:" not in alice.text


@hosted
async def test_an_arrow_or_a_rest_gives_the_game_its_keys(arcade):
    alice, bob = await in_room(arcade, "alice", "bob")
    await alice.press("enter", "tab", "half")
    await bob.press("enter")
    match = await under_way(alice, bob)
    await alice.press("left", "space")
    assert match.simulation.game.facts()[0]["score"]
    carol, dave = await in_room(arcade, "carol", "dave", room="attic")
    await carol.press("enter", "tab", "half")
    match = await all_ready(dave)
    await trio.sleep(2)
    assert "Say:" not in carol.text
    await carol.press("space")
    assert match.simulation.game.facts()[0]["score"]


@hosted
async def test_chat_takes_no_key_and_no_row_from_a_game(arcade):
    alice, bob, carol = await in_room(arcade, "alice", "bob", "carol")
    await carol.press("w")
    await alice.press("enter", "tab", "half a li", "tab")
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
async def test_a_block_hides_chat_and_invitations_and_is_kept(arcade):
    alice, bob = await in_lobby(arcade, "alice", "bob")
    await say(bob, "boo")
    await alice.select("bob")
    await alice.press("b")
    assert "boo" not in alice.text
    alice.terminal.hang_up()
    (alice,) = await in_lobby(arcade, "alice")
    await invite(bob, "alice")
    assert "boo" not in alice.text and "invites you" not in alice.text
    await alice.select("bob")
    await alice.press("b")
    await alice.expect("(?s)bob +invites you.*bob: boo")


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

"""What a joined player has as with plain ssh, and what they bring from their own machine."""

import json

import pytest
import trio

from tests.support.in_memory import MemoryTerminal
from tests.support.remote_play import all_ready, in_room, say
from tests.support.slow_links import SlowLink, enter_over, is_drawn_by_client, playing_over
from ttycade.arcade.editors import settings as settings_menu
from ttycade.config import brought, reading
from ttycade.engine import catalog
from ttycade.match.messages import State

SOLO = ("games", "tetris", "keys", "solo")


async def joined_in_room(arcade, nursery, name, size=(80, 24)):
    link = SlowLink(40, joined=True, near=MemoryTerminal(size))
    visitor = await enter_over(arcade, nursery, link, name, begin={"room": "den"})
    await visitor.expect("Room den")
    await trio.sleep(1)
    return visitor


async def test_a_joined_player_sees_the_same_chat_rows(arcade, nursery, autojump_clock):
    alice = await joined_in_room(arcade, nursery, "alice", (100, 40))
    bob, carol = await in_room(arcade, "bob", "carol", size=(100, 40))
    await carol.press("w")
    await say(carol, "before")
    await trio.sleep(1)
    await all_ready(alice, bob)
    await alice.expect("carol: before")
    await say(carol, "go on 你好")
    await alice.expect("carol: go on")
    assert is_drawn_by_client(alice)
    rows = [[each.terminal.emulator.screen.buffer[y] for y in (38, 39)] for each in (alice, bob)]
    ours, theirs = (
        [row[x] for row in each for x in range(100) if row[x].data != " "] for each in rows
    )
    assert ours == theirs


async def test_a_joined_watcher_types_and_leaves(arcade, nursery, autojump_clock):
    alice, bob = await in_room(arcade, "alice", "bob")
    carol = await joined_in_room(arcade, nursery, "carol")
    await carol.press("w")
    await trio.sleep(1)
    await all_ready(alice, bob)
    await carol.press("tab", "no", "escape", "tab", "quik", "left", "c")
    await carol.expect("Say: quick")
    await carol.press("enter")
    await carol.expect("carol: quick")
    assert is_drawn_by_client(carol)
    await carol.press("escape")
    await carol.expect("Room den")
    await trio.sleep(1)
    assert "Room den" in carol.text


async def test_a_joined_player_finishes_a_sentence_first(arcade, nursery, autojump_clock):
    alice = await joined_in_room(arcade, nursery, "alice")
    (bob,) = await in_room(arcade, "bob")
    await trio.sleep(1)
    await alice.press("enter", "tab", "good")
    await trio.sleep(0.1)
    await bob.press("enter")
    for key in (*" luck, do not pause", "enter"):
        await trio.sleep(0.2)
        await alice.press(key)
    await trio.sleep(0.5)
    assert arcade.lobby.rooms[0].chat[-1].text == "good luck, do not pause"
    assert alice.match.state is State.RUNNING and is_drawn_by_client(alice)
    await alice.press("space")
    await trio.sleep(0.5)
    assert alice.match.simulation.game.facts()[0]["score"]


@pytest.mark.parametrize(("flags", "edge"), [(31, "press"), (0, "tap")])
async def test_late_answers_about_the_keyboard_count(arcade, nursery, autojump_clock, flags, edge):
    alice, match = await playing_over(arcade, nursery, "tetris", link := SlowLink(80, joined=True))
    await alice.press("\x1b[?0u")
    await trio.sleep(0.2)
    assert b"\x1b[>31u" in link.near.output and is_drawn_by_client(alice)
    await alice.press(f"\x1b[?{flags}u", "left")
    await trio.sleep(0.5)  # a move goes with the next answer to the host
    assert ((0, "left") in match.held) == (edge == "press") == alice.session.display.releases


def brought_from(text):
    variable = brought.to_variable(reading.parse_text(text).settings("ann"))
    return brought.from_environment({brought.VARIABLE: variable})


async def test_brought_settings_lie_between_the_hosts_and_the_players_own(arcade):
    settings = arcade.store.settings
    settings.config = reading.parse_text("[games.tetris]\ndas = 200\narr = 50")
    await settings.save("ann", {("games", "tetris", "arr"): 10})
    mine = brought_from("theme = 'light'\n[players.ann.games.tetris]\ndas = 90\narr = 0")
    assert (await settings.load("ann", mine)).values == {
        ("games", "tetris", "das"): 90,
        ("games", "tetris", "arr"): 10,
    }


@pytest.mark.parametrize(
    ("defaults", "mine", "own", "keys"),
    [
        ({}, {"left": "j", "hard": "k"}, {"hold": "k"}, ("j", "space", "k")),
        ({"hold": "j"}, {"left": "j"}, {}, ("j", "space", "c")),
        ({}, {"left": "space", "hard": "k"}, {"hold": "k"}, ("left", "space", "k")),
    ],
)
def test_no_key_gets_two_meanings(defaults, mine, own, keys):
    layers = [{(*SOLO, a): (key,) for a, key in each.items()} for each in (defaults, mine, own)]
    layout = brought.layered(*layers).layouts(catalog.find("tetris"))["solo"]
    assert tuple(layout[action][0] for action in ("left", "hard", "hold")) == keys


async def test_a_key_that_is_set_on_the_host_also_works_without_join(arcade, autojump_clock):
    async def program(user):
        user.brought = brought_from("[games.tetris.keys.solo]\nhard = 'k'")
        await user.become(user.player)
        await settings_menu.show(user)

    ann = await arcade.enter("ann", program)
    for label in ("Tetris", "Keys", "Hold"):
        await ann.choose(label)
    await ann.press("space")
    await trio.sleep(5)
    stored = await arcade.store.settings.load("ann")
    assert stored.values == {(*SOLO, "hard"): ("k",), (*SOLO, "hold"): ("space",)}


@pytest.mark.parametrize("text", ["", "[1]", "{", "[" * 8000, '{"tetris das":90}' + " " * 8192])
def test_a_variable_that_is_unreadable_or_too_long_brings_nothing(text):
    assert brought.from_environment({brought.VARIABLE: text}) == {}


@pytest.mark.parametrize("value", [None, -1, 1e999, 10**30, "\x1b", [["a"]], {"a": 1}, ["\ud800"]])
def test_only_what_a_config_file_could_hold_is_taken(value):
    names = ("", "tetris", "tetris das", "tetris keys solo hold", "tetris keys x y", "other das")
    text = json.dumps({**dict.fromkeys(names, value), "tetris arr": 5})
    assert brought.from_environment({brought.VARIABLE: text}) == {("games", "tetris", "arr"): 5}

"""The news beside the main menu, and the notice board."""

import re
import time

import trio

from tests.arcade.steps import finish_2048
from tests.support.data_folders import Folder
from tests.support.in_memory import open_arcade
from tests.support.remote_play import hosted, in_lobby, in_room, invite, say
from ttycade.engine import catalog
from ttycade.store import clock
from ttycade.store.notice_board import KEPT_LINES


async def at_home(arcade, name, **options):
    visitor = await arcade.enter(name, **options)
    await visitor.expect("Statistics")
    return visitor


async def slowly(answer):
    await trio.sleep(1)
    return answer


async def click(visitor, words):
    y, row = next((y, row) for y, row in enumerate(visitor.text.split("\n")) if words in row)
    await visitor.press(f"\x1b[<0;{row.index(words) + 1};{y + 1}M")


async def test_somebody_alone_has_only_the_menu(arcade, alice, autojump_clock):
    await finish_2048(alice)
    await finish_2048(alice, 100)
    assert [event.kind for event in await arcade.store.news.visible("alice")] == ["record"]
    assert not re.search("record|news|Notice", alice.text)


async def test_the_menu_is_drawn_where_it_is_while_news_is_slow(
    arcade, monkeypatch, autojump_clock
):
    arcade.store.paths.config.write_text('effects = "off"')  # or the banner would redraw it
    await arcade.store.players.local("bob")
    monkeypatch.setattr(type(arcade.store.contests), "settle", lambda _: trio.sleep_forever())
    monkeypatch.setattr(type(arcade.store.players), "has_company", lambda *_: slowly(True))
    alice = await at_home(arcade, "alice")
    await trio.sleep(5)
    assert "all news" in alice.text


async def test_a_record_that_was_taken_is_new_once_and_leads_there(arcade, autojump_clock):
    bob, alice = await at_home(arcade, "bob"), await at_home(arcade, "alice")
    await finish_2048(alice)
    alice.terminal.hang_up()
    await finish_2048(bob, 100)
    narrow = await at_home(arcade, "alice", size=(50, 20))
    await narrow.expect("• 2 new")  # with the dailies
    await narrow.expect("N news")
    alice = await at_home(arcade, "alice")
    await alice.expect(r"(?s)Since you were here.*• bob beat your record in 2048.*just now")
    await click(alice, "bob beat")
    await alice.expect("▸ +1 bob")
    await narrow.press("n")
    await narrow.choose("bob beat your")
    await narrow.expect("▸ +1 bob")
    alice = await at_home(arcade, "alice")
    await alice.expect(r"(?s)Lately.*  bob beat your record")


@hosted
async def test_the_menu_does_not_wait_for_the_news(arcade):
    async def never(*_):
        await trio.sleep_forever()

    arcade.store.news.visible = never
    alice = await at_home(arcade, "alice")
    await alice.choose("Lobby")
    await alice.expect("Lobby: 1 online")


@hosted
async def test_who_waits_in_an_open_room_is_shown_and_can_be_joined(arcade):
    alice = await at_home(arcade, "alice")
    await alice.expect("Nobody else is on")
    await in_room(arcade, "bob")
    await alice.expect("(?s)• bob is waiting to play Tetris.*bob is on")
    (event,) = await arcade.store.news.visible(None)
    assert (event.kind, event.names) == ("waiting", ("bob",))
    await alice.press("right", "down", "enter")
    (room,) = arcade.lobby.rooms
    assert [each.name for each in room.people] == ["bob", "alice"]
    room.switch_entry(["alice", "bob"])
    arcade.lobby.changed(room)
    await trio.sleep(1)
    assert await arcade.store.news.visible(None) == []


@hosted
async def test_an_invitation_is_one_key_away_and_nobody_elses_news(arcade):
    alice, carol = await at_home(arcade, "alice"), await at_home(arcade, "carol")
    (bob,) = await in_lobby(arcade, "bob")
    await invite(bob, "alice")
    await alice.expect("• bob invites you")
    await trio.sleep(3)
    assert not re.search("challenges|waiting", carol.text)
    assert await arcade.store.news.visible(None) == []
    await alice.press("c")
    await alice.expect("Accept")


async def test_members_lines_survive_a_restart_and_are_unread_once(home, autojump_clock):
    async with open_arcade(home, hosted=True) as arcade:
        alice, guest = await in_lobby(arcade, "alice", None)
        await say(alice, "snake at nine")
        await say(guest, "passing through")
        await alice.expect("passing through")
    async with open_arcade(home, hosted=True) as arcade:
        bob = await at_home(arcade, "bob")
        await bob.expect("• Notice board: 1 unread")
        await bob.choose("Lobby")
        await bob.expect("• alice: snake at nine +just now")
        assert "passing" not in bob.text
        await bob.press("escape")
        await bob.expect("  Notice board +just now")


async def test_the_notice_board_needs_no_host(arcade, autojump_clock):
    await arcade.store.players.local("bob")
    alice, bob = await at_home(arcade, "alice"), await at_home(arcade, "bob")
    for visitor in (alice, bob):
        await click(visitor, "Notice board")
    for number in range(6):
        await alice.press("enter", f"line {number}", "enter")
    await alice.expect("limit is 5 lines")
    await bob.expect("• alice: line 4")
    admin = Folder(arcade.store.paths.data)
    admin.admin.set_silenced("bob", True)
    await bob.press("enter", "hello", "enter")
    await bob.expect("silenced you")
    await bob.press("enter")
    await arcade.store.players.set_blocked("bob", "alice", True)
    await bob.expect("Nothing here yet")


@hosted
async def test_the_last_lines_are_kept_and_scroll_and_one_can_be_removed(arcade):
    await arcade.store.players.local("bob")
    for number in range(KEPT_LINES + 5):
        await arcade.store.notice_board.add("bob", 1e9 + number, f"line {number}.")
    alice = await at_home(arcade, "alice")
    await alice.expect(f"{KEPT_LINES} unread")
    await click(alice, "Notice board")
    await alice.expect(f"line {KEPT_LINES + 4}")
    await alice.press("home")
    await alice.expect(r"(?s)─\s+• bob: line 5\..*line 20\.")
    await arcade.store.notice_board.remove(6)
    await alice.expect(r"─\s+• bob: line 6\.")


async def test_a_challenge_waits_is_accepted_with_one_key_and_becomes_news(arcade, autojump_clock):
    for name in ("alice", "bob", "carol"):
        await arcade.store.players.local(name)
    spec, challenges = catalog.find("2048"), arcade.store.challenges
    sent = await challenges.send("bob", ["alice"], spec, {}, "beat that")
    carol, alice = await at_home(arcade, "carol"), await at_home(arcade, "alice")
    await alice.expect("(?s)For you.*• bob challenges you.*closes in 3 days.*• 3 dailies to play")
    assert "bob" not in carol.text
    await alice.press("right")
    await alice.expect("bob: beat that")
    await alice.press("c")
    assert alice.match.header.contest == sent.id
    alice.terminal.hang_up()
    alice = await at_home(arcade, "alice")
    await alice.expect("Finish your 2048")


async def test_a_cup_and_the_dailies_lead_to_their_screens(arcade, autojump_clock, monkeypatch):
    await arcade.store.players.local("bob")
    await arcade.store.contests.open_cup("Winter Cup", [(catalog.find("2048"), {})] * 2)
    alice = await at_home(arcade, "alice")
    await click(alice, "Winter Cup: 2 rounds")
    await alice.expect("points of its rounds")
    await alice.press("escape")
    await click(alice, "3 dailies")
    await alice.expect("One attempt at each")
    later = time.time() + 8 * 86_400
    monkeypatch.setattr(clock, "now", lambda: later)
    await alice.press("escape")
    await alice.expect("• Winter Cup has closed")
    assert "rounds to play" not in alice.text

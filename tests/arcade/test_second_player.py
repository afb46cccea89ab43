"""A second player who signs in, and the series of two people at one keyboard."""

import contextlib
from functools import partial

import pytest
import trio

from tests.arcade import steps
from tests.support.in_memory import open_arcade
from ttycade.errors import UserError
from ttycade.rooms.headers import new_header
from ttycade.rooms.hosted_room import HostedRoom
from ttycade.rooms.room import Entrant
from ttycade.rooms.room_setup import RoomSetup

PASSWORD = "sesame-77"
LEFT, RIGHT = "space", "enter"
SAMS = {("games", "tetris", "das"): 99, ("games", "tetris", "keys", "right", "hard"): ("0",)}


async def with_sam(arcade, settings=SAMS):
    await arcade.store.logins.register("sam", PASSWORD)
    await arcade.store.settings.save("sam", settings)


async def to_ready_screen(visitor):
    await visitor.choose("Tetris")
    await visitor.select("Players")
    if "Second player" not in visitor.text:
        await visitor.press("right")
    await visitor.select("Play ")
    await visitor.press("enter")


async def sign_in(visitor, name="sam", password=PASSWORD):
    await visitor.press("f3")
    await visitor.expect("Second player: sign in")
    await visitor.press("\x15", name, "enter", password, "enter")


async def play(visitor, loser=LEFT):
    await visitor.press(LEFT, "up")
    await steps.countdown()
    header = visitor.match.header
    await steps.top_out(visitor, loser)
    await steps.results(visitor)
    return header


async def test_a_members_name_without_their_password_is_no_record_against_them(
    arcade, alice, autojump_clock
):
    await with_sam(arcade)
    alice.user.remember("second player", "sam")
    await to_ready_screen(alice)
    assert (await play(alice)).names == ("alice", "sam")
    await steps.go_home(alice)
    await alice.choose("Members")
    await alice.expect("▸ sam")
    assert "lost" not in alice.text


async def test_the_match_is_theirs_too_with_their_own_keys_and_handling(
    arcade, alice, autojump_clock, tmp_path
):
    await with_sam(arcade)
    await to_ready_screen(alice)
    await alice.expect("not signed in")
    await sign_in(alice)
    await alice.expect(r"(?s)sam.*  signed in")
    header = await play(alice, loser="0")
    assert (header.accounts, header.keyboards) == (("alice", "sam"), ((0, 1),))
    assert header.setup.options["das"] == "167,99"
    assert await arcade.store.scores.head_to_head("sam") == [("tetris", "alice", 0, 1, 0)]
    assert len(await arcade.store.games.page("sam", None, "all", "date", 9)) == 1
    assert await arcade.store.scores.ratings("tetris", 9) == []
    assert alice.user.account == "alice"
    files = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    assert not any(PASSWORD.encode() in each for each in (alice.terminal.output, *files))


async def test_keys_that_clash_give_way_to_the_first_players(arcade, alice, autojump_clock):
    await with_sam(
        arcade,
        {
            ("games", "tetris", "keys", "right", "hard"): (LEFT,),
            ("games", "tetris", "keys", "left", "hard"): (RIGHT,),
        },
    )
    await to_ready_screen(alice)
    await sign_in(alice)
    await alice.expect("own keys clash")
    await play(alice, loser=LEFT)
    await alice.expect("sam wins")


async def test_wrong_passwords_are_throttled_and_a_ban_holds(tmp_path, autojump_clock):
    async with open_arcade(tmp_path, limits={"password_tries": 2}) as arcade:
        await with_sam(arcade)
        await arcade.store.logins.register("kim", PASSWORD)
        await arcade.store.admin.set_banned("kim", True)
        alice = await arcade.enter("alice")
        await alice.press("x")
        await to_ready_screen(alice)
        await sign_in(alice, "kim")
        await alice.expect("Kim is banned")
        await trio.sleep(1)
        await alice.press("enter")
        await sign_in(alice, password="wrong")
        await alice.press("enter", "wrong", "enter", "enter", PASSWORD, "enter")
        await alice.expect("(?i)too many")
        assert alice.user.second_player() is None


async def test_the_series_outlasts_the_menus_and_the_sign_in_does_not(
    arcade, alice, autojump_clock
):
    await with_sam(arcade)
    await to_ready_screen(alice)
    await sign_in(alice)
    await play(alice)
    await alice.press("n")
    await alice.expect("End the series +0 - 1")
    await alice.press("enter")
    await alice.expect(r"(?s)  signed in.*○ ○ ○ +● ○ ○")
    await alice.press("escape", "escape")
    await to_ready_screen(alice)
    assert (await play(alice)).accounts == ("alice", None)
    await alice.expect("alice 0 - 2 sam")
    await alice.press("n")
    await alice.choose("End the series")
    await alice.choose("Play ")
    await alice.expect("○ ○ ○ +○ ○ ○")


async def test_another_mode_is_another_series(alice, autojump_clock):
    await to_ready_screen(alice)
    await play(alice)
    await alice.press("n")
    await alice.choose("Mode")
    await alice.choose("Play ")
    await alice.expect("○ ○ ○ +○ ○ ○")


async def test_a_retry_keeps_both_in_their_seats(arcade, alice, autojump_clock):
    await with_sam(arcade)
    await to_ready_screen(alice)
    await sign_in(alice)
    await alice.press(LEFT, "up")
    await trio.sleep(9)
    await steps.top_out(alice)
    await steps.results(alice)
    await alice.press("t")
    await steps.countdown()
    assert alice.match.header.accounts == ("alice", "sam")
    await steps.top_out(alice, "0")
    assert await arcade.store.scores.head_to_head("sam") == [("tetris", "alice", 1, 0, 0)]


@pytest.mark.parametrize("hosted", [False, True])
async def test_either_continues_a_match_once_the_other_has_signed_in(
    tmp_path, autojump_clock, hosted
):
    async with open_arcade(tmp_path, hosted=hosted) as arcade:
        await arcade.store.players.local("sam")
        alice = await arcade.enter("alice")
        for name in ("sam", "alice"):
            await arcade.store.logins.set_password(name, PASSWORD)
        await alice.press("x")
        await to_ready_screen(alice)
        await sign_in(alice)
        await alice.press(LEFT, "up")
        await trio.sleep(5)
        replay = alice.match.header.id
        alice.terminal.hang_up()
        await alice.gone.wait()
        with pytest.raises(UserError, match="at one keyboard, with sam"):
            await arcade.store.games.resume(replay, ["alice"])
        sam = await arcade.enter("sam", begin={"resume": replay})
        await sam.expect("(?s)Second player: sign in.*alice")
        await sam.press("enter", PASSWORD, "enter")
        await steps.countdown()
        assert sam.match.header.id == replay
        await steps.top_out(sam, LEFT)
        await steps.results(sam)
        await sam.press("y")
        await sam.expect(r"(?s)alice +sam.*○ ○ ○ +● ○ ○")


async def test_in_a_room_they_are_rated_only_against_other_keyboards(tmp_path, autojump_clock):
    async with open_arcade(tmp_path, hosted=True) as arcade:
        await with_sam(arcade)
        alice = await arcade.enter("alice", begin={"room": "den"})
        bob = await arcade.enter("bob", begin={"room": "den"})
        await alice.press("m")
        await alice.choose("Add a second player")
        await alice.press("enter", "enter")
        await sign_in(alice)
        await alice.press("escape")
        await bob.expect("sam")
        alice.terminal.hang_up()
        await alice.gone.wait()
        alice = await arcade.enter("alice")
        await alice.expect("Room den")
        await bob.press("enter")
        await alice.press("enter", LEFT, "up")
        await steps.countdown()
        match = alice.match
        assert match.header.keyboards == ((0, 2),)
        assert match.header.setup.options["das"] == "167,167,99"
        await alice.press(*["0"] * 20)
        await alice.press(*[LEFT] * 20)
        await alice.expect("sam: rating")
        ratings = partial(arcade.store.scores.ratings_of, ["alice", "sam"])
        before = await ratings()
        assert before["alice", "tetris"] == before["sam", "tetris"]  # each only lost to bob
        await arcade.store.admin.rebuild(print)
        assert await ratings() == before


@pytest.mark.parametrize("name", ["alice", None])
async def test_a_drop_keeps_the_series_and_asks_for_the_password_again(
    tmp_path, autojump_clock, name
):
    async with open_arcade(tmp_path, hosted=True) as arcade:
        await with_sam(arcade)
        first = await arcade.enter(name)
        await first.press("x")
        await to_ready_screen(first)
        await sign_in(first)
        await play(first)
        await first.press("y", LEFT, "up")
        await trio.sleep(5)
        replay = first.match.header.id
        first.terminal.hang_up()
        await first.gone.wait()
        first = await arcade.enter(name, begin={"resume": replay})
        await first.expect("Second player: sign in")
        await first.press("enter", PASSWORD, "enter")
        await steps.countdown()
        await steps.top_out(first, LEFT)
        await first.expect("0 - 2 sam")


@pytest.mark.parametrize("keyboards", [(), ((0, 1),)])
def test_a_saved_match_goes_on_at_one_keyboard_only_if_it_began_at_one(keyboards):
    setup = RoomSetup("tetris", {"mode": "marathon"}, seats=3)
    ann, sam, bob = (Entrant(name, name, member=1) for name in ("ann", "sam", "bob"))
    room = HostedRoom("match", setup)
    header = new_header(setup.spec, setup.options, [ann, sam, bob], seed=None)
    room.unfinished = header._replace(keyboards=keyboards)
    room.sit(ann)
    with pytest.raises(UserError, match="another keyboard"):
        room.sit(bob)
    with contextlib.suppress(UserError):
        room.sit(sam)
    assert (sam in room.seats) == bool(keyboards)


async def test_a_game_that_starts_does_not_interrupt_a_password(tmp_path, autojump_clock):
    async with open_arcade(tmp_path, hosted=True) as arcade:
        await with_sam(arcade)
        alice, bob, cat = [await arcade.enter(n, begin={"room": "den"}) for n in ("al", "bo", "cy")]
        await alice.press("m")
        await alice.choose("Add a second player")
        await alice.press("enter", "enter", "f3", "sam", "enter", PASSWORD[:3])
        room = alice.user.room
        for entrant in room.entrants_of(alice.user.member.id):
            room.stand(entrant)  # as others may, when they have waited a minute
        await bob.press("enter")
        await cat.press("enter")
        await steps.countdown()
        assert bob.match
        await alice.expect("Password")

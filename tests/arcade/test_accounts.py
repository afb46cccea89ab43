import logging

import pytest

from tests.arcade.steps import HOME, finish_2048, lines_with, register
from tests.support.in_memory import open_arcade
from ttycade.arcade.menus import home
from ttycade.arcade.menus.account import LoginRequiredError
from ttycade.graphics.text import width


async def log_in(visitor, name, password):
    await visitor.press(name, "enter", password, "enter")


async def test_register_log_out_and_switch_back(alice, autojump_clock):
    await register(alice, "Bob")
    await alice.expect("Player +Bob")
    await alice.choose("Player")
    await alice.choose("Log out")
    await alice.expect("Player +alice")
    await alice.choose("Player")
    await alice.choose("Switch player")
    await log_in(alice, "BOB", "hunter2")
    await alice.expect("Player +Bob")


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        (["ALICE", "enter"], "is taken"),
        (["enter"], "1 to 16 columns"),
        (["宽" * 9, "enter"], "1 to 16 columns"),
        (["bob", "enter", "abcd", "enter", "abce", "enter"], "differ"),
        (["bob", "enter", "ab", "enter", "ab", "enter"], "at least 4"),
    ],
)
async def test_registering_says_what_is_wrong(alice, keys, complaint, autojump_clock):
    await alice.choose("Player")
    await alice.choose("Register")
    await alice.press(*keys)
    await alice.expect(complaint)
    await alice.press("escape")
    await alice.expect("Player +alice")


async def test_five_wrong_tries_end_the_attempt(alice, autojump_clock):
    await alice.choose("Player")
    await alice.choose("Switch player")
    for left in (4, 3, 2, 1):
        await log_in(alice, "bob", "wrong")
        await alice.expect(f"Tries left: {left}")
    await log_in(alice, "bob", "wrong")
    await alice.expect("(?s)Player +alice.*5 wrong tries")


async def test_require_login_comes_first_and_counts_across_attempts(tmp_path, autojump_clock):
    async def program(user):
        with pytest.raises(LoginRequiredError):
            await home.show(user)

    (tmp_path / "config.toml").write_text("require_login = true")
    async with open_arcade(tmp_path, hosted=True) as arcade:
        await arcade.store.logins.register("bob", "sesame")
        bob, stranger = await arcade.enter(None), await arcade.enter(None, program)
        await bob.choose("Log in")
        await log_in(bob, "bob", "sesame")
        await bob.choose("Player")
        await bob.choose("Log out")
        await bob.expect("Please log in")
        for _ in range(5):
            assert HOME not in stranger.text
            await stranger.choose("Log in")
            await log_in(stranger, "bob", "wrong")
            await stranger.press("escape")
        assert stranger.gone.is_set()


async def test_a_password_reaches_no_screen_file_or_log(
    arcade, alice, tmp_path, caplog, autojump_clock
):
    caplog.set_level(logging.DEBUG)
    await register(alice, "bob", "zq7zq7")
    await finish_2048(alice)
    await alice.choose("Player")
    await alice.choose("Switch player")
    await log_in(alice, "bob", "zq7zq7!")
    stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert b"scrypt$" in stored and "wrong password" in caplog.text
    assert b"zq7" not in stored + alice.terminal.output + caplog.text.encode()
    arcade.store.limits["password_tries"] = 2
    for _ in range(3):
        await log_in(alice, "zq7zq7", "typed in the wrong order")
    await alice.expect("Too many wrong")
    assert "zq7" not in caplog.text


async def test_wide_names_keep_the_board_aligned(alice, autojump_clock):
    for name in ("张伟", "Zoë", "🎮 kid"):
        await register(alice, name)
        await finish_2048(alice)
    await alice.choose("Leaderboards")
    await alice.press("enter")
    rows = [line for name in ("张伟", "Zoë", "🎮 kid") for line in lines_with(alice, name)]
    assert len(rows) >= 3
    assert len({width(row[: row.rindex(":")]) for row in rows if "Hello" not in row}) == 1


async def test_pasted_control_characters_never_reach_the_screen(alice, autojump_clock):
    await alice.choose("Player")
    await alice.choose("Register")
    await alice.press("\x1b[200~b\x07o\u202eb\x1b[201~")
    await alice.expect("▸ bob_")


@pytest.mark.parametrize("last", ["a", "伟", "e\u0301", "👍🏽"])
async def test_backspace_removes_what_looks_like_one_character(alice, last, autojump_clock):
    await alice.choose("Player")
    await alice.choose("Register")
    await alice.press("x" + last, "backspace")
    await alice.expect("▸ x_")

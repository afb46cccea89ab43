"""Held keys, layouts, the mouse and small windows, through the whole arcade."""

import contextlib
from pathlib import Path

import pytest
import trio

from tests.arcade.steps import countdown, enter_playing, replays, start
from tests.support.in_memory import MemoryTerminal
from ttycade.engine import catalog
from ttycade.runtime.fresh_press import REST_SECONDS
from ttycade.widgets.prompt import Prompt

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
KITTY = "\x1b[?0u\x1b[?31u\x1b[?1007;0$y"
WHEEL_UP, WHEEL_DOWN, RIGHT_BUTTON = 64, 65, 2


def mouse(x, y, button=0):
    return f"\x1b[<{button};{x + 1};{y + 1}M\x1b[<{button};{x + 1};{y + 1}m"


def place_of(visitor, text):
    rows = enumerate(visitor.text.splitlines())
    return next((line.index(text), y) for y, line in rows if text in line)


async def click(visitor, text):
    await visitor.press(mouse(*place_of(visitor, text)))


def reports_the_mouse(visitor):
    output = visitor.terminal.output
    return output.rfind(b"\x1b[?1000h") > output.rfind(b"\x1b[?1000l")


def inputs(arcade):
    return [tuple(item[1:4]) for item in replays(arcade)[0].inputs()]


async def top_out_with_enter(arcade, enter="enter", terminal=""):
    alice = await enter_playing(arcade, "tetris", options={"mode": "classic"})
    await alice.press(terminal or "x")
    match = alice.match
    while not match.over:
        await trio.sleep(0.2)
        await alice.press(enter)
    return alice


@pytest.mark.parametrize(
    ("terminal", "enter", "gaps"),
    [
        ("", "enter", [0.66] + [0.04] * 100),
        ("", "enter", [0.2] * 25),
        (KITTY, "\x1b[13u\x1b[13;1:3u", [0.2] * 25),
    ],
    ids=["held", "tapped", "tapped in kitty"],
)
async def test_only_a_fresh_press_answers_the_results(
    arcade, terminal, enter, gaps, autojump_clock
):
    alice = await top_out_with_enter(arcade, enter, terminal)
    for gap in gaps:
        await trio.sleep(gap)
        await alice.press(enter)
    assert len(replays(arcade)) == 1 and "again" in alice.text
    await trio.sleep(REST_SECONDS + 0.01)
    await alice.press(enter)
    await countdown()
    assert alice.match.live


async def test_r_restarts_at_game_over_without_a_wait(arcade, autojump_clock):
    alice = await top_out_with_enter(arcade)
    await alice.press("r")
    await countdown()
    assert alice.match.live


async def test_swiping_on_does_not_answer_a_milestone(arcade, autojump_clock):
    alice = await enter_playing(arcade, "2048", options={"goal": 8})
    for key in ["left", "down", "right", "down"] * 6:
        await alice.press(key)
        await trio.sleep(0.2)
    await alice.expect("▸ Play on")
    for _ in range(3):
        await alice.press("down")
        assert "▸ Play on" in alice.text


async def test_ctrl_does_not_leave_a_key_held(arcade, autojump_clock):
    alice = await enter_playing(arcade, "tetris", players=2)
    await alice.press(KITTY, "\x1b[97;1;97u", "\x1b[57442;5u", "\x1b[97;5:3u", "\x1b[57442;1:3u")
    assert inputs(arcade) == [(0, "left", "press"), (0, "left", "release")]


async def test_other_layouts_play_their_own_seat_and_exit(arcade, autojump_clock):
    alice = await enter_playing(arcade, "tetris", players=2)
    await alice.press(*"фцвы", "\x1b[47::113u", "\x1b[1089;5u")
    assert inputs(arcade) == [(0, name, "tap") for name in ("left", "cw", "right", "soft", "ccw")]
    await alice.gone.wait()


async def test_a_character_that_means_nothing_is_explained(alice, autojump_clock):
    await alice.press("ы", "é")
    assert "Unknown" not in alice.text
    await alice.press("あ")
    await alice.expect("Unknown keyboard layout or input method: switch to a Latin layout")


async def open_hold_key(alice):
    for label in ("Settings", "Tetris", "Keys", "Hold"):
        await alice.choose(label)


@pytest.mark.parametrize(
    ("sent", "name"),
    [
        ("\x1b[57441;2u\x1b[57441;1:3u", "left_shift"),
        ("\x1b[57441;2u\x1b[47:63;2;63u", "?"),
        ("\x1b[1078::59u", "ж"),
    ],
)
async def test_binding_in_kitty(alice, arcade, sent, name, autojump_clock):
    await alice.press(KITTY)
    await open_hold_key(alice)
    assert "cannot be bound" not in alice.text
    await alice.press(sent)
    layouts = alice.user.preferences.settings.layouts(catalog.find("tetris"))
    assert layouts["solo"]["hold"] == (name,)
    await alice.press("escape", "escape", "escape")
    await start(alice, "Tetris")
    await alice.press(sent)
    assert inputs(arcade) == [(0, "hold", "tap")]


async def test_settings_say_what_this_terminal_cannot_do(alice, autojump_clock):
    await open_hold_key(alice)
    await alice.expect("Shift and Ctrl cannot be bound")
    await alice.press("escape", "escape")
    await alice.select("DAS")
    await alice.expect("No effect here")


@pytest.mark.parametrize("key", ["q", "escape"])
async def test_a_window_that_is_too_small_has_a_way_out(arcade, key, autojump_clock):
    alice = await enter_playing(arcade, "tetris", players=2)
    alice.terminal.resize(46, 19)
    await alice.expect("Q or Esc leaves")
    await alice.press(key)
    await alice.expect("Quit")
    assert len(replays(arcade)) == 1


async def test_names_keep_their_letters_where_they_are_wide(arcade, autojump_clock):
    ivan = await arcade.enter("Иван", terminal=MemoryTerminal())
    await ivan.press("x")
    await ivan.choose("Settings")
    ivan.terminal.output.clear()
    await ivan.press("\x1b[1;8R")
    assert {char for char in ivan.terminal.output.decode() if not char.isascii()} == set("Иван")


async def test_menus_take_clicks_and_the_wheel(alice, autojump_clock):
    assert reports_the_mouse(alice)
    await click(alice, "Settings")
    await click(alice, "auto")
    assert alice.user.preferences.settings.get("theme") == "dark"
    await click(alice, "‹ dark")
    assert alice.user.preferences.settings.get("theme") == "auto"
    await alice.press(mouse(0, 0, WHEEL_UP), mouse(0, 0, WHEEL_DOWN), mouse(0, 0))
    await alice.expect("▸ ASCII only")
    await click(alice, "Esc back")
    await alice.expect("Quit")


async def test_a_game_leaves_text_selectable_unless_the_wheel_would_make_moves(
    arcade, autojump_clock
):
    alice = await enter_playing(arcade, "2048")
    assert not reports_the_mouse(alice)
    await alice.press(KITTY)
    assert reports_the_mouse(alice)
    await alice.press(mouse(40, 12, WHEEL_DOWN), mouse(40, 12, WHEEL_UP), "p")
    await click(alice, "Continue")
    await alice.press("left")
    assert inputs(arcade) == [(0, "left", "tap")]


async def test_lists_and_the_timeline_take_clicks(alice, autojump_clock):
    await start(alice, "Tetris")
    await trio.sleep(20)
    await alice.press("p")
    await click(alice, "End game")
    await trio.sleep(1)
    await alice.press("v", "space")
    await alice.expect("Paused +0:00/0:20")
    x, y = place_of(alice, "0:00/0:20")
    await alice.press(mouse(0, 0, WHEEL_DOWN) * 3)
    await alice.expect("0:03/0:20")
    await alice.press(mouse(alice.text.splitlines()[y].rindex("◆", x), y))
    await alice.expect("0:20/0:20")


@contextlib.asynccontextmanager
async def playing_example(arcade, name, **choices):
    spec = catalog.from_file(EXAMPLES / name)
    with catalog.including(spec):
        yield await enter_playing(arcade, spec, **choices)


async def test_clicks_on_a_grid_are_recorded_as_cells(arcade, autojump_clock):
    async with playing_example(arcade, "minesweeper.py") as alice:
        x, y = place_of(alice, "┌")
        await alice.press(mouse(x, y), mouse(x + 1, y + 1, RIGHT_BUTTON))
        await alice.press("p", mouse(x + 1, y + 1), "p")
        assert [item[2:] for item in replays(arcade)[0].inputs()] == [("flag", "tap", (0, 0))]


async def test_typed_text_is_one_input_and_its_letters_are_no_commands(arcade, autojump_clock):
    async def compute(
        function, *arguments, who=None, pool=None
    ):  # a game from a file has no plain pickle
        return function(*arguments)

    arcade.workers.compute = compute
    async with playing_example(arcade, "word_duel.py", players=2, bot="normal") as alice:
        await alice.press("prax", "backspace", "escape", "escape", "\x1b[200~y\x1b[201~")
        await alice.expect("Your word: pray_")
        await alice.press("enter", "enter")
        typed = [item.value for item in replays(arcade)[0].inputs() if item.seat == 0]
        assert typed == ["pray"]


async def test_the_viewer_goes_from_fault_to_fault(alice, autojump_clock):
    await start(alice, "Tetris")
    for wasted in (["left", "right"], [], ["left", "right"], []):
        await trio.sleep(2)
        await alice.press(*wasted, "space")
    await alice.press("p")
    await click(alice, "End game")
    await trio.sleep(1)
    await alice.press("v", "space")
    for key, seconds in (("n", 2), ("n", 6), ("b", 2)):
        await alice.press(key)
        await alice.expect(f"0:0{seconds}/0:08")


async def test_a_games_line_has_the_editing_keys_and_says_when_it_is_full(arcade, autojump_clock):
    async def compute(function, *arguments, **_):  # a game from a file has no plain pickle
        return function(*arguments)

    arcade.workers.compute = compute
    async with playing_example(arcade, "word_duel.py", players=2, bot="normal") as alice:
        await alice.press("helo", "left", "l")
        await alice.expect("hell_o")
        await alice.press("\x1bb", f"\x1b[200~{'x' * 300}\x1b[201~")
        await alice.expect("(?s)the limit is 200 characters.*x_hello")


async def test_a_prompt_has_the_editing_keys_and_says_when_it_is_full(arcade, autojump_clock):
    prompt = Prompt("Title", [], limit=5)
    alice = await arcade.enter("alice", lambda user: user.show(prompt))
    await alice.press("elo", "left", "l", "\x1bb", "\x1b[200~hi\x1b[201~")
    await alice.expect("(?s)hello.*the limit is 5 characters")
    await alice.press("enter")
    assert prompt.result == "hello"

"""Terminals of different kinds and sizes, and their keyboards."""

import re

import pytest

from tests.support.playing import (
    PLAY_2048,
    actions,
    assert_restored,
    await_start,
    started,
    stored,
)
from tests.support.programs import TTYCADE
from tests.support.real_pty import KITTY, Pty
from tests.support.recordings import play
from ttycade.replay.playback import load

COLOUR = re.compile(rb"\x1b\[([0-9]*;)*(3|4|9|10)[0-9](;[0-9]*)*m")
NO_RELEASES = "cannot hold two keys"


@pytest.mark.parametrize(
    ("env", "coloured", "unicode"),
    [
        ({"TERM": "vt100", "COLORTERM": "truecolor"}, False, False),
        ({"TERM": "linux"}, True, True),
        ({"TERM": "no-such-terminal"}, True, True),
        ({"TERM": None}, True, True),
        ({"NO_COLOR": "1"}, False, True),
        ({"LANG": "C"}, True, False),
        ({"LC_ALL": "C"}, True, False),
        ({"TERM": "xterm-mono", "LANG": "en_IN"}, False, True),
        ({"LANG": "C", "LC_CTYPE": "C.UTF-8", "PYTHONUTF8": "1"}, True, True),
    ],
    ids=str,
)
def test_every_piece_is_visible(env, coloured, unicode, home):
    board = "board=#IJLOSTZ../" + "/".join(["#........."] * 3)
    with started(home, "play", "tetris", "--set", board, env=env) as terminal:
        floor = terminal.expect(r"(?m)^( +)[+└][-─]{20}")
        x, y = len(floor[1]) + 1, floor.string.count("\n", 0, floor.start()) - 4

        def visible():
            cells = (terminal.screen.buffer[y][x + 2 * column] for column in range(10))
            return [c.data != " " or c.reverse or c.bg not in ("default", "black") for c in cells]

        terminal.until(lambda: visible() == [True] * 8 + [False] * 2)
        terminal.send("q")
        assert terminal.wait() == 0
        assert_restored(terminal)
        assert bool(COLOUR.search(terminal.output)) == coloured
        assert terminal.output.isascii() != unicode
        assert b"$<" not in terminal.output  # terminfo's padding


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ('TERM=dumb "$@"', b"TERM=dumb"),
        ('"$@" < /dev/null', b"needs a terminal"),
        ('"$@" > /dev/null', b"needs a terminal"),
    ],
)
def test_no_terminal_to_play_in(script, cause, home):
    with Pty(["sh", "-c", script, "sh", *TTYCADE, *PLAY_2048], home) as terminal:
        assert terminal.wait() == 1
        (line,) = terminal.output.splitlines()
    assert cause in line
    assert b"\x1b" not in line


def test_too_small_a_window_pauses_and_any_resize_redraws_cleanly(home):
    with started(home, "play", "tetris", "--players", "2", replies=KITTY) as terminal:
        terminal.resize(50, 10)
        width, height = map(int, terminal.expect(r"too small\s+Needs (\d+)x(\d+)").groups())
        assert width <= 80 and height <= 24
        assert load(*stored(home)).marks[-1].name == "pause"
        terminal.resize(width, height)
        terminal.expect("(?s)Paused.*End game.*┘.*┘.*┘")
        terminal.until(lambda: not terminal.drain(0.1))
        paused = terminal.text()
        for size in ((1, 1), (200, 60), (width - 1, height)):
            terminal.resize(*size)
            terminal.drain(0.03)
        terminal.expect("too small")
        terminal.resize(width, height)
        terminal.until(lambda: terminal.text() == paused)


def test_starting_too_small(home):
    with started(home, *PLAY_2048, size=(20, 5), showing="too small") as terminal:
        terminal.send("ctrl+c")
        assert terminal.wait() == 0
        assert_restored(terminal)


def test_only_keys_are_keys_and_a_lone_escape_is_one(home):
    with started(home, *PLAY_2048) as terminal:
        terminal.send(
            b"\x1b[200~wasd q\x1b[201~\x1b[<0;4;8M\x1b[M ww\x1b[?62;4c\xff\x1bP>|sw\x1b\\"
        )
        terminal.send(b"\x1b[")
        terminal.drain(0.02)
        terminal.send(b"D")
        terminal.expect(r"Score +16\b")
        terminal.send(b"\x1b")
        terminal.expect("Paused")
    assert actions(*stored(home)) == ["left"]


def test_both_players_hold_keys_where_releases_are_reported(home):
    with started(home, "play", "tetris", "--players", "2", replies=KITTY) as terminal:
        terminal.until(lambda: b"\x1b[>31u" in terminal.output)
        terminal.send("\x1b[97u", "\x1b[1;129C", "\x1b[1;129:2C")
        terminal.expect(r"Time +0:0[1-9]")
        terminal.send("\x1b[97;1:3u", "\x1b[O", "\x1b[32u", "\x1b[13u", "\x1b[99;5u")
        assert terminal.wait() == 0
        assert NO_RELEASES.encode() not in terminal.output
    replay = load(*stored(home))
    assert [item[1:4] for item in replay.inputs()] == [
        *[(0, "left", "press")] * 2,  # held through the countdown, and so charged
        *[(1, "right", "press")] * 2,
        (0, "left", "release"),
        (1, "right", "release"),  # the window lost the focus
        (0, "hard", "tap"),
        (1, "hard", "tap"),
    ]
    left, right = (seat["board"] for seat in play(replay).game.facts())
    assert any(row[0] != "." for row in left)
    assert any(row[-1] != "." for row in right)


def test_without_releases_the_screen_says_so_and_keys_are_taps(home):
    with started(home, "play", "tetris", "--players", "2") as terminal:
        terminal.expect(f"{NO_RELEASES}.*to-the-wall keys")
        await_start(terminal, *stored(home))
    assert {item.edge for item in load(*stored(home)).inputs()} == {"tap"}


@pytest.mark.parametrize(
    ("replies", "verdict", "shown"),
    [({}, "do not work", r"left +tap +"), (KITTY, "held keys work", r"Held now: a \+ left")],
    ids=["plain", "kitty"],
)
def test_the_keys_command(replies, verdict, shown, home):
    with started(home, "keys", replies=replies, showing=verdict) as terminal:
        terminal.send("\x1b[97u", "left")
        terminal.expect(shown)
        terminal.send("q")
        assert terminal.wait() == 0
        assert_restored(terminal)

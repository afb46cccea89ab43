"""The real command on a real pty, and what it leaves behind."""

import contextlib
import re
import termios
from pathlib import Path

from tests.support.programs import TTYCADE
from tests.support.real_pty import Pty
from tests.support.recordings import play
from ttycade.replay.playback import load
from ttycade.terminal.display import ASK_KEYBOARD

PAIR = "board=8,8,0,0/0,0,0,0/0,0,0,0/0,0,0,0"
"""For 2048, which has no countdown to wait for: the left arrow scores 16."""
PLAY_2048 = ("play", "2048", "--set", PAIR)


@contextlib.contextmanager
def started(home, *arguments, showing="Score", **options):
    with Pty([*TTYCADE, *arguments], home, **options) as terminal:
        terminal.expect(showing)
        await_session(terminal)
        yield terminal


def await_session(terminal):
    """A first frame may come before the game is recorded, and before the terminal is asked."""
    terminal.until(lambda: ASK_KEYBOARD.encode() in terminal.output)


def score_16(terminal):
    terminal.send("left")
    terminal.expect(r"Score +16\b")


def await_start(terminal, path):
    """Wait out a countdown, during which taps do nothing, by tapping until one is recorded."""

    def heard():
        terminal.send("down")
        terminal.drain(0.05)
        return len(load(path).times) > before

    before = len(load(path).times)
    terminal.until(heard)


def stored(home):
    return sorted((home / "replays").glob("*.replay"))


def actions(path):
    """Those of a replay that verifies."""
    play(replay := load(path))
    return [item.action for item in replay.inputs()]


def assert_modes_undone(output):
    last = dict(re.findall(rb"\x1b\[\?(\d+)([hl])", output))
    assert last.pop(b"25", b"h") == b"h", "the cursor is hidden"
    assert set(last.values()) == {b"l"}, last
    assert output.count(b"\x1b[>31u") == output.count(b"\x1b[<u")


def assert_restored(terminal):
    assert termios.tcgetattr(terminal.tty) == terminal.modes_before
    assert_modes_undone(bytes(terminal.output))


def process_state(pid):
    """The letter that `ps` shows, or "Z" if the process has gone."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0]
    except (FileNotFoundError, ProcessLookupError):
        return "Z"

"""However the program ends, the terminal is as it was and the game is saved."""

import getpass
import os
import shlex
import signal
import subprocess
import time

import pytest

from tests.support.data_folders import Folder
from tests.support.faulty_game import install_faulty_game
from tests.support.playing import (
    PLAY_2048,
    actions,
    assert_restored,
    score_16,
    started,
    stored,
)
from tests.support.programs import TTYCADE, need
from tests.support.real_pty import KITTY, PATIENCE, Pty
from ttycade.replay.playback import load


@pytest.mark.parametrize(
    "ending", ["q", "ctrl+c", "\x1b[99;5u", signal.SIGTERM, signal.SIGINT], ids=repr
)
def test_leaving(ending, home):
    with started(home, *PLAY_2048, replies=KITTY) as terminal:
        terminal.until(lambda: b"\x1b[>31u" in terminal.output)
        score_16(terminal)
        if isinstance(ending, str):
            terminal.send(ending)
        else:
            os.kill(terminal.pid, ending)
        assert terminal.wait() == 0
        assert_restored(terminal)
        assert terminal.output.endswith(b"Continue it with: ttycade resume\r\n")
    (path,) = stored(home)
    assert actions(path) == ["left"]
    assert load(path).marks[-1].name == "quit"


def test_a_crash_in_a_game(home, tmp_path):
    env = install_faulty_game(tmp_path / "site")
    with started(home, "play", "faulty", env=env, replies=KITTY) as terminal:
        terminal.send("left", "down")
        assert terminal.wait() == 1
        assert_restored(terminal)
        (line,) = terminal.output.rpartition(b"\x1b")[2].splitlines()
    assert b"ttycade: crashed (faulty: " in line and b"faulty.py:12, in apply: ZeroDiv" in line
    assert "faulty.py" in (home / "crash.log").read_text()
    assert [item.action for item in load(*stored(home)).inputs()] == ["left", "down"]


@pytest.mark.parametrize(
    "script", ['exec "$@"', 'trap "" HUP; exec "$@"', 'trap "" HUP; "$@"; exit']
)
def test_a_hang_up(script, home):
    # Only the session's leader gets the signal; another process sees just the end of its input.
    with Pty(["sh", "-c", script, "sh", *TTYCADE, *PLAY_2048], home) as terminal:
        terminal.expect("Score")
        score_16(terminal)
        terminal.hang_up()
        assert terminal.wait() == 0
    (path,) = stored(home)
    assert actions(path) == ["left"]
    assert load(path).marks[-1].name == "quit"


def test_a_hang_up_whose_signal_comes_late_or_again(home):
    with started(home, *PLAY_2048) as terminal:
        score_16(terminal)
        terminal.hang_up()
        for _ in range(int(PATIENCE * 100)):
            os.kill(terminal.pid, signal.SIGHUP)
            if terminal.wait(0.001) is not None:
                break
        assert terminal.status == 0
    assert actions(*stored(home)) == ["left"]


def test_after_kill_9_it_resumes_from_the_last_key(home, tmp_path):
    with started(home, *PLAY_2048, "--record", tmp_path / "copy") as terminal:
        score_16(terminal)
        terminal.kill()
    assert actions(*stored(home)) == actions(tmp_path / "copy") == ["left"]
    with started(home, "resume", showing=r"Score +16\b") as terminal:
        terminal.send("down", "q")
        assert terminal.wait() == 0
    assert actions(*stored(home)) == ["left", "down"]


def test_resuming_a_torn_file_continues_it_where_it_is(home, tmp_path):
    with started(tmp_path / "elsewhere", *PLAY_2048, "--record", path := tmp_path / "a") as first:
        score_16(first)
    path.write_bytes(path.read_bytes() + b"\x93\x05\0\0\0")
    with started(home, "resume", path, showing=r"Score +16\b") as terminal:
        terminal.send("down", "q")
        assert terminal.wait() == 0
    assert actions(path) == actions(*stored(home)) == ["left", "down"]
    assert load(path).status == "unfinished"


@pytest.mark.parametrize("by_id", [False, True])
def test_a_match_between_two_accounts_is_not_resumed_at_one_keyboard(home, by_id):
    replay = Folder(home).record(getpass.getuser(), "bo", end=None)
    with Pty([*TTYCADE, "resume", *[replay] * by_id], home) as terminal:
        assert terminal.wait() == 1
        assert b"goes on only on its host, with bo" in terminal.output


def test_with_nothing_to_resume(home):
    with Pty([*TTYCADE, "resume"], home) as terminal:
        assert terminal.wait() == 1
        assert_restored(terminal)
        assert terminal.output.endswith(b"no unfinished game: start one with ttycade play\r\n")
        assert b"\x1b[?u" not in terminal.output  # its answer would be typed at the shell


def test_a_full_disk_shows_a_notice_and_the_game_goes_on(home):
    with started(home, *PLAY_2048, "--record", "/dev/full") as terminal:
        terminal.expect("Not saving: No space left on device")
        score_16(terminal)
        terminal.send("q")
        assert terminal.wait() == 0
    assert actions(*stored(home)) == ["left"]


def test_tmux_gets_its_screen_back(home, tmp_path):
    def tmux(*arguments):
        # A relative path, because a socket's may not be long.
        command = [need("tmux"), "-u", "-S", "./socket", "-f", os.devnull, *arguments]
        env = os.environ | {"SSH_CONNECTION": "tests", "SHELL": "/bin/sh"}
        return subprocess.check_output(command, cwd=tmp_path, env=env, text=True)

    def screen_with(text):
        deadline = time.monotonic() + PATIENCE
        while text not in (screen := tmux("capture-pane", "-p")):
            assert time.monotonic() < deadline, screen
            time.sleep(0.02)
        return screen, tmux("display", "-p", "#{alternate_on} #{cursor_flag}").strip()

    script = f"echo before; {shlex.join([*TTYCADE, *PLAY_2048])}; echo after $?; read _"
    tmux("new-session", "-d", "-x", "80", "-y", "24", script)
    try:
        screen, flags = screen_with("Score")
        assert ("before" in screen, flags) == (False, "1 0")
        tmux("send-keys", "Left", "q")
        screen, flags = screen_with("after")
        assert screen.rstrip() == "before\nContinue it with: ttycade resume\nafter 0"
        assert flags == "0 1"
    finally:
        tmux("kill-server")
    assert actions(*stored(home)) == ["left"]

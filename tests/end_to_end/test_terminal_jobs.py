"""Ctrl-Z under an interactive shell, and sleeping while there is nothing to do."""

import os
import shlex
import signal
import sys
from pathlib import Path

import pytest

from tests.support.playing import (
    PLAY_2048,
    assert_modes_undone,
    await_session,
    await_start,
    process_state,
    score_16,
    started,
    stored,
)
from tests.support.programs import TTYCADE, need
from tests.support.real_pty import KITTY, Pty
from tests.support.recordings import mashed
from ttycade.replay.playback import load

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


class Shell(Pty):
    """Bash with one job. It has no line editor, which would hide modes that were left wrong."""

    def __init__(self, home, *arguments, env=None):
        argv = [need("bash"), "--norc", "--noediting", "-i"]
        super().__init__(argv, home, env={"PS1": "ready> ", **(env or {})}, replies=KITTY)
        self.expect("ready>")
        self.send(shlex.join([*TTYCADE, *arguments]), "enter")
        self.until(lambda: b"\x1b[>31u" in self.output)
        self.job = os.tcgetpgrp(self._master)

    def __exit__(self, *_):
        if process_state(self.job) != "Z":
            os.killpg(self.job, signal.SIGKILL)
        super().__exit__()

    def await_stop(self):
        self.until(lambda: b"Stopped" in self.output and self.output.endswith(b"ready> "))
        assert process_state(self.job) == "T"
        assert_modes_undone(bytes(self.output))


@pytest.mark.parametrize("by_key", [True, False], ids=["Ctrl-Z", "SIGTSTP"])
def test_fg_comes_back_paused(by_key, home):
    with Shell(home, "play", "tetris") as shell:
        await_session(shell)
        if by_key:
            await_start(shell, *stored(home))
            shell.send("\x1b[122;5u")
        else:
            os.kill(shell.job, signal.SIGTSTP)
        shell.await_stop()
        stopped_ms = load(*stored(home)).end_ms
        shell.resize(100, 30)
        shell.send("bg; sleep 0.1; fg", "enter")
        shell.expect(r"\n.{47}Paused")
        shell.until(lambda: shell.output.count(b"\x1b[>31u") == 2)
        shell.send("q")
        shell.expect(r"ttycade resume")
        assert_modes_undone(bytes(shell.output))
    assert load(*stored(home)).end_ms == stopped_ms


def test_a_suspended_game_can_be_killed(home):
    with Shell(home, *PLAY_2048) as shell:
        shell.expect("Score")
        score_16(shell)
        shell.send("ctrl+z")
        shell.await_stop()
        shell.send("kill %1", "enter")
        shell.until(lambda: process_state(shell.job) == "Z")
    assert len(load(*stored(home)).times) == 1


@pytest.mark.parametrize("arguments", [(), PLAY_2048], ids=["menu", "game"])
def test_music_stops_for_ctrl_z_and_comes_back(arguments, home, tmp_path):
    (log := tmp_path / "log").touch()
    (player := tmp_path / "pw-play").write_text(f"#!/bin/sh\necho $$ >> {log}\nexec sleep 60\n")
    player.chmod(0o755)

    def playing():
        return any(process_state(pid) != "Z" for pid in log.read_text().split())

    env = {
        "SSH_CONNECTION": None,
        "PATH": f"{tmp_path}:{os.environ['PATH']}",
        "TMPDIR": str(tmp_path),
    }
    with Shell(home, *arguments, env=env) as shell:
        shell.until(playing)
        shell.send("ctrl+z")
        shell.await_stop()
        shell.until(lambda: not playing())
        shell.send("fg", "enter")
        if arguments:
            shell.expect("Paused")
            shell.send("p")
        shell.until(playing)
        shell.send("ctrl+c")
        shell.until(lambda: not playing())


def assert_falls_asleep(terminal):
    """Whatever it still has to finish, a second then passes with no output and no wake-up."""

    def switches():
        statuses = Path(f"/proc/{terminal.pid}/task").glob("*/status")
        return [line for s in statuses for line in s.read_text().splitlines() if "ctxt" in line]

    def slept():
        before = switches()
        return not terminal.drain(0.2) and switches() == before

    terminal.until(lambda: all(slept() for _ in range(6)))
    assert process_state(terminal.pid) == "S"


def test_nothing_wakes_a_pause_or_2048_at_rest(home, tmp_path):
    (path := tmp_path / "a").write_bytes(mashed("tetris"))
    with (
        started(home, "play", "tetris") as paused,
        started(tmp_path / "second", *PLAY_2048) as resting,
        started(tmp_path / "third", "replay", path) as viewer,
    ):
        paused.send("p")
        viewer.send("space")
        score_16(resting)
        paused.expect("Paused")
        viewer.expect("Paused")
        for terminal in (paused, viewer, resting):
            assert_falls_asleep(terminal)


@pytest.mark.parametrize("code", ["113;1", "122;5"], ids=["Q", "Ctrl-Z"])
def test_a_release_in_flight_never_reaches_the_shell(code, home):
    with Shell(home, *PLAY_2048) as shell:
        await_session(shell)
        shell.replies.clear()
        shell.send(f"\x1b[{code}u")
        shell.until(lambda: b"\x1b[<u" in shell.output)
        shell.drain(0.2)  # the link's round trip
        shell.send(f"\x1b[{code}:3u", "\x1b[?62c")
        shell.until(lambda: shell.output.endswith(b"ready> "))
        shell.send("echo $((6 * 7))", "enter")
        shell.expect("(?m)^42")
        assert b":3u" not in shell.output

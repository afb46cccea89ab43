"""The real helper process, with scripts on PATH standing in for the system's players."""

import os
import shutil
import signal
import subprocess
import sys
import time
import wave
from pathlib import Path
from typing import NamedTuple

import pytest

from ttycade import Tune
from ttycade.sound import helper
from ttycade.sound.jukebox import Jukebox

SLEEP = shutil.which("sleep")
PLAYS, FAILS = f"exec {SLEEP} 60", "exit 1"
# Told apart by their lengths, in seconds.
TITLE, TETRIS, SNAKE, STEP, SCORE, OVER = (Tune(1000, "A4 " * n) for n in range(1, 7))


class Call(NamedTuple):
    player: str
    pid: int
    helper_pid: int
    file: Path

    @property
    def seconds(self):
        with wave.open(str(self.file)) as file:
            return file.getnframes() / file.getframerate()


class Players:
    def __init__(self, folder):
        self.folder, self.log = folder, folder / "log"
        self.log.touch()

    def add(self, name, then):
        script = self.folder / name
        script.write_text(f'#!/bin/sh\necho "{name} $$ $PPID $1" >> "{self.log}"\n{then}\n')
        script.chmod(0o755)
        return str(script)

    def calls(self, at_least=0):
        wait_until(lambda: self.log.read_text().count("\n") >= at_least)
        rows = [line.split(" ", 3) for line in self.log.read_text().splitlines()]
        return [Call(name, int(pid), int(parent), Path(file)) for name, pid, parent, file in rows]


def wait_until(holds):
    deadline = time.monotonic() + 20
    while not holds():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def has_ended(pid):
    try:
        os.kill(pid, 0)
        # An orphan stays a zombie where nothing reaps it, as in some containers.
        return sys.platform == "linux" and ") Z " in Path(f"/proc/{pid}/stat").read_text()
    except (ProcessLookupError, FileNotFoundError):
        return True


@pytest.fixture
def players(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    return Players(tmp_path)


@pytest.fixture
def jukebox(players):
    box = Jukebox()
    yield box
    box.close()


def test_with_no_player_no_process_is_started(jukebox, monkeypatch):
    started = []
    monkeypatch.setattr(subprocess, "Popen", lambda *args, **_: started.append(args))
    jukebox.loop(TITLE)
    jukebox.play(SCORE)
    assert started == []


def test_music_starts_once_changes_and_stops(jukebox, players):
    players.add("aplay", PLAYS)
    players.add("paplay", PLAYS)
    jukebox.loop(TETRIS)
    [first] = players.calls(1)
    assert (first.player, first.file.read_bytes()[:4]) == ("paplay", b"RIFF")
    jukebox.loop(TETRIS)
    jukebox.loop(SNAKE)
    second = players.calls(2)[1]
    assert has_ended(first.pid)
    jukebox.loop(None)
    wait_until(lambda: has_ended(second.pid))
    assert [call.seconds for call in players.calls()] == [2, 3]


def test_an_effect_does_not_pile_up_on_itself(jukebox, players):
    players.add("aplay", PLAYS)
    jukebox.play(STEP)
    players.calls(1)
    for tune in [STEP] * 500 + [Tune(100, "H9 no notes"), Tune(10**9, "A4"), OVER]:
        jukebox.play(tune)
    assert [call.seconds for call in players.calls(2)] == [4, 6]


def test_failing_players_are_each_tried_once(jukebox, players):
    for name in ("pw-play", "paplay", "afplay"):
        players.add(name, FAILS)
    jukebox.play(SCORE)
    last = players.calls(3)[-1]
    wait_until(lambda: has_ended(last.helper_pid))
    jukebox.loop(TITLE)
    jukebox.play(SCORE)
    assert [call.player for call in players.calls()] == ["pw-play", "paplay", "afplay"]
    assert not last.file.parent.exists()


@pytest.mark.parametrize(("ms", "loops"), [(2, True), (9000, False)])
def test_a_tune_loops_unless_it_ended_much_too_soon(players, tmp_path, ms, loops):
    deck, tune = helper.Deck([players.add("aplay", f"{SLEEP} 0.01")], tmp_path), Tune(ms, "-")
    deck.obey([("music", tune)])
    deck._playing[tune].process.wait()
    deck.collect()
    assert (tune in deck._playing) == loops
    deck.stop_all()


def test_a_player_that_hangs_is_replaced_by_the_next(jukebox, players):
    players.add("pw-play", PLAYS)
    players.add("aplay", PLAYS)
    jukebox.loop(OVER)
    players.calls(1)
    jukebox.play(Tune(10, "A4"))
    music, effect, replacement = players.calls(3)
    assert (music.player, replacement.player, replacement.file) == ("pw-play", "aplay", music.file)
    wait_until(lambda: has_ended(music.pid) and has_ended(effect.pid))


def test_closing_stops_everything_for_good(jukebox, players):
    players.add("aplay", PLAYS)
    jukebox.play(OVER)
    [call] = players.calls(1)
    jukebox.close()
    jukebox.play(STEP)
    wait_until(lambda: has_ended(call.helper_pid))
    assert has_ended(call.pid)
    assert not call.file.parent.exists()
    assert len(players.calls()) == 1


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGHUP])
def test_sound_does_not_outlive_a_killed_program(players, number):
    players.add("aplay", PLAYS)
    code = f"from ttycade.sound.jukebox import *; Jukebox().play({OVER}); input()"
    command = [sys.executable, "-c", code]
    with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as program:
        [call] = players.calls(1)
        os.killpg(program.pid, number)
    wait_until(lambda: has_ended(call.helper_pid))
    assert has_ended(call.pid)
    assert not call.file.parent.exists()


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_players_do_not_outlive_a_killed_helper(jukebox, players, number):
    players.add("aplay", PLAYS)
    jukebox.play(OVER)
    [call] = players.calls(1)
    os.kill(call.helper_pid, number)
    wait_until(lambda: has_ended(call.pid))
    jukebox.play(STEP)
    assert len(players.calls()) == 1

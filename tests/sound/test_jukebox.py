"""The real helper process, with scripts on PATH standing in for the system's players."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import pytest

from ttycade.sound import Jukebox, helper

SLEEP = shutil.which("sleep")
PLAYS, FAILS = f"exec {SLEEP} 60", "exit 1"


class Call(NamedTuple):
    player: str
    pid: int
    helper_pid: int
    file: Path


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
    jukebox.music("title")
    jukebox.effect("score")
    assert started == []


def test_music_starts_once_changes_and_stops(jukebox, players):
    players.add("aplay", PLAYS)
    players.add("paplay", PLAYS)
    jukebox.music("tetris")
    [first] = players.calls(1)
    assert (first.player, first.file.read_bytes()[:4]) == ("paplay", b"RIFF")
    jukebox.music("tetris")
    jukebox.music("snake")
    second = players.calls(2)[1]
    assert has_ended(first.pid)
    jukebox.music(None)
    wait_until(lambda: has_ended(second.pid))
    assert [call.file.stem for call in players.calls()] == ["tetris", "snake"]


def test_an_effect_does_not_pile_up_on_itself(jukebox, players):
    players.add("aplay", PLAYS)
    jukebox.effect("step")
    players.calls(1)
    for name in ["step"] * 500 + ["no such effect", "over"]:
        jukebox.effect(name)
    assert [call.file.stem for call in players.calls(2)] == ["step", "over"]


def test_failing_players_are_each_tried_once(jukebox, players):
    for name in ("pw-play", "paplay", "afplay"):
        players.add(name, FAILS)
    jukebox.effect("score")
    last = players.calls(3)[-1]
    wait_until(lambda: has_ended(last.helper_pid))
    jukebox.music("title")
    jukebox.effect("score")
    assert [call.player for call in players.calls()] == ["pw-play", "paplay", "afplay"]
    assert not last.file.parent.exists()


@pytest.mark.parametrize(("shortest_s", "loops"), [(0, True), (60, False)])
def test_a_tune_loops_unless_it_ended_at_once(players, tmp_path, monkeypatch, shortest_s, loops):
    monkeypatch.setattr(helper, "SHORTEST_LOOP_S", shortest_s)
    (tmp_path / "title.wav").touch()
    deck = helper.Deck([players.add("aplay", "exit 0")], tmp_path)
    deck.obey(["music title"])
    deck._playing["title"].process.wait()
    deck.collect()
    assert ("title" in deck._playing) == loops
    deck.stop_all()


def test_closing_stops_everything_for_good(jukebox, players):
    players.add("aplay", PLAYS)
    jukebox.effect("over")
    [call] = players.calls(1)
    jukebox.close()
    jukebox.effect("step")
    wait_until(lambda: has_ended(call.helper_pid))
    assert has_ended(call.pid)
    assert not call.file.parent.exists()
    assert len(players.calls()) == 1


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGHUP])
def test_sound_does_not_outlive_a_killed_program(players, number):
    players.add("aplay", PLAYS)
    code = "from ttycade.sound import Jukebox; Jukebox().effect('over'); input()"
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
    jukebox.effect("over")
    [call] = players.calls(1)
    os.kill(call.helper_pid, number)
    wait_until(lambda: has_ended(call.pid))
    jukebox.effect("step")
    assert len(players.calls()) == 1

"""Real commands get real signals while they write."""

import os
import signal
import subprocess
import sys

import pytest

from tests.support.data_folders import Folder, run
from ttycade.errors import UserError

# The process stops itself at its first call of a function, so that the signal meets it there.
STOPPING = """
import os, shutil, signal, sys
from pathlib import Path
from ttycade import files
from ttycade.cli.app import run
from ttycade.config import editing
from ttycade.replay import recorder

signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)

def stop_in(owner, name):
    real = getattr(owner, name)
    def stopping(*arguments, **keywords):
        setattr(owner, name, real)
        os.kill(os.getpid(), signal.SIGSTOP)
        return real(*arguments, **keywords)
    setattr(owner, name, stopping)
"""
WRITERS = {
    "backup": ("shutil, 'copy2'", "sys.exit(run(['admin', 'backup', 'out']))"),
    "cast": ("os, 'fsync'", "sys.exit(run(['export', '../game.replay', '-o', 'out.cast']))"),
    "svg": ("os, 'fsync'", "sys.exit(run(['export', '../game.replay', '-o', 'out.svg']))"),
    "sim": ("os, 'fsync'", "sys.exit(run(['sim', '2048', '--record', 'out']))"),
    "config": ("os, 'fsync'", "editing.save(Path('out'), 'ann', {('bell',): 'on'})"),
    "secret": ("os, 'fsync'", "files.secret(Path('out'), lambda: b'secret')"),
}


@pytest.fixture
def place(home, tmp_path):
    """An empty folder to write in, beside an arcade and a replay."""
    (folder := Folder(home)).play("ann")
    folder.database.close()
    run("sim", "2048", "--record", tmp_path / "game.replay")
    (tmp_path / "place").mkdir()
    return tmp_path / "place"


def start(place, code):
    return subprocess.Popen([sys.executable, "-c", STOPPING + code], cwd=place)


def wait_until_stopped(process):
    assert os.WIFSTOPPED(os.waitpid(process.pid, os.WUNTRACED)[1])


def interrupt(process, number):
    wait_until_stopped(process)
    process.send_signal(number)
    process.send_signal(signal.SIGCONT)


def names(place):
    return [name for name in os.listdir(place) if not name.endswith(".lock")]


@pytest.mark.parametrize(
    ("writer", "number"),
    [
        *((writer, signal.SIGTERM) for writer in WRITERS),
        *((writer, n) for writer in ("backup", "cast") for n in (signal.SIGINT, signal.SIGHUP)),
    ],
)
def test_a_signal_leaves_nothing(place, writer, number):
    where, write = WRITERS[writer]
    interrupt(process := start(place, f"stop_in({where})\n{write}"), number)
    assert process.wait(60) == (1 if number == signal.SIGINT else -number)
    assert names(place) == []


@pytest.mark.parametrize("writer", ["backup", "cast", "secret"])
def test_after_kill_9_there_is_only_a_draft_which_the_next_run_clears(place, writer):
    where, write = WRITERS[writer]
    wait_until_stopped(process := start(place, f"stop_in({where})\n{write}"))
    process.kill()
    process.wait(60)
    (draft,) = names(place)
    assert start(place, write).wait(60) == 0
    (whole,) = names(place)
    assert draft == f".{whole}.draft"


def test_a_second_ctrl_c_does_not_stop_the_cleaning_up(place):
    where, write = WRITERS["backup"]
    process = start(place, f"stop_in({where})\nstop_in(shutil, 'rmtree')\n{write}")
    interrupt(process, signal.SIGINT)
    interrupt(process, signal.SIGINT)
    assert (process.wait(60), names(place)) == (1, [])


def test_nohup_is_respected(place):
    where, write = WRITERS["backup"]
    code = f"signal.signal(signal.SIGHUP, signal.SIG_IGN)\nstop_in({where})\n{write}"
    interrupt(process := start(place, code), signal.SIGHUP)
    assert (process.wait(60), names(place)) == (0, ["out"])


def test_ctrl_c_while_sim_plays_keeps_the_earlier_recording(place):
    (place / "out").write_bytes(before := (place.parent / "game.replay").read_bytes())
    sim = "sys.exit(run('sim snake --bot easy --until 60000 --record out'.split()))"
    process = start(place, f"stop_in(recorder.Recorder, 'checkpoint')\n{sim}")
    interrupt(process, signal.SIGINT)
    assert (process.wait(60), names(place)) == (1, ["out"])
    assert (place / "out").read_bytes() == before


def test_a_backup_holds_every_folder_but_no_draft_and_no_earlier_backup(place, home):
    (home / "later" / "inner").mkdir(parents=True)
    (home / "later" / "inner" / "small").write_text("kept")
    (home / "later" / ".small.draft").write_text("half")
    for name in ("first", "second"):
        run("admin", "backup", home / "backups" / name)
    copy = home / "backups" / "second"
    assert os.listdir(copy / "later") == ["inner"]
    assert (copy / "later" / "inner" / "small").read_text() == "kept"
    assert os.listdir(copy / "backups") == []


def test_a_backup_into_an_empty_folder(place, monkeypatch):
    monkeypatch.chdir(place)
    with pytest.raises(UserError, match="name a new folder inside it"):
        run("admin", "backup", ".")
    monkeypatch.chdir(place.parent)
    place.chmod(0o750)
    run("admin", "backup", place)
    assert (place / "arcade.sqlite3").exists() and place.stat().st_mode & 0o777 == 0o750

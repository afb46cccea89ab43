"""The first frame is painted before trio and the store are loaded, and nothing is lost to that."""

import contextlib
import getpass
import os
import shutil
import signal
import sqlite3
import sys

import pytest

from tests.support.playing import PLAY_2048, actions, assert_restored, await_session, stored
from tests.support.programs import ROOT
from tests.support.real_pty import Pty
from ttycade.replay.playback import load

HELD_UP = """
import os, sys, time

class Hold:
    def find_spec(self, name, *_):
        while name in ("trio._core", "sqlite3") and not os.path.exists(os.environ["GO"]):
            time.sleep(0.01)
        if name == os.environ.get("MISSING"):
            raise ImportError(name)

sys.meta_path.insert(0, Hold())
from ttycade.cli import main
main()
"""


@pytest.fixture
def early(home, tmp_path):
    """The command, held up at its first frame until `go_on()`."""

    @contextlib.contextmanager
    def start(*arguments, showing="Score", **env):
        argv = [sys.executable, "-P", "-c", HELD_UP, *arguments]
        with Pty(argv, home, env={"GO": str(tmp_path / "go"), **env}) as terminal:
            terminal.go_on = (tmp_path / "go").touch
            terminal.expect(showing)
            terminal.drain(0.05)
            yield terminal

    return start


def cells(terminal, columns):
    """Less the first and the last row, where notices go."""
    buffer = terminal.screen.buffer
    found = (buffer[y][x] for y in range(1, 23) for x in columns)
    return [cell._replace(fg="") if cell.data == " " else cell for cell in found]


@pytest.mark.parametrize(
    ("game", "columns"),
    [("tetris", [*range(30), *range(51, 80)]), ("2048", range(80))],  # less the countdown
)
def test_it_is_the_games_own_first_frame_with_the_players_settings(game, columns, early, home):
    home.mkdir(exist_ok=True)
    (home / "config.toml").write_text(
        f'[players."{getpass.getuser()}"]\nascii = true\ntheme = "light"\neffects = false\n'
    )
    with early("play", game) as terminal:
        first = cells(terminal, columns)
        assert terminal.text().isascii() and not stored(home)
        terminal.go_on()
        await_session(terminal)
        terminal.until(lambda: cells(terminal, columns) == first)
    assert load(*stored(home)).header.unranked is None


def test_keys_that_were_typed_at_it_lead_through_the_welcome(early):
    with early(showing="") as terminal:
        terminal.until(lambda: any(cell.bg != "default" for cell in cells(terminal, [40])))
        terminal.send("q")
        terminal.go_on()
        assert terminal.wait() == 0
        assert_restored(terminal)


def test_its_seed_is_for_one_game(early, home):
    with early("play", "2048") as terminal:
        terminal.send("r")
        terminal.go_on()
        terminal.until(lambda: len(stored(home)) == 2)
        terminal.send("ctrl+c")
        assert terminal.wait() == 0
    first, second = (load(path).header for path in stored(home))
    assert first.setup.seed != second.setup.seed


@pytest.mark.parametrize("ending", ["q", "ctrl+c", signal.SIGTERM, signal.SIGHUP], ids=repr)
def test_keys_are_played_though_the_program_is_ended_meanwhile(ending, early, home):
    with early(*PLAY_2048) as terminal:
        terminal.send("left", "down")
        if isinstance(ending, str):
            terminal.send(ending)
        else:
            os.kill(terminal.pid, ending)
        terminal.go_on()
        assert terminal.wait() == 0
        assert_restored(terminal)
        assert terminal.output.endswith(b"Continue it with: ttycade resume\r\n")
    assert actions(*stored(home)) == ["left", "down"]


def test_a_hang_up_meanwhile(early, home):
    with early(*PLAY_2048) as terminal:
        terminal.hang_up()
        terminal.go_on()
        assert terminal.wait() == 0
    assert load(*stored(home)).marks[-1].name == "quit"


def test_a_resize_meanwhile(early):
    with early(*PLAY_2048) as terminal:
        terminal.resize(20, 8)
        terminal.go_on()
        terminal.expect("too small")


def test_a_failure_to_load_the_rest_gives_the_terminal_back(early):
    with early(*PLAY_2048, MISSING="sqlite3") as terminal:
        terminal.go_on()
        assert terminal.wait() == 1
        assert_restored(terminal)
        assert (
            b"ttycade: crashed (ImportError('sqlite3'))" in terminal.output.rpartition(b"\x1b")[2]
        )


def test_a_database_that_is_too_new(early, home):
    home.mkdir(exist_ok=True)
    with contextlib.closing(sqlite3.connect(home / "arcade.sqlite3")) as database:
        database.execute("PRAGMA user_version = 99")
    with early(*PLAY_2048) as terminal:
        terminal.go_on()
        assert terminal.wait() == 1
        assert_restored(terminal)
        assert terminal.output.endswith(b"from a newer ttycade (version 99): upgrade\r\n")


def test_a_data_folder_that_cannot_be_made(early, tmp_path):
    (tmp_path / "file").touch()
    with early(*PLAY_2048, TTYCADE_HOME=str(tmp_path / "file" / "data")) as terminal:
        terminal.send("left")
        terminal.go_on()
        terminal.expect(r"Score +16\b")
        terminal.expect("Not saving: ")


def test_a_data_folder_that_is_upgraded_meanwhile(early, home):
    shutil.copytree(ROOT / "tests" / "released" / "v1", home, dirs_exist_ok=True)
    (home / "config.toml").unlink()  # it requires a login
    before = set(stored(home))
    with early(*PLAY_2048) as terminal:
        terminal.send("left", "ctrl+c")
        terminal.go_on()
        assert terminal.wait() == 0
    assert actions(*set(stored(home)) - before) == ["left"]

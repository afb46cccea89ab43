"""Games that are not installed: in a file, in a module, or in a script of their own."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.recordings import ttycade

GAME = """\
import functools
from dataclasses import dataclass
from ttycade import Board, GameSpec, SideBySide

print("loaded", file=open("loads", "a"))

@functools.cache
def worth(count):
    return 1 + worth(count - 1) if count else 0

@dataclass
class Purse:
    coins: int = 0

class Counter(Board):
    def __init__(self):
        self.purse = Purse()

    def apply(self, now_ms, action, edge):
        self.purse.coins += 1
        self.score = worth(self.purse.coins)
        self.over = self.score == 3

    def facts(self):
        return {"score": self.score}

SPEC = GameSpec(
    id="count", title="Count", actions={"add": "add"}, keys={"add": "a"},
    create=lambda setup: SideBySide([Counter()]),
    draw=lambda board, canvas, view: canvas.text(0, 0, f"Score {board.score}"),
    size=lambda board: (10, 1),
    bot=lambda game, *_: [(7 + game.boards[0].purse.coins, "add")],
)
"""
USE_WORKERS = """
import contextlib, pathlib, trio, ttycade
from ttycade.engine import bots, catalog
from ttycade.replay.timeline import Timeline
from ttycade.runtime import replay_jobs
from ttycade.runtime.workers import Workers

async def go():
    run = ttycade.start(SPEC)
    run.advance(5)
    run.apply("add")
    run.save("a.replay")
    with contextlib.closing(Workers()) as workers, catalog.including(SPEC):
        line = Timeline(await workers.compute(replay_jobs.survey_file, pathlib.Path("a.replay")))
        line.seek(5)
        assert line.spec is SPEC and line.simulation.result() == run.result()
        setup, snapshot = line.simulation.setup, line.simulation.snapshot()
        print(await workers.compute(bots.think_from, SPEC, setup, snapshot, 0, "best"))

trio.run(go)
"""


@pytest.fixture(autouse=True)
def game_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("count.py").write_text(GAME)


def python(script, *arguments, **environment):
    Path("script.py").write_text(script)
    environment = {**os.environ, "TTYCADE_HOME": "", **environment}
    argv = [sys.executable, "script.py", *arguments]
    return subprocess.run(argv, capture_output=True, text=True, env=environment)


def test_a_file_is_simulated_verified_and_exported():
    done = ttycade("sim", "./count.py", "--bot", "best", "--record", "a.replay")
    assert json.loads(done.stdout)["seats"] == [{"score": 3}]
    refusal = ttycade("verify", "a.replay").stderr
    assert "needs the game 'count'" in refusal and "add --game FILE.py" in refusal
    piped = ttycade("verify", "-", "--game", "count.py", stdin=Path("a.replay").read_bytes())
    assert "ok, finished" in piped.stdout
    ttycade("export", "a.replay", "--game", "./count.py", "-o", "a.svg")
    assert "Score" in Path("a.svg").read_text()
    assert sorted(os.listdir()) == ["a.replay", "a.svg", "count.py", "loads"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("x = 1\nimport nothing\n", "bad.py:2, in <module>: ModuleNotFoundError"),
        ("\n\ndef (\n", "bad.py:3: SyntaxError"),
        ("", "it has no SPEC"),
        ("SPEC = 1", "not a GameSpec"),
    ],
)
def test_a_bad_file_is_named_with_its_line(source, cause):
    Path("bad.py").write_text(source)
    done = ttycade("sim", "bad.py")
    assert done.returncode == 1 and cause in done.stderr


@pytest.mark.parametrize(
    "start",
    [
        GAME,
        "from count import SPEC",
        "from ttycade.engine import catalog; SPEC = catalog.from_command_line('count.py')",
    ],
    ids=["script", "module", "file"],
)
def test_workers_seek_and_think_for_it(start):
    done = python(start + USE_WORKERS)
    assert (done.stdout, done.stderr) == ("[(8, 'add')]\n", "")
    if start == GAME:
        assert Path("loads").read_text() == "loaded\n", "a script is never run again"


def test_main_is_the_command_for_just_those_games():
    script = GAME + "import ttycade\nprint('status', ttycade.main(SPEC, name='abacus'))"
    listed = python(script, "games").stdout
    assert listed.startswith("count: Count") and "tetris" not in listed
    assert listed.endswith("status 0\n")
    refused = python(script, "sim", "tetris")
    assert refused.stderr.startswith("abacus: the game 'tetris' is not installed")
    assert refused.stdout == "status 1\n"
    assert python(script, "dance").stderr.startswith("Usage: abacus")
    assert "abacus serve once" in python(script, "admin", "bans", TTYCADE_HOME="none").stderr


def test_main_has_a_data_folder_of_its_own_name(tmp_path):
    script = GAME + "import ttycade\nttycade.main(SPEC, name='abacus')"
    (folder := tmp_path / "data" / "abacus" / "replays").mkdir(parents=True)
    ttycade("sim", "count.py", "--record", folder / "count-1.replay")
    done = python(script, "verify", "count-1", XDG_DATA_HOME=str(tmp_path / "data"))
    assert "ok, unfinished" in done.stdout


@pytest.mark.parametrize("command", ["sim 2048 --record -", "export a.replay -o -", "replay -"])
def test_a_dash_is_never_a_file(command):
    done = ttycade(*command.split())
    assert done.returncode == 2 and "- cannot be used here" in done.stderr
    assert not Path("-").exists()


def changed(old, new):
    Path("count.py").write_text(GAME.replace(old, new))


def test_a_desync_names_the_fact_the_time_and_the_input_and_still_gives_its_script():
    ttycade("sim", "count.py", "--bot", "best", "--record", "a.replay")
    changed("worth(self.purse.coins)", "self.purse.coins ** 2")
    done = ttycade("inspect", "a.replay", "--game", "count.py", "--script")
    assert "0:00.01" in done.stderr
    assert "after input 2 (15 0 add tap): seat 0's score is 4, not 2" in done.stderr
    assert done.stdout.splitlines()[2:] == ["7 0 add", "15 0 add", "24 0 add"]


def test_a_crash_names_the_authors_line_and_keeps_the_replay(home):
    changed("self.purse.coins += 1", "print('adding'); 1 / 0")
    done = ttycade("sim", "count.py", "--bot", "best", "--record", "a.replay")
    assert done.stdout == "" and done.stderr.startswith("adding\nttycade: crashed (count: ")
    assert "count.py:20, in apply: ZeroDivisionError" in done.stderr
    assert not (home / "crash.log").exists()
    done = ttycade(
        "inspect", "a.replay", "--game", "count.py", "--script", env={"TTYCADE_DEBUG": "log"}
    )
    assert done.stdout.endswith("7 0 add\n") and Path("log").read_text() == "adding\n"
    done = ttycade("verify", "a.replay", "--game", "count.py", env={"TTYCADE_DEBUG": "log"})
    assert done.returncode == 1 and "Traceback" in Path("log").read_text()

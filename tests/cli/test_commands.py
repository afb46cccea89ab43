import json
import os
import shlex
import subprocess
import sysconfig
from importlib.metadata import version

import pytest

from tests.support.programs import TTYCADE, need
from tests.support.real_pty import Pty
from tests.support.recordings import GAMES, mashed, record, ttycade
from ttycade import simulate
from ttycade.engine import catalog


def output(*arguments, **options):
    done = ttycade(*arguments, **options)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_version():
    assert output("--version") == f"ttycade {version('ttycade')}\n"


def test_games_lists_every_mode_option_and_action():
    words = output("games", env={"PYTHONIOENCODING": "ascii"}).split()
    for spec in catalog.games():
        options = {option.name for mode in spec.modes for option in mode.options}
        assert {*spec.actions, *options, *(mode.name for mode in spec.modes)} <= set(words)


@pytest.mark.parametrize("command", ["--help", "sim tetris --bot easy --until 900", "verify {}"])
def test_headless_commands_load_no_terminal_machinery(command, tmp_path):
    (path := tmp_path / "a.replay").write_bytes(record("snake"))
    done = ttycade(*command.format(path).split(), env={"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0
    assert loaded & {"click", "trio", "blessed", "asyncssh"} == {"click"}


def test_sim_is_simulate_and_records_only_where_told(tmp_path, home):
    inputs, path = [(900, 0, "hard"), (0, 0, "left", "press"), (5000, 0, "hard")], tmp_path / "a"
    script = "\n".join(" ".join(map(str, row)) for row in inputs).encode()
    options = ("--mode", "dig", "--seed", 3, "--until", 2000, "--record", path)
    result = json.loads(output("sim", "tetris", "--inputs", "-", *options, stdin=script))
    assert result == simulate(
        "tetris", seed=3, options={"mode": "dig"}, inputs=inputs, until_ms=2000
    )
    recorded = json.loads(output("inspect", path, "--json"))
    assert recorded.items() >= result.items()
    assert recorded["inputs"] == [[0, 0, "left", "press"], [900, 0, "hard", "tap"]]
    assert (recorded["status"], recorded["names"]) == ("unfinished", ["Player 1"])
    assert result["hash"] in output("inspect", path)
    assert not home.exists()


@pytest.mark.parametrize("game", GAMES)
def test_a_script_names_the_command_that_plays_it_again(game, tmp_path):
    (path := tmp_path / "a.replay").write_bytes(mashed(game, players=2))
    script = output("inspect", path, "--script")
    _, _, *command = shlex.split(script.splitlines()[0])
    again = json.loads(output(*command, stdin=script.encode()))
    assert json.loads(output("inspect", path, "--json")).items() >= again.items()


@pytest.mark.parametrize("game", GAMES)
def test_a_bot_plays_the_same_game_every_time(game):
    command = ("sim", game, "--seed", 5, "--bot", "normal", "--until", 15_000)
    first, second = (output(*command, env={"PYTHONHASHSEED": seed}) for seed in "12")
    assert first == second
    assert json.loads(first)["seats"][0]["score"] > 0


def test_verify_gives_a_line_each_and_goes_on_after_a_failure(tmp_path):
    files = {
        "a": (b"junk", "FAILED, it is not a ttycade replay"),
        "b": (record("snake", until_ms=60_000), "ok, finished, snake solo"),
        "c": (mashed("2048"), "ok, unfinished"),
        "d": (mashed("2048")[:-1], "ok, torn"),
    }
    (folder := tmp_path / "deep" / "er").mkdir(parents=True)
    for name, (data, _) in files.items():
        (folder / f"{name}.replay").write_bytes(data)
    done = ttycade("verify", tmp_path)
    for line, (name, (_, verdict)) in zip(done.stdout.splitlines(), files.items(), strict=True):
        assert line.startswith(f"{folder / name}.replay: {verdict}")
    assert done.returncode == 1
    assert done.stderr.startswith("ttycade: 1 of 4 failed")
    (folder / "a.replay").unlink()
    assert len(output("verify", tmp_path).splitlines()) == 3


def test_a_long_verify_shows_progress_only_on_a_tty(tmp_path, home):
    (path := tmp_path / "a").write_bytes(record("2048", [(70_000, 0, "up")], until_ms=10**7))
    assert "verifying" not in output("verify", path)
    with Pty([*TTYCADE, "verify", path], home) as terminal:
        assert terminal.wait() == 0
        assert b"verifying: 50%" in terminal.output
        assert "verifying" not in terminal.text()


def test_a_replay_may_come_down_a_pipe():
    assert "ok, unfinished" in output("verify", "/dev/stdin", stdin=mashed("2048"))


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("ver", "verify"),
        ("play s", "snake"),
        ("sim snake --mode d", "duel"),
        ("play --ra", "--race"),
    ],
)
def test_completion_in_bash(typed, offered):
    script = f"""
        eval "$(_TTYCADE_COMPLETE=bash_source ttycade)"
        COMP_WORDS=(ttycade {typed}); COMP_CWORD={len(typed.split())}
        _ttycade_completion ttycade; echo "${{COMPREPLY[@]}}"
    """
    env = os.environ | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}
    assert subprocess.check_output([need("bash"), "-c", script], env=env).decode() == f"{offered}\n"

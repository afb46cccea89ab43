"""A wheel, a git URL and the tutorial's game, each installed outside the checkout."""

import json
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import zipfile

import pytest

from tests.support.hosting import press_until
from tests.support.programs import ROOT, need, strict
from tests.support.real_pty import Pty

BROKEN_PLUGINS = """\
[ttycade.games]
absent = no_such_module:SPEC
nonsense = os:sep
misnamed = catch:SPEC
"""


class Environment:
    """A venv that borrows this one's dependencies, so that no test needs the network."""

    def __init__(self, folder):
        self.folder, self.home = folder, folder / "home"
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "venv"], check=True)
        self.bin = folder / "venv" / "bin"
        [self.packages] = (folder / "venv").glob("lib/*/site-packages")
        borrowed = folder / "borrowed"
        borrowed.mkdir()
        for package in (ROOT / sysconfig.get_path("purelib")).iterdir():
            if "ttycade" not in package.name:
                (borrowed / package.name).symlink_to(package)
        (self.packages / "borrowed.pth").write_text(str(borrowed))

    def run(self, program, *arguments, check=True):
        env = strict({"TTYCADE_HOME": str(self.home), "PATH": "/usr/bin:/bin:/usr/local/bin"})
        argv = [self.bin / program, *map(str, arguments)]
        done = subprocess.run(argv, cwd=self.folder, env=env, capture_output=True, text=True)
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done

    def pip(self, *arguments):
        self.run(
            "python", "-m", "pip", *arguments, "--no-deps", "--no-build-isolation", "--no-index"
        )

    def terminal(self, *arguments):
        return Pty([self.bin / "ttycade", *arguments], self.home)


@pytest.fixture
def source(tmp_path):
    copy = tmp_path / "source"
    for folder in ("core", "games"):
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, copy)
    return copy


def tutorial_files():
    page = (ROOT / "docs" / "writing-a-game.md").read_text()
    return dict(re.findall(r"```\w+\n# (\S+)\n(.*?)```", page, re.DOTALL))


def serve_and_join(environment):
    ssh = [need("ssh"), "-F", "/dev/null", "-oIdentityAgent=none", "-oIdentityFile=none"]
    ssh += ["-oStrictHostKeyChecking=no", "-oUserKnownHostsFile=/dev/null"]
    with environment.terminal("serve", "--port", "0") as host:
        port = host.expect(r"listening on 127\.0\.0\.1:(\d+)")[1]
        request = "guest@127.0.0.1", "play", "tetris"
        with (
            Pty([*ssh, "-p", port, "-t", *request], environment.folder) as plain,
            environment.terminal("join", "-p", port, "--ssh", shlex.join(ssh), *request) as joined,
        ):
            for guest in (plain, joined):
                press_until(guest, "space", r"Score\D+[1-9]")


def test_a_wheel_plays_replays_serves_and_joins(tmp_path, source):
    environment = Environment(tmp_path)
    environment.pip("wheel", source)
    [wheel] = tmp_path.glob("ttycade-*.whl")
    files = {str(path.relative_to(top)) for top in source.iterdir() for path in top.rglob("*.*")}
    assert {"ttycade/py.typed", "ttycade_games/py.typed"} <= files
    assert files <= set(zipfile.ZipFile(wheel).namelist())  # templates too
    environment.pip("install", wheel)
    shutil.rmtree(source)
    where = environment.run("python", "-c", "import ttycade; print(ttycade.__file__)").stdout
    assert where.startswith(str(environment.packages))

    with environment.terminal(
        "play", "2048", "--seed", "1", "--record", tmp_path / "game.replay"
    ) as game:
        game.expect("Score")
        game.send("left", "down", "right", "up", "q")
        assert game.wait() == 0
    with environment.terminal("replay", tmp_path / "game.replay") as viewer:
        viewer.expect("End")
    serve_and_join(environment)


def test_the_tutorials_game_works_beside_an_install_from_git(tmp_path, source):
    git = [need("git"), "-C", source, "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for step in (["init"], ["add", "."], ["commit", "-m", "all"]):
        subprocess.run([*git, *step], check=True, capture_output=True)
    environment = Environment(tmp_path)
    environment.pip("install", f"git+file://{source}")
    serve_and_join(environment)
    shutil.rmtree(environment.home)
    (tmp_path / "catch").mkdir()
    for name, text in tutorial_files().items():
        (tmp_path / "catch" / name).write_text(text)
    played = environment.run("ttycade", "sim", "catch/catch.py", "--until", "600000")
    assert json.loads(played.stdout)["over"] and not environment.home.exists()
    own_command = environment.run("python", "catch/catch_arcade.py", "games")
    assert re.findall(r"^(\w+): ", own_command.stdout, re.M) == ["catch"]
    environment.pip("install", "./catch")
    tests = environment.run("python", "-m", "pytest", "--import-mode=importlib", "catch")
    assert "3 passed" in tests.stdout

    record = tmp_path / "catch.replay"
    with environment.terminal("play", "catch", "--players", "2", "--record", record) as game:
        game.expect("<>")
        game.send("a", "a", "right", "p")
        game.expect("Paused")
        game.send("q")
        assert game.wait() == 0
    assert "ok, unfinished" in environment.run("ttycade", "verify", record).stdout
    result = json.loads(environment.run("ttycade", "inspect", record, "--json").stdout)
    assert [seat["at"] for seat in result["seats"]] == [2, 5]

    broken = environment.packages / "broken-1.dist-info"
    broken.mkdir()
    (broken / "METADATA").write_text("Name: broken\nVersion: 1\n")
    (broken / "entry_points.txt").write_text(BROKEN_PLUGINS)
    listed = environment.run("ttycade", "games")
    assert re.findall(r"^(\w+): ", listed.stdout, re.M) == ["tetris", "snake", "2048", "catch"]
    assert [line.split()[3] for line in listed.stderr.splitlines()] == [
        "absent",
        "misnamed",
        "nonsense",
    ]
    with environment.terminal() as arcade:
        arcade.expect("WELCOME")
        arcade.send(*["down"] * 4, "enter")  # past Continue and our three
        arcade.expect("Ever faster")
        arcade.send("enter")
        arcade.expect("Lives")
        arcade.send("p", "up", "enter")
        arcade.expect("Play again")
    [score] = json.loads(environment.run("ttycade", "scores", "catch", "--json").stdout)
    assert score["mode"] == "stars"

    environment.run("python", "-m", "pip", "uninstall", "-y", "ttycade-catch")
    refused = environment.run("ttycade", "verify", record, check=False)
    assert refused.returncode == 1 and "needs the game 'catch'" in refused.stderr

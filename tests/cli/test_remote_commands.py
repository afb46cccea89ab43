"""The table of remote commands, and what sshd's ForceCommand does with it."""

import json
import os
import shlex
import subprocess

import pytest

from tests.support.hosting import plain_sshd
from tests.support.programs import TTYCADE
from tests.support.real_pty import Pty
from ttycade.remote.commands import parse


@pytest.mark.parametrize("name", ["al's", "al's and bo's", "'90s", '12" pizza', "😀's", "a b"])
def test_a_rooms_name_arrives_whole_whether_or_not_it_is_quoted(name):
    for line in (f"room {name}", shlex.join(["room", name])):
        assert " ".join(parse(line)[1]["name"]) == name


def test_a_value_may_be_quoted():
    assert parse("play tetris --set a='b c' --set \"d=e f\"")[1]["options"] == {
        "a": "b c",
        "d": "e f",
    }


def test_scores_are_printed_under_sshds_force_command(tmp_path, home):
    forced = shlex.join(["env", f"TTYCADE_HOME={home}", *TTYCADE])
    with plain_sshd(tmp_path, f"ForceCommand={forced}") as ssh:
        command = [*ssh, "-i", tmp_path / "user", "127.0.0.1", "scores", "--json"]
        done = subprocess.run(command, capture_output=True, check=True)
    assert json.loads(done.stdout) == []


@pytest.mark.parametrize(
    ("asked", "status", "said"),
    [("ls", 2, "no such command"), ("play ./game.py", 1, "game"), ("room a", 1, "ttycade serve")],
)
def test_a_forced_command_refuses_the_rest(home, asked, status, said):
    environment = os.environ | {"TTYCADE_HOME": str(home), "SSH_ORIGINAL_COMMAND": asked}
    done = subprocess.run(TTYCADE, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == status and said in done.stderr


def test_a_forced_command_goes_straight_into_a_game(home):
    with Pty(["env", "SSH_ORIGINAL_COMMAND=play 2048", *TTYCADE], home) as terminal:
        terminal.expect("Score")

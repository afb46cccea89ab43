"""The real ssh client and `ttycade join`, through a proxy that adds a round trip."""

import json
import shlex
import sys
import termios

import pytest

from tests.support.delay_proxy import DelayProxy
from tests.support.hosting import Host, press_until, until
from tests.support.joining import ANSWERS, join_command, joined
from tests.support.playing import assert_restored, stored
from tests.support.programs import TTYCADE
from tests.support.real_pty import Pty
from ttycade.replay.playback import load

SCORED = r"Score +[1-9]\d*"


@pytest.fixture
def host(tmp_path):
    with Host(tmp_path) as started:
        yield started


def test_plain_ssh_shows_the_round_trip_and_its_replay_verifies(host):
    with (
        DelayProxy(host.port, 100, jitter=0) as proxy,
        host.terminal("alice", "play tetris", port=proxy.port, replies=ANSWERS) as terminal,
    ):
        terminal.expect(r"\b[12]\d0 ms")
        press_until(terminal, "space", SCORED)
        terminal.send("ctrl+c")
        assert terminal.wait() == 0
    assert "ok, unfinished" in host.ttycade("verify", host.home / "replays")


def test_a_joined_key_shows_with_the_link_dead_and_the_game_goes_on_after_it(host):
    with (
        DelayProxy(host.port, 60) as proxy,
        joined(host, "alice", "play", "tetris", port=proxy.port) as terminal,
    ):
        press_until(terminal, "space", SCORED)
        (path,) = stored(host.home)
        until(lambda: len(load(path).times))
        terminal.drain(0.3)
        before = terminal.expect(SCORED)[0]
        proxy.drop()
        terminal.drain(0.1)
        terminal.send("space")
        terminal.until(lambda: before not in terminal.text())
        terminal.expect("Connecting again")
        terminal.expect(before + r"\b")
        press_until(terminal, "space", "Play again")
        terminal.expect("NEW RECORD")
        terminal.send("ctrl+c")
        assert terminal.wait() == 0
        assert_restored(terminal)
    assert stored(host.home) == [path] and len(host.scores("alice")) == 1
    printed = host.run_program(list(map(str, join_command(host, "alice", "scores", "--json"))))
    assert [row["name"] for row in json.loads(printed.stdout)] == ["alice"]


def pretend_host(tmp_path, script):
    """`join`, with a script in place of ssh."""
    (path := tmp_path / "ssh.py").write_text(f"import os, sys, tty\ntty.setraw(0)\n{script}")
    return Pty(
        [*TTYCADE, "join", "--ssh", shlex.join([sys.executable, str(path)]), "box"], tmp_path
    )


OPEN = r"os.write(1, b'\x1b[?1049h\x1b[?2004h\x1b[?1004hready')"


def test_against_an_older_host_it_is_plain_ssh(tmp_path):
    script = OPEN + "\nseen = b''\nwhile b'q' not in seen: seen += os.read(0, 99)\n"
    script += r"os.write(1, b'\x1b[?1004l\x1b[?2004l\x1b[?1049l' + b'%d' % seen.count(0)); exit(3)"
    with pretend_host(tmp_path, script) as terminal:
        terminal.expect("ready")
        terminal.send("q")
        assert terminal.wait() == 3 and terminal.output.endswith(b"l0")


def test_a_bad_host_gets_one_line_and_the_terminal_is_put_back(tmp_path):
    with pretend_host(
        tmp_path, OPEN + r"; os.read(0, 1); os.write(1, b'\0\xff\xff'); input()"
    ) as terminal:
        assert terminal.wait() == 1
        assert "ttycade: the host sent a message of over" in terminal.text()
        assert termios.tcgetattr(terminal.tty) == terminal.modes_before
        assert b"\x1b[?1049l" in terminal.output


def test_a_missing_ssh_is_named(tmp_path):
    with Pty([*TTYCADE, "join", "--ssh", "no-such-ssh", "box"], tmp_path) as terminal:
        assert terminal.wait() == 1
        assert "no-such-ssh cannot be run" in terminal.text()


def test_join_plays_its_first_game_with_the_keys_and_handling_of_its_own_machine(host):
    (home := host.folder / "client").mkdir(exist_ok=True)
    (home / "config.toml").write_text("[games.tetris]\ndas = 77\nkeys.solo.hard = 'k'")
    with joined(host, "alice", "play", "tetris") as terminal:
        press_until(terminal, "k", SCORED)
        terminal.send("ctrl+c")
        assert terminal.wait() == 0
    assert load(*stored(host.home)).header.setup.options["das"] == 77

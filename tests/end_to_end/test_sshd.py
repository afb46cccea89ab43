"""An ordinary login through OpenSSH, with the game as its command."""

import grp
import os
import re
import shlex
import subprocess
import sys

import pytest

from tests.support.data_folders import Folder
from tests.support.hosting import plain_sshd, press_until
from tests.support.playing import PLAY_2048, actions, assert_restored, await_start, score_16, stored
from tests.support.programs import TTYCADE
from tests.support.real_pty import Pty
from tests.support.recordings import play
from ttycade.replay.playback import load


@pytest.fixture
def ssh(tmp_path):
    """The client's command line, for a server of this test's own."""
    with plain_sshd(tmp_path) as command:
        yield [*command, "-i", tmp_path / "user", "127.0.0.1"]


def sshd_can_lend_a_pty():
    """It insists on the group "tty", which in some containers only root can give to a pty."""
    master, tty = os.openpty()
    with open(master), open(tty):
        try:
            os.fchown(tty, -1, grp.getgrnam("tty").gr_gid)
        except (PermissionError, KeyError) as error:
            return isinstance(error, KeyError)
    return True


def logging_in(ssh, home, *arguments):
    game = ["env", "TERM=xterm-256color", f"TTYCADE_HOME={home}", *TTYCADE, *arguments]
    if sshd_can_lend_a_pty():
        return [*ssh, "-t", shlex.join(game)]
    on_own_pty = [sys.executable, "-c", "import pty, sys; exit(pty.spawn(sys.argv[1:]) > 0)", *game]
    raw = 'was=$(stty -g); stty raw -echo; "$@" && stty "$was"'
    return ["sh", "-c", raw, "sh", *ssh, "-T", shlex.join(on_own_pty)]


def test_a_resize_arrives_and_a_dropped_link_saves_the_game(ssh, home):
    if not sshd_can_lend_a_pty():
        pytest.skip("here, sshd can give a pty only when it runs as root")
    with Pty(logging_in(ssh, home, *PLAY_2048), home) as terminal:
        terminal.expect("Score")
        score_16(terminal)
        terminal.resize(20, 5)
        terminal.expect("too small")
        terminal.kill()
        terminal.until(lambda: load(*stored(home)).marks[-1].name == "quit")
    assert actions(*stored(home)) == ["left"]


def test_two_people_play_through_ssh(ssh, home):
    with Pty(logging_in(ssh, home, "play", "tetris", "--players", "2"), home) as terminal:
        terminal.expect("Score.*Score")
        await_start(terminal, *stored(home))
        terminal.send("left", "enter", *["space"] * 30)
        terminal.expect(r"(?s)Player 2 wins.*Play again\?")
        terminal.send("ctrl+c")
        assert terminal.wait() == 0
        assert_restored(terminal)
    replay = load(*stored(home))
    assert (replay.status, play(replay).places()) == ("finished", (2, 1))
    assert {(0, "hard"), (1, "left"), (1, "hard")} <= {item[1:3] for item in replay.inputs()}


def test_contests_and_the_notice_board_work_under_force_command(tmp_path, home):
    if not sshd_can_lend_a_pty():
        pytest.skip("here, sshd can give a pty only when it runs as root")
    (folder := Folder(home)).players.local("bob")
    forced = shlex.join(["env", "TERM=xterm-256color", f"TTYCADE_HOME={home}", *TTYCADE])
    with plain_sshd(tmp_path, f"ForceCommand={forced}") as client:
        ssh = [*client, "-i", tmp_path / "user", "127.0.0.1"]
        with Pty([*ssh, "-t", "challenge bob 2048"], home) as terminal:
            terminal.expect("Score")
            terminal.send("left", "down", "ctrl+c")
            assert terminal.wait() == 0
        listed = subprocess.run([*ssh, "contests"], capture_output=True, text=True, check=True)
        challenge = re.search(r"(?s)(challenge-\w+).* bob +to play", listed.stdout)[1]
        with Pty([*ssh, "-t", f"contest {challenge}"], home) as terminal:
            terminal.expect("Score|Paused")
            terminal.send("ctrl+c")
            assert terminal.wait() == 0
        assert len(stored(home)) == 1, "it is the same attempt"
        with Pty([*ssh, "-t"], home) as terminal:
            terminal.expect("Notice board")
            terminal.send("right")
            press_until(terminal, "down", "▸.{0,3}Notice board")
            terminal.send("enter")
            terminal.expect("Nothing here yet")
            terminal.send("enter")
            terminal.expect("For everybody")
            terminal.send("snake at nine", "enter")
            terminal.expect(": snake at nine")
    assert [line.text for line in folder.ask(lambda s: s.notice_board.lines())] == ["snake at nine"]
    folder.database.close()

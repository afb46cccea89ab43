"""An ordinary login through OpenSSH, with the game as its command."""

import getpass
import os
import shlex
import socket
import subprocess
import time
from pathlib import Path

import pytest

from tests.support.playing import assert_restored, await_start, stored
from tests.support.programs import TTYCADE, need
from tests.support.real_pty import PATIENCE, Pty
from ttycade.replay.playback import load, play


@pytest.fixture
def ssh(tmp_path):
    """The client's command line, for a server of this test's own."""
    sshd, client = need("sshd"), need("ssh")
    for name in ("host", "user"):
        keygen = [need("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / name]
        subprocess.run(keygen, check=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    if os.geteuid() == 0:  # the service manager would have made it
        Path("/run/sshd").mkdir(mode=0o755, exist_ok=True)
    (tmp_path / "known").write_text(f"[127.0.0.1]:{port} {(tmp_path / 'host.pub').read_text()}")
    (tmp_path / "config").write_text(f"""
        ListenAddress 127.0.0.1:{port}
        HostKey {tmp_path}/host
        AuthorizedKeysFile {tmp_path}/user.pub
        AuthenticationMethods publickey
        AllowUsers {getpass.getuser()}
        AcceptEnv LANG
        PermitUserRC no
        PidFile none
        StrictModes no
    """)
    (log := tmp_path / "log").touch()
    with subprocess.Popen([sshd, "-D", "-f", tmp_path / "config", "-E", log]) as server:
        try:
            deadline = time.monotonic() + PATIENCE
            while "Server listening" not in log.read_text():
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.01)
            yield [
                *(client, "-t", "-F", os.devnull, "-i", tmp_path / "user", "-p", port),
                *("-oBatchMode=yes", "-oIdentitiesOnly=yes", "-oSendEnv=LANG"),
                *(f"-oUserKnownHostsFile={tmp_path}/known", "127.0.0.1"),
            ]
        finally:
            server.terminate()


def test_two_people_play_through_ssh(ssh, home):
    game = ["env", f"TTYCADE_HOME={home}", *TTYCADE, "play", "tetris", "--players", "2"]
    with Pty([*ssh, shlex.join(game)], home) as terminal:
        terminal.expect("Score.*Score")
        terminal.resize(40, 10)
        terminal.expect("too small")
        terminal.resize(80, 24)
        terminal.expect("Paused")
        terminal.send("p")
        await_start(terminal, *stored(home))
        terminal.send("left", "enter", *["space"] * 30)
        terminal.expect(r"(?s)Player 2 wins.*Play again\?")
        terminal.send("ctrl+c")
        assert terminal.wait() == 0
        assert_restored(terminal)
    replay = load(*stored(home))
    assert (replay.status, play(replay).outcome) == ("finished", (1,))
    assert {(0, "hard"), (1, "left"), (1, "hard")} <= {item[1:3] for item in replay.inputs()}

"""`join` with the real ssh and people's configurations. `ssh -G` says what a command would use."""

import shlex
import subprocess

import pytest

from tests.support.delay_proxy import DelayProxy
from tests.support.hosting import LOOPBACK, Host
from tests.support.joining import ANSWERS
from tests.support.programs import TTYCADE, need
from tests.support.real_pty import Pty
from ttycade.errors import UserError
from ttycade.join.on_client.ssh_command import SshCommand


def used(tmp_path, config, destination="box", port=None, command=(), ssh=()):
    (path := tmp_path / "my config").write_text(config)
    (tmp_path / "more").write_text("Port 22\n")
    line = SshCommand.to(destination, port, [need("ssh"), "-F", str(path), *ssh]).drawing(command)
    output = subprocess.check_output([line[0], "-G", *line[1:]], text=True)
    return dict(row.partition(" ")[::2] for row in output.splitlines())


@pytest.mark.parametrize(
    ("config", "destination", "given", "port"),
    [
        ("", "box", None, "2222"),
        ("", "ssh://al@box", None, "2222"),
        ("Host other\n Port 22\n", "box", None, "2222"),
        ("Host other\n Include MORE\n", "box", None, "2222"),
        ("Host box\n Include MORE\n", "box", None, "22"),
        ("Host box\n Port 2200\n", "al@box", None, "2200"),
        ("Host box\n Port 22\nHost other\n User x\n", "box", None, "22"),
        ("Host box\n Port 2200\n", "box", 2300, "2300"),
        ("Host box\n Port 2200\n", "al@box:2400", None, "2400"),
        ("", "ssh://box:2200", None, "2200"),
        ("", "ssh://box:22", None, "22"),
        ("", "box:22", None, "22"),
    ],
)
def test_2222_is_only_for_when_nothing_names_a_port(tmp_path, config, destination, given, port):
    settings = used(tmp_path, config.replace("MORE", str(tmp_path / "more")), destination, given)
    assert (settings["hostname"], settings["port"]) == ("box", port)


def test_a_port_in_the_ssh_command_counts(tmp_path):
    assert used(tmp_path, "", ssh=["-p", "22"])["port"] == "22"


@pytest.mark.parametrize(("destination", "port"), [("al@::1", "2222"), ("al@[::1]:2200", "2200")])
def test_an_ipv6_address_is_not_taken_for_a_port(tmp_path, destination, port):
    settings = used(tmp_path, "", destination)
    assert (settings["user"], settings["hostname"], settings["port"]) == ("al", "::1", port)


def test_a_port_out_of_range_is_named(tmp_path):
    with pytest.raises(UserError, match="the port cannot be '70000'"):
        used(tmp_path, "", "box:70000")


def test_the_users_own_settings_stand(tmp_path):
    config = "IgnoreUnknown UseKeychain\nUseKeychain yes\nConnectTimeout 90\nRemoteCommand room a\n"
    settings = used(tmp_path, config)
    assert (settings["connecttimeout"], settings["remotecommand"]) == ("90", "room a")
    assert "remotecommand" not in used(tmp_path, config, command=["resume", "x"])


def test_a_dead_link_is_soon_noticed_under_control_persist(tmp_path):
    with Host(tmp_path) as host, DelayProxy(host.port, 0) as proxy:
        options = [word for word in host.options(["alice"]) if not word.startswith("-oPort=")]
        (config := tmp_path / "config").write_text(
            f"Host box\nHostName {LOOPBACK}\nPort {proxy.port}\nUser alice\nRequestTTY force\n"
            f"ControlMaster auto\nControlPath {tmp_path}/c\nControlPersist 25\n"
        )
        ssh = [need("ssh"), *options, "-F", str(config)]
        join = [*TTYCADE, "join", "--ssh", shlex.join(ssh), "box"]
        try:
            assert host.run_program([*join, "scores", "--json"]).stdout in ("[]\n", b"[]\n")
            assert (tmp_path / "c").exists()
            with Pty(join, tmp_path / "client", replies=ANSWERS) as terminal:
                terminal.expect("Lobby")
                proxy.drop()
                terminal.expect("Connecting again")
        finally:
            subprocess.run([*ssh, "-O", "exit", "box"], capture_output=True)

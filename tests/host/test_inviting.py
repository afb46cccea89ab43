"""`admin invite`, the keys that members add, and what the log says of a refusal."""

import re
import shlex
import subprocess
import sys

import pytest

from tests.support.hosting import asyncssh, choose, who_is
from tests.support.programs import TTYCADE, need
from ttycade.host.owner.directions import greeting


def fingerprint(host, name):
    return asyncssh.read_private_key(host.key(name)).get_fingerprint()


def refusal(host, name, key):
    assert host.run(name, "scores", keys=[key]).returncode == 255
    start = f"refused '{name}' from 127.0.0.1 with {fingerprint(host, key)}: "
    return host.logged(re.escape(start) + "(.*)")[1]


def add_key(host, name, key, *, connected_with):
    with host.terminal(name, keys=[connected_with]) as terminal:
        choose(terminal, "Player")
        choose(terminal, "Add an SSH key")
        terminal.send(f"\x1b[200~{host.public_key(key)}\x1b[201~", "enter")
        terminal.expect("Key added")


def test_an_invitation_admits_and_reserves_until_the_key_is_taken_back(start_host):
    host = start_host("--authorized-keys", "/dev/null")
    assert "admin invite" in [host.process.stdout.readline() for _ in range(3)][-1]
    assert "not invited" in refusal(host, "ann", "ann")
    said = host.ttycade("admin", "invite", "Ann", "-", typed=host.public_key("ann"))
    assert said.endswith(f": ssh -p {host.port} Ann@127.0.0.1\n")
    assert who_is(host, "ann") == "Ann"
    assert "is taken" in host.admin("invite", "ann", f"{host.key('eve')}.pub").stderr
    assert "not invited" in refusal(host, "ann", "eve")
    add_key(host, "ann", "laptop", connected_with="ann")
    done = host.run("ann", "scores", keys=["laptop"])
    assert done.returncode == 0 and b"welcome" in done.stderr
    host.ttycade("admin", "remove-key", "ann", fingerprint(host, "ann"))
    assert host.run("ann", "scores").returncode == 255
    assert "added it no longer gets in" in refusal(host, "ann", "laptop")


def test_a_host_says_as_it_starts_if_anybody_can_come_in():
    assert "Anybody can" in greeting("0.0.0.0", 2222, invited_only=False)
    assert "Anybody can" not in greeting("0.0.0.0", 2222, invited_only=True)
    assert "Anybody can" not in greeting("127.0.0.1", 2222, invited_only=False)


def test_an_added_key_has_the_options_of_the_key_that_added_it(start_host, tmp_path):
    (file := tmp_path / "authorized_keys").touch()
    host = start_host("--authorized-keys", file)
    file.write_text(line := host.public_key("bob"))
    add_key(host, "bob", "laptop", connected_with="bob")
    with host.terminal("ubuntu", keys=["laptop"]) as terminal:
        terminal.expect("Go on as bob")
    assert who_is(host, "bob", keys=["laptop"]) == "bob"
    for name, text, reason in (
        ("one", f'from="192.0.2.1" {line}', "options"),
        ("two", f"{line}\n@revoked {line}", "no longer gets in"),
        ("three", f"{line}\n@revoked {host.public_key('laptop')}", "revoked"),
        ("four", "", "no longer gets in"),
    ):
        file.write_text(text)
        assert reason in refusal(host, name, "laptop")
    assert "not invited" in refusal(host, "bob", "bob")


def test_on_an_open_host_the_log_says_why_a_key_did_not_get_its_name(host):
    host.run("gil", "scores")
    host.run("gil", "scores", keys=["not-gil"])
    host.logged(f"refused 'gil' .* {re.escape(fingerprint(host, 'not-gil'))}: .*cannot have")
    host.ttycade("admin", "ban", "gil")
    host.run("gil", "scores")
    host.logged(f"refused 'gil' .* {re.escape(fingerprint(host, 'gil'))}: .*banned")


GREETED = """
import socket, subprocess, sys
with subprocess.Popen(sys.argv[1:], stdout=subprocess.PIPE) as host:
    try:
        port = int(host.stdout.readline().rpartition(b":")[2])
        for address in ("127.0.0.1", "::1"):
            print(socket.create_connection((address, port), 5).recv(7).decode())
    finally:
        host.kill()
"""


@pytest.mark.parametrize("address", ["0.0.0.0", "::"])
def test_every_address_is_ipv4_and_ipv6(home, address):
    """In a network namespace, where loopback is all that there is."""
    alone, up = [need("unshare"), "-rn", "sh", "-c"], f"{need('ip')} link set lo up"
    if subprocess.run([*alone, f"{up} && grep -q lo /proc/net/if_inet6"], check=False).returncode:
        pytest.skip("here, there are no network namespaces with IPv6")
    serve = ["env", f"TTYCADE_HOME={home}", *TTYCADE, "serve", "--host", address, "--port", "0"]
    script = f"{up} && {shlex.join([sys.executable, '-c', GREETED, *serve])}"
    assert subprocess.check_output([*alone, script], timeout=15).split() == [b"SSH-2.0"] * 2

"""Clients and systems other than OpenSSH on Linux."""

import socket
import sys

import paramiko
import pytest

from tests.support.hosting import LOOPBACK
from tests.support.programs import need
from tests.support.real_pty import PATIENCE, Pty
from ttycade.host.fairness.cpu import Share
from ttycade.host.ssh.channel import Channel, Client


def test_dropbear_claims_a_name_and_plays(host, tmp_path):
    key = tmp_path / "key"
    assert host.run_program([need("dropbearkey"), "-t", "ed25519", "-f", key]).returncode == 0
    options = ["-y", "-y", "-t", "-i", key, "-p", host.port]
    with Pty([need("dbclient"), *options, f"bear@{LOOPBACK}", "play 2048"], tmp_path) as terminal:
        terminal.expect("The name bear is now yours")
        terminal.expect("Score")
        terminal.send("ctrl+c")
        assert terminal.wait() == 0


def test_paramiko_gets_to_its_second_key(host):
    host.run("miko", "scores")
    link = socket.create_connection((LOOPBACK, host.port), PATIENCE)
    wrong, right = (paramiko.PKey.from_path(host.key(name)) for name in ("stranger", "miko"))
    with paramiko.Transport(link) as transport:
        transport.start_client(timeout=PATIENCE)
        with pytest.raises(paramiko.AuthenticationException):
            transport.auth_publickey("miko", wrong)
        transport.auth_publickey("miko", right)
        session = transport.open_session()
        session.exec_command("scores --json")
        assert session.makefile("rb").read().startswith(b"[")
        assert session.recv_exit_status() == 0
    assert host.log.count(f"login 'miko' from {LOOPBACK} by key") == 2


async def test_only_linux_is_asked_how_long_a_link_has_been_silent(monkeypatch):
    with socket.socket() as link:
        channel = Channel(Client(link, LOOPBACK, Share(), None, True), {}, print, print, bool)
        assert (channel.silence() is not None) == (sys.platform == "linux")
        monkeypatch.setattr(sys, "platform", "freebsd14")
        assert channel.silence() is None


def test_no_key_exchange_that_would_hold_up_the_loop_is_offered(host):
    flags = ["-oKexAlgorithms=diffie-hellman-group18-sha512,diffie-hellman-group-exchange-sha256"]
    assert b"no matching key exchange" in host.run("kim", "scores", flags=flags).stderr

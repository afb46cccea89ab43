"""The host is an arcade and nothing else."""

import asyncio
import socket
import subprocess

import pytest

from tests.support.hosting import LOOPBACK, in_time, until
from tests.support.programs import need


@pytest.mark.parametrize(
    "command",
    [
        "ls",
        "admin players",
        "play tetris --mode",
        "play tetris --record {}",
        "play tetris --race {}",
        "replay",
        "scores --limit 0",
        "\x1b[2J\nlogin",
        pytest.param("scores " + "x" * 5000, id="long"),
    ],
)
def test_other_commands_get_help_and_a_failure(host, tmp_path, command):
    before = host.log.count("the command ")
    done = host.run("guest", command.format(tmp_path / "file"), keys=[])
    assert (done.returncode, done.stdout) == (2, b"")
    assert b"ssh -t HOST play GAME" in done.stderr and b"\x1b" not in done.stderr
    assert not (tmp_path / "file").exists()
    assert host.log.count("the command ") == before + 1 and "\x1b" not in host.log


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("", "connect with ssh -t"),
        ("play tetris", "connect with ssh -t"),
        ("play pong", "not installed"),
        ("play tetris --mode nope", "nope"),
        ("resume x", "connect with ssh -t"),
        ("room " + "x" * 99, "name"),
        ("play tetris --players 7", "players"),
        ("scores pong", "not installed"),
        ("replay ../ssh_host_key", "no replay"),
    ],
)
def test_a_bad_request_gets_one_line(host, command, cause):
    done = host.run("guest", command, keys=[], flags=["-T", "-oLogLevel=ERROR"])
    (line,) = done.stderr.decode().splitlines()
    assert (done.returncode, done.stdout) == (1, b"") and cause in line


@pytest.mark.parametrize("program", [["sftp"], ["scp"], ["scp", "-O"]], ids=" ".join)
def test_no_file_is_copied(host, tmp_path, program):
    source = f"kim@{LOOPBACK}:{host.home / 'ssh_host_key'}"
    argv = [need(program[0]), *program[1:], *host.options(["kim"]), source, tmp_path / "copy"]
    assert host.run_program(argv).returncode and not (tmp_path / "copy").exists()
    host.logged("the command scp" if "-O" in program else "the subsystem sftp")


def test_no_port_is_forwarded(host, tmp_path):
    with socket.create_server((LOOPBACK, 0)) as ours:
        ours.setblocking(False)
        target = f"{LOOPBACK}:{ours.getsockname()[1]}"
        done = host.run("kim", flags=["-W", target])
        assert done.returncode == 255 and b"open failed" in done.stderr
        for listen in (f"{LOOPBACK}:0", tmp_path / "s"):
            flags = ["-N", "-oExitOnForwardFailure=yes", "-R", f"{listen}:{target}"]
            done = host.run("kim", flags=flags)
            assert done.returncode == 255 and b"forwarding failed" in done.stderr
        with pytest.raises(BlockingIOError):
            ours.accept()
    assert host.log.count("port forwarding") == 3 and not (tmp_path / "s").exists()


def test_x11_is_not_forwarded(host, tmp_path):
    # With no xauth the client makes a cookie up, and it opens the display only if we ask.
    flags = ["-Y", "-oXAuthLocation=none"]
    done = host.run("kim", "scores", env={"DISPLAY": str(tmp_path / "display")}, flags=flags)
    assert b"X11 forwarding request failed" in done.stderr


def test_the_agent_is_not_forwarded(host, tmp_path):
    path = tmp_path / "a"

    async def ask():
        async with host.connect("kim") as link:
            process = await link.create_process("play 2048", term_type="xterm")
            await process.stdout.readuntil(b"Score")
            # OpenSSH asks without waiting for the answer, so only this way can it be seen.
            return await process.channel._make_request(b"auth-agent-req@openssh.com")

    with subprocess.Popen([need("ssh-agent"), "-D", "-a", path], stdout=subprocess.PIPE) as agent:
        try:
            until(path.exists)
            flags = ["-A", f"-oIdentityAgent={path}", "-v"]
            done = host.run("kim", "scores", flags=flags)
        finally:
            agent.kill()
    assert done.returncode == 0 and b"Requesting authentication agent forwarding" in done.stderr
    assert in_time(ask()) is False


@pytest.mark.parametrize("term", ["", "nonesuch", "../../x", "\x1b[2J", "x" * 999, "linux", "ansi"])
def test_any_terminal_type_gets_a_game(host, term):
    with host.terminal("kim", "play 2048", env={"TERM": term}) as terminal:
        terminal.until(lambda: b"Score" in terminal.output)
        terminal.send("ctrl+c")
        assert terminal.wait() == 0


def test_a_dumb_terminal_is_told_why(host):
    with host.terminal("kim", env={"TERM": "dumb"}) as terminal:
        terminal.expect("cannot move the cursor")
        assert terminal.wait() == 1


def test_any_window_size_gets_an_answer(host):
    async def sizes():
        async with host.connect("guest") as link, asyncio.timeout(30):
            process = await link.create_process("play 2048", term_type="xterm", term_size=(0, 0))
            await process.stdout.readuntil(b"Score")
            for size in ((1, 1), (1, 500), (500, 1), (30, 5)):
                process.change_terminal_size(*size)
                await process.stdout.readuntil(b"\x1b[2J")
            await process.stdout.readuntil(b"small")
            process.change_terminal_size(2**32 - 1, 2**32 - 1)
            process.stdin.write(b"\x03")
            return (await process.wait()).returncode

    assert in_time(sizes()) == 0


def test_a_client_that_speaks_no_ssh_is_logged_and_harms_nothing(host):
    with socket.create_connection((LOOPBACK, host.port)) as link:
        link.sendall(b"SSH-9\x1b[2J\r\n")
        host.logged("no login .*SSH version")
    assert "\x1b" not in host.log and host.run("kim", "scores").returncode == 0

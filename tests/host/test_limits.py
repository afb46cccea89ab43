"""Each limit holds and says so, and a client that misbehaves costs the others nothing."""

import asyncio
import contextlib
import socket

import pytest

from tests.support.hosting import LOOPBACK, asyncssh, finish_a_game, in_time, until
from ttycade.runtime.workers import MAX_PROCESSES

SLACK_KB = 8 * 1024


@pytest.mark.parametrize(
    ("option", "message"),
    [("--max-sessions", b"the arcade is full"), ("--max-per-address", b"from your address (1)")],
)
def test_connections(start_host, option, message):
    host = start_host(option, 1)
    with host.terminal("alice", "play 2048") as terminal:
        terminal.expect("Score")
        done = host.run("bob", "scores")
        assert done.returncode == 255 and message in done.stderr
        assert host.log.count("refused") == 1
    until(lambda: host.run("bob", "scores").returncode == 0)


def test_sessions_on_one_connection(host):
    async def crowd():
        async with host.connect("guest") as link:
            sessions = [await link.create_process(term_type="xterm") for _ in range(4)]
            with pytest.raises(asyncssh.ChannelOpenError, match=r"too many sessions.*\(4\)"):
                await link.run("scores")
            sessions[0].close()
            await sessions[0].wait_closed()
            assert (await link.run("scores")).returncode == 0

    in_time(crowd())


def test_a_crowd_that_is_still_logging_in_meets_no_limit_but_ours(start_host):
    host = start_host("--max-per-address", 110)
    with contextlib.ExitStack() as stack:
        for _ in range(110):
            link = stack.enter_context(socket.create_connection((LOOPBACK, host.port), timeout=30))
            assert link.recv(7) == b"SSH-2.0"


def test_login_time(start_host):
    host = start_host("--login-seconds", 1)
    with socket.create_connection((LOOPBACK, host.port), timeout=30) as link:
        link.sendall(b"SSH-2.0-slow\r\n")
        assert b"the login took more than 1 s" in link.makefile("rb").read()
    assert host.log.count("refused") == 1


def test_keys_tried(host):
    host.run("lee", "scores")
    done = host.run("lee", "scores", keys=[f"spare{n}" for n in range(41)])
    assert done.returncode == 255 and b"too many keys tried" in done.stderr


def test_idle_time_with_and_without_a_session(start_host):
    host = start_host("--idle-seconds", 2)
    with host.terminal("alice", "play tetris") as player, host.terminal("bob", flags=["-N"]) as bob:
        player.until(lambda: b"idle for 2 s, so your session is closed" in player.output)
        bob.until(lambda: b"idle for 2 s with no session" in bob.output)
        assert (player.wait(), bob.wait()) == (1, 255)
    host.logged(r"game \S+ saved")


def test_window_size(host):
    with host.terminal("guest", "play 2048", keys=[], size=(420, 30)) as terminal:
        terminal.expect("draws a window of at most 400x150")


def test_replay_storage(start_host):
    host = start_host("--player-storage-kb", 1, "--guest-storage-kb", 1)

    async def play(name):
        async with host.connect(name) as link:
            process = await link.create_process("play 2048", term_type="xterm")
            process.stdin.write(b"asdw" * 40 + b"\x03")
            done = await process.wait()
            await link.run("scores")  # which waits for the game to be filed
            return done

    assert [in_time(play("guest")).returncode for _ in range(4)] == [0] * 4
    assert len(list(host.home.glob("replays/*"))) < 4  # guests' oldest games make room
    # A player's unfinished games are never thrown away.
    refusal = until(lambda: in_time(play("alice")).stderr)
    assert b"your replays fill the limit of 1 KB" in refusal


def test_a_flood_of_keys_is_slowed_and_not_stored(host):
    async def flood():
        async with host.connect("guest") as link:
            process = await link.create_process("play tetris", term_type="xterm")
            await process.stdout.readuntil(b"Score")
            before = host.memory_kb()
            process.stdin.write(b"z" * (32 << 20))
            await asyncio.wait_for(process.stdout.readuntil(b"Slow down"), 30)
            await asyncio.to_thread(finish_a_game, host, "max")
            assert process.channel.get_write_buffer_size() > 31 << 20
            assert host.memory_kb() - before < SLACK_KB
            link.abort()

    in_time(flood())


def test_a_client_that_stops_reading_is_sent_little_and_then_the_present(host):
    async def stall():
        async with host.connect("guest") as link:
            process = await link.create_process("play 2048", term_type="xterm", window=1024)
            await process.stdout.readuntil(b"Score")
            process.channel.pause_reading()
            for _ in range(100):
                process.stdin.write(b"\x0c")  # each asks for a whole screen
                await asyncio.sleep(0.01)
            process.stdin.write(b"p")
            await asyncio.to_thread(finish_a_game, host, "ned")
            process.channel.resume_reading()
            seen = b""
            while b"Paused" not in seen:
                seen += await asyncio.wait_for(process.stdout.readexactly(1), 30)
            assert len(seen) < 64 * 1024

    in_time(stall())


def test_visitors_leave_no_descriptors_behind(host):
    async def visits(count):
        for _ in range(count):
            async with host.connect("vic") as link:
                process = await link.create_process("play 2048", term_type="xterm")
                await process.stdout.readuntil(b"Score")
                link.abort()

    in_time(visits(1))
    before = host.descriptors()
    in_time(visits(12))
    until(lambda: host.descriptors() <= before + MAX_PROCESSES)  # each worker has one

"""No client gets more than its share of the loop, the memory, the descriptors or the log."""

import asyncio
import contextlib
import logging
import socket
import sys
import time
from collections import deque
from unittest.mock import Mock

import pytest

from tests.support.hosting import LOOPBACK, asyncssh, end_a_game, finish_a_game, in_time, until
from tests.support.programs import TTYCADE, need
from ttycade.host.fairness import cpu
from ttycade.host.fairness.admission import Admission
from ttycade.host.fairness.log import WARNING_LIMIT, LimitedLog

SLACK_KB = 8 * 1024


def compute(seconds):
    until_then = time.thread_time() + seconds
    while time.thread_time() < until_then:
        sum(range(1000))


def test_time_is_charged_to_whoever_runs():
    heavy, light = cpu.Share(), cpu.Share()
    with cpu.Sampler().sampling():
        light.context().run(compute, 0.02)
        heavy.context().run(lambda: until(lambda: compute(0.5) or heavy.slowed))
    assert heavy.wait > 0 and not light.wait


@pytest.mark.parametrize(("count", "total"), [(1, 0.1), (3, 0.3), (16, 0.4)])
def test_connections_that_take_all_they_can_split_one_allowance(monkeypatch, count, total):
    """On a clock of the test's own, they take turns on one loop, beside one light player."""
    now, spent = 1000.0, 0.0
    monkeypatch.setattr(time, "monotonic", lambda: now)
    sampler, light = cpu.Sampler(), cpu.Share()
    crowd = deque(cpu.Share() for _ in range(count))
    for step in range(10_000):
        now += 0.01
        crowd.rotate()
        if step % 100 == 0:
            sampler.charge(light, 0.01)
        elif ready := next((share for share in crowd if not share.wait), None):
            sampler.charge(ready, 0.01)
            spent += 0.01
        assert not light.slowed
    assert spent / 100 == pytest.approx(total, rel=0.1)


def test_a_session_that_burns_the_loop_is_slowed_and_no_other(host):
    def slowed():
        return [row["name"] for row in host.sessions() if row["slowed"]]

    async def burn():
        async with host.connect("wes") as link:
            process = await link.create_process("play tetris", term_type="xterm")
            await process.stdout.readuntil(b"Score")
            for _ in range(200):
                for extra in range(200):
                    process.channel.send_signal("X")
                    process.change_terminal_size(400 - extra, 150)
                process.stdin.write(b"p" * 100)
                await asyncio.sleep(0.05)
                if names := slowed():
                    link.abort()
                    return names
        return []

    with host.terminal("xia", "play 2048") as terminal:
        terminal.expect("Score")
        assert in_time(burn()) == ["wes"]


def test_a_flood_of_packets_is_read_at_the_stated_rate(host):
    async def flood():
        async with host.connect("guest") as link:
            began = time.monotonic()
            for _ in range(20):  # 320 KB: four seconds' worth may come at once, and this is five
                link.send_debug("x" * 16 * 1024)
            assert (await link.run("scores")).exit_status == 0
            return time.monotonic() - began

    assert in_time(flood()) > 0.8


def test_downloads_that_are_never_read_hold_little(host):
    replay = finish_a_game(host, "yan")["replay"]
    with (host.home / "replays" / f"{replay}.replay").open("ab") as file:
        file.truncate(30 << 20)

    async def stall():
        before = host.memory_kb()
        async with contextlib.AsyncExitStack() as stack:
            for _ in range(3):
                link = await stack.enter_async_context(host.connect("yan"))
                for _ in range(4):
                    process = await link.create_process(f"replay {replay}", window=64 * 1024)
                    await process.stdout.readexactly(1)
            await asyncio.sleep(0.3)
            assert [row["activity"] for row in host.sessions()].count("running replay") == 12
            return host.memory_kb() - before

    assert in_time(stall()) < SLACK_KB
    until(lambda: all(row["name"] != "yan" for row in host.sessions()))
    host.ttycade("admin", "remove-score", replay)


def test_environment_variables_have_a_limit(host):
    async def hoard():
        async with host.connect("guest") as link:
            variables = {f"V{number}": "x" * 1000 for number in range(20)}
            # The host may hang up before or after the session has begun.
            with contextlib.suppress(asyncssh.Error):
                await link.create_process(term_type="xterm", env=variables)
            await link.wait_closed()

    in_time(hoard())
    host.logged("the environment variables take more than")


def test_with_few_descriptors_the_crowd_is_turned_away_and_games_are_still_kept(start_host):
    host = start_host(command=[need("prlimit"), "--nofile=40", *TTYCADE, "serve", "--port", "0"])
    with host.terminal("ann", "play 2048") as terminal, contextlib.ExitStack() as stack:
        terminal.expect("Score")
        for _ in range(32):
            stack.enter_context(socket.create_connection((LOOPBACK, host.port)))
        until(lambda: host.log.count("can open no more files") >= 28)
        end_a_game(terminal)
        host.logged("score .* by 'ann'")
    assert "failure" not in host.log and len(host.log) < 10_000
    until(lambda: host.run("ben", "scores").returncode == 0)


def test_a_flood_of_one_kind_of_line_is_summed_up_and_hides_no_other(capsys):
    log = logging.Logger("flooded")
    log.addHandler(handler := LimitedLog())
    for number in range(5000):
        log.warning("refused %d", number)
    log.warning("the disk is full")
    handler.summarise()
    text = capsys.readouterr().err
    assert len(text) < 1.2 * WARNING_LIMIT[0] * WARNING_LIMIT[1] and "the disk is full" in text
    assert f"left out {5001 - text.count('refused')} lines like 'refused 4999'" in text


def test_connecting_again_gains_nothing(monkeypatch):
    now, spent = 1000.0, 0.0
    monkeypatch.setattr(time, "monotonic", lambda: now)
    sampler, admission = cpu.Sampler(), Admission({"max_per_address": 16})
    neighbour = admission.share_for("2a01:1::1")
    for step in range(10_000):
        now += 0.01
        if step % 30 == 0:
            share = admission.share_for(f"2a01:1::{step:x}")
        if not share.wait:
            sampler.charge(share, 0.01)
            spent += 0.01
        assert not admission.share_for("192.0.2.1").wait and not (step > 500 and neighbour.wait)
    assert spent / 100 == pytest.approx(0.1, rel=0.1)


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("2a01:1::1", "2a01:1::2", True),
        ("2a01:1::1", "2a01:2::1", False),
        ("fd00::1", "fd00::2", False),
    ],
)
def test_a_public_ipv6_network_counts_as_one_address(first, second, same):
    admission = Admission({"max_sessions": 9, "max_per_address": 1})
    assert not admission.admit(Mock(address=first, channels=()))
    assert bool(admission.admit(Mock(address=second, channels=()))) == same


def test_short_visits_are_charged_as_they_end_and_long_ones_are_not(monkeypatch):
    now = 1000.0
    monkeypatch.setattr(time, "monotonic", lambda: now)
    admission = Admission({"max_per_address": 16})
    staying = [admission.share_for("192.0.2.1") for _ in range(30)]
    now += 30
    for share in staying:
        share.end_visit()
    assert not admission.share_for("192.0.2.1").wait
    for _ in range(30):
        admission.share_for("192.0.2.1").end_visit()
    assert admission.share_for("192.0.2.1").wait and not admission.share_for("192.0.2.2").wait


def test_one_address_leaves_room_in_the_log_for_another(start_host):
    host = start_host()

    async def knock(address, times):
        async with host.connect("guest", local_addr=(address, 0)) as link:
            for _ in range(times):
                with pytest.raises(asyncssh.ChannelOpenError):
                    await link.create_session(asyncssh.SSHClientSession, subsystem="x" * 200)

    in_time(knock(LOOPBACK, 80))
    assert len(host.log) < 8000
    in_time(knock("127.0.0.2", 1))
    host.logged("refused 127.0.0.2")


def test_a_key_beyond_its_addresss_share_of_names_is_a_guest(start_host):
    one_name = "from ttycade.store import players; players.NEW_NAMES_AN_HOUR = 1"
    serve = "from ttycade.cli.app import run; run(['serve', '--port', '0'])"
    host = start_host(command=[sys.executable, "-c", f"{one_name}; {serve}"])
    assert host.run("ann", "replays").stdout == b"No games yet.\n"
    with host.terminal("ben") as terminal:
        terminal.expect("You are a guest: your address has made 1 names")

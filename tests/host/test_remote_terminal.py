"""Keys keep their meaning while the host makes a client wait."""

import asyncio
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
import trio

from ttycade.host.fairness.cpu import Share
from ttycade.host.fairness.limits import PACKET_RATE
from ttycade.host.fairness.paced_reader import PacedReader
from ttycade.host.ssh.remote_terminal import RemoteSession, RemoteTerminal
from ttycade.runtime.scene import Scene


class Channel:
    """All that the client sends has arrived. `each_read` is the time that others take."""

    term, environment, size, stuck = "xterm", {}, (80, 24), False

    def __init__(self, data, input_rate, share_wait, each_read):
        self.has_input, self._each_read = bytearray(data), each_read
        self.limits = {"input_rate": input_rate, "max_columns": 80, "max_rows": 24}
        share = SimpleNamespace(input_wait=share_wait, wait=0)
        self.reader = PacedReader(Mock(get_protocol=asyncio.Protocol), Share())
        self.client = SimpleNamespace(terminal_allowed=True, share=share, reader=self.reader)

    async def read(self, most):
        self._each_read()
        await trio.lowlevel.checkpoint()
        while not self.has_input:
            await trio.sleep(0.04)
        data = bytes(self.has_input[:most])
        del self.has_input[:most]
        return data

    def write(self, data):
        pass

    async def drain(self):
        pass


class Keys(Scene):
    def __init__(self):
        super().__init__()
        self.names = []

    def draw(self, canvas, frame):
        pass

    def press(self, key):
        self.names.append(key.name)


@pytest.mark.parametrize(("rate", "share", "late"), [(10, 0, 0), (9999, 0.6, 0), (9999, 0, 0.6)])
async def test_arrows_stay_arrows(autojump_clock, monkeypatch, rate, share, late):
    monkeypatch.setattr("ttycade.limiter.time", SimpleNamespace(monotonic=trio.current_time))
    channel = Channel(b"\x1b[D" * 100 + b"\x1b", rate, share, lambda: autojump_clock.jump(late))
    session, scene = RemoteSession(RemoteTerminal(channel)), Keys()

    async def program():
        with trio.move_on_after(60):
            await session.show(scene)

    await session.run(program)
    assert scene.names == ["left"] * 100 + ["escape"]


async def test_a_socket_that_the_host_leaves_unread_is_not_silent(autojump_clock, monkeypatch):
    monkeypatch.setattr(asyncio, "get_running_loop", Mock())
    channel = Channel(b"", 9999, 0, lambda: None)
    channel.reader.buffer_updated(10 * PACKET_RATE)
    with trio.move_on_after(5) as waiting:
        await RemoteTerminal(channel).receive_within(0.05)
    assert waiting.cancelled_caught

"""An SSH channel as a terminal, with limits that keep one client from slowing the others."""

from collections.abc import Callable
from typing import TypeVar

import trio

from ttycade.errors import UserError
from ttycade.host.fairness.limits import OUTPUT_RATE, SMALLEST_FRAME_COST
from ttycade.host.ssh.channel import Channel
from ttycade.limiter import RateLimit
from ttycade.runtime.scene import Scene
from ttycade.runtime.session import Session, Task
from ttycade.terminal.connection import Connection, profile_of, usable_size

T = TypeVar("T")
READ_BYTES = 64  # keys are played a few at a time, with other sessions in between


class RemoteTerminal(Connection):
    """A session that has overspent its share of the loop skips frames, and then its keys wait."""

    def __init__(self, channel: Channel) -> None:
        if not channel.client.terminal_allowed:
            raise UserError("this needs a terminal, and your key is not allowed one: ask the host")
        if channel.term is None:
            raise UserError("this needs a terminal: connect with ssh -t")
        self._channel, self._share = channel, channel.client.share
        profile = profile_of(channel.term, channel.environment, unicode=True)
        self._input, self._output = RateLimit(channel.limits["input_rate"]), RateLimit(OUTPUT_RATE)
        super().__init__(profile, usable_size(*channel.size, self._largest_size))
        self.on_limit: Callable[[str], None] = lambda message: None
        channel.on_resize = self.resized

    @property
    def _largest_size(self) -> tuple[int, int]:
        return self._channel.limits["max_columns"], self._channel.limits["max_rows"]

    def apply_limits(self) -> None:
        """The owner may have edited them."""
        self._input.rate = self._channel.limits["input_rate"]
        if usable_size(*self._channel.size, self._largest_size) != self.size:
            self.resized()

    def resized(self) -> None:
        asked = self._channel.size
        self.size = usable_size(*asked, self._largest_size)
        if asked[0] > self.size[0] or asked[1] > self.size[1]:
            self.on_limit("This host draws a window of at most {}x{}".format(*self._largest_size))
        self.on_resize()

    async def wait_for_share(self) -> None:
        if wait := self._share.input_wait:
            self.on_limit("Slow down: you are using more than your share of this host")
            await trio.sleep(wait)

    async def receive(self) -> bytes:
        await self._wait_to_read()
        return await self._read()

    async def receive_within(self, seconds: float) -> bytes | None:
        """Our own waits are not the client's silence, and nor is a late turn of the loop."""
        await self._wait_to_read()
        while True:
            with trio.move_on_after(seconds):
                return await self._read()
            if self._channel.has_input:
                return await self._read()
            if self._channel.client.reader.has_listened_for(seconds):
                return None

    async def _wait_to_read(self) -> None:
        if wait := self._input.wait:
            self.on_limit(f"Slow down: this host reads {self._input.rate} bytes of keys a second")
            await trio.sleep(wait)
        await self.wait_for_share()

    async def _read(self) -> bytes:
        data = await self._channel.read(READ_BYTES)
        self._input.spend(len(data))
        return data

    def write(self, data: bytes) -> None:
        self._channel.write(data)
        self._output.spend(max(len(data), SMALLEST_FRAME_COST))
        self.congested = bool(self._output.wait or self._share.wait) or self._channel.stuck

    async def drain(self) -> None:
        await trio.sleep(max(self._output.wait, self._share.wait))
        await self._channel.drain()
        self.congested = False

    def silence(self) -> float | None:
        return self._channel.silence()


class RemoteSession(Session):
    """Also waits before each scene: keys typed ahead can open many, with no frame or read."""

    def __init__(self, terminal: RemoteTerminal) -> None:
        super().__init__(terminal)
        self._terminal = terminal

    async def show(self, scene: Scene[T], *beside: Task) -> T:
        await self._terminal.wait_for_share()
        return await super().show(scene, *beside)

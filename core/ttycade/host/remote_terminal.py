"""An SSH channel as a terminal, with limits that keep one client from slowing the others."""

from collections.abc import Callable

import trio

from ttycade.errors import UserError
from ttycade.host.channel import Channel
from ttycade.terminal.connection import Connection, profile_of, usable_size

READ_BYTES = 64  # keys are played a few at a time, with other sessions in between
OUTPUT_RATE = 100_000  # bytes a second; drawing them is what costs
SMALLEST_FRAME_COST = 800  # so at most 125 frames a second


class Bucket:
    """Allows so much a second, and a second's worth at once."""

    def __init__(self, rate: int) -> None:
        self._rate, self._clear_at = rate, 0.0

    def spend(self, amount: int) -> float:
        """Returns how long to wait before spending more."""
        now = trio.current_time()
        self._clear_at = max(self._clear_at, now - 1) + amount / self._rate
        return max(0.0, self._clear_at - now)


class RemoteTerminal(Connection):
    def __init__(self, channel: Channel) -> None:
        if channel.term is None:
            raise UserError("this needs a terminal: connect with ssh -t")
        self._channel, limits = channel, channel.limits
        self._most = limits["max_columns"], limits["max_rows"]
        profile = profile_of(channel.term, channel.environment, unicode=True)
        super().__init__(profile, usable_size(*channel.size, self._most))
        self._input, self._output = Bucket(limits["input_rate"]), Bucket(OUTPUT_RATE)
        self.on_limit: Callable[[str], None] = lambda message: None
        channel.on_resize = self.resized

    def resized(self) -> None:
        asked = self._channel.size
        self.size = usable_size(*asked, self._most)
        if asked[0] > self.size[0] or asked[1] > self.size[1]:
            self.on_limit("This host draws a window of at most {}x{}".format(*self._most))
        self.on_resize()

    async def receive(self) -> bytes:
        if wait := self._input.spend(0):
            rate = self._channel.limits["input_rate"]
            self.on_limit(f"Slow down: this host reads {rate} bytes of keys a second")
            await trio.sleep(wait)
        data = await self._channel.read(READ_BYTES)
        self._input.spend(len(data))
        return data

    def write(self, data: bytes) -> None:
        self._channel.write(data)
        wait = self._output.spend(max(len(data), SMALLEST_FRAME_COST))
        self.congested = wait > 0 or self._channel.stuck

    async def drain(self) -> None:
        await trio.sleep(self._output.spend(0))
        await self._channel.drain()
        self.congested = False

    def silence(self) -> float | None:
        return self._channel.silence()

"""A link with a round trip, on the mock clock: for a plain terminal, or for `ttycade join`."""

import math
import random
from functools import partial

import msgpack
import trio

from tests.support.delay_proxy import one_way_seconds
from tests.support.in_memory import MemoryTerminal
from ttycade.arcade.playing import keyboard
from ttycade.arcade.playing.starts import NewGame
from ttycade.engine import catalog
from ttycade.join.on_client.connection import HostConnection
from ttycade.join.sound import SoundReceiver
from ttycade.terminal.display import ASK_STATUS


class Heard:
    """In place of a jukebox."""

    def __init__(self):
        self.tune, self.effects = None, []

    def music(self, source):
        self.tune = getattr(source, "id", source)

    def effect(self, cause, spec):
        self.effects.append((trio.current_time(), getattr(cause, "kind", cause)))


class End(MemoryTerminal):
    """What is written to it arrives at `other` later, in order."""

    def __init__(self, link, like, remote):
        super().__init__(like.size, remote=remote)
        self.profile, self._link = like.profile, link
        self._sent, self._in_flight = trio.open_memory_channel(math.inf)
        self.other, self.carrying = None, 0

    def write(self, data):
        self.output += data
        self.carrying += 1
        self._sent.send_nowait((trio.current_time() + self._link.delay(), data))

    def resize(self, *size):
        self.size = size
        self.on_resize()

    async def carry(self):
        async for due, data in self._in_flight:
            await trio.sleep_until(due)
            await self._link.flowing.wait()
            self.carrying -= 1
            self.other.send(data)


class SlowLink:
    """Give `far` to the host. The player is at `near`."""

    def __init__(
        self, round_trip_ms, *, joined=False, jitter=0.15, seed=0, near=None, cut_off=None
    ):
        self.near, self.joined = near or MemoryTerminal(), joined
        self.far, self.client_end = End(self, self.near, True), End(self, self.near, False)
        self.far.other, self.client_end.other = self.client_end, self.far
        self.round_trip_ms, self._jitter, self._chance = round_trip_ms, jitter, random.Random(seed)
        self.heard, self.flowing = Heard(), trio.Event()
        self.flowing.set()
        self.client = HostConnection(self.near, self.client_end, SoundReceiver(self.heard), cut_off)
        self.resized_at = self._stalled_at = -math.inf
        self.near.on_resize = self._resized

    def delay(self):
        return one_way_seconds(self._chance, self.round_trip_ms, self._jitter)

    def stall(self, stalled):
        if self.flowing.is_set():
            self._stalled_at = trio.current_time()
        elif self.resized_at > self._stalled_at - 1:  # frames for the old size were held up
            self.resized_at = trio.current_time()
        self.flowing.set()
        if stalled:
            self.flowing = trio.Event()

    async def run(self):
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self.far.carry)
            nursery.start_soon(self.client_end.carry)
            if self.joined:
                await self.client.run()
                self.far.hang_up()
            else:
                nursery.start_soon(self._show)
                while data := await self.near.receive():
                    self.client_end.write(data)
                self.far.hang_up()
            nursery.cancel_scope.cancel()

    def _resized(self):
        self.resized_at = trio.current_time()
        self.client.resized()
        self.far.resize(*self.near.size)

    async def _show(self):
        while data := await self.client_end.receive():
            self.near.write(data)
            if ASK_STATUS.encode() in data:
                self.near.send("\x1b[0n")


async def enter_over(arcade, nursery, link, name="alice", program=None, **how):
    nursery.start_soon(link.run)
    visitor = await arcade.enter(name, program, terminal=link.far, **how)
    visitor.terminal, visitor.link = link.near, link
    return visitor


async def playing_over(arcade, nursery, game, link, **choices):
    """After the countdown."""
    program = partial(keyboard.play, start=NewGame(catalog.find(game), **choices))
    alice = await enter_over(arcade, nursery, link, program=program)
    await trio.sleep(1.3 + link.round_trip_ms / 1000)
    return alice, alice.match


def is_drawn_by_client(visitor):
    return bool(visitor.link.client.game and visitor.link.client.game.has_the_screen)


def framed(*fields):
    """Any message, whether or not the protocol has it."""
    body = msgpack.packb(fields)
    return b"\0" + len(body).to_bytes(2) + body


def parts_of(data):
    """Plain bytes, and messages as lists."""
    data = bytes(data)
    while data:
        plain, zero, data = data.partition(b"\0")
        yield plain
        if zero:
            end = 2 + int.from_bytes(data[:2])
            yield msgpack.unpackb(data[2:end])
            data = data[end:]


def plain_bytes(data):
    return [part for part in parts_of(data) if isinstance(part, bytes)]


def messages_in(data, name):
    return [part[1:] for part in parts_of(data) if isinstance(part, list) and part[0] == name]

"""The host as SSH clients meet it: commands on channels. Only the encryption is left out."""

import contextlib
from types import SimpleNamespace

import trio

from tests.support.in_memory import MemoryTerminal, open_arcade
from ttycade.host.fairness.cpu import Share
from ttycade.host.sessions import Sessions
from ttycade.host.ssh.channel import Client
from ttycade.store.records import Identity, StorageError

LONGEST_COMMAND = 60  # seconds on the mock clock


class Channel:
    """An SSH channel to a terminal in memory. Without `term`, it is for a command that prints."""

    def __init__(self, terminal, term, command, address, limits):
        self._terminal, self.term, self.command, self.limits = terminal, term, command, limits
        reader = SimpleNamespace(has_listened_for=lambda seconds: True)
        self.client = Client(None, address, Share(), reader, terminal_allowed=True)
        self.environment, self.closed, self.error = {}, False, ""
        self.has_input = False  # it keeps none of its own
        self.on_resize = lambda: None
        terminal.on_resize = lambda: self.on_resize()
        self.on_read = self.on_write = lambda data: None
        self.on_exit = lambda: None

    @property
    def size(self):
        return self._terminal.size

    @property
    def stuck(self):
        return self._terminal.congested and not self.closed

    async def read(self, most):
        data = b"" if self.closed else await self._terminal.receive()
        self.closed = not data
        self.on_read(data)
        return data

    def write(self, data):
        if not self.closed:
            self.on_write(data)
            self._terminal.write(data)

    async def drain(self):
        await self._terminal.drain()

    def silence(self):
        return self._terminal.silence()

    def encoded(self, text):
        return text.encode()

    def refuse(self, what):
        raise AssertionError(f"the simulator asked for {what}, which the host does not have")

    def print_error(self, text):
        self.error += text

    def exit(self, status):
        self.on_resize = lambda: None
        self.on_exit()


class Pipe(MemoryTerminal):
    def write(self, data):
        self.output += data

    def make_emulator(self, *size):
        return None


class Host:
    def __init__(self, arcade):
        self.store, self._nursery = arcade.store, arcade._nursery
        self.sessions = Sessions(arcade.store, arcade.lobby)

    def channel(self, terminal, term, command, address):
        return Channel(terminal, term, command, address, self.store.limits)

    async def serve(self, channel, name):
        """With no name, or none that the disk has room for, a guest."""
        player = None
        with contextlib.suppress(StorageError):
            player = name and await self.store.players.local(name)
        self._nursery.start_soon(self.sessions.serve, channel, Identity(player))
        return player and player.account

    def session_on(self, channel):
        """None until it draws screens."""
        opened = (each for each in self.sessions.open if each.channel is channel)
        return next((each.interactive.session for each in opened if each.interactive), None)

    async def printed(self, command, name=None, address="192.0.2.99"):
        """What a command writes, and its error."""
        channel = self.channel(pipe := Pipe(), None, command, address)
        channel.on_exit = (ended := trio.Event()).set
        await self.serve(channel, name)
        with trio.move_on_after(LONGEST_COMMAND):
            await ended.wait()
        assert ended.is_set(), f"hang: {command} did not end"
        return bytes(pipe.output), channel.error


@contextlib.asynccontextmanager
async def open_host(folder, workers):
    async with open_arcade(folder, hosted=True, workers=workers) as arcade:
        with contextlib.suppress(StorageError):
            await arcade.store.catch_up()
        host = Host(arcade)
        try:
            yield host
        finally:
            host.sessions.closing = True

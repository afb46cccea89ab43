"""The whole arcade with no terminal, threads or processes, for tests on trio's mock clock."""

import contextlib
import pickle
import re

import trio
import trio.testing

from tests.support.screens import Emulator, key_bytes
from ttycade.arcade.flows import home
from ttycade.arcade.lobby import Lobby
from ttycade.arcade.services import open_services
from ttycade.arcade.visit import Visit
from ttycade.config import reading
from ttycade.runtime.session import Session
from ttycade.runtime.workers import Workers
from ttycade.store import players
from ttycade.store.paths import Paths
from ttycade.terminal.connection import Connection, profile_of


class InlineWorkers(Workers):
    """A mock clock would jump past real threads and processes."""

    async def wait_for(self, lane, call, *arguments):
        try:
            return call(*arguments)
        finally:
            await trio.lowlevel.checkpoint()

    async def compute(self, function, *arguments):
        await trio.lowlevel.checkpoint()
        function, arguments = pickle.loads(pickle.dumps((function, arguments)))
        return pickle.loads(pickle.dumps(function(*arguments)))


class MemoryTerminal(Connection):
    """`heard_at` is None while the link is alive; set it to the time at which it died."""

    make_emulator = Emulator

    def __init__(self, size=(80, 24), term="xterm-256color", environment=None, remote=False):
        super().__init__(profile_of(term, environment or {}, unicode=True), size)
        self.emulator, self.output = self.make_emulator(*size), bytearray()
        self.heard_at, self._remote = None, remote
        self._keys, self._received = trio.open_memory_channel(float("inf"))
        self._unstalled = trio.Event()

    async def receive(self):
        return await self._received.receive()

    def write(self, data):
        self.output += data
        self.emulator.feed(data)

    async def drain(self):
        while self.congested:
            await self._unstalled.wait()

    def silence(self):
        if not self._remote:
            return None
        return 0.0 if self.heard_at is None else trio.current_time() - self.heard_at

    def send(self, *keys):
        self._keys.send_nowait(key_bytes(*keys))

    def hang_up(self):
        self._keys.send_nowait(b"")

    def stall(self, stalled):
        self.congested = stalled
        self._unstalled.set()
        self._unstalled = trio.Event()

    def resize(self, columns, rows):
        self.size = columns, rows
        self.emulator.resize(columns, rows)
        self.on_resize()


class Visitor:
    """Somebody at a MemoryTerminal."""

    def __init__(self, visit, terminal):
        self.visit, self.terminal, self.gone = visit, terminal, trio.Event()

    @property
    def text(self):
        return self.terminal.emulator.text()

    async def press(self, *keys):
        for key in keys:
            self.terminal.send(key)
            await trio.testing.wait_all_tasks_blocked()

    async def expect(self, pattern, seconds=10):
        await trio.testing.wait_all_tasks_blocked()
        end = trio.current_time() + seconds
        while not (match := re.search(pattern, self.text)):
            assert trio.current_time() < end, f"no {pattern!r} on the screen:\n{self.text}"
            await trio.sleep(0.05)
            await trio.testing.wait_all_tasks_blocked()
        return match

    async def select(self, label):
        """Move the marker to the row that starts with this."""
        await self.expect("▸")
        for _ in range(40):
            if re.search(rf"▸ +{re.escape(label)}", self.text):
                return
            await self.press("down")
        raise AssertionError(f"no item {label!r}:\n{self.text}")

    async def choose(self, label):
        await self.select(label)
        await self.press("enter")


class Arcade:
    def __init__(self, services, nursery):
        self.services, self._nursery = services, nursery
        self.lobby = Lobby() if services.hosted else None

    async def enter(self, name="alice", program=home.arcade, *, terminal=None, **terminal_options):
        """A visitor who runs `program(visit)`. With no name, a guest."""
        terminal = terminal or MemoryTerminal(remote=self.services.hosted, **terminal_options)
        visit = Visit(self.services, Session(terminal), lobby=self.lobby)
        visitor = Visitor(visit, terminal)
        player = name and await self.services.write(players.local, name)
        visit.usual_player = None if self.lobby else player

        async def stay():
            await visit.become(player)
            await program(visit)

        async def run():
            with self.lobby.present(visit) if self.lobby else contextlib.nullcontext():
                await visit.session.run(stay)
            visitor.gone.set()

        self._nursery.start_soon(run)
        await trio.testing.wait_all_tasks_blocked()
        return visitor


@contextlib.asynccontextmanager
async def open_arcade(folder, *, hosted=False, workers=None):
    """Leaving the block ends every visit, as a signal would."""
    paths = Paths.under(folder)
    settings, workers = reading.load(paths.config), workers or InlineWorkers()
    async with (
        open_services(paths, settings, hosted=hosted, workers=workers) as services,
        trio.open_nursery() as nursery,
    ):
        yield Arcade(services, nursery)
        nursery.cancel_scope.cancel()

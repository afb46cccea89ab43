"""The whole arcade with no terminal, threads or processes, for tests on trio's mock clock."""

import contextlib
import io
import pickle
import re
from functools import partial

import trio
import trio.testing

from tests.support.screens import Emulator, key_bytes
from ttycade.arcade.menus import home
from ttycade.arcade.menus.account import LoginRequiredError
from ttycade.arcade.online.online_user import OnlineUser
from ttycade.arcade.user import User
from ttycade.config import reading
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError
from ttycade.rooms.lobby import Lobby
from ttycade.runtime.background import open_background
from ttycade.runtime.session import Session
from ttycade.runtime.workers import Workers
from ttycade.store.paths import Paths
from ttycade.store.store import open_store
from ttycade.terminal.connection import Connection, profile_of


class InlineWorkers(Workers):
    """A mock clock would jump past real threads and processes."""

    async def wait_for(self, lane, call, *arguments):
        try:
            return call(*arguments)
        finally:
            await trio.lowlevel.checkpoint()

    async def compute(self, function, *arguments, who=None, pool=None):
        await trio.lowlevel.checkpoint()
        function, arguments = copied((function, arguments))
        return copied(function(*arguments))


def copied(value):
    """As it would come from another process, which has the same games."""
    specs, file = [], io.BytesIO()

    class Pickler(pickle.Pickler):
        def persistent_id(self, each):
            if not isinstance(each, GameSpec):
                return None
            specs.append(each)
            return len(specs)

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, number):
            return specs[number - 1]

    Pickler(file).dump(value)
    return Unpickler(io.BytesIO(file.getvalue())).load()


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
        if data == b"\x1b[c":  # or leaving would wait for the answer
            self.send(b"\x1b[?62c")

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

    def __init__(self, session, user, terminal):
        self.session, self.user, self.terminal, self.gone = session, user, terminal, trio.Event()

    @property
    def match(self):
        """The one being played, if any."""
        return self.user.playing and self.user.playing.ticker.match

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
    def __init__(self, store, workers, lobby, nursery):
        self.store, self.workers, self.lobby, self._nursery = store, workers, lobby, nursery

    async def enter(
        self,
        name="alice",
        program=None,
        *,
        terminal=None,
        jukebox=None,
        begin=(),
        address="local",
        **options,
    ):
        """Somebody in the menus, or in `program(user)`. With no name, a guest.

        `begin` has the keywords of `home.show`.
        """
        store = self.store
        terminal = terminal or MemoryTerminal(remote=store.hosted, **options)
        player = name and await store.players.local(name)
        session = Session(terminal)
        if self.lobby:
            user = OnlineUser(session, store, self.lobby, address)
        else:
            user = User(session, store, jukebox, player)
        visitor = Visitor(session, user, terminal)
        visitor.client = getattr(user, "client", None)

        async def menus(user):
            try:
                await home.show(user, **dict(begin))
            except LoginRequiredError:
                pass
            except UserError as error:
                if not begin:
                    raise
                visitor.refusal = str(error)

        async def run():
            await session.run(partial(user.run, player, program or menus))
            visitor.gone.set()

        self._nursery.start_soon(run)
        await trio.testing.wait_all_tasks_blocked()
        return visitor

    async def refusal(self, name, **begin):
        """What somebody who cannot begin there is told."""
        visitor = await self.enter(name, begin=begin)
        await trio.sleep(2)
        assert visitor.gone.is_set(), visitor.text
        return visitor.refusal


@contextlib.asynccontextmanager
async def open_arcade(folder, *, hosted=False, workers=None, limits=None):
    """Leaving the block ends every session, as a signal would."""
    paths = Paths.under(folder)
    config, workers = reading.load(paths.config), workers or InlineWorkers()
    async with (
        open_store(paths, config, workers, hosted=hosted, limits=limits) as store,
        open_background() as background,
        trio.open_nursery() as nursery,
    ):
        lobby = Lobby(store, background) if hosted else None
        yield Arcade(store, workers, lobby, nursery)
        if lobby:
            lobby.pause_for_shutdown()
        nursery.cancel_scope.cancel()

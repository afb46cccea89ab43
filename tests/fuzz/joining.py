"""Each end of `ttycade join`, in a game, against another end that sends anything.

The input is a stream of msgpack objects, one for each step: an array is a message, bytes are sent
as they are, text is typed, and a number is a wait in milliseconds. Input that is not such a stream
is sent raw. A target may return or raise ProtocolError.
"""

import contextlib
import math
from datetime import UTC, datetime
from functools import partial
from itertools import cycle

import trio
import trio.testing

from tests.fuzz.mutating import objects_in
from tests.support.in_memory import InlineWorkers
from tests.support.recordings import packed
from tests.support.slow_links import framed, parts_of
from ttycade.config.settings import Settings
from ttycade.engine import catalog
from ttycade.engine.resolve import resolve
from ttycade.errors import leaves
from ttycade.gameplay.gameplay import Gameplay
from ttycade.gameplay.pause_menu import MenuOffers
from ttycade.gameplay.preferences import Preferences
from ttycade.join import messages
from ttycade.join.on_client.connection import HostConnection
from ttycade.join.on_host.client import JoinedClient
from ttycade.join.on_host.relay import relay
from ttycade.join.sound import SoundReceiver
from ttycade.join.wire import ProtocolError
from ttycade.match.match import Match
from ttycade.match.pause_policy import ONE_SCREEN, in_a_room
from ttycade.replay.codec import decode
from ttycade.replay.playback import play
from ttycade.replay.recorder import Recorder
from ttycade.replay.records import Header
from ttycade.runtime.session import Session
from ttycade.runtime.ticker import Ticker
from ttycade.sound.jukebox import Jukebox
from ttycade.terminal.connection import Connection, profile_of
from ttycade.terminal.display import PASTE_AND_FOCUS_ON

MOST_STEPS, LONGEST_WAIT_MS = 60, 2000
MATCHES = (  # the game, its players, and the client's seats
    ("tetris", 1, [0]),
    ("snake", 1, [0]),
    ("tetris", 2, [0, 1]),
    ("snake", 2, [1]),
    ("tetris", 3, [0]),
)
GREETING = [
    "hello",
    messages.VERSION,
    {spec.id: spec.rules_version for spec in catalog.games()},
]


class Wire(Connection):
    """It keeps what is written, with the time."""

    def __init__(self):
        super().__init__(profile_of("xterm-256color", {}, unicode=True), (100, 30))
        self.written = []
        self.incoming, self._received = trio.open_memory_channel(math.inf)

    async def receive(self):
        return await self._received.receive()

    def write(self, data):
        self.written.append((trio.current_time(), data))

    async def drain(self):
        pass


class MemoryTicker(Ticker):
    def __init__(self, match, data):
        super().__init__(match, InlineWorkers())
        self._data = data

    async def replay_so_far(self):
        return bytes(self._data)


def to_host(data):
    """The first byte picks the match. Whatever the client does, the replay must verify."""
    _run(_host, data[0] if data else 0, objects_in(data[1:]) or [1300, data[1:]])


def to_client(data):
    return _run(_client, objects_in(data) or [data])


def _run(main, *arguments):
    try:
        return trio.run(main, *arguments, clock=trio.testing.MockClock(autojump_threshold=0))
    except BaseExceptionGroup as group:
        refusals, others = group.split(ProtocolError)
        if others:
            raise
        raise leaves(refusals)[0] from None


async def _take(steps, peer, keyboard):
    for step in [*steps[:MOST_STEPS], 600]:
        if isinstance(step, list):
            peer.incoming.send_nowait(framed(*step))
        elif isinstance(step, bytes) and step:
            peer.incoming.send_nowait(step)
        elif isinstance(step, str) and step:
            keyboard.incoming.send_nowait(step.encode())
        elif isinstance(step, int):
            await trio.sleep(min(abs(step), LONGEST_WAIT_MS) / 1000)


async def _host(number, steps):
    game, players, seats = MATCHES[number % len(MATCHES)]
    spec, data, wire = catalog.find(game), bytearray(), Wire()
    started = datetime(2030, 1, 2, tzinfo=UTC)
    header = Header.new(spec, resolve(spec, 1 << 100, players, {}))
    header = header._replace(id="game", started=started, accounts=("al", *header.accounts[1:]))
    recorder = Recorder.start(header, spec, data.extend)
    match = Match(
        recorder,
        in_a_room(header) if len(seats) < players else ONE_SCREEN,
        time_of_day=lambda: started,
    )
    ticker, session = MemoryTicker(match, data), Session(wire)
    preferences = Preferences(session, Settings(), None)
    elsewhere = partial(relay, JoinedClient(session, preferences))

    async def play_it():
        async with ticker.running():
            gameplay = Gameplay(session, preferences, ticker, seats, draw_elsewhere=elsewhere)
            await gameplay.run(MenuOffers(), lambda: None)

    async def be_the_client():
        await _take([messages.KNOCK, GREETING, 10, *steps], wire, wire)
        session.quit()

    try:
        await session.run(play_it, be_the_client)
    finally:
        assert play(decode(bytes(data)), spec).hash() == match.simulation.hash()
    return wire.written


async def _client(steps):
    terminal, host = Wire(), Wire()
    with contextlib.closing(Jukebox()) as silent:
        client = HostConnection(terminal, host, SoundReceiver(silent))
    async with trio.open_nursery() as nursery:
        nursery.start_soon(client.run)
        await _take([PASTE_AND_FOCUS_ON.encode(), *steps], host, terminal)
        host.incoming.send_nowait(b"")
    return host.written


def _client_steps(seat, alone=False):
    return [
        1300,
        ["input", 50, seat, "left", "press"],
        ["input", 80, seat, "left", "release"],
        ["passed", 90],
        *[["heard", 90]] * (8 if alone else 0),
        600,
        ["input", 650, seat, "right", "tap"],
        ["command", "mute"],
        ["stopped", 660, "pause"],
        400,
        "p",
        1300,
        ["input", 690, seat, "left", "tap"],
        ["stopped", 700, "draw"],
        b"\x1b[A",
    ]


def _host_steps(number, seat):
    """What the real host says to that client, with keys pressed now and then."""
    steps, before, keys = [], 0.0, cycle(("\x1b[D", "\x1b[A", "\x1b[C  "))
    for now, data in _run(_host, number, _client_steps(seat)):
        for message in parts_of(data):
            if not isinstance(message, list):
                continue
            if (waited_ms := round((now - before) * 1000)) > 250:
                steps, before = [*steps, waited_ms, next(keys), message], now
            elif message[:2] != ["report", []]:
                steps.append(message)
    return [
        *steps[:48],
        ["notice", "hello"],
        ["footer", 80, 2, [[3, 1, "hi", [1, None, True, False]]]],
        ["effect", "score", "", "snake"],
        "p",
        100,
        ["stop"],
        100,
        ["ticket", "tetris-20300102-0"],
        ["recall", "game 2", 0],
    ]


TO_HOST = [bytes([n]) + packed(*_client_steps(seats[0])) for n, (*_, seats) in enumerate(MATCHES)]
TO_HOST.append(b"\0" + packed(*_client_steps(0, alone=True)))
TO_HOST.append(b"\0" + b"".join(framed(*step) for step in _client_steps(0)[1:4]))
TO_CLIENT = [packed(*_host_steps(n, seats[0])) for n, (*_, seats) in enumerate(MATCHES)]
TO_CLIENT.append(b"".join(framed(*s) for s in objects_in(TO_CLIENT[0]) if isinstance(s, list)))

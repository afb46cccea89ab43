"""What other players notice of one client that takes all it can, from a host of our own."""

import asyncio
import contextlib
import multiprocessing
import os
import socket
import tempfile
import time

from tests.benchmarks.host_load import UNLIMITED, load, pinned
from tests.support.hosting import LOOPBACK, RANKED, asyncssh, end_a_game
from tests.support.screens import Emulator, key_bytes
from ttycade.engine import catalog
from ttycade.engine.resolve import resolve
from ttycade.replay.recorder import Recorder
from ttycade.replay.records import Header
from ttycade.store.paths import Paths

PLAYERS = 6
ROUNDS = 20_000  # of any loop; time ends it long before
SPARE_SECONDS = 40  # after these, a client stops even if nobody has stopped it
TERMINAL = {"term_type": "xterm-256color", "term_size": (80, 24)}


def long_replay(home, inputs):
    """A ranked game of Tetris, in which the first pieces are turned over and over. Gives its id."""
    spec, data = catalog.find("tetris"), bytearray()
    header = Header.new(spec, resolve(spec, 1, 1, {}), names=("long",), accounts=("long",))
    recorder = Recorder.start(header, spec, data.extend)
    recorder.apply(0, 0, "hard")
    for number in range(inputs):
        recorder.apply(number * 15_000 // inputs, 0, "cw")
    recorder.stop()
    paths = Paths.under(home)
    paths.prepare()
    paths.replay(header.id).write_bytes(data)
    return header.id


async def _discard(process):
    while await process.stdout.read(1 << 16):
        pass


async def _repeat(process, act, pause=0.02):
    async with asyncio.TaskGroup() as group:
        group.create_task(_discard(process))
        for number in range(ROUNDS):
            act(number)
            await asyncio.sleep(pause)


async def _in_game(link, **terminal):
    process = await link.create_process("play tetris", **TERMINAL | terminal)
    await process.stdout.readuntil(b"Score")
    return process


async def _at_replays(link):
    """The list's one row is the long replay."""
    process, screen = await link.create_process(**TERMINAL), Emulator(80, 24)
    while "marathon" not in (text := screen.text()):
        marked = text.partition("▸")[2].partition("\n")[0]
        if "Lobby" in text:
            process.stdin.write(key_bytes("enter" if "Replays" in marked else "down"))
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(0.3):
                while data := await process.stdout.read(1 << 16):
                    screen.feed(data)
    return process


async def nothing(host, link, replay, begun):
    begun.set()


async def seeking(host, link, replay, begun):
    process = await _at_replays(link)
    process.stdin.write(key_bytes("enter"))
    await process.stdout.readuntil(b"Level")
    begun.set()
    await _repeat(process, lambda _: process.stdin.write(b"9," * 128), 0.128)


async def opening_long_replays(host, link, replay, begun):
    processes = [await _at_replays(link) for _ in range(4)]
    begun.set()

    def reopen(process):
        keys = key_bytes("enter"), key_bytes("escape")
        return _repeat(process, lambda number: process.stdin.write(keys[number % 2]), 5)

    await asyncio.gather(*map(reopen, processes))


async def pausing(host, link, replay, begun):
    process = await _in_game(link)
    begun.set()
    await _repeat(process, lambda _: process.stdin.write(b"p" * 40))


async def redrawing(host, link, replay, begun):
    process = await _in_game(link, term_size=(400, 150))
    begun.set()
    await _repeat(process, lambda _: process.stdin.write(b"\x0c"), 0.005)


async def resizing(host, link, replay, begun):
    def resize(number):
        for step in range(50):
            process.change_terminal_size(400 - (number + step) % 300, 150 - step)

    process = await _in_game(link)
    begun.set()
    await _repeat(process, resize)


async def unread_downloads(host, link, replay, begun):
    async with host.connect("greedy") as second, host.connect("greedy") as third:
        for each in (link, second, third) * 4:
            await (await each.create_process(f"replay {replay}")).stdout.readexactly(1)
        begun.set()
        await asyncio.Event().wait()


async def downloading(host, link, replay, begun):
    begun.set()
    for _ in range(ROUNDS):
        await link.run(f"replay {replay}", check=True, stdout=asyncssh.DEVNULL)


async def asking_for_scores(host, link, replay, begun):
    begun.set()
    for _ in range(ROUNDS):
        await link.run("scores --json --limit 1000", check=True)


async def restarting_games(host, link, replay, begun):
    begun.set()
    for _ in range(ROUNDS):
        process = await _in_game(link)
        process.close()
        await process.wait_closed()


async def reconnecting(host, link, replay, begun):
    begun.set()
    for _ in range(ROUNDS):
        socket.create_connection((LOOPBACK, host.port)).close()
        async with host.connect("greedy") as another:
            await _in_game(another)


async def redrawing_on_16_connections(host, link, replay, begun):
    async def another():
        async with host.connect("greedy") as other:
            await redrawing(host, other, replay, asyncio.Event())

    asyncio.get_running_loop().call_later(2, begun.set)
    await asyncio.gather(*(another() for _ in range(16)))


CLIENTS = (
    *(nothing, seeking, opening_long_replays, pausing, redrawing, resizing, unread_downloads),
    *(downloading, asking_for_scores, restarting_games, reconnecting, redrawing_on_16_connections),
)


def _run_client(client, host, replay, begun, seconds):
    name = "long" if client in (seeking, opening_long_replays) else "greedy"

    async def run():
        async with asyncio.timeout(seconds), host.connect(name) as link:
            await client(host, link, replay, begun)
            await asyncio.Event().wait()

    os.nice(10)  # it shares a core with the players who are timed
    asyncio.run(run())


def _result_seconds(host):
    with host.terminal("timed", "play 2048") as terminal:
        terminal.expect("Score")
        end_a_game(terminal)
        start = time.perf_counter()
        terminal.expect(RANKED, timeout=60)
        return time.perf_counter() - start


def _beside(client, host, replay, seconds):
    forking = multiprocessing.get_context("fork")
    begun, before_kb = forking.Event(), host.memory_kb()
    arguments = client, host, replay, begun, seconds + SPARE_SECONDS
    (other := forking.Process(target=_run_client, args=arguments)).start()
    try:
        assert begun.wait(SPARE_SECONDS), f"{client.__name__} never began"
        crowd, result = load(host, PLAYERS, seconds), _result_seconds(host)
        assert other.is_alive(), f"{client.__name__} stopped early"
        return (
            f"key to frame p95 {crowd.percentile(95):.1f} ms, result in {result:.2f} s, "
            f"CPU with workers {crowd.cpu_share:.0%}, "
            f"memory {(host.memory_kb() - before_kb) / 1024:+.0f} MB"
        )
    finally:
        other.kill()
        other.join()


def measure(seconds: float = 8, inputs: int = 1_000_000, clients=CLIENTS) -> dict[str, str]:
    """The targets are a p95 under 25 ms, and a result within 2 s."""
    with tempfile.TemporaryDirectory() as folder, pinned(folder, *UNLIMITED) as host:
        replay = long_replay(host.home, inputs)
        host.ttycade("admin", "rebuild")
        host.ttycade("admin", "reserve", "long", f"{host.key('long')}.pub")
        figures = {
            f"Beside {client.__name__.replace('_', ' ')}": _beside(client, host, replay, seconds)
            for client in clients
        }
        assert "crash" not in host.log, host.log
    return figures

"""Full rooms of Tetris, with watchers, over SSH on loopback. The host has one core.

The other players' moves keep frames coming, so the next frame after a key need not show that key.
One player in each room keeps what arrives. Afterwards it is read through a terminal emulator, to
time each drop until their own score changes.
"""

import asyncio
import contextlib
import gc
import random
import re
import statistics
import tempfile
import time

from tests.benchmarks import host_load
from tests.benchmarks.host_load import CIPHER, COUNTDOWN_SECONDS, KEY_SECONDS, UNLIMITED, pinned
from tests.support.hosting import asyncssh
from tests.support.screens import Emulator, key_bytes

SECONDS = 60
SEATS = 6
SIZE = 80, 24


class Member(asyncssh.SSHClientSession):
    def __init__(self):
        self.entered, self.began, self.ended = asyncio.Event(), asyncio.Event(), asyncio.Event()
        self.log = None
        """Times, each with the bytes that came then or with None for a drop."""

    def connection_made(self, chan):
        self.channel = chan

    def data_received(self, data, datatype):
        if self.log is not None:
            self.log.append((time.perf_counter(), data))
        if b"\x1b[5n" in data:
            self.channel.write(b"\x1b[0n")
        for word, event in (b"Room", self.entered), (b"Next", self.began), (b"again?", self.ended):
            if word in data:
                event.set()

    async def play(self, chance):
        keys = host_load.Player.choose_keys(self, chance)
        self.channel.write(b"\r")
        while True:
            await self.began.wait()
            self.ended.clear()
            await asyncio.sleep(COUNTDOWN_SECONDS + chance.random() * KEY_SECONDS)
            while not self.ended.is_set():
                if (key := next(keys)) in ("down", "space") and self.log is not None:
                    self.log.append((time.perf_counter(), None))
                self.channel.write(key_bytes(key))
                await asyncio.sleep(KEY_SECONDS)
            await asyncio.sleep(1)  # the end of a game ignores keys at first
            self.began.clear()
            self.channel.write(b"y")


def delays_ms(log):
    """A drop that scores nothing, as after topping out, is not timed."""
    emulator, dropped_at, score = Emulator(*SIZE), None, None

    def shown():
        return int(found[1]) if (found := re.search(r"Score +(\d+)", emulator.text())) else None

    for at, data in log:
        if data is None:
            dropped_at, score = at, shown()
            continue
        emulator.feed(data)
        if b"again?" in data:
            dropped_at = None
        if dropped_at and score is not None and (shown() or 0) > score:
            yield (at - dropped_at) * 1000
            dropped_at = None


async def _evening(host, rooms, watchers, seconds):
    async with contextlib.AsyncExitStack() as stack:

        async def enter(room, number):
            connecting = host.connect(f"p{room}-{number}", encryption_algs=[CIPHER])
            link, member = await stack.enter_async_context(connecting), Member()
            member.log = [] if number == 0 else None
            await link.create_session(
                lambda: member, f"room r{room}", term_type="xterm-256color", term_size=SIZE
            )
            await member.entered.wait()
            if number >= SEATS:
                member.channel.write(b"w")
            return member

        async def fill(room):
            return [await enter(room, number) for number in range(SEATS + watchers)][:SEATS]

        players = [each for room in await asyncio.gather(*map(fill, range(rooms))) for each in room]
        gc.freeze()  # a pause of ours would be charged to the host
        stack.callback(gc.unfreeze)
        cpu = host_load.cpu_seconds(host.process.pid)
        playing = [each.play(random.Random(number)) for number, each in enumerate(players)]
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*playing), seconds)
        share = (host_load.cpu_seconds(host.process.pid) - cpu) / seconds
        return [each.log[:] for each in players if each.log], share


def measure(rooms: int = 10, watchers: int = 5, seconds: float = SECONDS) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as folder, pinned(folder, *UNLIMITED) as host:
        evening = _evening(host, rooms, watchers, seconds)
        logs, cpu_share = asyncio.run(asyncio.wait_for(evening, seconds + 120))
        assert "crash" not in host.log, host.log
        matches = len(list((host.home / "replays").iterdir()))
    delays = [delay for log in logs for delay in delays_ms(log)]
    percentiles = statistics.quantiles(delays, n=100)
    crowd = f"{rooms} rooms of {SEATS} with {watchers} watchers each"
    return {
        f"Key to frame in {crowd}, p50": f"{percentiles[49]:.1f} ms",
        f"Key to frame in {crowd}, p95": f"{percentiles[94]:.1f} ms",
        "Keys timed, and matches begun": f"{len(delays)} and {matches}",
        "Host CPU, with its workers": f"{cpu_share:.0%} of a core",
    }

"""A crowd plays over SSH on loopback: the host on one core, the players on another.

With HOST_PYTHON set, the host is the ttycade of that Python, such as another checkout's. That serves
for plain ssh in this benchmark, `host_capacity`, `host_churn` and `rooms`.
"""

import asyncio
import contextlib
import gc
import itertools
import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from tests.support.hosting import Host, asyncssh
from tests.support.screens import key_bytes
from ttycade.host.ssh.asyncssh_private import send_no_filler
from ttycade.join import messages, wire
from ttycade_games.tetris import SPEC as TETRIS

SECONDS = 30  # long enough for everybody to top out, be ranked and start again
KEY_SECONDS = 1 / 3
COUNTDOWN_SECONDS = 1.5  # keys do nothing yet, so they are not timed
JOINING_AT_ONCE = 8
CIPHER = "aes128-ctr"  # what OpenSSH 9 agrees on with the host; the echo server gets the same
UNLIMITED = ("--max-sessions", 10_000, "--max-per-address", 10_000)
SERVE = os.environ.get("HOST_PYTHON", sys.executable), "-P", "-m", "ttycade", "serve", "--port", "0"


class Load(NamedTuple):
    delays_ms: list[float]
    cpu_share: float
    bytes_a_key: int
    session_kb: float
    games_ended: int

    def percentile(self, percent):
        return statistics.quantiles(self.delays_ms, n=100)[percent - 1]


class Player(asyncssh.SSHClientSession):
    """Takes the next bytes to arrive after a key for its frame.

    Now and then a frame of gravity's comes first, which flatters the figures a little. Near the
    top of the stack a key may move nothing, and is charged the wait for the next frame.
    """

    command = "play tetris"

    def __init__(self):
        self.seated, self.delays_ms, self.received, self.keys = asyncio.Event(), [], 0, 0
        self._sent_at, self._over = None, False

    def connection_made(self, chan):
        self._channel = chan

    def data_received(self, data, datatype):
        self.received += len(data)
        if b"\x1b[5n" in data:
            self._channel.write(b"\x1b[0n")
        if self._sent_at is not None:
            self.delays_ms.append((time.perf_counter() - self._sent_at) * 1000)
            self._sent_at = None
        if b"Score" in data:
            self.seated.set()
        self._over |= b"again?" in data

    async def play(self, seed, starts_at, ends_at):
        keys, due = self.choose_keys(random.Random(seed)), starts_at
        while due < ends_at:
            await asyncio.sleep(due - time.perf_counter())
            if self._over:
                self._sent_at = None
                await asyncio.sleep(0.7)  # the end of a game ignores keys at first
                self._over = False
                self._channel.write(b"y")
                await asyncio.sleep(COUNTDOWN_SECONDS)
                due += (time.perf_counter() - due) // KEY_SECONDS * KEY_SECONDS
            else:
                self.press(next(keys))
                self.keys += 1
            due += KEY_SECONDS
        await asyncio.sleep(KEY_SECONDS)
        if self._sent_at is not None:  # never answered, which must not go uncounted
            self.delays_ms.append((time.perf_counter() - self._sent_at) * 1000)

    def press(self, key):
        self._sent_at = self._sent_at or time.perf_counter()
        self._channel.write(key_bytes(key))

    def choose_keys(self, chance):
        """Shift a piece, perhaps push it down, and drop it. Turning an O would draw nothing."""
        while True:
            yield from [chance.choice(["left", "right"])] * chance.randint(1, 3)
            yield from ["down"] * chance.randint(0, 1)
            yield "space"


class LastingPlayer(Player):
    """Presses as many keys, but drops only every five seconds, so a game lasts over a minute."""

    def choose_keys(self, chance):
        yield from ["left", "right"] * chance.randint(0, 7)  # or all would drop at once
        for way, steps in itertools.cycle([("left", 3), ("right", 3), ("left", 0)]):
            yield from [*["left", "right"] * 6, *[way] * steps, "space"]


class SnakePlayer(Player):
    """A turn shows only with the next step, so it hurries instead, which shows at once."""

    command = "play snake --set wrap=on"

    def choose_keys(self, chance):
        while True:
            yield "right"


class JoinedPlayer(Player):
    """Sends what `ttycade join` would, without running the game.

    Its own keys would show at once. What is timed is how late the host's reports are, beyond the
    longest gap that it means to leave between them. Nobody watches, so a move goes with the next
    answer to a report, and only a drop goes at once.
    """

    ACTIONS = {"left": "left", "right": "right", "down": "soft", "space": "hard"}  # noqa: RUF012

    def __init__(self):
        super().__init__()
        self._reader, self._knocked = wire.MessageReader(wire.HOST), False
        self._zero = self._reported_at = None
        self._unsent = b""

    def data_received(self, data, datatype):
        now = time.perf_counter()
        self.received += len(data)
        if not self._knocked:
            send_no_filler(self._channel.get_connection())  # OpenSSH's client sends none
            self._knocked = True
            self._channel.write(messages.KNOCK)
        for part in self._reader.feed(data, now):
            match part:
                case bytes():
                    self._over |= b"again?" in part
                case messages.Hello():
                    self._send(messages.Hello(messages.VERSION, {"tetris": TETRIS.rules_version}))
                case messages.Start():
                    self._zero = now + (part.countdown_ms - part.now_ms) / 1000
                    self.seated.set()
                case messages.Report():
                    self._send(messages.Heard(self._ms()))
                    if self._reported_at and self.keys:
                        self.delays_ms.append(max(0, now - self._reported_at - 0.4) * 1000)
                    self._reported_at = now
                case messages.Stop():
                    self._send(messages.Stopped(self._ms(), ""))
                    self._zero = self._reported_at = None

    def press(self, key):
        if self._zero is not None and time.perf_counter() > self._zero:
            self._unsent += wire.framed(messages.Input(self._ms(), 0, self.ACTIONS[key], "tap"))
            if key == "space":
                self._send()

    def _ms(self):
        return max(0, int((time.perf_counter() - self._zero) * 1000))

    def _send(self, *last):
        self._channel.write(self._unsent + b"".join(map(wire.framed, last)))
        self._unsent = b""


class LastingJoinedPlayer(JoinedPlayer, LastingPlayer):
    pass


def cpu_seconds(pid):
    """With its worker processes, living or dead."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK") + sum(map(cpu_seconds, children))


@contextlib.contextmanager
def pinned(folder, *options, command=SERVE):
    """A host on the first core, while this process keeps to the last."""
    cores = os.sched_getaffinity(0)
    try:
        os.sched_setaffinity(0, [min(cores)])
        with Host(Path(folder), *options, command=command) as host:
            os.sched_setaffinity(0, [max(cores)])
            yield host
    finally:
        os.sched_setaffinity(0, cores)


async def _crowd(host, players, seconds, kind):
    door = asyncio.Semaphore(JOINING_AT_ONCE)
    async with contextlib.AsyncExitStack() as stack:

        async def join(number):
            async with door:
                connecting = host.connect(f"p{number}", encryption_algs=[CIPHER])
                link = await stack.enter_async_context(connecting)
                _, player = await link.create_session(
                    kind, kind.command, term_type="xterm-256color", term_size=(80, 24)
                )
                await player.seated.wait()
                return player

        crowd, before_kb = [await join(0)], host.memory_kb()
        crowd += await asyncio.gather(*map(join, range(1, players)))
        gc.freeze()  # a pause of ours would be charged to the host
        stack.callback(gc.unfreeze)
        await asyncio.sleep(COUNTDOWN_SECONDS)
        for player in crowd:
            player.received = 0
        cpu, start = cpu_seconds(host.process.pid), time.perf_counter()
        await asyncio.gather(
            *(
                player.play(n, start + n * KEY_SECONDS / players, start + seconds)
                for n, player in enumerate(crowd)
            )
        )
        return Load(
            [delay for player in crowd for delay in player.delays_ms],
            (cpu_seconds(host.process.pid) - cpu) / seconds,
            sum(player.received for player in crowd) // sum(player.keys for player in crowd),
            (host.memory_kb() - before_kb) / max(1, players - 1),
            host.log.count(" finished by "),
        )


def load(host, players, seconds, kind=Player):
    return asyncio.run(
        asyncio.wait_for(_crowd(host, players, seconds, kind), seconds + 60 + players / 4)
    )


def _beside_echo(players, seconds, kind):
    with tempfile.TemporaryDirectory() as folder:
        with pinned(folder, *UNLIMITED) as host:
            arcade = load(host, players, seconds, kind)
            host.process.terminate()
            host.process.wait(30)
        assert "crash" not in host.log, host.log
        replays = len(list((host.home / "replays").iterdir()))
        host.ttycade("verify", host.home / "replays")  # fails unless all of them hold
        command = sys.executable, "-W", "ignore", Path(__file__).with_name("host_echo.py")
        with pinned(folder, arcade.bytes_a_key, command=command) as host:
            echo = load(host, players, seconds, kind)
    return {
        "key to frame, p50": f"{arcade.percentile(50):.1f} ms",
        "key to frame, p95": f"{arcade.percentile(95):.1f} ms",
        "key to echo, p95": f"{echo.percentile(95):.1f} ms",
        "host CPU, with its workers": f"{arcade.cpu_share:.1%} of a core",
        "host CPU over an echo server's": f"{arcade.cpu_share / echo.cpu_share:.1f} times",
        "host memory a session": f"{arcade.session_kb:.0f} KB",
        "games that ended, and replays that verify": f"{arcade.games_ended} and {replays}",
    }


def measure(players: int = 100, seconds: float = SECONDS) -> dict[str, str]:
    return {
        f"{players} players who {how}: {label}": figure
        for how, kind in {"top out": Player, "last": LastingPlayer}.items()
        for label, figure in _beside_echo(players, seconds, kind).items()
    }

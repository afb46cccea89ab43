"""One SSH session channel: what the client asked for, and its bytes in both directions."""

import contextlib
import fcntl
import socket
import struct
import sys
import termios
from collections.abc import Callable, Mapping
from itertools import chain
from typing import NamedTuple

import asyncssh
import trio

from ttycade.host.fairness.cpu import Share
from ttycade.host.fairness.limits import HELD_INPUT, HELD_OUTPUT
from ttycade.host.fairness.paced_reader import PacedReader
from ttycade.runtime.waking import Wakeup

CHECK_EVERY_BYTES = 8 * 1024
RETRY_SECONDS = 0.05
_LAST_DATA_RECEIVED = struct.Struct("52xI")  # in Linux's tcp_info, in ms


class Client(NamedTuple):
    """What a connection's sessions have in common."""

    tcp: socket.socket
    address: str
    share: Share
    reader: PacedReader
    terminal_allowed: bool
    """By its line of authorized keys and its certificate. asyncssh enforces it."""


class Channel(asyncssh.SSHServerSession[bytes]):
    def __init__(
        self,
        client: Client,
        limits: Mapping[str, int],
        on_start: Callable[["Channel"], None],
        on_close: Callable[["Channel"], None],
        refuse: Callable[[str], bool],
    ) -> None:
        self.client, self._tcp, self.limits = client, client.tcp, limits
        self._on_start, self._on_close, self.refuse = on_start, on_close, refuse
        self.term: str | None = None
        self.size = 0, 0
        self.command = ""
        self.on_resize: Callable[[], None] = lambda: None
        self.opened = self.closed = False
        self._input, self._arrival = bytearray(), Wakeup()
        self._input_ended = self._reading_paused = self._stuck = False
        self._unchecked_bytes = 0
        self._heard_at = trio.current_time()

    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        self._channel, self.opened = chan, True

    def connection_lost(self, exc: Exception | None) -> None:
        self.closed = True
        self._arrival.wake()
        self._on_close(self)

    def pty_requested(self, term_type: str, term_size: tuple[int, ...], *_: object) -> bool:
        self.term, self.size = term_type, (term_size[0], term_size[1])
        return True

    def terminal_size_changed(self, width: int, height: int, *_: int) -> None:
        self.size = width, height
        self.on_resize()

    def shell_requested(self) -> bool:
        return True

    def exec_requested(self, command: str) -> bool:
        self.command = command
        return True

    def subsystem_requested(self, subsystem: str) -> bool:
        return self.refuse(f"the subsystem {subsystem}")

    def session_started(self) -> None:
        self._on_start(self)

    def data_received(self, data: bytes, datatype: asyncssh.DataType) -> None:
        self._input += data
        self._heard_at = trio.current_time()
        if len(self._input) > HELD_INPUT and not self._reading_paused:
            self._reading_paused = True
            self._channel.pause_reading()
        self._arrival.wake()

    def eof_received(self) -> bool:
        self._input_ended = True
        self._arrival.wake()
        return True  # or asyncssh would end our output too

    @property
    def environment(self) -> dict[str, str]:
        variables = self._channel.get_environment_bytes().items()
        return {name.decode("latin-1"): value.decode("latin-1") for name, value in variables}

    @property
    def environment_bytes(self) -> int:
        variables = self._channel.get_environment_bytes() if self.opened else {}
        return sum(map(len, chain(*variables.items())))

    @property
    def has_input(self) -> bool:
        return bool(self._input)

    async def read(self, most: int) -> bytes:
        """Some bytes, or none once the client has gone."""
        if self._input:
            await trio.lowlevel.checkpoint()
        while not (self._input or self._input_ended or self.closed):
            await self._arrival.wait()
        data = b"" if self.closed and self._reading_paused else bytes(self._input[:most])
        del self._input[:most]
        if self._reading_paused and not self._input and not self.closed:
            self._reading_paused = False
            self._channel.resume_reading()
        return data

    def write(self, data: bytes) -> None:
        self._unchecked_bytes += len(data)
        try:
            self._channel.write(data)
        except OSError:
            self.closed = True

    @property
    def stuck(self) -> bool:
        """Whether the client has stopped reading. asyncssh would queue for it without limit."""
        if self._stuck or self._unchecked_bytes > CHECK_EVERY_BYTES:
            self._unchecked_bytes, unsent = 0, self._channel.get_write_buffer_size()
            with contextlib.suppress(OSError, ValueError):
                in_kernel = fcntl.ioctl(self._tcp, termios.TIOCOUTQ, bytes(4))
                unsent += int.from_bytes(in_kernel, sys.byteorder)
            self._stuck = unsent > HELD_OUTPUT and not self.closed
        return self._stuck

    async def drain(self) -> None:
        while self.stuck:
            await trio.sleep(RETRY_SECONDS)

    def silence(self) -> float | None:
        """Answers to keepalives count, and only the kernel tells us of those.

        The BSDs have a TCP_INFO too, in other units.
        """
        if sys.platform != "linux":
            return None
        now = trio.current_time()
        with contextlib.suppress(OSError):
            info = self._tcp.getsockopt(
                socket.IPPROTO_TCP, socket.TCP_INFO, _LAST_DATA_RECEIVED.size
            )
            self._heard_at = max(self._heard_at, now - _LAST_DATA_RECEIVED.unpack(info)[0] / 1000)
        return now - self._heard_at

    def encoded(self, text: str) -> bytes:
        return text.replace("\n", "\n" if self.term is None else "\r\n").encode(errors="replace")

    def print_error(self, text: str) -> None:
        with contextlib.suppress(OSError):
            self._channel.write(self.encoded(text + "\n"), asyncssh.EXTENDED_DATA_STDERR)

    def exit(self, status: int) -> None:
        self.on_resize = lambda: None
        self._channel.exit(status)

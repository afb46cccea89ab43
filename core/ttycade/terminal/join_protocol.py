"""Messages between a host and `ttycade join`, carried among a terminal's ordinary bytes.

The client opens with KNOCK, which an older host ignores like any unknown reply. From then on, a
message is a zero byte, two bytes of length and a msgpack array. docs/network.md lists them.
"""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import msgpack
import trio

from ttycade.errors import UserError

KNOCK = b"\x1b_ttycade-join\x1b\\"
VERSION = 1
MAX_FROM_HOST, MAX_FROM_CLIENT = 32 * 1024, 2048  # bytes in one message
CLIENT_RATE, CLIENT_BURST = 100, 400  # messages a second, and at once
FROM_CLIENT = ("input", "passed", "command", "draw")

Message = list[Any]


class ProtocolError(UserError):
    """The other side has broken the protocol, and the connection ends."""


def framed(*fields: object) -> bytes:
    body = msgpack.packb(fields)
    return b"\0" + len(body).to_bytes(2) + body


class MessageReader:
    """Parts a stream into plain bytes and messages, and holds the sender to its limits."""

    def __init__(self, sender: str, largest: int, rate: int, burst: int) -> None:
        self._sender, self._largest, self._rate, self._burst = sender, largest, rate, burst
        self._pending, self._credit, self._counted_at = b"", float(burst), 0.0

    def feed(self, data: bytes, now: float) -> list[bytes | Message]:
        self._credit = min(self._burst, self._credit + (now - self._counted_at) * self._rate)
        data, at, self._counted_at = self._pending + data, 0, now
        parts: list[bytes | Message] = []
        while at < len(data):
            if data[at]:
                end = data.find(0, at) if data.find(0, at) >= 0 else len(data)
                parts.append(data[at:end])
            else:
                size = int.from_bytes(data[at + 1 : at + 3].ljust(2, b"\0"))
                if size > self._largest:
                    raise self.error(f"a message of over {self._largest} bytes")
                if (end := at + 3 + size) > len(data):
                    break
                parts.append(self._decoded(data[at + 3 : end]))
            at = end
        self._pending = data[at:]
        return parts

    def error(self, what: str) -> ProtocolError:
        return ProtocolError(f"the {self._sender} sent {what}, so the connection is closed")

    def _decoded(self, body: bytes) -> Message:
        self._credit -= 1
        if self._credit < 0:
            raise self.error(f"more than {self._rate} messages a second")
        try:
            message = msgpack.unpackb(body)
        except (ValueError, TypeError, msgpack.UnpackException):
            message = None
        if not (isinstance(message, list) and message and isinstance(message[0], str)):
            raise self.error("a message that cannot be read")
        return message


class JoinedClient:
    """The host's end. Until a client knocks, it only passes keys through."""

    def __init__(self, write: Callable[[bytes], None]) -> None:
        self._write = write
        self._reader = MessageReader("client", MAX_FROM_CLIENT, CLIENT_RATE, CLIENT_BURST)
        self._tail = b""
        self._knocked = False
        self.joined = trio.Event()
        self._tickets: list[str] = []
        self.games: dict[str, object] = {}
        """The rules version of each game that the client has."""
        self.on_join: Callable[[], None] = lambda: None
        self.on_message: Callable[[Message], None] = lambda message: None

    def send(self, *fields: object) -> None:
        self._write(framed(*fields))

    @contextlib.contextmanager
    def resuming_with(self, ticket: str) -> Iterator[None]:
        """If the link drops in this block, the client comes back with `resume TICKET`.

        Of blocks within blocks, the outermost counts.
        """
        self._tickets.append(ticket)
        self._name_ticket()
        try:
            yield
        finally:
            self._tickets.remove(ticket)
            self._name_ticket()

    def _name_ticket(self) -> None:
        if self.joined.is_set():
            self.send("playing", next(iter(self._tickets), ""))

    def error(self, what: str) -> ProtocolError:
        return self._reader.error(what)

    def keys_in(self, data: bytes, now: float) -> bytes:
        """The bytes that are not messages. Raises ProtocolError."""
        if not self._knocked:
            seen, self._tail = self._tail + data, (self._tail + data)[-len(KNOCK) :]
            if KNOCK in seen:
                self._knocked = True
                self.send("hello", VERSION)
            return data
        keys = b""
        for part in self._reader.feed(data, now):
            match part:
                case bytes():
                    keys += part
                case ["hello", int(version), dict(games)]:
                    if version == VERSION and not self.joined.is_set():
                        self.games = games
                        self.joined.set()
                        self._name_ticket()
                        self.on_join()
                case [str(kind), *_] if kind in FROM_CLIENT:
                    self.on_message(part)
                case _:
                    raise self.error("a message that makes no sense here")
        return keys

"""Messages as bytes, among a terminal's ordinary ones.

A message is a zero byte, two bytes of length, and a msgpack array of its name and its fields.
"""

from dataclasses import dataclass
from itertools import repeat
from typing import Any, get_args

import msgpack

from ttycade.errors import UserError
from ttycade.join.messages import FromClient, FromHost
from ttycade.limiter import RateLimit
from ttycade.typed import is_of_type

Message = FromHost | FromClient


@dataclass(frozen=True)
class Sender:
    """What one side may send."""

    name: str
    messages: Any
    largest_bytes: int
    rate: int
    """Messages a second."""
    burst: int


HOST = Sender("host", FromHost, 32 * 1024, 500, 2000)
CLIENT = Sender("client", FromClient, 2048, 100, 400)


class ProtocolError(UserError):
    """The other side has broken the protocol, and the connection ends."""

    def __init__(self, sender: Sender, what: str = "a message that makes no sense here") -> None:
        super().__init__(f"the {sender.name} sent {what}, so the connection is closed")


def framed(message: Message) -> bytes:
    body = msgpack.packb((type(message).__name__.lower(), *vars(message).values()))
    return b"\0" + len(body).to_bytes(2) + body


class MessageReader:
    """Parts a stream into plain bytes and messages, and holds the sender to its limits."""

    def __init__(self, sender: Sender) -> None:
        self._sender = sender
        self._kinds = {kind.__name__.lower(): kind for kind in get_args(sender.messages)}
        self._pending, self._now = b"", 0.0
        self._rate = RateLimit(sender.rate, sender.burst / sender.rate, clock=lambda: self._now)

    def feed(self, data: bytes, now: float) -> list[bytes | Message]:
        sender = self._sender
        data, at, self._now = self._pending + data, 0, now
        parts: list[bytes | Message] = []
        while at < len(data):
            if data[at]:
                end = data.find(0, at) if data.find(0, at) >= 0 else len(data)
                parts.append(data[at:end])
            else:
                size = int.from_bytes(data[at + 1 : at + 3].ljust(2, b"\0"))
                if size > sender.largest_bytes:
                    raise ProtocolError(sender, f"a message of over {sender.largest_bytes} bytes")
                if (end := at + 3 + size) > len(data):
                    break
                parts.append(self._decoded(data[at + 3 : end]))
            at = end
        self._pending = data[at:]
        return parts

    def _decoded(self, body: bytes) -> Message:
        self._rate.spend(1)
        if self._rate.wait:
            raise ProtocolError(self._sender, f"more than {self._sender.rate} messages a second")
        try:
            name, *fields = msgpack.unpackb(body, use_list=False)
        except (ValueError, TypeError, msgpack.UnpackException):
            raise ProtocolError(self._sender, "a message that cannot be read") from None
        try:
            types = self._kinds[name].__annotations__.values()
            message: Message = self._kinds[name](*fields[: len(types)])
        except (KeyError, TypeError):
            raise ProtocolError(self._sender) from None
        if not all(map(is_of_type, fields, types, repeat(_is_plain))):
            raise ProtocolError(self._sender)
        return message


def _is_plain(value: object, kind: type) -> bool:
    return type(value) is kind and not (isinstance(value, int) and value < 0)

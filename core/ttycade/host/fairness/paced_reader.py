"""Reading one client's socket a little at a time, and only while it keeps within its limits."""

import asyncio
import time

from ttycade.host.fairness.cpu import Share
from ttycade.host.fairness.limits import PACKET_BURST_SECONDS, PACKET_RATE
from ttycade.limiter import RateLimit

READ_BYTES = 1024  # asyncssh handles every packet of a read before anything else can run


class PacedReader(asyncio.BufferedProtocol):
    """Stands between a transport and its protocol, whose work it charges to the share.

    It also stops reading from a client that does not read, as answers to it would pile up.
    """

    def __init__(self, transport: asyncio.Transport, share: Share) -> None:
        protocol = transport.get_protocol()
        assert isinstance(protocol, asyncio.Protocol)
        self._transport, self._protocol, self._share = transport, protocol, share
        self._context, self._buffer = share.context(), memoryview(bytearray(READ_BYTES))
        self._received = RateLimit(PACKET_RATE, PACKET_BURST_SECONDS)
        self._waiting = self._unread = False
        self._wait_ended_at = 0.0

    def has_listened_for(self, seconds: float) -> bool:
        """If not, what the client has sent in that time may still be unread."""
        return not self._waiting and time.monotonic() >= self._wait_ended_at + seconds

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._buffer

    def buffer_updated(self, nbytes: int) -> None:
        self._context.run(self._protocol.data_received, bytes(self._buffer[:nbytes]))
        self._received.spend(nbytes)
        if wait := max(self._received.wait, self._share.input_wait):
            self._waiting = True
            self._transport.pause_reading()
            asyncio.get_running_loop().call_later(wait, self._end_wait)

    def eof_received(self) -> bool | None:
        return self._share.context().run(self._protocol.eof_received)

    def connection_lost(self, exc: Exception | None) -> None:
        self._share.context().run(self._protocol.connection_lost, exc)

    def pause_writing(self) -> None:
        self._unread = True
        self._transport.pause_reading()

    def resume_writing(self) -> None:
        self._unread = False
        self._read_on()

    def _end_wait(self) -> None:
        self._waiting, self._wait_ended_at = False, time.monotonic()
        self._read_on()

    def _read_on(self) -> None:
        if not (self._waiting or self._unread):
            self._transport.resume_reading()

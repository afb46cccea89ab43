"""The client at the other end of one of the host's sessions, if it turns out to be `join`."""

import contextlib
from collections.abc import Callable, Iterator

import trio

from ttycade.gameplay.preferences import Preferences
from ttycade.join.messages import KNOCK, VERSION, FromHost, Hello, Stopped, Ticket
from ttycade.join.sound import SoundSender
from ttycade.join.wire import CLIENT, Message, MessageReader, framed
from ttycade.runtime.session import Session


class JoinedClient:
    """Until a client knocks, it only passes keys through to the session."""

    def __init__(self, session: Session, preferences: Preferences) -> None:
        self.session, self._preferences = session, preferences
        session.keys_in = self._keys_in
        self._reader, self._tail, self._knocked = MessageReader(CLIENT), b"", False
        self._tickets: list[str] = []
        self._hear: Callable[[Message], None] | None = None
        self.games: dict[str, int] = {}
        """The rules version of each game that the client has."""
        self.idle = trio.Event()
        """Set once it has said hello, while it owes no Stopped."""

    @property
    def is_in_stretch(self) -> bool:
        return self._hear is not None

    def send(self, *together: FromHost) -> None:
        self.session.connection.write(b"".join(map(framed, together)))

    def listen(self, hear: Callable[[Message], None]) -> None:
        """`hear` gets the messages of one stretch, the last of which is Stopped."""
        self._hear, self.idle = hear, trio.Event()

    @contextlib.contextmanager
    def resuming_with(self, ticket: str) -> Iterator[None]:
        """If the link drops in this block, the client comes back with `resume TICKET`.

        Of blocks within blocks, the outermost counts.
        """
        self._tickets.append(ticket)
        self._send_ticket()
        try:
            yield
        finally:
            self._tickets.remove(ticket)
            self._send_ticket()

    def _send_ticket(self) -> None:
        if self._hear or self.idle.is_set():
            self.send(Ticket(next(iter(self._tickets), "")))

    def _keys_in(self, data: bytes) -> bytes:
        """The bytes that are not messages. Raises ProtocolError."""
        if not self._knocked:
            seen, self._tail = self._tail + data, (self._tail + data)[-len(KNOCK) :]
            if KNOCK in seen:
                self._knocked = True
                self.send(Hello(VERSION))
            return data
        keys = b""
        for part in self._reader.feed(data, trio.current_time()):
            if isinstance(part, bytes):
                keys += part
            elif hear := self._hear:
                if isinstance(part, Stopped):
                    self._hear = None
                    self.idle.set()
                hear(part)
            elif isinstance(part, Hello) and part.version == VERSION and not self.idle.is_set():
                self.games = part.games or {}
                self.idle.set()
                self._send_ticket()
                self._preferences.use_jukebox(SoundSender(self.send))
        return keys

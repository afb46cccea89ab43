"""One connection to a host. Bytes pass straight through, except while a game is drawn here.

The host is not trusted: it can only name a game that is installed here, and give it inputs.
"""

import contextlib
from collections.abc import Callable

import trio

from ttycade.client.game import JoinedGame
from ttycade.engine import catalog
from ttycade.errors import BrokenGameError
from ttycade.gameplay.client_sound import SoundReceiver
from ttycade.gameplay.handover import MAX_REPLAY_BYTES, Handover
from ttycade.replay.codec import REPLAY_ID
from ttycade.terminal import join_protocol
from ttycade.terminal.connection import Connection
from ttycade.terminal.display import (
    MOUSE_OFF,
    MOUSE_ON,
    PASTE_AND_FOCUS_OFF,
    PASTE_AND_FOCUS_ON,
    POP_KEYBOARD,
    PUSH_KEYBOARD,
)
from ttycade.terminal.join_protocol import Message, MessageReader

HOST_RATE, HOST_BURST = 500, 2000  # messages a second, and at once
MODES = {PUSH_KEYBOARD: POP_KEYBOARD, MOUSE_ON: MOUSE_OFF, PASTE_AND_FOCUS_ON: PASTE_AND_FOCUS_OFF}
LONGEST_MODE = max(map(len, (*MODES, *MODES.values())))
MAX_GAMES = 40  # so that the greeting stays within a message's limit


class HostConnection:
    def __init__(self, terminal: Connection, host: Connection, speaker: SoundReceiver) -> None:
        self._terminal, self._host, self._speaker = terminal, host, speaker
        self._reader = MessageReader("host", join_protocol.MAX_FROM_HOST, HOST_RATE, HOST_BURST)
        self._knocked = False
        self._tail, self._replay = b"", b""
        self.game: JoinedGame | None = None
        self.greeted = False
        """Whether the host speaks our messages. An older one is only passed through."""
        self._modes: set[str] = set()
        self.playing: str | None = None
        """The id of the game to ask for if the link drops."""

    @property
    def in_arcade(self) -> bool:
        return PASTE_AND_FOCUS_ON in self._modes

    def undo_modes(self) -> None:
        """For a host that has gone without putting the terminal back."""
        if self.in_arcade:
            modes = "".join(MODES[on] for on in sorted(self._modes))
            self._terminal.write((modes + self._terminal.profile.capabilities.leave).encode())

    async def run(self, before_keys: Callable[[], bool] = lambda: True) -> None:
        """Until the host ends, or a ProtocolError. Keys are read once `before_keys` allows."""
        reading_keys = False
        async with trio.open_nursery() as self._nursery:
            while data := await self._host.receive():
                if not reading_keys and (reading_keys := before_keys()):
                    self._nursery.start_soon(self._pass_keys)
                for part in (
                    self._reader.feed(data, trio.current_time()) if self._knocked else [data]
                ):
                    if isinstance(part, bytes):
                        self._show(part)
                    else:
                        self._hear(part)
                await self._terminal.drain()
            self._nursery.cancel_scope.cancel()

    def resized(self) -> None:
        if self.game:
            self.game.terminal.size = self._terminal.size
            self.game.terminal.on_resize()

    async def _pass_keys(self) -> None:
        while data := await self._terminal.receive():
            if self.game and self.game.has_the_screen:
                await self.game.terminal.keys.send(data)
            else:
                self._host.write(data.replace(b"\0", b"") if self._knocked else data)
                await self._host.drain()
        self._nursery.cancel_scope.cancel()

    def _show(self, data: bytes) -> None:
        self._terminal.write(data)
        seen = self._tail + data
        self._tail = seen[-LONGEST_MODE:]
        for on, off in MODES.items():
            on_at, off_at = seen.rfind(on.encode()), seen.rfind(off.encode())
            if on_at > off_at:
                self._modes.add(on)
            elif off_at > on_at:
                self._modes.discard(on)
        if self.in_arcade and not self._knocked:
            self._knocked = True
            self._host.write(join_protocol.KNOCK)

    def _send(self, *fields: object) -> None:
        self._host.write(join_protocol.framed(*fields))

    def _hear(self, message: Message) -> None:
        try:
            self._obey(message)
        except join_protocol.ProtocolError:
            raise
        except ValueError:
            raise self._reader.error("a message that makes no sense here") from None

    def _obey(self, message: Message) -> None:
        game = self.game if self.game and self.game.has_the_screen else None
        match message:
            case ["hello", int(version), *_] if not self.greeted:
                self.greeted = version == join_protocol.VERSION
                games = {spec.id: spec.rules_version for spec in catalog.games()[:MAX_GAMES]}
                self._send("hello", join_protocol.VERSION, games)
            case ["playing", str(replay)] if not replay or REPLAY_ID.fullmatch(replay):
                self.playing = replay or None
            case ["replay", int(at), bytes(chunk)] if at in (0, len(self._replay)):
                self._replay = self._replay[:at] + chunk
                if len(self._replay) > MAX_REPLAY_BYTES:
                    raise self._reader.error(f"a replay of over {MAX_REPLAY_BYTES} bytes")
            case ["start", dict(fields)] if not game:
                self._start(Handover.from_message(fields))
            case ["inputs", list(rows), int(own), list(floors), int(host_ms), str(check)]:
                if game:
                    game.confirm(rows, own, floors, host_ms, check)
            case ["notice", str(text)]:
                if game:
                    game.session.announce(text, 3)
            case ["stop"]:
                if game:
                    game.stop()
            case _:
                self._speaker.obey(message)

    def _start(self, handover: Handover) -> None:
        replay, self._replay = self._replay, b""
        with contextlib.suppress(ValueError, BrokenGameError):
            self.game = JoinedGame(self._terminal, replay, handover, self._send, self._speaker.play)
            self._nursery.start_soon(self._draw, self.game)
            return
        self._send("draw")

    async def _draw(self, game: JoinedGame) -> None:
        await game.run()
        if game.took_ctrl_c():
            self._host.write(b"\x03")

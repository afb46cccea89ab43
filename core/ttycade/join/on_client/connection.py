"""One connection to a host. Bytes pass straight through, except while a game is drawn here.

The host is not trusted: it can only name a game that is installed here, and give it inputs.
"""

import contextlib
import dataclasses
from collections.abc import Callable
from typing import cast

import trio

from ttycade.engine import catalog
from ttycade.engine.seeds import HiddenSeed, OutOfDraws
from ttycade.errors import BrokenGameError
from ttycade.join import messages
from ttycade.join.on_client.game import JoinedGame
from ttycade.join.sound import SoundReceiver
from ttycade.join.wire import HOST, Message, MessageReader, ProtocolError, framed
from ttycade.replay.codec import REPLAY_ID, decode
from ttycade.terminal.connection import Connection
from ttycade.terminal.decoder import reports_releases
from ttycade.terminal.display import (
    KEYBOARD_ANSWER,
    MOUSE_OFF,
    MOUSE_ON,
    PASTE_AND_FOCUS_OFF,
    PASTE_AND_FOCUS_ON,
    POP_KEYBOARD,
    PUSH_KEYBOARD,
)

MODES = {PUSH_KEYBOARD: POP_KEYBOARD, MOUSE_ON: MOUSE_OFF, PASTE_AND_FOCUS_ON: PASTE_AND_FOCUS_OFF}
LONGEST_MODE = max(map(len, (*MODES, *MODES.values())))
MAX_GAMES = 40  # so that the greeting stays within a message's limit


class HostConnection:
    def __init__(
        self,
        terminal: Connection,
        host: Connection,
        speaker: SoundReceiver,
        cut_off: JoinedGame | None = None,
    ) -> None:
        """`cut_off` is the last game of the connection before, whose keys the host may lack."""
        self._terminal, self._host, self._speaker = terminal, host, speaker
        self._reader, self._seed, self._draws = MessageReader(HOST), HiddenSeed(), 0
        self._knocked = self._releases = False
        self._tail, self._replay = b"", b""
        self.game = cut_off
        self.greeted = False
        """Whether the host speaks our messages. An older one is only passed through."""
        self._modes: set[str] = set()
        self.ticket = ""
        """What to give to `resume` if the link drops."""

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
        if self.game and self.game.has_the_screen:
            self.game.terminal.size = self._terminal.size
            self.game.terminal.on_resize()

    async def _pass_keys(self) -> None:
        while data := await self._terminal.receive():
            # The host asks about the keyboard twice, and a game can start before either answer.
            answers = list(KEYBOARD_ANSWER.finditer(data))
            if answers:
                self._releases = reports_releases(int(answers[-1][1]))
            if (game := self.game) and game.has_the_screen:
                await game.terminal.keys.send(data)
                if game.start.seats:
                    data = b"".join(answer[0] for answer in answers)
            if data:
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
            self._host.write(messages.KNOCK)

    def _send(self, *some: messages.FromClient) -> None:
        self._host.write(b"".join(map(framed, some)))

    def _hear(self, message: Message) -> None:
        game = self.game if self.game and self.game.has_the_screen else None
        match message:
            case messages.Hello(version) if not self.greeted:
                self.greeted = version == messages.VERSION
                games = {spec.id: spec.rules_version for spec in catalog.games()[:MAX_GAMES]}
                self._send(messages.Hello(messages.VERSION, games))
            case messages.Ticket(text) if not text or REPLAY_ID.fullmatch(text):
                self.ticket = text
            case messages.Replay(0, data) if not game:
                self._replay, self._seed, self._draws = data, HiddenSeed(), 0
            case messages.Replay(offset, data) if offset == len(self._replay):
                self._replay += data
                if len(self._replay) > messages.MAX_REPLAY_BYTES:
                    raise ProtocolError(HOST, f"a replay of over {messages.MAX_REPLAY_BYTES} bytes")
            case messages.Draws():
                self._keep_draws(message, game)
            case messages.Start() if not game:
                self._start(message)
            case messages.Report() if game and game.in_play:
                try:
                    game.confirm(message)
                except ValueError:
                    raise ProtocolError(HOST) from None
            case messages.Notice(text) if game:
                game.session.announce(text, 3)
            case messages.Footer() if game:
                try:
                    game.footer.show(message)
                except ValueError:
                    raise ProtocolError(HOST) from None
                game.session.redraw()
            case messages.Stop() if game:
                game.stop()
            case messages.Report() | messages.Notice() | messages.Footer() | messages.Stop():
                pass  # it crossed our Stopped
            case messages.Recall() if not game:
                self._answer_recall(message)
            case messages.Music() | messages.Effect():
                self._speaker.obey(message)
            case _:
                raise ProtocolError(HOST)

    def _keep_draws(self, draws: messages.Draws, game: JoinedGame | None) -> None:
        told = self._seed.told
        if draws.start != len(told.setdefault(draws.stream, [])) or not draws.numbers:
            raise ProtocolError(HOST)
        told[draws.stream] += draws.numbers
        self._draws += len(draws.numbers) + len(draws.stream)  # a name takes memory too
        if self._draws > 2 * messages.MAX_DRAWS:
            raise ProtocolError(HOST, "too many random numbers")
        if game:
            game.use_new_draws()

    def _start(self, start: messages.Start) -> None:
        data, self._replay = self._replay, b""
        start = dataclasses.replace(start, terminal=(self._releases, *start.terminal[1:]))
        with contextlib.suppress(ValueError, BrokenGameError, OutOfDraws):
            replay = decode(data)
            if start.seed_is_hidden:
                setup = replay.header.setup._replace(seed=cast(int, self._seed))
                replay.header = replay.header._replace(setup=setup)
            self.game = JoinedGame(self._terminal, replay, start, self._send, self._speaker)
            self._nursery.start_soon(self._draw, self.game)
            return
        self._send(messages.Stopped(0, messages.DRAW))

    def _answer_recall(self, recall: messages.Recall) -> None:
        ms = 0
        if self.game and self.game.start.stretch == recall.stretch:
            ms = self.game.mirror.now_ms
            for item in self.game.mirror.own_inputs(recall.received):
                self._send(messages.Input(*item[:4]))
        self._send(messages.Stopped(ms, ""))

    async def _draw(self, game: JoinedGame) -> None:
        try:
            await game.run()
        finally:
            game.has_the_screen = False
        if game.took_ctrl_c():
            self._host.write(b"\x03")

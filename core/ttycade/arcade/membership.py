"""One session as a member of the host's lobby: its messages, its chat, and whom it blocks."""

import contextlib
import math
from collections.abc import Callable, Iterator

import trio

from ttycade.arcade.chat_panel import ChatPanel
from ttycade.arcade.room_games import read_ratings
from ttycade.arcade.user import User
from ttycade.errors import UserError
from ttycade.gameplay.drawing import base_view
from ttycade.gameplay.link_quality import SILENT_SECONDS
from ttycade.gameplay.watching import watch_match
from ttycade.rooms.chat import Line
from ttycade.rooms.hosted_room import Absence, HostedRoom
from ttycade.rooms.live_game import LiveGame
from ttycade.rooms.lobby import Lobby
from ttycade.rooms.members import TICKET, Changed, Member, Notice, Said, SignedInElsewhere
from ttycade.runtime.session import Session
from ttycade.store.store import Store
from ttycade.widgets.page import sentence

NOTICE_SECONDS = 8
LISTEN_SECONDS = 0.1
UNSENT_LINES = 8  # more are dropped


class Membership:
    """Use it inside `present`, with `read_messages` running."""

    def __init__(self, session: Session, store: Store, user: User, lobby: Lobby) -> None:
        self.session, self.store, self.user, self.lobby = session, store, user, lobby
        self.on_change: Callable[[], None] = lambda: None
        self.chat = ChatPanel(session, store.limits, self._lines, self._queue_line)
        self._typed, self._unsent = trio.open_memory_channel[str](UNSENT_LINES)
        self._signed_in: str | None = None
        self._watched: LiveGame | None = None

    @property
    def room(self) -> HostedRoom | None:
        return self.lobby.room_of(self.member)

    @contextlib.contextmanager
    def present(self) -> Iterator[None]:
        self.member, self._messages = self.lobby.join()
        self.user.guest_name = self.member.name
        self.user.on_change, self.user.watching = self._describe, self._is_watching
        self._describe()
        try:
            yield
        finally:
            if self.session.left_on_purpose:
                self.lobby.leave_room(self.member)
            self.lobby.leave(self.member)

    @contextlib.contextmanager
    def in_room(self, room: HostedRoom) -> Iterator[None]:
        """They leave the room with the block. If their link has dropped, their place is kept."""
        assert self.member.ticket
        self.user.set_room(room.name)
        try:
            with self.user.resuming_with(self.member.ticket):
                yield
        finally:
            session_is_ending = trio.current_effective_deadline() == -math.inf
            if session_is_ending and not self.session.left_on_purpose:
                self.lobby.keep_place(self.member)
            else:
                self.lobby.leave_room(self.member)
            self.user.set_room(None)

    def come_back(self, away: Absence) -> None:
        self.lobby.come_back(self.member, away)
        if not self.user.account:
            self.user.guest_name = self.member.name

    async def read_messages(self) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._send_lines)
            async for message in self._messages:
                match message:
                    case Changed():
                        self.on_change()
                    case Said():
                        self.session.redraw_in_turn()
                    case Notice(text, urgent=True):
                        self.session.announce(text, NOTICE_SECONDS)
                        self.user.preferences.speaker.effect("highlight")
                    case Notice(text):
                        self.session.announce(text)
                    case SignedInElsewhere() if await self._link_has_died():
                        self.session.quit()
                    case SignedInElsewhere():
                        self.member.heard_from.set()

    async def sign_in(self, resume: str | None = None) -> None:
        """Take over from this player's dead sessions. A guest names their ticket or their game."""
        account, before, self._signed_in = self.user.account, self._signed_in, self.user.account
        if resume or (account and account != before):
            with contextlib.ExitStack() as stack:
                if resume and TICKET.fullmatch(resume):  # the link may drop again during the wait
                    stack.enter_context(self.user.resuming_with(resume))
                await self.lobby.take_over(self.member, resume)
        if account != before:
            self.member.blocked, self.member.ratings = set(), {}
            if account:
                with contextlib.suppress(UserError):  # the games go on without a database
                    self.member.blocked |= await self.store.players.blocked(account)
                await read_ratings(self.store, self.lobby, {account})

    async def toggle_block(self, other: Member) -> None:
        """Between accounts it is kept. Otherwise it lasts as long as the guest stays."""
        who, blocking = other.who, other.who not in self.member.blocked
        if who == self.member.who:
            raise UserError("that is you: choose somebody else")
        if self.user.account and isinstance(who, str):
            await self.store.players.set_blocked(self.user.account, who, blocking)
        for each in self.lobby.sessions_of(self.member.who):
            each.blocked = each.blocked | {who} if blocking else each.blocked - {who}
        self.session.announce(
            f"You will not see {other.name}'s chat or challenges"
            if blocking
            else f"{other.name} is no longer blocked"
        )

    async def watch(self, game: LiveGame) -> None:
        header, keys = game.ticker.match.header, [(("watching", ""), ("leave", "Esc"))]
        await self.store.games.require_watchable(header, self.user.account)
        base = base_view(self.user.preferences.settings, header.names, keys, game.wins)
        self._watched = game
        try:
            self._describe()
            await watch_match(self.session, game.ticker, base, self.user.draw_elsewhere)
        finally:
            self._watched = None
            self._describe()

    def _is_watching(self) -> bool:
        """Between games too, as long as somebody else is there to play the next."""
        if self._watched and self._watched.ticker.match.live:
            return True
        if not (room := self.room) or room.entrants_of(self.member.id):
            return False
        return any(entrant.member not in room.away for entrant in room.people)

    def _describe(self) -> None:
        member, user = self.member, self.user
        if member.account and not user.account:  # their old number may be somebody else's by now
            user.guest_name = self.lobby.spare_guest_name()
        member.name, member.account = user.name, user.account
        member.playing, member.activity = user.playing, user.activity
        self.lobby.changed()

    def _lines(self) -> list[Line]:
        chat = room.chat if (room := self.room) else self.lobby.chat
        return [line for line in chat if line.who not in self.member.blocked]

    def _queue_line(self, text: str) -> None:
        with contextlib.suppress(trio.WouldBlock):
            self._typed.send_nowait(text)

    async def _send_lines(self) -> None:
        async for text in self._unsent:
            room = self.room
            try:
                if self.user.account and self.user.account in await self.store.players.silenced():
                    raise UserError("the host has silenced you, so that was not sent")
                self.lobby.say(self.member, room, text)
            except UserError as error:
                self.session.announce(sentence(error), 4)

    async def _link_has_died(self) -> bool:
        """In a game or a room it waits, since they can be back before the silence can tell."""
        since, connection = trio.current_time(), self.session.connection
        while (silence := connection.silence() or 0) < SILENT_SECONDS:
            if not (self.user.playing or self.room) or silence <= trio.current_time() - since:
                return False
            await trio.sleep(LISTEN_SECONDS)
        return True

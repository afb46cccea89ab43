"""A user on a host, who is also a member of its lobby."""

import contextlib
import math
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from typing import Self

import trio

from ttycade.arcade.online.chat_panel import ChatPanel
from ttycade.arcade.user import User
from ttycade.errors import UserError
from ttycade.gameplay.drawing import base_view
from ttycade.gameplay.link_quality import SILENT_SECONDS
from ttycade.gameplay.watching import watch_match
from ttycade.join.on_host.client import JoinedClient
from ttycade.join.on_host.relay import relay
from ttycade.rooms.chat import Line, require_unsilenced
from ttycade.rooms.hosted_room import HostedRoom
from ttycade.rooms.live_game import LiveGame
from ttycade.rooms.lobby import Lobby
from ttycade.rooms.members import TICKET, Changed, Member, Notice, Said, SignedInElsewhere
from ttycade.rooms.room import Entrant
from ttycade.runtime.session import Session
from ttycade.store.records import Player
from ttycade.store.store import Store
from ttycade.widgets.page import sentence

NOTICE_SECONDS = 8
LISTEN_SECONDS = 0.1
UNSENT_LINES = 8  # more stay in the chat line


class OnlineUser(User):
    """While `run` lasts, the lobby lists them as `member`, and they read what it sends them."""

    def __init__(
        self, session: Session, store: Store, lobby: Lobby, address: str, key: str = ""
    ) -> None:
        super().__init__(session, store)
        self.lobby, self.address, self.key = lobby, address, key
        self.client = JoinedClient(session, self.preferences)
        self.draw_elsewhere = partial(relay, self.client)
        self.chat = ChatPanel(session, store.limits, self._lines, self._queue_line)
        self.next_change = trio.Event()
        """Set, and replaced, when their room changes, or the lobby while they are looking at it."""
        self._typed, self._unsent = trio.open_memory_channel[tuple[HostedRoom | None, str]](
            UNSENT_LINES
        )
        """Lines of chat, each with the room in which it was typed. They may have left it since."""
        self._signed_in: str | None = None
        self._watched: LiveGame | None = None

    @property
    def room(self) -> HostedRoom | None:
        return self.lobby.room_of(self.member)

    @property
    def activity(self) -> str:
        if self.playing:
            return f"playing {self.playing.title}"
        return "in a room" if self.room else "watching" if self._is_watching() else "in the menus"

    async def run(
        self, player: Player | None, screens: Callable[[Self], Awaitable[object]]
    ) -> None:
        self.member, self._messages = self.lobby.add_member()
        self.guest_name, self.member.address = self.member.name, self.address
        self._tell_others()
        try:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._read_messages)
                nursery.start_soon(self._send_lines)
                await super().run(player, screens)
                nursery.cancel_scope.cancel()
        finally:
            if self.session.left_on_purpose:
                self.lobby.leave_room(self.member)
            elif self.last_series and len(self.last_series.room.seats) > 1:
                self.lobby.kept_series.keep(self.last_series, self.account)
            self.lobby.leave(self.member)

    def resuming_with(self, ticket: str) -> contextlib.AbstractContextManager[object]:
        return self.client.resuming_with(ticket)

    async def idle_for(self, seconds: float) -> None:
        """Wait until so long has passed without a key. Somebody who watches is not idle."""
        await self.session.idle_for(seconds)
        while self._is_watching():
            await self.session.idle_for(seconds)

    def open_room(self, room: HostedRoom) -> None:
        self.lobby.open(self.member, room)
        self.take_seat(room)

    def enter_room(self, room: HostedRoom) -> None:
        """Somebody who already plays there, from another screen, watches from this one."""
        self.lobby.enter(self.member, room)
        with contextlib.suppress(UserError):
            self.take_seat(room)

    def take_seat(self, room: HostedRoom) -> None:
        room.sit(Entrant(self.name, self.account, self.member.id))
        self.lobby.changed(room)

    def second_player(self) -> Entrant | None:
        if not (room := self.room):
            return super().second_player()
        return next(
            (e for e in room.entrants_of(self.member.id) if e.is_second and e.account), None
        )

    def sign_out_second(self) -> None:
        """In a room, they give up their seat."""
        if (room := self.room) and (second := self.second_player()):
            room.stand(second)
            self.lobby.changed(room)
        super().sign_out_second()

    def agree(self, room: HostedRoom, version: int) -> bool:
        """Be ready for the set-up of that version. Says whether the room still has it."""
        if version != room.version:
            self.session.announce("The set-up has changed: read it, and then press Enter", 4)
            return False
        for entrant in room.seated(self.member.id):
            entrant.personal = (entrant.settings or self.settings).handling(room.setup.spec)
            room.set_ready(entrant, version)
        self.lobby.changed(room)
        return True

    @contextlib.contextmanager
    def in_room(self) -> Iterator[None]:
        """They leave their room with the block. If their link has dropped, their place is kept."""
        assert self.member.ticket
        self._tell_others()
        try:
            with self.resuming_with(self.member.ticket):
                yield
        finally:
            session_is_ending = trio.current_effective_deadline() == -math.inf
            if session_is_ending and not self.session.left_on_purpose:
                self.lobby.keep_place(self.member)
            else:
                self.lobby.leave_room(self.member)
            self._tell_others()

    async def go_back_to_room(self, wanted: str | None = None, resume: str | None = None) -> bool:
        """Take up a place that is kept for them. Says whether they are in a room now.

        If they asked for another room or game, they go back only to a match that is in play.
        """
        await self.sign_in(resume)
        if not self.room and (away := self.lobby.kept_place(self.member, resume)):
            asked_for_another = wanted or resume not in (None, away.member.ticket)
            if away.is_in_match or not asked_for_another:
                self.lobby.come_back(self.member, away)
                if not self.account:
                    self.guest_name = self.member.name
        return bool(self.room)

    async def sign_in(self, resume: str | None = None) -> None:
        """Bring the lobby up to date with whoever has logged in. It asks for no password.

        Their sessions whose links have died are ended, and their blocks and ratings are read.
        A guest is known by `resume`: their ticket, or their game's id.
        """
        account, before, self._signed_in = self.account, self._signed_in, self.account
        if resume or (account and account != before):
            with contextlib.ExitStack() as stack:
                if resume and TICKET.fullmatch(resume):  # the link may drop again during the wait
                    stack.enter_context(self.resuming_with(resume))
                await self.lobby.members.end_dead_sessions(self.member, resume)
            self.last_series = self.last_series or self.lobby.kept_series.take(account, resume)
        if account != before:
            self.member.blocked, self.member.ratings = set(), {}
            if account:
                with contextlib.suppress(UserError):  # the games go on without a database
                    self.member.blocked |= await self.store.players.blocked(account)
                await self.lobby.read_ratings({account})

    async def toggle_block(self, other: Member) -> None:
        """A block between two accounts is stored. Any other lasts as long as the guest stays."""
        who, blocking = other.who, other.who not in self.member.blocked
        if who == self.member.who:
            raise UserError("that is you: choose somebody else")
        if self.account and isinstance(who, str):
            await self.store.players.set_blocked(self.account, who, blocking)
        for each in self.lobby.members.sessions_of(self.member.who):
            each.blocked = each.blocked | {who} if blocking else each.blocked - {who}
        self.session.announce(
            f"You will not see {other.name}'s chat, invitations or challenges"
            if blocking
            else f"{other.name} is no longer blocked"
        )

    async def watch(self, game: LiveGame) -> None:
        header, keys = game.match.header, [(("watching", ""), ("leave", "Esc"))]
        await self.store.games.require_attempt_over(header.contest, self.account)
        base = base_view(self.settings, header.names, keys, game.wins)
        self._watched = game
        try:
            self._tell_others()
            # A joined client would be told a contest's pieces, and could keep them.
            elsewhere = None if header.contest else self.draw_elsewhere
            await watch_match(self.session, game.ticker, base, elsewhere)
        finally:
            self._watched = None
            self._tell_others()

    def _is_watching(self) -> bool:
        """In a room they also watch between games, if somebody is there to play the next."""
        if self._watched and self._watched.match.live:
            return True
        if not (room := self.room) or room.entrants_of(self.member.id):
            return False
        return any(entrant.member not in room.away for entrant in room.people)

    def _tell_others(self) -> None:
        member = self.member
        if member.account and not self.account:  # their old number may be somebody else's by now
            self.guest_name = self.lobby.spare_guest_name()
        member.name, member.account = self.name, self.account
        member.playing, member.activity = self.playing, self.activity
        self.lobby.changed()

    def _lines(self) -> list[Line]:
        chat = room.chat if (room := self.room) else self.lobby.chat.lines
        return [line for line in chat if line.who not in self.member.blocked]

    def _queue_line(self, text: str) -> None:
        try:
            self._typed.send_nowait((self.room, text))
        except trio.WouldBlock:
            self.chat.give_back(text)

    async def _send_lines(self) -> None:
        async for room, text in self._unsent:
            try:
                await require_unsilenced(self.store.players, self.account)
                self.lobby.say(self.member, room, text)
            except UserError as error:
                self.session.announce(sentence(error), 4)
                self.chat.give_back(text)

    async def _link_has_died(self) -> bool:
        """In a game or a room it waits to be sure: they can be back before this link times out."""
        since, connection = trio.current_time(), self.session.connection
        while (silence := connection.silence() or 0) < SILENT_SECONDS:
            if not (self.playing or self.room) or silence <= trio.current_time() - since:
                return False
            await trio.sleep(LISTEN_SECONDS)
        return True

    async def _read_messages(self) -> None:
        async for message in self._messages:
            match message:
                case Changed():
                    self.next_change.set()
                    self.next_change = trio.Event()
                case Said():
                    self.session.redraw_in_turn()
                case Notice(text, urgent=True):
                    self.session.announce(text, NOTICE_SECONDS)
                    self.preferences.speaker.effect("highlight")
                case Notice(text):
                    self.session.announce(text)
                case SignedInElsewhere() if await self._link_has_died():
                    self.session.quit()
                case SignedInElsewhere():
                    self.member.heard_from.set()

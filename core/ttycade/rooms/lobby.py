"""The host's members and rooms, within its limits.

Whoever changes a room calls `changed`, which tells those concerned and starts its match if it can.
A member whose link drops keeps their place in a room for a while, and so keeps the room.
"""

import contextlib
import contextvars
from collections.abc import Iterator
from functools import partial
from itertools import count

import trio

from ttycade.accounts import account_of
from ttycade.errors import UserError
from ttycade.limiter import CountLimit
from ttycade.match.messages import Pause
from ttycade.replay.records import EVERYBODY
from ttycade.rooms.chat import RATE_SECONDS, Line, LobbyChat, as_one_line, checked_line
from ttycade.rooms.hosted_match import running_match
from ttycade.rooms.hosted_room import KEPT_SECONDS, Absence, HostedRoom
from ttycade.rooms.invitations import Invitations
from ttycade.rooms.keyboard_series import KeptSeries
from ttycade.rooms.live_game import LiveGame
from ttycade.rooms.members import (
    INBOX_SIZE,
    Changed,
    Member,
    Members,
    Message,
    Notice,
    Said,
    new_ticket,
    share_of,
)
from ttycade.runtime.background import Background
from ttycade.store.news import waiting_key
from ttycade.store.records import HOST
from ttycade.store.store import Store


class Lobby:
    def __init__(self, store: Store, background: Background) -> None:
        self.members = Members()
        self.rooms: list[HostedRoom] = []
        self.invitations = Invitations(self.members, store.limits, self.changed)
        self.kept_series = KeptSeries(KEPT_SECONDS)
        self.chat = LobbyChat(store.notice_board)
        self._store, self._background, self._limits = store, background, store.limits
        self._room_of: dict[int, HostedRoom] = {}
        self._ids, self._browsing = count(1), set[int]()
        self._chat_rate = CountLimit[object](RATE_SECONDS)

    def add_member(self) -> tuple[Member, trio.MemoryReceiveChannel[Message]]:
        """A new member, named as a guest, and their inbox."""
        name = self.spare_guest_name()
        inbox, messages = trio.open_memory_channel[Message](INBOX_SIZE)
        member = Member(number := next(self._ids), name, inbox, guest_id=number)
        self.members[member.id] = member
        return member, messages

    def spare_guest_name(self) -> str:
        """One that nobody has, and that no room remembers."""
        taken = {member.name for member in self.members.values()}
        for room in self.rooms:
            taken.update(room.standings, (away.member.name for away in room.away.values()))
            taken.update(entrant.name for entrant in room.people)
        return next(name for n in count(1) if (name := f"Guest {n}") not in taken)

    def leave(self, member: Member) -> None:
        self.keep_place(member)
        unanswered = self.invitations.shown_to(member)
        del self.members[member.id]
        member.heard_from.set()
        for invitation in unanswered:
            if not self.members.sessions_of(member.who) and not invitation.room.unfinished:
                self.invitations.decline(invitation)
        self.changed()

    @contextlib.contextmanager
    def browsing(self, member: Member) -> Iterator[None]:
        """Only those who are looking at the lobby hear of every change."""
        self._browsing.add(member.id)
        try:
            yield
        finally:
            self._browsing.remove(member.id)

    def room_named(self, name: str) -> HostedRoom | None:
        return next((r for r in self.rooms if account_of(r.name) == account_of(name)), None)

    def room_of(self, member: Member) -> HostedRoom | None:
        return self._room_of.get(member.id)

    def spare_name(self, word: str) -> str:
        return next(name for n in count(1) if not self.room_named(name := f"{word} {n}"))

    def require_free(self, name: str) -> None:
        if self.room_named(name):
            raise UserError(f"there is already a room called {name}: choose another name")
        if len(self.rooms) - len(self._unused_rooms()) >= (most := self._limits["max_rooms"]):
            raise UserError(f"this host has its most rooms, {most}: enter one of those")

    def open(self, member: Member, room: HostedRoom) -> None:
        self.require_free(room.name)
        self._require_share(member, room)
        while len(self.rooms) >= self._limits["max_rooms"]:
            self._give_up(*self._unused_rooms()[0].away.values())
        self.rooms.append(room)
        room.admit(member.who)
        self.enter(member, room)

    def may_enter(self, member: Member, room: HostedRoom) -> bool:
        if not room.by_invitation or member.who in room.admitted:
            return True
        return any(each.room is room for each in self.invitations.shown_to(member))

    def may_see(self, member: Member, other: Member) -> bool:
        """Whether they may know what the other is doing, and watch it."""
        if (room := self.room_of(other)) and room.by_invitation:
            return self.may_enter(member, room)
        header = other.playing.match.header if other.playing else None
        if not header or len(header.names) == 1 or header.audience == EVERYBODY:
            return True
        # A game that was taken over from a private match begins with that match's moves.
        admitted = (*header.accounts, *(header.audience or ()))
        return bool(member.account) and member.account in admitted

    def activity_of(self, other: Member, *, seen_by: Member) -> str:
        return other.activity if self.may_see(seen_by, other) else "busy"

    def enter(self, member: Member, room: HostedRoom) -> None:
        """In the place that is kept for them, or else as a watcher. It answers any invitation."""
        if room not in self.rooms:
            raise UserError("that room has gone: choose another")
        if not self.may_enter(member, room):
            raise UserError(f"the room {room.name} is by invitation: ask somebody who is in it")
        own = [away for away in self._absences_of(member) if member.account]
        kept = next((away for away in own if away.room is room), None)
        if not kept and len(room.members) >= (most := self._limits["max_room_members"]):
            raise UserError(f"the room {room.name} is full, with {most} people: try again later")
        if kept:
            self.come_back(member, kept)
        else:
            self._require_share(member, room)
            room.members.append(member.id)
            self._room_of[member.id], member.ticket = room, new_ticket()
        for away in own:
            if away.room is not room and away.entrants and not away.is_in_match:
                self._give_up(away)  # they have chosen another room
        room.admit(member.who)
        self.invitations[:] = [i for i in self.invitations if (i.to, i.room) != (member.who, room)]
        self.changed(room)

    def leave_room(self, member: Member) -> None:
        """For somebody who leaves on purpose, so their place is not kept."""
        if room := self._room_of.pop(member.id, None):
            member.ticket = None
            self.invitations.withdraw(member)
            self._remove(member, room)

    def keep_place(self, member: Member) -> None:
        """Mark somebody whose link has dropped as away. Their place is kept for a while."""
        if not (room := self._room_of.pop(member.id, None)):
            return
        room.away[member.id] = Absence(member, room, trio.current_time())
        room.ready -= set(room.seated(member.id))
        contextvars.Context().run(self._background.start, self._expire, room, member.id)
        self.invitations.withdraw(member)
        notice = f"{member.name} is away, and their seat is kept"
        self._note_absence(room, notice if room.seated(member.id) else "")

    def kept_place(self, member: Member, ticket: str | None) -> Absence | None:
        """The one with this ticket, or else their account's seat or place in a queue."""
        own = self._absences_of(member)
        proved = [away for away in own if ticket and away.member.ticket == ticket]
        seats = [away for away in own if member.account and away.entrants]
        return next(iter(proved + seats), None)

    def come_back(self, member: Member, away: Absence) -> None:
        before, room = away.member, away.room
        del room.away[before.id]
        room.replace_member(before.id, member.id)
        self._room_of[member.id], member.ticket = room, before.ticket
        if not member.account:
            member.guest_id, member.name = before.guest_id, before.name
            member.blocked = before.blocked
        self.changed(room)

    def say(self, member: Member, room: HostedRoom | None, text: str) -> None:
        """To a room, or else to the lobby."""
        within_rate = partial(self._chat_rate.allows, member.counted_as, trio.current_time())
        if not (text := checked_line(text, self._limits, within_rate)):
            return
        if room:
            room.chat.append(Line(member.who, member.name, text))
        else:
            line = self.chat.add(member.who, member.name, text)
            if member.account:
                self._background.start(self._store_line, line)
        for listener in room.present if room else self._browsing:
            self.members[listener].post(Said())

    def announce(self, text: str) -> None:
        """A line from the host's owner, in every chat."""
        self.chat.add(None, HOST, text := as_one_line(text))
        for room in self.rooms:
            room.chat.append(Line(None, HOST, text))
        for member in self.members.values():
            member.post(Said())

    def waiting_in(self, room: HostedRoom) -> Member | None:
        """Whoever sits alone in an open room, and needs somebody to play with."""
        alone = len(room.people) == 1 and not room.has_enough_players and not room.playing
        number = room.people[0].member if alone and not room.by_invitation else None
        return self.members[number] if number and number in room.present else None

    def pause_for_shutdown(self) -> None:
        """So that no player is charged with the interruption."""
        for member in self.members.values():
            if member.playing:
                member.playing.ticker.send(Pause(0, "host"))

    def _tell(self, room: HostedRoom, message: Message) -> None:
        for member in room.present:
            self.members[member].post(message)

    def changed(self, room: HostedRoom | None = None) -> None:
        """Call it after any change. It starts the room's match if all are ready, and redraws."""
        if room in self.rooms:
            if room.can_start:
                room.begin()
                # In a context of its own, or its time would be charged to whoever was ready last.
                contextvars.Context().run(self._background.start, self._play, room)
            if not room.members and not room.playing:
                self.rooms.remove(room)
            room.note_time(trio.current_time())
            self._tell(room, Changed())
            self._post_waiting(room)
        for member in self._browsing:
            self.members[member].post(Changed())

    async def read_ratings(self, accounts: set[str]) -> None:
        with contextlib.suppress(UserError):  # the lobby does without
            ratings = await self._store.scores.ratings_of(accounts)
            for member in self.members.values():
                if member.account in accounts:
                    member.ratings = {g: n for (a, g), n in ratings.items() if a == member.account}
            for room in (None, *self.rooms):
                if room is None or accounts & {entrant.account for entrant in room.people}:
                    self.changed(room)

    async def _store_line(self, line: Line) -> None:
        await self.chat.store(line)
        self.changed()  # home screens count the unread lines

    def _post_waiting(self, room: HostedRoom) -> None:
        """Post the news that somebody waits in a room, once. A room made private withdraws it."""
        news = self._store.news
        if room.by_invitation and room.news_key:
            self._background.start(news.withdraw, room.news_key)
            room.news_key = None
        elif not room.news_key and (waiter := self.waiting_in(room)) and waiter.account:
            room.news_key = key = waiting_key(waiter.account)
            game = room.setup.title
            self._background.start(news.post_waiting, key, waiter.account, game, room.name)

    async def _play(self, room: HostedRoom) -> None:
        """A match belongs to no session, so it outlives any of their connections."""
        try:
            async with running_match(self._store, room) as game:
                room.game = game
                room.disconnect_absent()
                self.changed(room)
                await game.ticker.ended()
            self._background.start(self._show_new_ratings, game)
        except UserError as error:
            self._tell(room, Notice(f"No game: {error}", urgent=True))
        finally:
            room.end(room.game.places if room.game else None)
            room.game = room.unfinished = None
            self.changed(room)

    async def _show_new_ratings(self, game: LiveGame) -> None:
        await game.recording.closed()
        await self.read_ratings({entrant.account for entrant in game.entrants if entrant.account})

    async def _expire(self, room: HostedRoom, member: int) -> None:
        await trio.sleep(KEPT_SECONDS)
        if away := room.away.get(member):
            self._give_up(away)

    def _require_share(self, member: Member, room: HostedRoom) -> None:
        """Of the rooms, and of this one's places. Those that are kept after a drop count too."""

        def places(room: HostedRoom) -> int:
            return sum(map(member.shares_with, self.members_in(room)))

        if places(room) >= (share := share_of(self._limits, "max_room_members")):
            raise UserError(f"you or your address have {share} places in {room.name}: leave one")
        held = [each for each in self.rooms if each is not room and places(each)]
        if len(held) >= (share := share_of(self._limits, "max_rooms")) and not places(room):
            if not (unused := [each for each in self._unused_rooms() if each in held]):
                raise UserError(f"you or your address are in {share} rooms: enter one of those")
            self._give_up(*unused[0].away.values())

    def _give_up(self, away: Absence) -> None:
        del away.room.away[away.member.id]
        self._remove(away.member, away.room)

    def _remove(self, member: Member, room: HostedRoom) -> None:
        notice = f"{member.name} has left" if room.seated(member.id) else ""
        room.leave(member.id)
        self._note_absence(room, notice)

    def _note_absence(self, room: HostedRoom, notice: str) -> None:
        """The `notice`, if any, is for between games."""
        if room.game:
            room.disconnect_absent()
        elif notice:
            self._tell(room, Notice(notice))
        self.changed(room)

    def _absences_of(self, member: Member) -> list[Absence]:
        """Their account's, with seats first. For a guest, those of every guest."""
        everybody = (away for room in self.rooms for away in room.away.values())
        own = [away for away in everybody if away.member.account == member.account]
        return sorted(own, key=lambda away: not away.entrants)

    def _unused_rooms(self) -> list[HostedRoom]:
        """Those kept for one person before any game. They give way, or drops could fill a host."""
        deserted = (room for room in self.rooms if len(room.members) == len(room.away) == 1)
        return [room for room in deserted if not room.standings and not room.playing]

    def members_in(self, room: HostedRoom) -> list[Member]:
        """With those who are away."""
        away = room.away
        return [away[each].member if each in away else self.members[each] for each in room.members]

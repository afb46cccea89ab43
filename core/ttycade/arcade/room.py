"""Staying in a room on a host: from its screen to each game, its results, and back."""

from functools import partial

import trio

from ttycade.arcade import room_menu, setup_menu, starts
from ttycade.arcade.membership import Membership
from ttycade.arcade.playing import settings_offer, show_results, take_part
from ttycade.arcade.ready import Ready
from ttycade.arcade.room_screen import RoomScreen
from ttycade.arcade.starts import Start
from ttycade.gameplay.gameplay import Gameplay
from ttycade.gameplay.pause_menu import MenuOffers
from ttycade.match.match import COUNTDOWN_SECONDS
from ttycade.match.messages import Forfeit, Reconnect
from ttycade.rooms.hosted_room import HostedRoom
from ttycade.rooms.live_game import LiveGame
from ttycade.rooms.members import Notice
from ttycade.rooms.room import Entrant
from ttycade.widgets.dialog import explained

END_SECONDS = 3  # for which a watcher sees how a game ended


def take_seat(me: Membership, room: HostedRoom) -> None:
    room.sit(Entrant(me.user.name, me.user.account, me.member.id))
    me.lobby.changed(room)


def agree(me: Membership, room: HostedRoom, version: int) -> bool:
    """Be ready for the set-up of that version. Says whether the room still has it."""
    if version != room.version:
        me.session.announce("The set-up has changed: read it, and then press Enter", 4)
        return False
    for entrant in room.seated(me.member.id):
        entrant.personal = starts.handling(me.user, room.setup.spec)
        room.set_ready(entrant, version)
    me.lobby.changed(room)
    return True


class TimeInRoom:
    """One member's screens in a room, from when they have entered it until they leave."""

    def __init__(self, me: Membership, room: HostedRoom) -> None:
        self._me, self._room = me, room
        self._screen = RoomScreen(me.lobby, room, me.member)
        self._attended: LiveGame | None = None
        self._until_next_game = trio.CancelScope()
        self._leaving = False
        self._start: Start | None = None

    async def run(self) -> Start | None:
        """Leaves the room at the end. Returns a game to play alone, if one was taken over."""
        me = self._me
        me.on_change = self._changed
        try:
            with me.in_room(self._room):
                while not (self._leaving or self._start):
                    with trio.CancelScope() as self._until_next_game:
                        async with explained(me.session):
                            await self._step()
        finally:
            me.on_change = lambda: None
        return self._start

    def _changed(self) -> None:
        """The next game interrupts whatever they are looking at."""
        if self._room.game not in (None, self._attended):
            self._until_next_game.cancel()
        self._me.session.redraw_in_turn()

    async def _step(self) -> None:
        me, game = self._me, self._room.game
        if game is None or game is self._attended:
            with me.chat.beneath("page"):
                command = await me.session.show(self._screen)
            await self._obey(command)
            return
        self._attended = game
        if seats := game.seats_left_to(self._room.seated(me.member.id)):
            await self._play(game, seats)
        else:
            await self._watch(game)

    async def _obey(self, command: str | None) -> None:
        me, room = self._me, self._room
        mine, seated = room.entrants_of(me.member.id), room.seated(me.member.id)
        match command:
            case "leave":
                self._leaving = True
            case "more":
                await self._obey(await room_menu.more(me, room))
            case "invite":
                await room_menu.invite(me, room)
            case "seat" if mine:
                for entrant in mine:
                    room.stand(entrant)
            case "seat":
                await me.store.games.make_room(me.user.account)
                take_seat(me, room)
            case "go" if room.game:
                await self._watch(room.game)
            case "go" if seated and seated[0] in room.ready:
                room.ready -= set(seated)
            case "go" if seated:
                await self._get_ready(self._screen.version_read)
            case "setup" if seated:
                names = setup_menu.seat_names(room)
                edit = partial(setup_menu.edit, me.session, "Use this set-up")
                if setup := await edit(room.setup, names, pair=False):
                    room.change(setup)
                    self._screen.count_as_read()
        me.lobby.changed(room)

    async def _get_ready(self, version: int) -> bool:
        me, room = self._me, self._room
        await me.store.games.make_room(me.user.account)
        pair = {at: each for at, each in room.taken.items() if each.member == me.member.id}
        if len(pair) > 1 and version == room.version:
            scene = Ready(room, pair, me.user.preferences.settings, offers_setup=False)
            if await me.session.show(scene) != "ready":
                return False
        return agree(me, room, version)

    async def _play(self, game: LiveGame, seats: list[int]) -> None:
        me, version = self._me, self._room.version
        session, user = me.session, me.user
        for seat in seats:
            game.ticker.send(Reconnect(seat))
        session.announce(_where_seated(game, seats), COUNTDOWN_SECONDS)
        gameplay = starts.gameplay(session, user, game, seats)
        offers = MenuOffers(settings=settings_offer(session, user))
        try:
            with me.chat.beneath("playing"):
                ending = await take_part(session, user, game, gameplay, offers)
        finally:
            for seat in seats if session.left_on_purpose else ():
                game.ticker.send(Forfeit(seat))
        if ending == "over":
            await self._show_results(game, gameplay, version)

    async def _show_results(self, game: LiveGame, gameplay: Gameplay, version: int) -> None:
        me, room = self._me, self._room
        with me.chat.beneath("watching"):
            answer = await show_results(me.session, me.store, me.user, game, gameplay, None)
        if not isinstance(answer, str):
            self._start = answer
        elif answer == "handicaps" and room.seated(me.member.id):
            names = setup_menu.seat_names(room)
            room.change(await setup_menu.edit_handicaps(me.session, room.setup, names))
            me.lobby.changed(room)
        elif answer == "again" and room.seated(me.member.id) and await self._get_ready(version):
            for entrant in () if room.playing else room.unready:
                if other := me.lobby.members.get(entrant.member or 0):
                    other.post(Notice(f"{me.user.name} wants a rematch"))
        self._screen = RoomScreen(me.lobby, room, me.member)

    async def _watch(self, game: LiveGame) -> None:
        async def leave_after_the_end() -> None:
            await game.ticker.ended()
            await trio.sleep(END_SECONDS)
            nursery.cancel_scope.cancel()

        with self._me.chat.beneath("watching"):
            async with trio.open_nursery() as nursery:
                nursery.start_soon(leave_after_the_end)
                await self._me.watch(game)
                nursery.cancel_scope.cancel()


def _where_seated(game: LiveGame, seats: list[int]) -> str:
    if len(game.entrants) == 2 and len(seats) == 1:
        return f"You are on the {('left', 'right')[seats[0]]}"
    return f"{len(game.entrants)} players"

"""Staying in a room on a host: from its screen to each game, its results, and back."""

import trio

from ttycade.arcade.editors.setup import edit_handicaps, edit_setup, seat_names
from ttycade.arcade.online import room_menu
from ttycade.arcade.online.online_user import OnlineUser
from ttycade.arcade.online.room_screen import RoomScreen
from ttycade.arcade.playing.loop import PlayLoop
from ttycade.arcade.playing.ready import Ready
from ttycade.arcade.playing.starts import Answer, Start
from ttycade.gameplay.gameplay import Gameplay
from ttycade.gameplay.pause_menu import MenuOffers
from ttycade.match.match import COUNTDOWN_SECONDS
from ttycade.match.messages import Forfeit, Reconnect
from ttycade.rooms.hosted_room import HostedRoom
from ttycade.rooms.live_game import LiveGame
from ttycade.rooms.members import Notice
from ttycade.widgets.dialog import explained

END_SECONDS = 3  # for which a watcher sees how a game ended


async def stay_in_room(user: OnlineUser) -> Start | None:
    """Show the room that they have entered, if any, until they leave it.

    Returns a game to play alone, if they took one over there.
    """
    if not user.room:
        return None
    loop = HostedLoop(user, user.room)
    with user.in_room():
        async with trio.open_nursery() as nursery:
            nursery.start_soon(loop.follow_changes)
            await loop.run()
            nursery.cancel_scope.cancel()
    return loop.taken_over


class HostedLoop(PlayLoop):
    """The lobby starts the room's games. Between them, this shows the room's screen."""

    _user: OnlineUser

    def __init__(self, user: OnlineUser, room: HostedRoom) -> None:
        super().__init__(user)
        self._room, self._screen = room, RoomScreen(user.lobby, room, user.member)
        self._attended: LiveGame | None = None
        """The last game that they played or watched here."""
        self._version_played = room.version
        self._until_next_game = trio.CancelScope()
        self._signing_in = False
        self.taken_over: Start | None = None

    async def follow_changes(self) -> None:
        """The next game interrupts whatever they are looking at."""
        while True:
            if self._room.game not in (None, self._attended) and not self._signing_in:
                self._until_next_game.cancel()
            await self._user.next_change.wait()
            self._user.session.redraw_in_turn()

    async def _round(self) -> None:
        with trio.CancelScope() as self._until_next_game:
            async with explained(self._user.session):
                await super()._round()

    async def _play_next(self) -> tuple[LiveGame, Gameplay] | None:
        user, game = self._user, self._room.game
        if game is None or game is self._attended:
            with user.chat.beneath("page"):
                command = await user.show(self._screen)
            await self._obey(command)
            return None
        self._attended, self._version_played = game, self._room.version
        if not (seats := game.seats_left_to(self._room.seated(user.member.id))):
            await self._watch(game)
            return None
        for seat in seats:
            game.ticker.send(Reconnect(seat))
        user.session.announce(_where_seated(game, seats), COUNTDOWN_SECONDS)
        gameplay = self._gameplay(game, seats, ghost=None)
        try:
            with user.chat.beneath("playing"):
                ending = await self._take_part(game, gameplay, MenuOffers())
        finally:
            for seat in seats if user.session.left_on_purpose else ():
                game.ticker.send(Forfeit(seat))
        return (game, gameplay) if ending == "over" else None

    async def _show_results(self, game: LiveGame, gameplay: Gameplay) -> Start | Answer:
        with self._user.chat.beneath("watching"):
            return await super()._show_results(game, gameplay)

    async def _follow(self, choice: Start | Answer) -> None:
        user, room = self._user, self._room
        seated = room.seated(user.member.id)
        if not isinstance(choice, Answer):
            self._leaving, self.taken_over = True, choice
        elif choice is Answer.HANDICAPS and seated:
            room.change(await edit_handicaps(user, room.setup, seat_names(room)))
            user.lobby.changed(room)
        elif choice is Answer.AGAIN and seated and await self._get_ready(self._version_played):
            for entrant in () if room.playing else room.unready:
                if other := user.lobby.members.get(entrant.member or 0):
                    other.post(Notice(f"{user.name} wants a rematch"))
        self._screen = RoomScreen(user.lobby, room, user.member)

    async def _obey(self, command: str | None) -> None:
        user, room = self._user, self._room
        mine, seated = room.entrants_of(user.member.id), room.seated(user.member.id)
        match command:
            case "leave":
                self._leaving = True
            case "more":
                await self._obey(await room_menu.more(user, room))
            case "sign in":
                await self._sign_in_second()
            case "invite":
                await room_menu.invite(user, room)
            case "seat" if mine:
                for entrant in mine:
                    room.stand(entrant)
            case "seat":
                await user.store.games.make_room(user.account)
                user.take_seat(room)
            case "go" if room.game:
                await self._watch(room.game)
            case "go" if seated and seated[0] in room.ready:
                room.ready -= set(seated)
            case "go" if seated:
                await self._get_ready(self._screen.version_read)
            case "setup" if seated:
                if setup := await edit_setup(user, "Use this set-up", room.setup, seat_names(room)):
                    room.change(setup)
                    self._screen.count_as_read()
        user.lobby.changed(room)

    async def _get_ready(self, version: int) -> bool:
        user, room = self._user, self._room
        await user.store.games.make_room(user.account)
        while len(pair := room.seated(user.member.id)) > 1 and version == room.version:
            answer = await user.show(Ready(room, pair, user.settings))
            if answer == "ready":
                break
            if answer == "sign out":
                user.sign_out_second()
            if answer != "sign in":
                return False
            await self._sign_in_second()
            if room.playing:
                return False
        return user.agree(room, version)

    async def _sign_in_second(self) -> None:
        """No game may interrupt it, or the rest of a password could be typed into the chat."""
        self._signing_in = True
        try:
            await room_menu.sign_in_second(self._user, self._room)
        finally:
            self._signing_in = False

    async def _watch(self, game: LiveGame) -> None:
        async def leave_after_the_end() -> None:
            await game.ticker.ended()
            await trio.sleep(END_SECONDS)
            nursery.cancel_scope.cancel()

        with self._user.chat.beneath("watching"):
            async with trio.open_nursery() as nursery:
                nursery.start_soon(leave_after_the_end)
                await self._user.watch(game)
                nursery.cancel_scope.cancel()


def _where_seated(game: LiveGame, seats: list[int]) -> str:
    if len(game.entrants) == 2 and len(seats) == 1:
        return f"You are on the {('left', 'right')[seats[0]]}"
    return f"{len(game.entrants)} players"

"""Games at one keyboard, in a room of their own that keeps the series. Alone, it has one seat."""

import contextlib
from dataclasses import replace
from functools import partial

import trio

from ttycade import lazy, ranking
from ttycade.arcade.playing import starts
from ttycade.arcade.playing.loop import PlayLoop
from ttycade.arcade.playing.starts import Answer, Branch, Continue, NewGame, Start
from ttycade.arcade.user import User
from ttycade.config.settings import personal_options
from ttycade.engine import catalog
from ttycade.engine.resolve import resolve
from ttycade.engine.spec import GameSpec
from ttycade.gameplay.gameplay import Ending, Gameplay
from ttycade.gameplay.pause_menu import MenuOffers
from ttycade.match.match import Match
from ttycade.match.messages import Close
from ttycade.match.pause_policy import at_one_screen
from ttycade.rooms.keyboard_series import KeyboardSeries
from ttycade.rooms.live_game import LiveGame
from ttycade.rooms.room import Room
from ttycade.rooms.room_setup import RoomSetup
from ttycade.rooms.series import Series
from ttycade.widgets.dialog import explained
from ttycade.widgets.page import sentence

with lazy.imports():
    from ttycade.arcade.editors import last_choices, rows, setup
    from ttycade.arcade.playing import attempts, ready, second_player, slots


async def play(user: User, start: Start) -> None:
    """Go straight into this game, and play on until they leave."""
    await KeyboardLoop(user, start).run()
    user.sign_out_second()


async def play_when_ready(user: User, start: Start) -> GameSpec | None:
    """Two people first say that they are ready. Returns the game, unless they left during it."""
    loop = KeyboardLoop(user, start)
    await loop.get_ready()
    await loop.run()
    return loop.left_between_games


def series_room(user: User, start: Start) -> Room | None:
    """The room of their last game, if this one belongs to its series."""
    if not (last := user.last_series):
        return None
    if isinstance(start, Continue):
        return last.room if last.replay == start.replay else None
    if not (isinstance(start, NewGame) and start.first_to == last.room.setup.first_to):
        return None
    same_people = all(e.name == start.second_name for e in last.room.people if e.is_second)
    return last.room if same_people and last.played == _what_is_played(start) else None


def _what_is_played(start: NewGame) -> object:
    setup = resolve(start.spec, 0, start.players, start.options)
    options = starts.shared_options(start.spec, setup)
    return start.spec.id, start.players, start.people, start.bot, options


class KeyboardLoop(PlayLoop):
    def __init__(self, user: User, start: Start) -> None:
        super().__init__(user)
        self._start = start
        self._match: Match
        """The last one that was played."""
        self.left_between_games: GameSpec | None = None
        self._room = room = series_room(user, start)
        if isinstance(start, NewGame) and room:
            room.end(None)  # in case its last game was cut off
            people = sorted(room.people, key=lambda entrant: entrant.is_second)
            self._take_setup(room, replace(start, seats=list(map(room.seats.index, people))))
        elif isinstance(start, NewGame):
            self._room = self._room_for(start)
        elif not isinstance(start, Continue):
            user.sign_out_second()

    async def get_ready(self) -> None:
        """Before a new game for two people. They may change its set-up, sign in, or leave."""
        user = self._user
        while (room := self._room) and isinstance(self._start, NewGame) and len(room.people) > 1:
            room.seats = list(starts.keyboard_entrants(user, self._start))
            tab = "series and handicaps" if room.setup.handicap_options else "series"
            match await user.show(ready.Ready(room, room.people, user.settings, tab)):
                case "setup":
                    await self._edit_handicaps(room, self._start)
                case "sign in":
                    await self._sign_in(self._start)
                case "sign out":
                    user.sign_out_second()
                    self._name_second(self._start, starts.SECOND_NAME)
                    room.series = Series.new(room.setup.first_to, len(room.seats))
                case answer:
                    if answer == "back":
                        self._leaving, self.left_between_games = True, self._start.spec
                    return

    async def _sign_in(self, start: NewGame) -> None:
        async with explained(self._user.session):
            if second := await second_player.sign_in(self._user, start.second_name):
                self._user.beside = second
                self._name_second(start, second.name)

    def _name_second(self, start: NewGame, name: str) -> None:
        self._start = replace(start, second_name=name)
        self._user.remember(last_choices.SECOND_PLAYER, name)

    async def _play_next(self) -> tuple[LiveGame, Gameplay] | None:
        user, start = self._user, self._start
        begin, begun = partial(starts.begin, user, start), None
        if not isinstance(start, Continue) or await second_player.bring_back(user, start.replay):
            begun = await starts.with_consent_to_unrank(user, begin)
        if not begun:
            self._leaving = True
            return None
        recording, ghost = begun
        with contextlib.closing(recording):
            policy = at_one_screen(recording.recorder.simulation.spec, recording.recorder.header)
            game = LiveGame(recording, policy, user.store.workers)
            room = self._room = self._room or self._room_for(starts.again(user, game.match, start))
            if len(room.seats) > 1:
                game.series, game.counts = room.series, not isinstance(start, Branch)
            if game.counts and user.last_series:
                user.last_series.replay = game.match.header.id
            room.begin()
            gameplay = self._gameplay(game, starts.keyboard_seats_in(game.match, user.name), ghost)
            ending = await self._play(game, gameplay)
        room.end(game.places)
        self._match, self._leaving = game.match, ending == "leave"
        if ending == "restart":
            await self._follow(Answer.AGAIN)
        return (game, gameplay) if ending == "over" else None

    async def _play(self, game: LiveGame, gameplay: Gameplay) -> Ending:
        user, match, base = self._user, game.match, gameplay.view.base
        base.best = await user.store.scores.record(match.spec, match.header) or "-"
        base.best_figures = await user.store.scores.best_figures(match.spec, match.header)
        if game.recording.stakes.unranked == ranking.GUEST_DAILY:
            user.session.announce(sentence(ranking.GUEST_DAILY), 6)
        offers = MenuOffers(
            restart=not match.stakes.contest, leave="Save and leave" if user.account else "Leave"
        )
        if not (catalog.is_from_file(match.spec) or match.stakes.contest):
            offers = offers._replace(save=lambda over: slots.save(user, game.recording, over))
        if match.stakes.contest:
            await attempts.label(user, match.header, gameplay.view)
        async with game.ticker.running(user.session.head_start()), trio.open_nursery() as nursery:
            if match.stakes.contest:
                nursery.start_soon(attempts.end_at_close, user, game)
            with user.resuming_with(match.header.id):
                ending = await self._take_part(game, gameplay, offers)
            if ending == "restart":
                game.ticker.send(Close(ranking.RESTARTED))
            nursery.cancel_scope.cancel()
        return ending

    async def _follow(self, choice: Start | Answer) -> None:
        if choice is Answer.LEAVE:
            self._leaving, self.left_between_games = True, self._match.spec
            return
        if isinstance(choice, Answer):
            self._start = starts.again(self._user, self._match, self._start)
            if choice is Answer.HANDICAPS and self._room:
                await self._edit_handicaps(self._room, self._start)
        else:
            self._start = choice
        await self.get_ready()

    async def _edit_handicaps(self, room: Room, start: NewGame) -> None:
        room.change(await setup.edit_handicaps(self._user, room.setup, setup.seat_names(room)))
        length = room.setup.first_to  # the game's menu must offer the same, or it ends the series
        last_choices.remember(self._user, room.setup, rows.series_row(room.setup), length)
        self._take_setup(room, start)

    def _take_setup(self, room: Room, start: NewGame) -> None:
        personal = personal_options(start.spec)
        own = {name: value for name, value in start.options.items() if name in personal}
        self._start = replace(start, options=own | room.setup.options_for(range(start.players)))

    def _room_for(self, start: NewGame) -> Room:
        played = resolve(start.spec, 0, start.players, start.options)
        room = Room("", RoomSetup.of(start.spec, played, start.first_to))
        room.seats = list(starts.keyboard_entrants(self._user, start))
        if len(room.people) < 2:
            self._user.sign_out_second()
        self._user.last_series = KeyboardSeries(room, _what_is_played(start))
        return room

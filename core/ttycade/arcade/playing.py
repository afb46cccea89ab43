"""Games at one keyboard, one after another, until the player has had enough.

With more than one seat they are played in a room of their own, which keeps the series.
"""

import contextlib
from collections.abc import Awaitable, Callable
from functools import partial

from ttycade import ranking
from ttycade.arcade import slots, starts
from ttycade.arcade.starts import Branch, NewGame, Start, again, begin, live_game
from ttycade.arcade.unranking import asking_first
from ttycade.arcade.user import User
from ttycade.engine import catalog
from ttycade.engine.keymaps import key_label
from ttycade.engine.resolve import mode_named
from ttycade.engine.spec import GameSpec
from ttycade.gameplay.gameplay import Ending, Gameplay
from ttycade.gameplay.ghost import Ghost
from ttycade.gameplay.pause_menu import MenuOffers
from ttycade.match.messages import Close, Stop
from ttycade.rooms.live_game import LiveGame
from ttycade.rooms.room import Room
from ttycade.runtime.session import Session
from ttycade.store.recording import Recording
from ttycade.store.store import Store
from ttycade.widgets.page import sentence


async def play(
    session: Session, store: Store, user: User, start: Start, *, at_once: bool = True
) -> GameSpec | None:
    """Returns the game, unless the player left in the middle of it.

    Two people say that they are ready before each game, but for a first that starts `at_once`.
    """
    room: Room | None = None
    handicaps = False
    while True:
        if isinstance(start, NewGame) and start.players > 1:
            from ttycade.arcade import keyboard_room  # not loaded for a game alone

            room = room or keyboard_room.room_for(user, start)
            if not at_once and not await keyboard_room.get_ready(session, user, room, handicaps):
                return start.spec
            start = keyboard_room.next_game(room, start)
        if not (begun := await asking_first(session, store, partial(begin, store, user, start))):
            return None
        recording, ghost = begun
        with contextlib.closing(recording):
            game = live_game(user.workers, recording, remote=False)
            match = game.ticker.match
            if len(match.seats) > 1:
                from ttycade.arcade import keyboard_room

                room = room or keyboard_room.room_for(user, again(match, start))
                game.series, game.counts = room.series, not isinstance(start, Branch)
                room.begin()
            ending, gameplay = await _play_one(session, store, user, game, recording, ghost)
        if room:
            room.end(match.simulation.places() if game.counts else None)
        if ending == "leave":
            return None
        answer: Start | str = ending
        if ending == "over":
            answer = await show_results(session, store, user, game, gameplay, recording)
        if answer == "leave":
            return match.spec
        start = again(match, start) if isinstance(answer, str) else answer
        at_once, handicaps = False, answer == "handicaps"


async def take_part(
    session: Session, user: User, game: LiveGame, gameplay: Gameplay, offers: MenuOffers
) -> Ending:
    if len(gameplay.seats) == 1 and user.count_game(gameplay.match.spec.id) == 1:
        keys = gameplay.layouts[gameplay.seats[0]]["pause"]
        if key := "p" if "p" in keys else next(iter(keys), None):
            session.notify(f"New here? {key_label(key)} pauses, and has Help", 3)
    user.set_playing(game)
    try:
        return await gameplay.run(offers, game.disk_error)
    finally:
        user.set_playing(None)


async def show_results(
    session: Session,
    store: Store,
    user: User,
    game: LiveGame,
    gameplay: Gameplay,
    recording: Recording | None,
) -> Start | str:
    """As `after_game`, which after a one-sided series may also answer "handicaps"."""
    from ttycade.arcade.ending import after_game  # not loaded before a game's first screen

    series, match, extra = game.series_after(), gameplay.match, {}
    options = mode_named(match.spec, match.header.setup.mode).options
    if series and series.one_sided and any(option.handicap for option in options):
        extra = {"h": "handicaps"}
    return await after_game(session, store, user, gameplay, recording, series=series, extra=extra)


def settings_offer(session: Session, user: User) -> Callable[[], Awaitable[None]]:
    async def edit() -> None:
        from ttycade.arcade import settings  # not loaded before a game's first screen

        await settings.edit(session, user)

    return edit


async def _play_one(
    session: Session,
    store: Store,
    user: User,
    game: LiveGame,
    recording: Recording,
    ghost: Ghost | None,
) -> tuple[Ending, Gameplay]:
    ticker, match = game.ticker, game.ticker.match
    gameplay = starts.gameplay(session, user, game, starts.keyboard_seats_in(match), ghost)
    gameplay.view.base.best = await store.scores.record(match.spec, match.header) or "-"
    gameplay.view.base.best_figures = await store.scores.best_figures(match.spec, match.header)
    if recording.stakes.unranked == ranking.GUEST_DAILY:
        session.announce(sentence(ranking.GUEST_DAILY), 6)
    keeps_saves = not catalog.is_from_file(match.spec)
    save = partial(slots.save, session, store, user, recording) if keeps_saves else None
    leave = "Save and leave" if user.account else "Leave"
    offers = MenuOffers(True, leave, save, settings_offer(session, user))
    async with ticker.running():
        with user.resuming_with(match.header.id):
            ending = await take_part(session, user, game, gameplay, offers)
        if ending == "restart":
            # A daily attempt that was only closed would be continued by the next start.
            ticker.send(Stop() if match.header.daily else Close(ranking.RESTARTED))
    return ending, gameplay

"""Games at one keyboard, one after another, until the player has had enough."""

import contextlib
from functools import partial

from ttycade import ranking
from ttycade.arcade import slots
from ttycade.arcade.ending import show_results, wins_after
from ttycade.arcade.starts import Start, again, begin, live_game
from ttycade.arcade.user import User
from ttycade.engine.keymaps import key_label
from ttycade.gameplay.gameplay import Ending, Gameplay
from ttycade.gameplay.pause_menu import MenuOffers
from ttycade.match.messages import Close, Stop
from ttycade.rooms.lobby import LiveGame
from ttycade.runtime.session import Session
from ttycade.store.store import Store


async def play(session: Session, store: Store, user: User, start: Start) -> None:
    wins: tuple[int, ...] = ()
    while True:
        recording, ghost = await begin(store, user, start)
        with contextlib.closing(recording):
            game = live_game(user, recording, wins, remote=False)
            ticker, match = game.ticker, game.ticker.match
            people = [seat for seat, bot in enumerate(match.header.bots) if not bot]
            gameplay = Gameplay(session, user.preferences, ticker, people, wins=wins, ghost=ghost)
            gameplay.view.base.best = await store.scores.record(match.spec, match.header) or "-"
            save = partial(slots.save, session, store, user, recording)
            offers = MenuOffers(True, "Save and leave" if user.account else "Leave", save)
            async with ticker.running():
                ending = await take_part(session, user, game, gameplay, offers)
                if ending == "restart":
                    # A daily attempt that was only closed would be continued by the next start.
                    ticker.send(Stop() if match.header.daily else Close(ranking.RESTARTED))
        answer: Start | str = ending
        if ending == "over":
            answer = await show_results(session, store, user, game, gameplay, recording)
        if answer == "leave":
            return
        if isinstance(answer, str):
            start, wins = again(match, start), wins_after(game)
        else:
            start, wins = answer, ()


async def take_part(
    session: Session, user: User, game: LiveGame, gameplay: Gameplay, offers: MenuOffers
) -> Ending:
    played = f"played {gameplay.match.spec.id}"
    if len(gameplay.seats) == 1 and played not in user.notes:
        user.remember(played, "yes")
        keys = gameplay.layouts[gameplay.seats[0]]["pause"]
        if key := "p" if "p" in keys else next(iter(keys), None):
            session.notify(f"New here? {key_label(key)} pauses, and has Help", 3)
    user.set_playing(game)
    try:
        return await gameplay.run(offers, game.disk_error)
    finally:
        user.set_playing(None)

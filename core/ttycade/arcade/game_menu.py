"""A game's own menu: how to play it, and with whom."""

import contextlib
from collections.abc import Collection

from ttycade import ranking
from ttycade.arcade import scores, slots
from ttycade.arcade.game_choice import GameChoice
from ttycade.arcade.starts import Continue, Start
from ttycade.arcade.user import User
from ttycade.engine import keymaps
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError
from ttycade.gameplay.help import Help
from ttycade.graphics.text import duration
from ttycade.runtime.session import Session
from ttycade.store.records import Entry, Slot, checked_name
from ttycade.store.store import Store
from ttycade.widgets.banner import Banner
from ttycade.widgets.choices import Item, Pick
from ttycade.widgets.dialog import explained
from ttycade.widgets.menu import Menu
from ttycade.widgets.page import sentence
from ttycade.widgets.prompt import Prompt

NEEDS_A_ROOM = "each player needs a screen of their own: play this mode in a room on a host"


def continue_item(entry: Entry, title: str) -> Item:
    about = f"Score {entry.score} after {duration(entry.ms)}"
    return Item(Continue(entry.replay), "Continue", f"{title} {entry.mode}".strip(), about)


async def choose(session: Session, store: Store, user: User, spec: GameSpec) -> Start | None:
    """Returns the game to play, or None to go back."""
    choice, pick = GameChoice(user, spec), Pick(None)
    banner = Banner(spec.title, animated=user.preferences.animated)
    unfinished, used = await store.games.latest_unfinished(user.account, spec.id), list[Slot]()
    solved: dict[str, set[str]] = {}
    with contextlib.suppress(UserError):  # the games go on without a database
        used = await store.games.slots(user.account or "", spec.id)
        for mode in spec.modes:
            if mode.ticked and user.account:
                solved[mode.name] = await store.games.solved(
                    user.account, spec.id, mode.name, mode.ticked
                )
    while True:
        game, layouts = choice.new_game(), choice.layouts()
        aside = {heading: keymaps.hints(spec, layout) for heading, layout in layouts.items()}
        items = _items(choice, unfinished, used, solved.get(choice.mode.name, ()))
        pick = await session.show(Menu(banner, items, pick.id, aside=aside))
        if pick.id is None or isinstance(pick.id, Continue):
            return pick.id
        if pick.id in ("play", "daily") and choice.playable_here:
            user.remember(f"{spec.id} mode", choice.mode.name)
            return game._replace(daily=pick.id == "daily")
        async with explained(session):
            if pick.id == "play":
                raise UserError(NEEDS_A_ROOM)
            if pick.id == "help":
                await session.show(Help(spec, choice.mode, layouts))
            elif pick.id == "second":
                prompt = Prompt("Second player", ["Name"], typed=game.second_name)
                if name := await session.show(prompt):
                    user.remember("second player", checked_name(name))
            elif pick.id == "slots":
                if start := await slots.load(session, store, used):
                    return start
            elif pick.id == "scores":
                first = ranking.leaderboards_for(spec, choice.setup())[0]
                if start := await scores.leaderboards(session, store, user, first):
                    return start
            else:
                choice.step(pick.id, pick.step)


def _items(
    choice: GameChoice, unfinished: Entry | None, used: list[Slot], solved: Collection[str]
) -> list[Item]:
    mode, alone = choice.mode, choice.seats == 1 and choice.playable_here
    about = mode.about if choice.playable_here else sentence(NEEDS_A_ROOM)
    unranked = alone and ranking.why_setup_unranked(choice.spec, choice.setup())
    items = [Item("play", "Play", "unranked" if unranked else "", about)]
    items += [continue_item(unfinished, "")] if unfinished else []
    items += choice.items(solved) + choice.player_items()
    if choice.people > 1:
        items.append(Item("second", "Second player", choice.new_game().second_name))
    if alone and not unranked:
        about = "One seed for everyone today. Your first attempt is ranked"
        items.append(Item("daily", "Daily challenge", about=about))
    if alone and mode.rankings:
        items.append(Item("scores", "Leaderboard"))
    if used:
        items.append(Item("slots", "Load a slot"))
    return [*items, Item("help", "Help", about="The rules, and every key", keys=["?", "f1"])]

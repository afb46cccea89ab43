"""The arcade's front door and its main menu."""

import contextlib

from ttycade.arcade.banner import Banner
from ttycade.arcade.choices import Item
from ttycade.arcade.flows import account, demo, game_menu, meeting, replays, scores, settings
from ttycade.arcade.flows.common import confirm, explained, tell, title_of
from ttycade.arcade.flows.ending import CUT_OFF
from ttycade.arcade.flows.playing import play
from ttycade.arcade.lobby import Offer
from ttycade.arcade.scenes.menu import IDLE, Menu
from ttycade.arcade.scenes.welcome import Welcome
from ttycade.arcade.starts import Branch, Continue, Start
from ttycade.arcade.visit import Visit
from ttycade.engine import catalog
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError
from ttycade.graphics.widgets import sentence
from ttycade.replay import resuming

IDLE_SECONDS = 30
DEMOS = 3  # and then the title screen is left in peace


async def arcade(visit: Visit) -> None:
    session, demos = visit.session, 0
    visit.speaker.music("title")
    if not (visit.lobby and visit.lobby.seat_kept_for(visit)):
        await visit.show(Welcome(session, visit.name, animated=visit.settings.on("effects")))
    for line in (*catalog.problems(), *visit.services.config.warnings):
        visit.say_once(sentence(line))
    if not visit.services.hosted:
        with contextlib.suppress(UserError):
            await visit.services.catch_up(at_most=20)
    banner = Banner(session, "ttycade", animated=visit.settings.on("effects"))
    choice: object = None
    while not visit.services.config.require_login or await account.require_login(visit):
        await _pick_up_threads(visit)
        visit.speaker.music("title")
        items = await _items(visit)
        if choice is None and not isinstance(items[0].id, Continue):
            choice = next((s for s in catalog.games() if s.id == visit.notes.get("game")), None)
        idle = IDLE_SECONDS if demos < DEMOS and not visit.services.hosted else None
        menu = Menu(session, banner, items, choice, back=("quit", "Q"), idle_seconds=idle)
        picked = (await visit.show(menu)).id
        choice = "quit" if picked is None else menu.choices.selected.id
        if picked == "quit":
            return
        if picked == IDLE:
            demos += 1
            await demo.show(visit)
        elif picked is not None:
            async with explained(visit):
                await _follow(visit, picked)


async def _items(visit: Visit) -> list[Item]:
    entry = await game_menu.latest_unfinished(visit)
    items = [game_menu.continue_item(entry, title_of(entry.game))] if entry else []
    items += [
        Item(spec, spec.title, about=spec.help.partition(". ")[0].partition("\n")[0])
        for spec in catalog.games()
    ]
    if visit.lobby:
        items.append(Item("lobby", "Lobby", about="Challenge the others here, or watch them"))
    who = (
        "Log in, register, or switch" if visit.player else "Guests keep no settings, saves or rank"
    )
    return [
        *items,
        Item("scores", "Leaderboards", about="The best games: watch them, or race them"),
        Item("replays", "Replays", about="Every game that you have played"),
        Item("statistics", "Statistics", about="Your results over time"),
        Item("settings", "Settings", about="Theme, sound, keys and handling"),
        Item("player", "Player", visit.name, who),
        Item("quit", "Quit", keys=["q"]),
    ]


async def _follow(visit: Visit, choice: object) -> None:
    start: Start | None = choice if isinstance(choice, Continue) else None
    if isinstance(choice, GameSpec):
        visit.remember("game", choice.id)
        start = await game_menu.choose(visit, choice)
    elif choice == "lobby" and visit.lobby:
        start = await meeting.browse(visit, visit.lobby)
    elif choice == "scores":
        start = await scores.leaderboards(visit)
    elif choice == "replays":
        start = await replays.browse(visit)
    elif choice == "statistics":
        await scores.statistics(visit)
    elif choice == "settings":
        await settings.edit(visit)
    elif choice == "player":
        await account.manage(visit)
    if isinstance(start, Continue) and (lobby := visit.lobby):
        path = visit.services.paths.replay(start.replay)
        header = await visit.services.workers.compute(resuming.header_of, path)
        if rival := next(
            (name for name in header.accounts if name not in (visit.account, None)), None
        ):
            # It takes both players to go on with a remote match.
            offer = Offer(visit, start, f"your unfinished {title_of(header.game)}", rival)
            start = await meeting.play(visit, lobby, await meeting.propose(lobby, offer))
    if start:
        await play(visit, start)


async def _pick_up_threads(visit: Visit) -> None:
    """Whatever must be said or offered before the menu."""
    services = visit.services
    while services.database.messages and not services.hosted:
        await tell(visit, "Database", services.database.messages.pop())
    async with explained(visit):
        if visit.lobby and (seat := visit.lobby.seat_kept_for(visit)):
            if start := await meeting.play(visit, visit.lobby, seat):
                await play(visit, start)
        elif replay := visit.notes.get(CUT_OFF):
            question = "Your last game ended while your connection was down."
            wanted = await confirm(
                visit,
                "Cut off",
                question,
                "Play on from your last key, unranked",
                "Let it go",
                safe=True,
            )
            visit.remember(CUT_OFF, "")
            if wanted:
                path = services.paths.replay(replay)
                place = await services.workers.compute(resuming.after_last_input, path)
                await play(visit, Branch(path, place, "it was played on after a lost connection"))

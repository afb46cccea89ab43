"""The main menu."""

import contextlib
from collections.abc import AsyncIterator

from ttycade import ranking
from ttycade.arcade import account, demo, game_menu, replays, scores, settings, statistics
from ttycade.arcade.ending import CUT_OFF
from ttycade.arcade.lobby import LobbyScreens
from ttycade.arcade.playing import play
from ttycade.arcade.starts import Branch, Continue, Start
from ttycade.arcade.user import User
from ttycade.arcade.welcome import welcome
from ttycade.engine import catalog, program
from ttycade.engine.spec import GameSpec
from ttycade.errors import BrokenGameError, UserError, leaves
from ttycade.runtime import debugging
from ttycade.runtime.background import log
from ttycade.runtime.replay_jobs import from_end
from ttycade.runtime.session import Session
from ttycade.store import access
from ttycade.store.store import Store
from ttycade.widgets.banner import Banner
from ttycade.widgets.choices import Item, Pick
from ttycade.widgets.dialog import confirm, explained, tell
from ttycade.widgets.menu import Menu
from ttycade.widgets.page import sentence

IDLE_SECONDS = 30
DEMOS = 3  # and then the title screen is left in peace


async def arcade(
    session: Session,
    store: Store,
    user: User,
    lobby: LobbyScreens | None = None,
    *,
    room: str | None = None,
    resume: str | None = None,
) -> None:
    """Runs the main menu until the user quits.

    It begins in the `room` of that name, if one is given. `resume` is a room's ticket, or the id of
    a game to go on with.
    """
    preferences, demos = user.preferences, 0
    preferences.speaker.music("title")
    if lobby and await _go_back_to_room(lobby, room, resume):
        room = resume = None
    elif not (room or resume):
        await welcome(session, user.name, animated=preferences.animated)
    for line in (*catalog.problems(), *store.config.warnings):
        session.notify_once(sentence(line))
    if not store.hosted:
        with contextlib.suppress(UserError):
            await store.catch_up(at_most=20)
    banner = Banner(program.name(), animated=preferences.animated)
    choice: object = None

    async def show_demo_when_idle() -> None:
        if demos < DEMOS and not store.hosted:
            await session.idle_for(IDLE_SECONDS)
            menu.finish(Pick("demo"))

    while not store.config.require_login or await account.require_login(session, store, user):
        while store.messages and not store.hosted:
            await tell(session, "Database", store.messages.pop())
        start = await lobby.enter_named(room) if lobby and room else None
        async with _survived(session):
            start = start or await _interrupted_game(session, store, user, lobby, resume)
            await _play(session, store, user, lobby, start)
        room = resume = None
        preferences.speaker.music("title")
        items = await _items(store, user)
        if choice is None and not isinstance(items[0].id, Continue):
            choice = next((s for s in catalog.games() if s.id == user.notes.get("game")), None)
        menu = Menu(banner, items, choice, back=("quit", "Q"))
        picked = (await session.show(menu, show_demo_when_idle)).id
        choice = "quit" if picked is None else menu.choices.selected.id
        if picked == "quit":
            return
        if picked == "demo":
            demos += 1
        async with _survived(session):
            start = await _follow(session, store, user, lobby, picked)
            await _play(session, store, user, lobby, start)


@contextlib.asynccontextmanager
async def _survived(session: Session) -> AsyncIterator[None]:
    """A game that crashes takes nothing else with it."""
    async with explained(session):
        try:
            yield
        except (BrokenGameError, ExceptionGroup) as raised:
            errors = leaves(raised)
            if not all(isinstance(error, BrokenGameError) for error in errors):
                raise
            log.warning("broken game %a", str(errors[0]))
            debugging.log_error(errors[0])
            await tell(session, "The game has crashed", str(errors[0]))


async def _play(
    session: Session,
    store: Store,
    user: User,
    lobby: LobbyScreens | None,
    start: Start | None,
) -> None:
    """This game, if any, and then those that are chosen from its own menu."""
    while start:
        if isinstance(start, Continue) and lobby and await _needs_room(store, user, start.replay):
            start = await lobby.continue_match(await store.games.header(start.replay))
            continue
        spec = await play(session, store, user, start, at_once=False)
        user.preferences.speaker.music("title")
        start = await game_menu.choose(session, store, user, spec) if spec else None


async def _needs_room(store: Store, user: User, replay: str) -> bool:
    """Whether it is their match with other accounts, and all of its players can come back."""
    seating = await user.workers.wait_for("disk", access.seating, store.paths.replay(replay))
    return bool(seating and seating.accounts > {user.account} and not seating.lost_seat)


async def _items(store: Store, user: User) -> list[Item]:
    entry = await store.games.latest_unfinished(user.account)
    items = [game_menu.continue_item(entry, replays.title_of(entry.game))] if entry else []
    items += [
        Item(spec, spec.title, about=spec.help.partition(". ")[0].partition("\n")[0])
        for spec in catalog.games()
    ]
    if store.hosted:
        items.append(Item("lobby", "Lobby", about="Rooms, challenges, chat, and games to watch"))
    who = "Log in, register, or switch" if user.player else "Guests keep no settings, saves or rank"
    return [
        *items,
        Item("scores", "Leaderboards", about="The best games: watch them, or race them"),
        Item("replays", "Replays", about="Every game that you have played"),
        Item("statistics", "Statistics", about="Your results over time"),
        Item("settings", "Settings", about="Theme, sound, keys and handling"),
        Item("player", "Player", user.name, who),
        Item("quit", "Quit", keys=["q"]),
    ]


async def _follow(
    session: Session, store: Store, user: User, lobby: LobbyScreens | None, choice: object
) -> Start | None:
    """Returns a game to play at this keyboard."""
    start: Start | None = None
    match choice:
        case Continue():
            start = choice
        case GameSpec():
            user.remember("game", choice.id)
            start = await game_menu.choose(session, store, user, choice)
        case "lobby" if lobby:
            start = await lobby.browse()
        case "scores":
            start = await scores.leaderboards(session, store, user)
        case "replays":
            start = await replays.browse(session, store, user)
        case "statistics":
            await statistics.show(session, store, user)
        case "settings":
            await settings.edit(session, user)
        case "player":
            await account.manage(session, store, user)
        case "demo":
            await demo.show(session, user.workers, user.preferences.settings)
    return start


async def _go_back_to_room(lobby: LobbyScreens, room: str | None, resume: str | None) -> bool:
    """Says whether they are in a room. Only a match in play comes before what they asked for."""
    await lobby.sign_in(resume)
    if not lobby.room and (away := lobby.lobby.kept_place(lobby.member, resume)):
        asked_for_another = room or resume not in (None, away.member.ticket)
        if away.is_in_match or not asked_for_another:
            lobby.come_back(away)
    return bool(lobby.room)


async def _interrupted_game(
    session: Session, store: Store, user: User, lobby: LobbyScreens | None, resume: str | None
) -> Start | None:
    """Goes back to a seat that is kept for this player, or gives a game they were cut off from."""
    if resume and await _can_resume(store, user, resume):
        return Continue(resume)
    if lobby and await _go_back_to_room(lobby, None, None):
        return await lobby.stay()
    if resume:
        session.notify("That game or seat is not kept for you")
    if not (replay := user.notes.get(CUT_OFF)):
        return None
    question = "Your last game ended while your connection was down."
    yes = "Play on from your last key, unranked"
    wanted = await confirm(session, "Cut off", question, yes, "Let it go", safe=True)
    user.remember(CUT_OFF, "")
    if not wanted:
        return None
    return Branch(store.paths.replay(replay), await store.games.last_input(replay), ranking.CUT_OFF)


async def _can_resume(store: Store, user: User, replay: str) -> bool:
    """Whether it is an unfinished game from this player's keyboard, and nobody is playing it."""
    with contextlib.suppress(UserError):
        if await store.games.is_only(replay, user.account) and replay not in store.games.playing:
            await user.workers.compute(from_end, store.paths.replay(replay), who=user.who)
            return True  # or else that would have refused it
    return False

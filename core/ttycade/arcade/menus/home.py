"""The main menu."""

import contextlib
from collections.abc import AsyncIterator

from ttycade import ranking
from ttycade.arcade.contests import dailies, lists, members
from ttycade.arcade.editors import settings
from ttycade.arcade.menus import account, demo, game_menu, replays, score_index, statistics, welcome
from ttycade.arcade.menus.home_news import HomeNews
from ttycade.arcade.menus.home_screen import HomeScreen
from ttycade.arcade.online import invitations, lobby
from ttycade.arcade.online.online_user import OnlineUser
from ttycade.arcade.online.room import stay_in_room
from ttycade.arcade.playing.keyboard import play_when_ready
from ttycade.arcade.playing.results import CUT_OFF
from ttycade.arcade.playing.starts import Branch, Continue, Start
from ttycade.arcade.user import User
from ttycade.engine import catalog, program
from ttycade.engine.spec import GameSpec
from ttycade.errors import BrokenGameError, UserError, leaves
from ttycade.runtime import debugging
from ttycade.runtime.background import log
from ttycade.runtime.replay_jobs import from_end
from ttycade.widgets.banner import Banner
from ttycade.widgets.choices import Item, Pick
from ttycade.widgets.dialog import confirm, explained, tell
from ttycade.widgets.page import sentence

IDLE_SECONDS = 30
DEMOS = 3  # and then the title screen is left in peace

# A screen's id is its function, which takes the user and may return a game to play.
HOST_SCREENS = (Item(lobby.show, "Lobby", about="Rooms, invitations, chat, and games to watch"),)
MEMBERS = Item(members.show, "Members", about="Challenge anybody, whether they are on or not")
SCREENS = (
    Item(dailies.show, "Dailies", about="One attempt a day, at the same game as everybody else"),
    Item(lists.show, "Contests", about="Your challenges, the cups and the season"),
    Item(score_index.show, "Leaderboards", about="The best games: watch them, or race them"),
    Item(replays.show, "Replays", about="Every game that you have played"),
    Item(statistics.show, "Statistics", about="Your results over time"),
    Item(settings.show, "Settings", about="Theme, sound, keys and handling"),
)


async def show(user: User, room: str | None = None, resume: str | None = None) -> None:
    """Runs the main menu until the user quits.

    On a host they may have asked to go somewhere first: `room` is a room's name, and `resume` is
    the ticket of a kept place or the id of an unfinished game.
    """
    session, store, speaker, demos = user.session, user.store, user.preferences.speaker, 0
    speaker.music("title")
    if isinstance(user, OnlineUser) and await user.go_back_to_room(room, resume):
        room = resume = None
    elif not (room or resume):
        await welcome.show(user)
    for line in (*catalog.problems(), *store.config.warnings):
        session.notify_once(sentence(line))
    if not store.hosted:
        with contextlib.suppress(UserError):
            await store.catch_up(at_most=20)
    banner = Banner(program.name(), animated=user.preferences.animated)
    choice: object = None
    news = HomeNews(user)

    async def show_demo_when_idle() -> None:
        if demos < DEMOS and not store.hosted:
            await session.idle_for(IDLE_SECONDS)
            menu.finish(Pick(demo.show))

    while await account.require_login(user):
        while store.messages and not store.hosted:
            await tell(session, "Database", store.messages.pop())
        start = None
        if room and isinstance(user, OnlineUser):
            lobby.enter_named_room(user, room)
            start = await stay_in_room(user)
        async with _explaining_crashes(user):
            await _play(user, start or await _interrupted_game(user, resume))
        room = resume = None
        user.sign_out_second()
        speaker.music("title")
        items = await _items(user)
        if choice is None and not isinstance(items[0].id, Continue):
            choice = next((s for s in catalog.games() if s.id == user.notes.get("game")), None)
        if news.account != user.account:
            news = HomeNews(user)
        menu = HomeScreen(banner, items, choice, news)
        picked = (await user.show(menu, show_demo_when_idle, news.keep_up)).id
        choice = "quit" if picked is None else menu.choices.selected.id
        if picked == "quit":
            return
        demos += picked is demo.show
        async with _explaining_crashes(user):
            if isinstance(picked, GameSpec):
                user.remember("game", picked.id)
                await _play(user, await game_menu.show(user, picked))
            elif picked:
                await _play(user, picked if isinstance(picked, Continue) else await picked(user))


@contextlib.asynccontextmanager
async def _explaining_crashes(user: User) -> AsyncIterator[None]:
    """If a game crashes in the block, they are told, and the menu goes on."""
    async with explained(user.session):
        try:
            yield
        except (BrokenGameError, ExceptionGroup) as raised:
            errors = leaves(raised)
            if not all(isinstance(error, BrokenGameError) for error in errors):
                raise
            log.warning("broken game %a", str(errors[0]))
            debugging.log_error(errors[0])
            await tell(user.session, "The game has crashed", str(errors[0]))


async def _play(user: User, start: Start | None) -> None:
    """This game, if any, and then those that are chosen from its own menu."""
    games = user.store.games
    while start:
        if (
            isinstance(start, Continue)
            and isinstance(user, OnlineUser)
            and await games.waits_for_others(start.replay, user.account)
            and not await games.partner(start.replay, user.account)
        ):
            invitations.continue_match(user, await games.header(start.replay))
            start = await stay_in_room(user)
            continue
        spec = await play_when_ready(user, start)
        user.preferences.speaker.music("title")
        start = await game_menu.show(user, spec) if spec else None


async def _items(user: User) -> list[Item]:
    entry = await user.store.games.latest_unfinished(user.account)
    items = [game_menu.continue_item(entry, replays.title_of(entry.game))] if entry else []
    items += [
        Item(spec, spec.title, about=spec.help.partition(". ")[0].partition("\n")[0])
        for spec in catalog.games()
    ]
    items += HOST_SCREENS if isinstance(user, OnlineUser) else ()
    with contextlib.suppress(UserError):
        if user.store.hosted or await user.store.players.has_company(user.account):
            items.append(MEMBERS)
    items += SCREENS
    who = "Log in, register, or switch" if user.player else "Guests keep no settings, saves or rank"
    return [*items, Item(account.show, "Player", user.name, who), Item("quit", "Quit", keys=["q"])]


async def _interrupted_game(user: User, resume: str | None) -> Start | None:
    """Goes back to a seat that is kept for this player, or gives a game they were cut off from."""
    if resume and await _can_resume(user, resume):
        return Continue(resume)
    if isinstance(user, OnlineUser) and await user.go_back_to_room():
        return await stay_in_room(user)
    if resume:
        user.session.notify("That game or seat is not kept for you")
    if not (replay := user.notes.get(CUT_OFF)):
        return None
    question = "Your last game ended while your connection was down."
    yes = "Play on from your last key, unranked"
    wanted = await confirm(user.session, "Cut off", question, yes, "Let it go", safe=True)
    user.remember(CUT_OFF, "")
    if not wanted:
        return None
    place = await user.store.games.last_input(replay)
    return Branch(user.store.paths.replay(replay), place, ranking.CUT_OFF)


async def _can_resume(user: User, replay: str) -> bool:
    """Whether it is an unfinished game from this player's keyboard, and nobody is playing it."""
    games = user.store.games
    with contextlib.suppress(UserError):
        theirs = await games.is_only(replay, user.account) or await games.partner(
            replay, user.account
        )
        if theirs and replay not in games.playing:
            await user.compute(from_end, user.store.paths.replay(replay))
            return True  # or else that would have refused it
    return False

"""Watching replays, and the library of a player's own."""

from functools import partial
from pathlib import Path

from ttycade import ranking
from ttycade.arcade import replay_memory
from ttycade.arcade.starts import Branch, Continue, NewGame, Start
from ttycade.arcade.unranking import asking_first
from ttycade.arcade.user import User
from ttycade.engine import catalog
from ttycade.errors import UserError
from ttycade.graphics.text import duration
from ttycade.replay.timeline import Survey
from ttycade.runtime.replay_jobs import survey_file
from ttycade.runtime.session import Session
from ttycade.store import records
from ttycade.store.records import Entry
from ttycade.store.store import Store
from ttycade.viewer.viewer import view_replay
from ttycade.widgets.choices import SIDE_STEPS, Item, cycled
from ttycade.widgets.dialog import Dialog, confirm, explained
from ttycade.widgets.listing import Column, Listing
from ttycade.widgets.page import date_text

PAGE = 200
DELETE = "Delete this replay and any slots saved in it? A listed score or a match's result stays."
DELETE_MATCH = "This match is unfinished. If you delete it, it ends and you lose it."
COLUMNS = (
    Column("Date", 16, priority=2),
    Column("Game", 16),
    Column("Result", 22),
    Column("Notes", 15, priority=1),
)
HINTS = (
    *(("watch", "Enter"), ("game", "← →"), ("filter", "F"), ("order", "O")),
    *(("keep", "P"), ("race", "R"), ("delete", "X"), ("back", "Esc")),
)
COMMANDS = {
    "f": "filter",
    "o": "order",
    "p": "keep",
    "r": "race",
    "x": "delete",
    "delete": "delete",
}


def title_of(game: str) -> str:
    return next((spec.title for spec in catalog.games() if spec.id == game), game)


async def watch(
    session: Session, user: User, path: Path, survey: Survey | None = None
) -> Start | None:
    """Returns the game to play if the viewer took over."""
    with replay_memory.watching(path, user.address):
        survey = survey or await user.workers.compute(survey_file, path, who=user.who)
        place = await view_replay(session, survey, user.preferences.settings)
    return place and Branch(path, place, ranking.TAKEN_OVER)


async def open_stored(
    session: Session, store: Store, user: User, game: str, replay: str, *, race: bool
) -> Start | None:
    """Watch a stored game, or race it. Returns the game to play, if there is one."""
    path = await asking_first(session, store, partial(store.games.viewable, replay, user.account))
    if path is None:
        return None
    if race and store.hosted:
        replay_memory.require_short(path)
    return NewGame(catalog.find(game), race=path) if race else await watch(session, user, path)


async def browse(session: Session, store: Store, user: User) -> Start | None:
    """The library. Returns a game to play, or None to go back."""
    if not (account := user.account):
        raise UserError("guests keep no replays: register under Player, in the main menu")
    games = [None, *(spec.id for spec in catalog.games())]
    game, which, order, offset, index = games[0], "all", "date", 0, 0
    while True:
        rows = await store.games.page(account, game, which, order, PAGE, offset)
        if offset and not rows:
            offset = index = 0
            continue
        scene = Listing(
            f"Replays: {title_of(game) if game else 'every game'}, {which}, by {order}",
            COLUMNS,
            rows,
            _cells,
            hints=HINTS,
            commands=COMMANDS,
            caption="" if rows else "Nothing here yet. Every game that you play is recorded.",
            index=index,
            paged=bool(offset) or len(rows) == PAGE,
        )
        command = await session.show(scene)
        entry, index = scene.selected, scene.index
        if command == "back":
            return None
        if command in ("next", "previous"):
            offset, index = (offset + PAGE, 0) if command == "next" else (max(0, offset - PAGE), -1)
        elif command in ("left", "right", "filter", "order"):
            offset = index = 0
            if command == "filter":
                which = cycled(records.FILTERS, which, 1)
            elif command == "order":
                order = cycled(records.ORDERS, order, 1)
            else:
                game = cycled(games, game, SIDE_STEPS[command])
        elif entry:
            async with explained(session):
                if start := await _act(session, store, user, command, entry):
                    return start


async def _act(
    session: Session, store: Store, user: User, command: str, entry: Entry
) -> Start | None:
    if command == "keep":
        await store.games.keep(entry.replay, entry.account, not entry.kept)
        session.announce("No longer kept" if entry.kept else "Kept")
    elif command == "delete":
        if entry.kept:
            raise UserError("that replay is kept: press P on it first")
        forfeits = await store.games.delete_forfeits(entry.replay, entry.account)
        question = DELETE_MATCH if forfeits else DELETE
        if await confirm(session, "Delete", question, "Delete it", "Keep it", safe=False):
            await store.games.delete(entry.replay, entry.account)
    elif command == "choose" and await store.games.is_secret(entry.replay):
        return await _continue_or_watch(session, store, user, entry)
    else:
        race = command == "race"
        return await open_stored(session, store, user, entry.game, entry.replay, race=race)
    return None


async def _continue_or_watch(
    session: Session, store: Store, user: User, entry: Entry
) -> Start | None:
    items = [Item("continue", "Continue it", keys=["y"])]
    if await store.games.is_only(entry.replay, user.account):
        items.append(Item("watch", "Unrank it, and watch"))
    kind = "match" if entry.players > 1 else "ranked game"
    text = [f"This {kind} is still open, and its replay would show what comes next."]
    answer = (await session.show(Dialog("Unfinished", [*items, Item(None, "Back")], text))).id
    if answer == "watch":
        await store.games.unrank(entry.replay, user.account)
        return await open_stored(session, store, user, entry.game, entry.replay, race=False)
    return Continue(entry.replay) if answer else None


def _cells(entry: Entry) -> tuple[str, ...]:
    notes = {
        "kept": entry.kept,
        "daily": entry.daily,
        "unfinished": entry.status != "finished",
        "ranked": entry.status == "finished" and not entry.unranked,
    }
    return (
        date_text(entry.played),
        f"{title_of(entry.game)} {entry.mode}",
        _result(entry),
        " ".join(note for note in notes if notes[note]),
    )


def _result(entry: Entry) -> str:
    if len(entry.names) < 2:
        return f"{entry.score} in {duration(entry.ms)}"
    if entry.winner is None:
        return f"{'draw: ' if entry.status == 'finished' else ''}{' v '.join(entry.names)}"
    others = [name for seat, name in enumerate(entry.names) if seat != entry.winner]
    return f"{entry.names[entry.winner]} beat {', '.join(others)}"

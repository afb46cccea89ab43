"""Watching replays, and the library of a player's own."""

from pathlib import Path

from ttycade import ranking
from ttycade.arcade.starts import Branch, Continue, NewGame, Start
from ttycade.arcade.user import User
from ttycade.engine import catalog
from ttycade.errors import UserError
from ttycade.gameplay.viewer import view_replay
from ttycade.graphics.text import duration
from ttycade.replay.timeline import Survey
from ttycade.runtime.replay_jobs import survey_file
from ttycade.runtime.session import Session
from ttycade.store import records
from ttycade.store.records import Entry
from ttycade.store.store import Store
from ttycade.widgets.choices import cycled
from ttycade.widgets.dialog import confirm, explained
from ttycade.widgets.listing import Column, Listing
from ttycade.widgets.page import date_text

PAGE = 200
COLUMNS = (
    *(Column("Date", 16), Column("Game", 21), Column("Score", 8, True)),
    *(Column("Time", 7, True), Column(" Notes", 16)),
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
    survey = survey or await user.workers.compute(survey_file, path)
    place = await view_replay(session, survey, user.preferences.settings)
    return place and Branch(path, place, ranking.TAKEN_OVER)


async def race(store: Store, user: User, game: str, replay: str) -> Start:
    return NewGame(catalog.find(game), race=await store.games.viewable(replay, user.account))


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
            game = cycled(games, game, {"left": -1, "right": 1}.get(command, 0))
            which = cycled(list(records.FILTERS), which, command == "filter")
            order = cycled(list(records.ORDERS), order, command == "order")
        elif entry:
            async with explained(session):
                if start := await _act(session, store, user, command, entry):
                    return start


async def _act(
    session: Session, store: Store, user: User, command: str, entry: Entry
) -> Start | None:
    if command == "keep":
        await store.games.keep(entry.replay, entry.account, not entry.kept)
    elif command == "delete":
        if entry.kept:
            raise UserError("that replay is kept: press P on it first")
        question = "Delete this replay, with its score and any slots saved in it?"
        if await confirm(session, "Delete", question, "Delete it", "Keep it", safe=False):
            await store.games.delete(entry.replay, entry.account)
    elif command == "race":
        return await race(store, user, entry.game, entry.replay)
    elif ranking.is_secret(entry.status, entry.unranked):
        question = "A ranked game cannot be watched until it is over."
        if await confirm(session, "Unfinished", question, "Continue it", "Back", safe=True):
            return Continue(entry.replay)
    else:
        return await watch(session, user, await store.games.viewable(entry.replay, user.account))
    return None


def _cells(entry: Entry) -> tuple[str, ...]:
    notes = {
        "kept": entry.kept,
        "daily": entry.daily,
        "2P": entry.players > 1,
        "unfinished": entry.status != "finished",
        "ranked": entry.status == "finished" and not entry.unranked,
    }
    game = f"{title_of(entry.game)} {entry.mode}"
    figures = str(entry.score), duration(entry.ms)
    return (
        date_text(entry.played),
        game,
        *figures,
        " " + " ".join(note for note in notes if notes[note]),
    )

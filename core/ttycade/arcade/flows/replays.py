"""Watching replays, and the library of a player's own."""

from pathlib import Path

from ttycade.arcade.choices import cycled
from ttycade.arcade.flows.common import confirm, date_text, explained, title_of
from ttycade.arcade.replay_view import ReplayView
from ttycade.arcade.scenes.listing import Column, Listing
from ttycade.arcade.scenes.viewer import Viewer
from ttycade.arcade.starts import Branch, Continue, NewGame, Start
from ttycade.arcade.visit import Visit
from ttycade.engine import catalog
from ttycade.errors import UserError
from ttycade.graphics.text import duration
from ttycade.replay.timeline import Survey, Timeline, survey_file
from ttycade.store import access, library
from ttycade.store.library import Entry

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


async def watch(visit: Visit, path: Path, surveyed: Survey | None = None) -> Start | None:
    """Returns the game to play if the viewer took over."""
    timeline = Timeline(surveyed or await visit.services.workers.compute(survey_file, path))
    viewer = Viewer(visit.session, ReplayView(timeline, visit.settings))
    while place := await visit.show(viewer):
        if timeline.simulation.outcome is None:
            return Branch(path, place, "it was taken over from a replay")
        visit.session.announce("The game is over here: go back a little first")
    return None


async def stored_path(visit: Visit, replay: str) -> Path:
    """Raises UserError if this visitor may not see that replay yet."""
    services = visit.services
    await services.read(access.require_replay, services.paths, replay, visit.account, visit.notes)
    return services.paths.replay(replay)


async def race(visit: Visit, game: str, replay: str) -> Start:
    return NewGame(catalog.find(game), race=await stored_path(visit, replay))


async def browse(visit: Visit) -> Start | None:
    """The library. Returns a game to play, or None to go back."""
    if not (account := visit.account):
        raise UserError("guests keep no replays: register under Player, in the main menu")
    services, games = visit.services, [None, *(spec.id for spec in catalog.games())]
    game, which, order, offset, index = games[0], "all", "date", 0, 0
    await services.settled(account)
    while True:
        rows = await services.read(library.page, account, game, which, order, PAGE, offset)
        if offset and not rows:
            offset = index = 0
            continue
        scene = Listing(
            visit.session,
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
        command = await visit.show(scene)
        entry, index = scene.selected, scene.index
        if command == "back":
            return None
        if command in ("next", "previous"):
            offset, index = (offset + PAGE, 0) if command == "next" else (max(0, offset - PAGE), -1)
        elif command in ("left", "right", "filter", "order"):
            offset = index = 0
            game = cycled(games, game, {"left": -1, "right": 1}.get(command, 0))
            which = cycled(list(library.FILTERS), which, command == "filter")
            order = cycled(list(library.ORDERS), order, command == "order")
        elif entry:
            async with explained(visit):
                if start := await _act(visit, command, entry):
                    return start


async def _act(visit: Visit, command: str, entry: Entry) -> Start | None:
    services = visit.services
    if command == "keep":
        await services.write(library.keep, entry.replay, entry.account, not entry.kept)
    elif command == "delete":
        if entry.kept:
            raise UserError("that replay is kept: press P on it first")
        question = "Delete this replay, with its score and any slots saved in it?"
        if await confirm(visit, "Delete", question, "Delete it", "Keep it", safe=False):
            await services.write(library.discard, services.paths, entry.replay, entry.account)
    elif command == "race":
        return await race(visit, entry.game, entry.replay)
    elif access.is_secret(entry):
        question = "A ranked game cannot be watched until it is over."
        if await confirm(visit, "Unfinished", question, "Continue it", "Back", safe=True):
            return Continue(entry.replay)
    else:
        return await watch(visit, await stored_path(visit, entry.replay))
    return None


def _cells(entry: Entry) -> tuple[str, ...]:
    notes = (
        "kept" * entry.kept,
        "daily" * bool(entry.daily),
        "2P" * (entry.players > 1),
        "unfinished" if entry.status != "finished" else "" if entry.unranked else "ranked",
    )
    game = f"{title_of(entry.game)} {entry.mode}"
    figures = str(entry.score), duration(entry.ms)
    return date_text(entry.played), game, *figures, " " + " ".join(filter(None, notes))

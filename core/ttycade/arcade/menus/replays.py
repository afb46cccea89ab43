"""The list of a player's own replays."""

from ttycade.arcade.playing.starts import Continue, Start
from ttycade.arcade.playing.watching import race_stored, watch_stored
from ttycade.arcade.user import User
from ttycade.engine import catalog
from ttycade.engine.resolve import rankings_of
from ttycade.engine.spec import Ranking
from ttycade.errors import UserError
from ttycade.graphics.text import duration
from ttycade.store import library
from ttycade.store.records import Entry
from ttycade.widgets.choices import SIDE_STEPS, Item, cycled
from ttycade.widgets.dialog import Dialog, confirm, explained
from ttycade.widgets.listing import Column, Listing
from ttycade.widgets.page import date_text

PAGE = 200
DELETE = "Delete this replay and any slots saved in it? A listed score or a match's result stays."
DELETE_MATCH = "This match is unfinished. If you delete it, it ends and you lose it."
DELETE_ATTEMPT = "This is your one attempt at a contest. Deleted, it ends and counts as it stands."
COLUMNS = (
    Column("Played", 13, priority=2),
    Column("Game", 16),
    Column("Result", 22),
    Column("Notes", 15, priority=1),
)
HINTS = (
    *(("watch", "Enter"), ("game", "← →"), ("filter", "F"), ("order", "O")),
    *(("keep", "P"), ("race", "R"), ("delete", "X"), ("back", "Esc")),
)
COMMANDS = {"f": "filter", "o": "order", "p": "keep", "r": "race"}
COMMANDS |= {"x": "delete", "delete": "delete"}


def title_of(game: str) -> str:
    return next((spec.title for spec in catalog.games() if spec.id == game), game)


def time_ranking(entry: Entry) -> Ranking | None:
    """The first ranking of a solo game's mode, if that is by time."""
    specs = (spec for spec in catalog.games() if spec.id == entry.game and entry.players == 1)
    modes = (mode for spec in specs for mode in spec.modes if mode.name == entry.mode)
    return next((r for mode in modes for r in rankings_of(mode)[:1] if r.fact == "time"), None)


async def show(user: User) -> Start | None:
    """Returns a game to play, or None to go back."""
    if not (account := user.account):
        raise UserError("guests keep no replays: register under Player, in the main menu")
    games = [None, *(spec.id for spec in catalog.games())]
    game, which, order, offset, index = games[0], "all", "date", 0, 0
    while True:
        rows = await user.store.games.page(account, game, which, order, PAGE, offset)
        if offset and not rows:
            offset = index = 0
            continue
        only = "" if which == "all" else f", only {which}"
        scene = Listing(
            f"Replays: {title_of(game) if game else 'every game'}{only}, by {order}",
            COLUMNS,
            rows,
            _cells,
            hints=HINTS,
            commands=COMMANDS,
            caption="" if rows else "Nothing here yet. Every game that you play is recorded.",
            index=index,
            paged=bool(offset) or len(rows) == PAGE,
        )
        command = await user.show(scene)
        entry, index = scene.selected, scene.index
        if command == "back":
            return None
        if command in ("next", "previous"):
            offset, index = (offset + PAGE, 0) if command == "next" else (max(0, offset - PAGE), -1)
        elif command in ("left", "right", "filter", "order"):
            offset = index = 0
            if command == "filter":
                which = cycled(list(library.FILTERS), which, 1)
            elif command == "order":
                order = cycled(list(library.ORDERS), order, 1)
            else:
                game = cycled(games, game, SIDE_STEPS[command])
        elif entry:
            async with explained(user.session):
                if start := await _act(user, command, entry):
                    return start


async def _act(user: User, command: str, entry: Entry) -> Start | None:
    if command == "keep":
        await user.store.games.keep(entry.replay, entry.account, not entry.kept)
        user.session.announce("No longer kept" if entry.kept else "Kept")
    elif command == "delete":
        if entry.kept:
            raise UserError("that replay is kept: press P on it first")
        forfeits = await user.store.games.delete_forfeits(entry.replay, entry.account)
        question = DELETE_MATCH if forfeits else DELETE
        if await user.store.games.is_open_attempt(entry.replay):
            question = DELETE_ATTEMPT
        if await confirm(user.session, "Delete", question, "Delete it", "Keep it", safe=False):
            await user.store.games.delete(entry.replay, entry.account)
    elif command == "choose" and await user.store.games.is_secret(entry.replay):
        return await _continue_or_watch(user, entry)
    elif command == "race":
        return await race_stored(user, entry.game, entry.replay)
    else:
        return await watch_stored(user, entry.replay)
    return None


async def _continue_or_watch(user: User, entry: Entry) -> Start | None:
    items = [Item("continue", "Continue it", keys=["y"])]
    is_attempt = await user.store.games.is_open_attempt(entry.replay)
    if not is_attempt and await user.store.games.is_only(entry.replay, user.account):
        items.append(Item("watch", "Unrank it, and watch"))
    kind = "attempt" if is_attempt else "match" if entry.players > 1 else "ranked game"
    text = [f"This {kind} is still open, and its replay would show what comes next."]
    answer = (await user.show(Dialog("Unfinished", [*items, Item(None, "Back")], text))).id
    if answer == "watch":
        await user.store.games.unrank(entry.replay, user.account)
        return await watch_stored(user, entry.replay)
    return Continue(entry.replay) if answer else None


def _cells(entry: Entry) -> tuple[str, ...]:
    notes = {
        "kept": entry.kept,
        "daily": entry.daily,
        entry.status: entry.status != "finished",
        "ranked": entry.status == "finished" and not entry.unranked,
    }
    return (
        date_text(entry.played),
        f"{title_of(entry.game)} {entry.mode}",
        result_text(entry),
        " ".join(note for note in notes if notes[note]),
    )


def result_text(entry: Entry) -> str:
    if by_time := time_ranking(entry):
        has_time = entry.status == "finished" and (entry.winners or not by_time.needs_win)
        return duration(entry.ms, precise=True) if has_time else f"stopped at {duration(entry.ms)}"
    if len(entry.names) < 2:
        return f"{entry.score} points in {duration(entry.ms)}"
    if not entry.winners:
        return f"{'draw: ' if entry.status == 'finished' else ''}{' v '.join(entry.names)}"
    others = [name for seat, name in enumerate(entry.names) if seat not in entry.winners]
    winners = " and ".join(entry.names[seat] for seat in entry.winners)
    return f"{winners} beat {others[0]}" if others and len(entry.names) == 2 else f"{winners} won"

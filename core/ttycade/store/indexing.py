"""From a replay file to its rows. A score is listed only here, so only once it has re-simulated."""

import contextlib
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from ttycade.engine import catalog
from ttycade.engine.resolve import why_unranked
from ttycade.engine.simulation import Simulation
from ttycade.errors import UserError
from ttycade.graphics.text import printable
from ttycade.replay.playback import load, play
from ttycade.replay.records import VERSION, Header, Replay
from ttycade.store import claims, daily, headers, library
from ttycade.store.boards import Leaderboard, boards_for
from ttycade.store.database import Database, Sql
from ttycade.store.library import Entry, Status
from ttycade.store.paths import Paths

RESTARTED = "restart"  # the text of the quit mark of a game that its player gave up for a new one
LARGEST = (1 << 63) - 1  # that SQLite holds


class Summary(NamedTuple):
    replay: str
    entries: list[Entry]
    values: dict[Leaderboard, int]
    fault: str | None = None
    retry: bool = False
    """The fault may pass: a game that is not installed, say."""
    attempt: bool = False
    """It was begun as its player's one attempt at a daily game."""


def unranked_from_start(header: Header, simulation: Simulation) -> str | None:
    if any(header.bots):
        return "a bot played"
    reason = header.unranked or why_unranked(simulation.spec, simulation.setup)
    return reason or (None if header.accounts[0] else "guests are not ranked")


def summarise(paths: Paths, replay_id: str) -> Summary:
    """Re-simulates the file, which can take seconds."""
    path = paths.replay(replay_id)
    try:
        replay = load(path)
        if replay.header.id != replay_id:  # or a copy would be listed beside its original
            raise UserError(f"it is not under its own name, {replay.header.id}.replay")
        return _summary(replay_id, replay, play(replay), path.stat().st_mtime)
    except Exception as error:  # the game may be what crashed; that must not stop the others
        fault = str(error) if isinstance(error, UserError) else repr(error)
        retry = isinstance(error, MemoryError | OSError) or not _can_judge(path)
        return Summary(replay_id, [], {}, fault, retry)


def _can_judge(path: Path) -> bool:
    """Whether a fault is the file's own: it can be read, and all that it needs is installed.

    Only then does a game lose its rows. Otherwise they stay, and it is tried again later.
    """
    try:
        fields, _ = headers.read(path)
    except OSError:
        return False

    def newer(name: str, known: int) -> bool:
        return isinstance(fields.get(name), int) and fields[name] > known

    if newer("version", VERSION):
        return False
    if not isinstance(fields.get("game"), str):
        return True
    try:
        return not newer("rules", catalog.find(fields["game"]).rules_version)
    except UserError:
        return False


def _summary(replay_id: str, replay: Replay, simulation: Simulation, written: float) -> Summary:
    header, seats = replay.header, simulation.game.facts()
    unranked = unranked_from_start(header, simulation) or replay.unranked()
    status: Status = "finished" if simulation.outcome is not None else "unfinished"
    last = replay.marks[-1] if replay.marks else None
    if status == "unfinished" and last and (last.name, last.text) == ("quit", RESTARTED):
        status = "abandoned"
    values = {}
    if status == "finished" and not unranked:
        for board in boards_for(simulation.spec, simulation.setup, header.daily):
            if board.ranking != "time":
                values[board] = storable(seats[0][board.ranking])
            elif seats[0].get("won"):
                values[board] = simulation.now_ms
        unranked = None if values else "the goal was not reached"
    since_ms, since = replay.clock_marks()[-1]
    played = (since + timedelta(milliseconds=simulation.now_ms - since_ms)).timestamp()
    if abs(written - played) < 2:
        played = written  # the same moment, but exact enough to put two quick games in order
    players = {account: header.accounts.index(account) for account in header.accounts if account}
    entries = [
        Entry(
            replay=replay_id,
            account=account,
            name=printable(header.names[seat]),
            game=header.game,
            mode=simulation.setup.mode,
            difficulty=str(simulation.setup.options.get("difficulty", "")),
            daily=header.daily or "",
            players=header.setup.players,
            status=status,
            unranked=unranked,
            score=storable(seats[seat]["score"]),
            level=storable(level) if isinstance(level := seats[seat].get("level"), int) else None,
            ms=simulation.now_ms,
            played=played,
            bytes=replay.whole_bytes,
        )
        for account, seat in (players or {"": 0}).items()
    ]
    return Summary(replay_id, entries, values, attempt=bool(header.daily and not header.unranked))


def storable(value: int) -> int:
    return max(-LARGEST, min(value, LARGEST))


def store(sql: Sql, summary: Summary) -> None:
    if summary.retry:
        return
    query = "SELECT account FROM games WHERE replay = ? AND kept"
    kept = {account for (account,) in sql.execute(query, [summary.replay])}
    for table in ("games", "scores"):
        sql.execute(f"DELETE FROM {table} WHERE replay = ?", [summary.replay])
    for entry in summary.entries:
        places = ", ".join("?" * len(entry))
        sql.execute(
            f"INSERT INTO games VALUES ({places})", entry._replace(kept=entry.account in kept)
        )
        if summary.attempt and entry.account:
            daily.begin(sql, entry.account, entry.game, entry.daily, entry.replay)
        for board, value in summary.values.items():
            row = entry.replay, board.key, entry.account, board.merit(value), entry.played
            sql.execute("INSERT INTO scores VALUES (?, ?, ?, ?, ?)", row)


def catch_up(database: Database, report: Callable[[Summary], None] = lambda _: None) -> None:
    """Index every game that was left without being indexed. For commands with no event loop."""
    database.read(lambda sql: None)  # opening a new database makes every replay pending
    for replay_id in claims.pending(database.paths):
        with contextlib.suppress(claims.InUseError):
            claim, indexed = claims.Claim(database.paths, replay_id), False
            try:
                summary = summarise(database.paths, replay_id)
                database.write(store, summary)
                indexed = not summary.retry
            finally:
                claim.release(indexed=indexed)
            report(summary)


def rebuild(database: Database, report: Callable[[Summary], None]) -> None:
    """Index every file again, and drop the rows of files that have gone."""
    indexed = database.read(library.all_replays)
    claims.mark_all_pending(database.paths)
    claims.mark_pending(database.paths, indexed)
    catch_up(database, report)

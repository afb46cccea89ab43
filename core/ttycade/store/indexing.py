"""From a replay file to its rows. A score is listed only here, so only once it has re-simulated."""

import contextlib
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from ttycade import ranking
from ttycade.engine import catalog
from ttycade.engine.simulation import Simulation
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError
from ttycade.graphics.text import printable
from ttycade.ranking import Leaderboard
from ttycade.replay.playback import load, play
from ttycade.replay.records import VERSION, Header, Replay
from ttycade.store import daily, headers, leases, library
from ttycade.store.database import Database, Sql
from ttycade.store.paths import Paths
from ttycade.store.records import Entry, InUseError

RESTARTED = ranking.RESTARTED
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
    return ranking.why_unranked(simulation.spec, header, simulation.setup)


def spec_for(path: Path) -> GameSpec | None:
    """The installed game that a replay names, if there is one."""
    try:
        return catalog.find(headers.read(path)[0].get("game"))
    except (OSError, UserError):
        return None


def summarise(paths: Paths, replay_id: str, spec: GameSpec | None = None) -> Summary:
    """Re-simulates the file, which can take seconds."""
    path = paths.replay(replay_id)
    try:
        replay = load(path)
        if replay.header.id != replay_id:  # or a copy would be listed beside its original
            raise UserError(f"it is not under its own name, {replay.header.id}.replay")
        spec = spec or catalog.for_replay(replay.header.game)
        return _summary(replay_id, replay, play(replay, spec), path.stat().st_mtime)
    except Exception as error:  # the game may be what crashed; that must not stop the others
        fault = str(error) if isinstance(error, UserError) else repr(error)
        retry = isinstance(error, MemoryError | OSError) or not _can_judge(path, spec)
        return Summary(replay_id, [], {}, fault, retry)


def _can_judge(path: Path, spec: GameSpec | None) -> bool:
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
    spec = spec or spec_for(path)
    return spec is not None and not newer("rules", spec.rules_version)


def _summary(replay_id: str, replay: Replay, simulation: Simulation, written: float) -> Summary:
    header, seats = replay.header, simulation.game.facts()
    unranked = unranked_from_start(header, simulation) or replay.unranked()
    status = ranking.status_of(simulation.outcome is not None, replay.marks)
    values = {}
    if status == "finished" and not unranked:
        leaderboards = ranking.leaderboards_for(simulation.spec, simulation.setup, header.daily)
        scored = ranking.values(leaderboards, seats[0], simulation.now_ms)
        values = {leaderboard: storable(value) for leaderboard, value in scored.items()}
        unranked = None if values else ranking.GOAL_MISSED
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
        for leaderboard, value in summary.values.items():
            row = (
                entry.replay,
                leaderboard.key,
                entry.account,
                leaderboard.merit(value),
                entry.played,
            )
            sql.execute("INSERT INTO scores VALUES (?, ?, ?, ?, ?)", row)


def catch_up(database: Database, report: Callable[[Summary], None] = lambda _: None) -> None:
    """Index every game that was left without being indexed. For commands with no event loop."""
    database.read(lambda sql: None)  # opening a new database makes every replay pending
    for replay_id in leases.pending(database.paths):
        with contextlib.suppress(InUseError):
            lease, indexed = leases.ReplayLease(database.paths, replay_id), False
            try:
                summary = summarise(database.paths, replay_id)
                database.write(store, summary)
                indexed = not summary.retry
            finally:
                lease.release(indexed=indexed)
            report(summary)


def rebuild(database: Database, report: Callable[[Summary], None]) -> None:
    """Index every file again, and drop the rows of files that have gone."""
    indexed = database.read(library.all_replays)
    leases.mark_all_pending(database.paths)
    leases.mark_pending(database.paths, indexed)
    catch_up(database, report)

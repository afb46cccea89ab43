"""One game's rows in the index: putting them in, reading them back, and taking them out."""

import contextlib
import json
from collections.abc import Callable, Sequence

from ttycade.store import headers, results
from ttycade.store.database import Sql, reserve_names
from ttycade.store.index import attempts, game_news, matches
from ttycade.store.leases import ReplayLease
from ttycade.store.records import Entry, StorageError
from ttycade.store.results import Details, Result

RESULT_BYTES = 256  # what a result with no replay takes of a player's storage limit
BATCH = 20  # results of an older version that are written in one transaction
_TABLES = ("games", "scores", "attempt_scores", "details", "faulty")


def entry(sql: Sql, replay: str) -> Entry | None:
    row = sql.row("SELECT * FROM games WHERE replay = ?", replay)
    return row and Entry(*row)


def put(sql: Sql, replay: str, result: Result) -> None:
    """Write a game's rows, its scores among them, in place of any that it had."""
    kept = sql.column("SELECT account FROM games WHERE replay = ? AND kept", replay)
    _delete(sql, _TABLES, replay, None)
    reserve_names(sql, result.accounts)
    for each in result.entries:
        sql.put("games", *each._replace(kept=each.account in kept).row)
        if result.attempt and each.account:
            attempts.put(sql, each, result.attempt)
        for leaderboard, value in result.values.items():
            merit = leaderboard.merit(value)
            sql.put("scores", replay, leaderboard.key, each.account, merit, each.played)
            sql.put("headings", leaderboard.key, leaderboard.heading)
        if details := result.details:
            won_with, figures = details.won_with and json.dumps(details.won_with), details.figures
            sql.put("details", replay, each.account, each.game, won_with, json.dumps(figures))
    matches.replace(sql, replay, result.match)


def indexed(sql: Sql, replay: str) -> Result:
    """What `put` was last given."""
    entries = [Entry(*row) for row in sql.rows("SELECT * FROM games WHERE replay = ?", replay)]
    values, details = attempts.values_in(sql, "scores", replay), None
    if row := sql.row("SELECT figures, won_with FROM details WHERE replay = ?", replay):
        details = Details(json.loads(row[0]), json.loads(row[1] or "null"))
    return Result(
        entries, values, attempts.stored(sql, replay), details, matches.stored(sql, replay)
    )


def as_deleted(entry: Entry) -> Entry:
    return entry._replace(status="deleted", bytes=RESULT_BYTES)


def write_older_results(sql: Sql) -> None:
    """Give a few of the games that an older ttycade listed their results."""
    for replay in sql.column("SELECT * FROM without_result LIMIT ?", BATCH):
        if not sql.paths.result(replay).exists() and (result := indexed(sql, replay)).counted:
            results.save(sql.paths, replay, result)
        sql.execute("DELETE FROM without_result WHERE replay = ?", [replay])


def discard(sql: Sql, replay: str, account: str) -> None:
    """Take a game from one player's list. Its file goes with the last of them; its result stays."""
    paths, path = sql.paths, sql.paths.replay(replay)
    # The file says who else played: their rows may be waiting for a game to be installed.
    shared = account and set(headers.accounts(path)) - {account, None}
    if shared:
        _change_files(sql, _held_lease(sql, replay), lambda: headers.disown(path, account))
    else:  # this makes room, so it must work on a full disk
        _change_files(sql, ReplayLease(paths, replay), path.unlink)
    result = indexed(sql, replay)
    if (stays := result.counted or result.attempt) and not results.load(paths, replay):
        results.save(paths, replay, result)
    _delete(sql, ("slots", "faulty") if stays else ("slots", *_TABLES), replay, account)
    change = "UPDATE games SET status = 'deleted', kept = 0, bytes = ?"
    sql.execute(f"{change} WHERE replay = ? AND account = ?", (RESULT_BYTES, replay, account))
    if not (stays or shared):
        matches.replace(sql, replay, None)


def remove(sql: Sql, replay: str, account: str | None = None) -> None:
    """Take back a result, or one player's part in it. Its files are moved to `removed/`."""
    paths, path = sql.paths, sql.paths.replay(replay)
    shared = account and set(headers.accounts(path)) - {account, None}
    result = results.load(paths, replay) or indexed(sql, replay)
    rest = result.without(account) if account else None

    def move() -> None:
        if account and (shared or rest):
            headers.forget(path, account)
        for each in [path] * (not shared) + [paths.result(replay)] * (not rest):
            if each.exists():
                paths.removed.mkdir(exist_ok=True)
                each.replace(paths.removed / each.name)

    _change_files(sql, _held_lease(sql, replay), move)
    if rest and rest.counted:
        results.save(paths, replay, rest)
    _delete(sql, ("slots", *_TABLES), replay, account)
    matches.replace(sql, replay, rest.match if rest else None)
    game_news.withdraw(sql, replay)
    attempts.remove(sql, replay)


def _delete(sql: Sql, tables: Sequence[str], replay: str, account: str | None) -> None:
    """One player's rows of a game, or with None everybody's."""
    own = "WHERE replay = ? AND account = coalesce(?, account)"
    for table in tables:
        sql.execute(f"DELETE FROM {table} {own}", (replay, account))


def _held_lease(sql: Sql, replay: str) -> ReplayLease:
    """For a change that the disk may refuse: only a lease would then put the index right."""
    if not (lease := ReplayLease(sql.paths, replay)).held:
        raise StorageError("the disk is full or read-only: try again when it is not")
    return lease


def _change_files(sql: Sql, lease: ReplayLease, change: Callable[[], None]) -> None:
    """Once the transaction is stored."""
    sql.on_exit.callback(lease.release)  # still pending, so the index will follow the files

    def change_and_release() -> None:
        with contextlib.suppress(FileNotFoundError):
            change()
        lease.release(indexed=not sql.paths.replay(lease.id).exists())

    sql.on_commit.append(change_and_release)

"""One game's rows in the index: putting them in, reading them back, and taking them out."""

import contextlib
import json
from collections.abc import Callable

from ttycade.ranking import Leaderboard
from ttycade.store import headers, matches, results
from ttycade.store.database import ADD_LOST_PLAYER, Sql, name_of
from ttycade.store.leases import ReplayLease
from ttycade.store.records import Entry
from ttycade.store.results import Details, Result

RESULT_BYTES = 256  # what a result with no replay takes of a player's storage limit
BATCH = 20  # results of an older version that are written in one transaction
_TABLES = ("games", "scores", "details", "faulty")


def entry(sql: Sql, replay: str) -> Entry | None:
    row = sql.execute("SELECT * FROM games WHERE replay = ?", [replay]).fetchone()
    return row and Entry(*row)


def put(sql: Sql, replay: str, result: Result) -> None:
    """In place of the rows that were there."""
    query = "SELECT account FROM games WHERE replay = ? AND kept"
    kept = {account for (account,) in sql.execute(query, [replay])}
    for table in _TABLES:
        sql.execute(f"DELETE FROM {table} WHERE replay = ?", [replay])
    for account, name in result.accounts.items():  # a name that has played is never free
        sql.execute(ADD_LOST_PLAYER, (account, name_of(account, name)))
    for each in result.entries:
        row = each._replace(kept=each.account in kept).row
        sql.execute(f"INSERT INTO games VALUES ({', '.join('?' * len(row))})", row)
        if result.attempt and each.account:
            row = each.account, each.game, each.daily, replay
            sql.execute("INSERT OR IGNORE INTO attempts VALUES (?, ?, ?, ?)", row)
        for board, value in result.values.items():
            row = replay, board.key, each.account, board.merit(value), each.played
            sql.execute("INSERT INTO scores VALUES (?, ?, ?, ?, ?)", row)
            sql.execute("REPLACE INTO headings VALUES (?, ?)", (board.key, board.heading))
        if details := result.details:
            won_with = details.won_with and json.dumps(details.won_with)
            row = replay, each.account, each.game, won_with, json.dumps(details.figures)
            sql.execute("INSERT INTO details VALUES (?, ?, ?, ?, ?)", row)
    matches.replace(sql, replay, result.match)


def indexed(sql: Sql, replay: str) -> Result:
    """What `put` was last given."""

    def rows(columns: str, table: str) -> list[tuple[str, ...]]:
        return sql.execute(f"SELECT {columns} FROM {table} WHERE replay = ?", [replay]).fetchall()

    entries = [Entry._make((*row, (), None)) for row in rows("*", "games")]
    values, details, attempt = {}, None, False
    for key, heading, merit in rows(
        "board, heading, merit", "scores LEFT JOIN headings USING (board)"
    ):
        board = Leaderboard.from_key(key, heading or "")
        values[board] = board.merit(int(merit))
    for figures, won_with in rows("figures, won_with", "details"):
        details = Details(json.loads(figures), json.loads(won_with or "null"))
    for each in entries:
        query = "SELECT 1 FROM attempts WHERE (account, game, day, replay) = (?, ?, ?, ?)"
        attempt = bool(sql.execute(query, (each.account, each.game, each.daily, replay)).fetchone())
    return Result(entries, values, attempt, details, matches.stored(sql, replay))


def as_deleted(entry: Entry) -> Entry:
    return entry._replace(status="deleted", bytes=RESULT_BYTES)


def write_older_results(sql: Sql) -> None:
    """Give a few of the games that an older ttycade listed their results."""
    for (replay,) in sql.execute("SELECT * FROM without_result LIMIT ?", [BATCH]).fetchall():
        if not sql.paths.result(replay).exists() and (result := indexed(sql, replay)).counted:
            results.save(sql.paths, replay, result)
        sql.execute("DELETE FROM without_result WHERE replay = ?", [replay])


def discard(sql: Sql, replay: str, account: str) -> None:
    """Take a game from one player's list. Its file goes with the last of them; its result stays."""
    paths, path = sql.paths, sql.paths.replay(replay)
    # The file says who else played: their rows may be waiting for a game to be installed.
    shared = account and set(headers.accounts(path)) - {account, None}
    _change_files(sql, replay, lambda: headers.disown(path, account) if shared else path.unlink())
    result = indexed(sql, replay)
    if not results.load(paths, replay) and (result.counted or result.attempt):
        results.save(paths, replay, result)
    own = "WHERE replay = ? AND account = ?"
    stays = result.counted or result.attempt
    for table in ("slots", "faulty") if stays else ("slots", *_TABLES):
        sql.execute(f"DELETE FROM {table} {own}", (replay, account))
    change = f"UPDATE games SET status = 'deleted', kept = 0, bytes = {RESULT_BYTES} {own}"
    sql.execute(change, (replay, account))
    if not (stays or shared):
        matches.replace(sql, replay, None)


def remove(sql: Sql, replay: str, account: str | None = None) -> None:
    """The owner's: take back a game, or one player's part in it. Its files are moved aside."""
    paths, path = sql.paths, sql.paths.replay(replay)
    shared = account and set(headers.accounts(path)) - {account, None}
    saved = results.load(paths, replay)
    rest = (saved or indexed(sql, replay)).without(account) if account else None

    def move() -> None:
        if account and (shared or rest):
            headers.forget(path, account)
        for each in [path] * (not shared) + [paths.result(replay)] * (not rest):
            if each.exists():
                paths.removed.mkdir(exist_ok=True)
                each.replace(paths.removed / each.name)

    _change_files(sql, replay, move)
    if rest and rest.counted:
        results.save(paths, replay, rest)
    own = "WHERE replay = ? AND account = coalesce(?, account)"
    for table in ("slots", *_TABLES):
        sql.execute(f"DELETE FROM {table} {own}", (replay, account))
    matches.replace(sql, replay, rest.match if rest else None)


def _change_files(sql: Sql, replay: str, change: Callable[[], None]) -> None:
    """Once the transaction is stored. Raises InUseError at once if the game is being played."""
    lease = ReplayLease(sql.paths, replay)
    sql.on_exit.callback(lease.release)  # still pending, so the index will follow the files

    def change_and_release() -> None:
        with contextlib.suppress(FileNotFoundError):
            change()
        lease.release(indexed=not sql.paths.replay(replay).exists())

    sql.on_commit.append(change_and_release)

"""The index of recorded games: a row for each player of each. Guests share the account ""."""

import contextlib
import json

from ttycade.store import headers, matches
from ttycade.store.database import Sql
from ttycade.store.leases import ReplayLease
from ttycade.store.paths import Paths
from ttycade.store.records import Entry, InUseError, Slot

ORDERS = {"date": "played", "score": "score", "length": "ms"}
FILTERS = {"all": "1", "kept": "kept", "unfinished": "status != 'finished'"}
EVICTIONS = 50  # at one go: each holds a lock, and a player is waiting


def add(sql: Sql, entry: Entry) -> None:
    row = entry[: Entry._fields.index("names")]
    sql.execute(f"INSERT INTO games VALUES ({', '.join('?' * len(row))})", row)


def entry(sql: Sql, replay: str) -> Entry | None:
    row = sql.execute("SELECT * FROM games WHERE replay = ?", [replay]).fetchone()
    return row and Entry(*row)


def page(
    sql: Sql, account: str, game: str | None, which: str, order: str, limit: int, offset: int = 0
) -> list[Entry]:
    where = f"account = ? AND game = coalesce(?, game) AND {FILTERS[which]}"
    entries = _sorted(sql, f"games WHERE {where}", ORDERS[order], account, game, limit, offset)
    return [_with_seats(sql, each) if each.players > 1 else each for each in entries]


def unfinished(sql: Sql, account: str, game: str | None = None) -> list[Entry]:
    """The latest few, newest first."""
    where = "account = ? AND status = 'unfinished' AND game = coalesce(?, game)"
    rows = f"games INDEXED BY games_unfinished WHERE {where}"
    return _sorted(sql, rows, "played", account, game, 20, 0)


def keep(sql: Sql, replay: str, account: str, kept: bool) -> None:
    sql.execute(
        "UPDATE games SET kept = ? WHERE replay = ? AND account = ?", (kept, replay, account)
    )


def discard(sql: Sql, paths: Paths, replay: str, account: str | None, aside: bool = False) -> None:
    """Take a game from one player's list, or from everyone's. Its file goes with the last."""
    lease, path = ReplayLease(paths, replay), paths.replay(replay)
    sql.on_exit.callback(lease.release)  # still pending, so the index will follow the file
    for table in ("games", "scores", "slots", "details", "faulty"):
        mine = "replay = ? AND account = coalesce(?, account)"
        sql.execute(f"DELETE FROM {table} WHERE {mine}", (replay, account))
    # The file says who else played: their rows may be waiting for a game to be installed.
    shared = account and set(headers.accounts(path)) - {account, None}
    if aside or not shared:
        matches.replace(sql, replay, None)

    def change_file() -> None:
        with contextlib.suppress(FileNotFoundError):
            if shared:
                headers.disown(path, account or "", forget=aside)
            elif aside:
                paths.removed.mkdir(exist_ok=True)
                path.replace(paths.removed / path.name)
            else:
                path.unlink()
        lease.release(indexed=not shared)

    sql.on_commit.append(change_file)


def all_replays(sql: Sql) -> list[str]:
    query = "SELECT replay FROM games UNION SELECT replay FROM faulty"
    return [replay for (replay,) in sql.execute(query)]


def mentions(sql: Sql, account: str) -> list[str]:
    """Every replay that names the account, even those that are not in its list."""
    tables = (
        f"SELECT replay FROM {name} WHERE account = ?" for name in ("games", "seats", "faulty")
    )
    return [replay for (replay,) in sql.execute(" UNION ".join(tables), [account] * 3)]


def solved(sql: Sql, account: str, game: str, mode: str, option: str) -> set[str]:
    query = (
        "SELECT DISTINCT won_with FROM details WHERE account = ? AND game = ? AND won_with NOTNULL"
    )
    won = (json.loads(options) for (options,) in sql.execute(query, (account, game)))
    return {str(each[option]) for each in won if each.get("mode") == mode and option in each}


def bytes_used(sql: Sql, account: str) -> int:
    """Files that cannot be indexed count too."""
    total = "(SELECT total(bytes) FROM {} WHERE account = :account)"
    query = f"SELECT {total.format('games')} + {total.format('faulty')}"
    return int(sql.execute(query, {"account": account}).fetchone()[0])


def make_room(sql: Sql, paths: Paths, account: str, quota_bytes: int) -> bool:
    """Delete a player's oldest spare games until the rest fit. False if too few are spare.

    A game that is listed, kept, in a slot or waiting to be continued is never spare.
    A file that cannot be played is, but goes last: it may yet be repaired.
    """
    if (used := bytes_used(sql, account)) <= quota_bytes:
        return True
    spare = sql.execute(
        """SELECT replay, bytes FROM games INDEXED BY games_spare
        WHERE account = ? AND NOT kept AND (
            account = '' OR status = 'abandoned' OR status = 'finished' AND unranked IS NOT NULL
        ) AND replay NOT IN (SELECT replay FROM slots) ORDER BY played LIMIT ?""",
        (account, EVICTIONS),
    ).fetchall()
    query = "SELECT replay, bytes FROM faulty WHERE account = ? ORDER BY bytes DESC LIMIT ?"
    spare += sql.execute(query, (account, EVICTIONS - len(spare)))
    for replay, size in spare:
        with contextlib.suppress(InUseError):
            discard(sql, paths, replay, account)
            used -= size
        if used <= quota_bytes:
            return True
    return len(spare) == EVICTIONS  # the next game will clear more


def slots(sql: Sql, account: str, game: str) -> list[Slot]:
    query = "SELECT * FROM slots WHERE account = ? AND game = ? ORDER BY saved DESC"
    return [Slot(*row) for row in sql.execute(query, (account, game))]


def save_slot(sql: Sql, slot: Slot, replacing: str | None = None) -> None:
    where = "account = ? AND game = ? AND name = ?"
    sql.execute(f"DELETE FROM slots WHERE {where}", (slot.account, slot.game, replacing))
    sql.execute("INSERT OR REPLACE INTO slots VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", slot)


def _with_seats(sql: Sql, entry: Entry) -> Entry:
    seats = matches.seats_of(sql, entry.replay)
    first = [number for number, seat in enumerate(seats) if seat.place == 1]
    names = tuple(seat.name for seat in seats)
    return entry._replace(names=names, winner=first[0] if len(first) == 1 else None)


def _sorted(sql: Sql, rows: str, column: str, *values: object) -> list[Entry]:
    """The values end with a limit and an offset."""
    # The inner query filters and skips in an index alone, so only the chosen rows are fetched.
    order = f"ORDER BY {column} DESC"
    chosen = f"SELECT replay, account FROM {rows} {order} LIMIT ? OFFSET ?"
    query = f"SELECT games.* FROM ({chosen}) CROSS JOIN games USING (replay, account) {order}"
    return [Entry(*row) for row in sql.execute(query, values)]

"""The index of recorded games: a row for each player of each. Guests share the account ""."""

import contextlib
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ttycade.storage.claims import Claim, InUseError
from ttycade.storage.database import Sql
from ttycade.storage.paths import Paths

Status = Literal["finished", "unfinished", "abandoned"]
ORDERS = {"date": "played", "score": "score", "length": "ms"}
FILTERS = {"all": "1", "kept": "kept", "unfinished": "status != 'finished'"}


class Entry(NamedTuple):
    replay: str
    account: str
    name: str
    game: str
    mode: str
    difficulty: str
    daily: str
    players: int
    status: Status
    unranked: str | None
    score: int
    level: int | None
    ms: int
    played: float
    bytes: int
    kept: bool = False


class Slot(NamedTuple):
    """A named place in a replay."""

    account: str
    game: str
    name: str
    replay: str
    inputs: int
    ms: int
    score: int
    moves: int
    saved: float


def entry(sql: Sql, replay: str) -> Entry | None:
    return next(_entries(sql, "replay = ?", replay), None)


def page(
    sql: Sql, account: str, game: str | None, which: str, order: str, limit: int, offset: int = 0
) -> list[Entry]:
    where = f"account = ? AND game = coalesce(?, game) AND {FILTERS[which]}"
    clause = f"{where} ORDER BY {ORDERS[order]} DESC LIMIT ? OFFSET ?"
    return list(_entries(sql, clause, account, game, limit, offset))


def unfinished(sql: Sql, account: str, game: str | None = None) -> list[Entry]:
    """The latest few, newest first."""
    where = "account = ? AND status = 'unfinished' AND game = coalesce(?, game)"
    query = f"SELECT * FROM games INDEXED BY games_unfinished WHERE {where} ORDER BY played DESC"
    return [Entry(*row) for row in sql.execute(f"{query} LIMIT 20", (account, game))]


def keep(sql: Sql, replay: str, account: str, kept: bool) -> None:
    sql.execute(
        "UPDATE games SET kept = ? WHERE replay = ? AND account = ?", (kept, replay, account)
    )


def discard(sql: Sql, paths: Paths, replay: str, account: str | None, aside: bool = False) -> None:
    """Take a game from one player's list, or from everyone's. The file goes with the last row."""
    claim = Claim(paths, replay)
    gone = False
    try:
        for table in ("games", "scores", "slots"):
            mine = "replay = ? AND account = coalesce(?, account)"
            sql.execute(f"DELETE FROM {table} WHERE {mine}", (replay, account))
        if gone := entry(sql, replay) is None:
            with contextlib.suppress(FileNotFoundError):
                if aside:
                    paths.removed.mkdir(exist_ok=True)
                    paths.replay(replay).replace(paths.removed / paths.replay(replay).name)
                else:
                    paths.replay(replay).unlink()
        gone = True
    finally:
        claim.release(indexed=gone)


def replays_of(sql: Sql, account: str) -> list[str]:
    return [entry.replay for entry in _entries(sql, "account = ?", account)]


def make_room(sql: Sql, paths: Paths, account: str, quota_bytes: int) -> bool:
    """Delete a player's oldest spare games until the rest fit. Says whether they do.

    A game that is listed, kept, in a slot or waiting to be continued is never spare.
    """
    (used,) = sql.execute("SELECT total(bytes) FROM games WHERE account = ?", [account]).fetchone()
    if used <= quota_bytes:
        return True
    spare = """account = ? AND NOT kept AND (status != 'unfinished' OR account = '')
        AND replay NOT IN (SELECT replay FROM scores) AND replay NOT IN (SELECT replay FROM slots)
        ORDER BY played"""
    for old in list(_entries(sql, spare, account)):
        with contextlib.suppress(InUseError):
            discard(sql, paths, old.replay, account)
            used -= old.bytes
        if used <= quota_bytes:
            return True
    return False


def slots(sql: Sql, account: str, game: str) -> list[Slot]:
    query = "SELECT * FROM slots WHERE account = ? AND game = ? ORDER BY saved DESC"
    return [Slot(*row) for row in sql.execute(query, (account, game))]


def save_slot(sql: Sql, slot: Slot, replacing: str | None = None) -> None:
    where = "account = ? AND game = ? AND name = ?"
    sql.execute(f"DELETE FROM slots WHERE {where}", (slot.account, slot.game, replacing))
    sql.execute("INSERT OR REPLACE INTO slots VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", slot)


def _entries(sql: Sql, clause: str, *values: object) -> Iterator[Entry]:
    return (Entry(*row) for row in sql.execute(f"SELECT * FROM games WHERE {clause}", values))

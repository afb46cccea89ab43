"""The daily challenge: one seed for each game and UTC day, which nobody can work out ahead."""

import hmac
import os
from datetime import UTC, datetime

from ttycade import files, ranking
from ttycade.ranking import SHORT_SEED_BYTES
from ttycade.store import library
from ttycade.store.database import Sql
from ttycade.store.paths import Paths
from ttycade.store.records import StorageError


def now() -> datetime:
    return datetime.now(UTC)


def today() -> str:
    return now().date().isoformat()


def seed(paths: Paths, game: str, day: str, guest: bool = False) -> int:
    """Guests have one of their own, or a player could practise as a guest."""
    fault = paths.prepare()
    try:
        mode = 0o640 if paths.shared else 0o600
        secret = files.secret(paths.daily_secret, lambda: os.urandom(32), mode)
    except OSError as error:
        raise StorageError(
            f"the daily secret cannot be kept ({fault or error.strerror}): check the disk"
        ) from None
    subject = f"{game} {day} guests" if guest else f"{game} {day}"
    return int.from_bytes(hmac.digest(secret, subject.encode(), "sha256")[:SHORT_SEED_BYTES])


def begin(sql: Sql, account: str, game: str, day: str, replay: str) -> str:
    """Count an attempt. Returns the replay of the player's first, which may be this one."""
    if first := first_attempt(sql, account, game, day):
        return first
    count(sql, account, game, day, replay)
    return replay


def count(sql: Sql, account: str, game: str, day: str, replay: str) -> None:
    sql.execute("INSERT OR IGNORE INTO attempts VALUES (?, ?, ?, ?)", (account, game, day, replay))


def first_attempt(sql: Sql, account: str, game: str, day: str) -> str | None:
    """Names that share a key share an attempt.

    The key must have been proved under both: anybody can paste in another's public key.
    """
    rows = sql.execute(
        """SELECT replay FROM attempts WHERE game = :game AND day = :day AND account IN (
            SELECT :account UNION
            SELECT other.account FROM keys AS own JOIN keys AS other USING (key)
            WHERE own.account = :account AND own.proved AND other.proved
        ) ORDER BY account != :account""",
        {"account": account, "game": game, "day": day},
    )
    return next((replay for (replay,) in rows), None)


def has_played(sql: Sql, paths: Paths, account: str, game: str, day: str) -> bool:
    """Until a first attempt is over or unranked, seeing another's game would help it."""
    if (replay := first_attempt(sql, account, game, day)) is None:
        return False
    if entry := library.entry(sql, replay):
        return not ranking.is_secret(entry.status, entry.unranked)
    return not paths.replay(replay).exists()

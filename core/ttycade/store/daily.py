"""The daily challenge: one seed for each game and UTC day, which nobody can work out ahead."""

import hmac
import os
from datetime import UTC, datetime

from ttycade import files, ranking
from ttycade.store.database import Sql
from ttycade.store.paths import Paths
from ttycade.store.records import StorageError


def now() -> datetime:
    return datetime.now(UTC)


def today() -> str:
    return now().date().isoformat()


def seed(paths: Paths, game: str, day: str, guest: bool = False) -> int:
    """Guests have one of their own, or a player could practise as a guest."""
    whose = "guests" if guest else "players"
    return ranking.long_seed(_digest(paths, f"{game} {day} {whose} long"))


def short_seed(paths: Paths, game: str, day: str) -> int:
    return int.from_bytes(_digest(paths, f"{game} {day}")[: ranking.SHORT_SEED_BYTES])


def has_short_seed(sql: Sql, game: str, day: str) -> bool:
    """Whether somebody began that day's game under a ttycade that had no long seeds."""
    query = "SELECT 1 FROM short_seeds WHERE game = ? AND day = ?"
    return bool(sql.row(query, game, day))


def _digest(paths: Paths, subject: str) -> bytes:
    fault = paths.prepare()
    try:
        mode = 0o640 if paths.shared else 0o600
        secret = files.secret(paths.daily_secret, lambda: os.urandom(32), mode)
    except OSError as error:
        raise StorageError(
            f"the daily secret cannot be kept ({fault or error.strerror}): check the disk"
        ) from None
    return hmac.digest(secret, subject.encode(), "sha256")


def begin(sql: Sql, account: str, game: str, day: str, replay: str) -> str:
    """Count an attempt. Returns the replay of the player's first, which may be this one."""
    if first := first_attempt(sql, account, game, day):
        return first
    sql.put("attempts", account, game, day, replay)
    return replay


def first_attempt(sql: Sql, account: str, game: str, day: str) -> str | None:
    """Names that share a key share an attempt.

    The key must have been proved under both: anybody can paste in another's public key.
    """
    query = """SELECT replay FROM attempts WHERE game = :game AND day = :day AND account IN (
        SELECT :account UNION
        SELECT other.account FROM keys AS own JOIN keys AS other USING (key)
        WHERE own.account = :account AND own.proved AND other.proved
    ) ORDER BY account != :account"""
    return next(iter(sql.column(query, account=account, game=game, day=day)), None)

"""The daily challenge: one seed for each game and UTC day, which nobody can work out ahead."""

import hmac
import os
from datetime import UTC, datetime

from ttycade import files
from ttycade.ranking import SEED_BYTES as SEED_BYTES
from ttycade.store import library
from ttycade.store.database import Sql, StorageError
from ttycade.store.paths import Paths


def today() -> str:
    return datetime.now(UTC).date().isoformat()


def seed(paths: Paths, game: str, day: str) -> int:
    try:
        mode = 0o640 if paths.shared else 0o600
        secret = files.secret(paths.daily_secret, lambda: os.urandom(32), mode)
    except OSError as error:
        raise StorageError(
            f"the daily secret cannot be kept ({error.strerror}): check the disk"
        ) from None
    return int.from_bytes(hmac.digest(secret, f"{game} {day}".encode(), "sha256")[:SEED_BYTES])


def begin(sql: Sql, account: str, game: str, day: str, replay: str) -> str:
    """Count an attempt. Returns the replay of the player's first, which may be this one."""
    sql.execute("INSERT OR IGNORE INTO attempts VALUES (?, ?, ?, ?)", (account, game, day, replay))
    return first_attempt(sql, account, game, day) or replay


def first_attempt(sql: Sql, account: str, game: str, day: str) -> str | None:
    query = "SELECT replay FROM attempts WHERE account = ? AND game = ? AND day = ?"
    return next((replay for (replay,) in sql.execute(query, (account, game, day))), None)


def has_played(sql: Sql, paths: Paths, account: str, game: str, day: str) -> bool:
    """Only a first attempt that is over counts: until then, seeing another's game would help it."""
    if (replay := first_attempt(sql, account, game, day)) is None:
        return False
    entry = library.entry(sql, replay)
    return entry.status == "finished" if entry else not paths.replay(replay).exists()

"""Each contest in a small file of its own, of which its rows in the database are an index."""

import contextlib
import hmac
import json
import os
import sqlite3
from dataclasses import asdict

from ttycade import files
from ttycade.contests import Contest
from ttycade.ranking import Leaderboard
from ttycade.store.paths import Paths
from ttycade.store.records import DAMAGE, StorageError, is_storable
from ttycade.typed import is_of_type

EVERYBODY = ""  # in the table of entrants


def save(sql: sqlite3.Connection, paths: Paths, contest: Contest) -> None:
    """The file goes first. After a crash it may be ahead of the rows, but never behind them."""
    paths.contests.mkdir(exist_ok=True)
    files.replace(paths.contests / f"{contest.id}.json", encoded(contest).encode(), "contest")
    put_rows(sql, contest)


def put_rows(sql: sqlite3.Connection, contest: Contest) -> None:
    row = contest.id, contest.kind, contest.cup, contest.season, contest.closes, not contest.settled
    sql.execute("REPLACE INTO contests VALUES (?, ?, ?, ?, ?, ?, ?)", (*row, encoded(contest)))
    sql.execute("DELETE FROM entrants WHERE contest = ?", [contest.id])
    for account in filter(None, contest.entrants) if contest.entrants else [EVERYBODY]:
        sql.execute("INSERT INTO entrants VALUES (?, ?, ?)", (account, contest.closes, contest.id))


def index_all(sql: sqlite3.Connection, paths: Paths) -> None:
    """A damaged file is passed over, and leaves its rows as they are."""
    for path in paths.contests.glob("*.json"):
        with contextlib.suppress(OSError, *DAMAGE):
            if _is_whole(contest := decoded(path.read_bytes())) and contest.id == path.stem:
                put_rows(sql, contest)


def _is_whole(contest: Contest) -> bool:
    if not is_of_type(contest, Contest, is_storable):
        return False
    named = list(filter(None, contest.entrants))
    fits_kind = bool(contest.entrants) == (contest.kind == "challenge")
    return fits_kind and "mode" in contest.options and len(set(named)) == len(named)


def encoded(contest: Contest) -> str:
    return json.dumps(asdict(contest), separators=(",", ":"))


def decoded(text: str | bytes) -> Contest:
    fields = json.loads(text)
    tuples = {name: tuple(fields[name]) for name in ("entrants", "declined")}
    return Contest(**fields | tuples | {"leaderboard": Leaderboard(*fields["leaderboard"])})


def secret_bytes(paths: Paths, subject: str) -> bytes:
    """Always the same for a subject, and not to be worked out without the data folder's secret."""
    fault = paths.prepare()
    try:
        mode = 0o640 if paths.shared else 0o600
        secret = files.secret(paths.daily_secret, lambda: os.urandom(32), mode)
    except OSError as error:
        cause = fault or error.strerror
        raise StorageError(
            f"the contests' secret cannot be kept ({cause}): check the disk"
        ) from None
    return hmac.digest(secret, subject.encode(), "sha256")


def new_id(kind: str) -> str:
    return f"{kind}-{os.urandom(5).hex()}"

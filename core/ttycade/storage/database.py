"""One SQLite connection, for one thread at a time. Never call it on the event loop."""

import contextlib
import fcntl
import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar, TypeVarTuple

from ttycade.errors import UserError
from ttycade.storage import claims
from ttycade.storage.paths import Paths
from ttycade.storage.schema import MIGRATIONS

T = TypeVar("T")
Args = TypeVarTuple("Args")
Sql = sqlite3.Connection
BUSY_SECONDS = 10.0
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class StorageError(UserError):
    """The disk is full, read-only or busy. What was stored before is still there."""


class Database:
    def __init__(self, paths: Paths) -> None:
        self.paths = paths
        self.messages: list[str] = []
        """What the user must be told. Whoever tells them removes it."""
        self._sql: Sql | None = None
        self._inode = 0

    def read(self, query: Callable[[Sql, *Args], T], *arguments: *Args) -> T:
        return self._run("BEGIN", query, *arguments)

    def write(self, change: Callable[[Sql, *Args], T], *arguments: *Args) -> T:
        """All of the change is stored, or none of it."""
        return self._run("BEGIN IMMEDIATE", change, *arguments)

    def back_up(self, target: Path) -> None:
        with contextlib.closing(sqlite3.connect(target)) as copy:
            self._run("SELECT 1", lambda sql: sql.backup(copy))

    def close(self) -> None:
        if self._sql is not None:
            self._sql.close()
            self._sql = None

    def _run(self, begin: str, call: Callable[[Sql, *Args], T], *arguments: *Args) -> T:
        try:
            try:
                return self._transact(begin, call, *arguments)
            except sqlite3.DatabaseError as error:
                if getattr(error, "sqlite_errorcode", 0) & 0xFF not in _DAMAGE:
                    raise
            self._set_aside()
            return self._transact(begin, call, *arguments)
        except (sqlite3.OperationalError, OSError) as error:
            cause = getattr(error, "strerror", None) or error
            raise StorageError(f"the database cannot be used ({cause}): check the disk") from None

    def _transact(self, begin: str, call: Callable[[Sql, *Args], T], *arguments: *Args) -> T:
        if self._sql is None:
            self._sql = self._open()
        with self._sql:
            self._sql.execute(begin)
            return call(self._sql, *arguments)

    def _open(self) -> Sql:
        path = self.paths.database
        self.paths.prepare()
        with self._alone():  # SQLite does not wait for others when it changes its journal mode
            if not path.exists():
                path.touch()  # SQLite would deny a sharing group the right to write
            self._inode = path.stat().st_ino
            sql = sqlite3.connect(path, BUSY_SECONDS, isolation_level=None, check_same_thread=False)
            try:
                self._migrate(sql)
            except BaseException:
                sql.close()
                raise
        return sql

    def _migrate(self, sql: Sql) -> None:
        (version,) = sql.execute("PRAGMA user_version").fetchone()
        if version > len(MIGRATIONS):
            raise UserError(f"the database is from a newer ttycade (version {version}): upgrade")
        if version == 0:
            claims.mark_all_pending(self.paths)  # replays that outlived their index
            sql.execute("PRAGMA synchronous = OFF")  # there is nothing to lose yet
            sql.execute("PRAGMA journal_mode = WAL")
        for number, step in enumerate(MIGRATIONS[version:], version + 1):
            sql.executescript(f"BEGIN IMMEDIATE; {step}; PRAGMA user_version = {number}; COMMIT")
        sql.execute("PRAGMA synchronous = FULL")

    def _set_aside(self) -> None:
        path = self.paths.database
        aside = f"{path}.damaged-{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}"
        with self._alone():
            if path.stat().st_ino == self._inode:  # or another process has done it
                for suffix in ("", "-wal", "-shm"):
                    with contextlib.suppress(FileNotFoundError):
                        os.rename(f"{path}{suffix}", aside + suffix)
        self.close()
        self.messages.append(
            f"The damaged database was set aside as {Path(aside).name}. "
            "Scores are rebuilt from the replays; players come back only from a backup."
        )

    @contextlib.contextmanager
    def _alone(self) -> Iterator[None]:
        folder = os.open(self.paths.data, os.O_RDONLY)
        try:
            fcntl.flock(folder, fcntl.LOCK_EX)
            yield
        finally:
            os.close(folder)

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
from ttycade.store import leases
from ttycade.store.paths import Paths
from ttycade.store.records import StorageError as StorageError
from ttycade.store.schema import IRREPLACEABLE, MIGRATIONS

T = TypeVar("T")
Args = TypeVarTuple("Args")
BUSY_SECONDS = 10.0
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Sql(sqlite3.Connection):
    on_commit: list[Callable[[], object]]
    """Changes to files, which must wait: a transaction that fails could not take them back."""
    on_exit: contextlib.ExitStack
    """Closed after those, however the transaction ended."""


class Database:
    def __init__(self, paths: Paths) -> None:
        self.paths = paths
        self.messages: list[str] = []
        """What the user must be told. Whoever tells them removes it."""
        self.refill: Callable[[], object] = lambda: None
        """Called when a damaged database has been replaced, before the query is tried again."""
        self._sql: Sql | None = None
        self._inode, self._replaced = 0, False

    def read(self, query: Callable[[Sql, *Args], T], *arguments: *Args) -> T:
        return self._run("BEGIN", query, *arguments)

    def write(self, change: Callable[[Sql, *Args], T], *arguments: *Args) -> T:
        """All of the change is stored, or none of it."""
        return self._run("BEGIN IMMEDIATE", change, *arguments)

    def back_up(self, target: Path) -> None:
        with contextlib.closing(sqlite3.connect(target)) as copy:
            self._run("SELECT 1", lambda sql: sql.backup(copy))

    def take_replaced(self) -> bool:
        """Whether the file has been replaced by an empty one since this was last asked."""
        replaced, self._replaced = self._replaced, False
        return replaced

    def close(self) -> None:
        if self._sql is not None:
            self._sql.close()
            self._sql = None

    def _run(self, begin: str, call: Callable[[Sql, *Args], T], *arguments: *Args) -> T:
        try:
            try:
                return self._transact(begin, call, *arguments)
            except sqlite3.DatabaseError as error:
                if not _is_damage(error):
                    raise
            self._set_aside()
            self._replaced = True
            self.refill()
            return self._transact(begin, call, *arguments)
        except (sqlite3.OperationalError, OSError) as error:
            cause = getattr(error, "strerror", None) or error
            raise StorageError(f"the database cannot be used ({cause}): check the disk") from None

    def _transact(self, begin: str, call: Callable[[Sql, *Args], T], *arguments: *Args) -> T:
        if self._sql is not None and self._moved():
            self.close()
            self._replaced = True
            self.messages.append(
                "The database was set aside or deleted by another program. "
                "Scores are rebuilt from the replays."
            )
        if self._sql is None:
            self.paths.prepare()
            with self._alone():  # SQLite does not wait for others when it changes its journal mode
                self._sql = self._open()
        sql = self._sql
        sql.on_commit = []
        with contextlib.ExitStack() as sql.on_exit:
            with sql:
                sql.execute(begin)
                _version(sql)  # a newer ttycade may have been run since it was opened
                result = call(sql, *arguments)
            for change in sql.on_commit:
                change()
        return result

    def _moved(self) -> bool:
        """Whether another process has set the file aside. What we wrote to it would be lost."""
        try:
            return self.paths.database.stat().st_ino != self._inode
        except FileNotFoundError:
            return True

    def _open(self) -> Sql:
        path = self.paths.database
        if not path.exists():
            path.touch(0o660 if self.paths.shared else 0o600)  # it holds the passwords' hashes
        self._inode = path.stat().st_ino
        sql = sqlite3.connect(
            path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False, factory=Sql
        )
        try:
            self._migrate(sql)
        except BaseException:
            sql.close()
            raise
        return sql

    def _migrate(self, sql: Sql) -> None:
        if (version := _version(sql)) == 0:
            leases.mark_all_pending(self.paths)  # replays that outlived their index
            sql.execute("PRAGMA synchronous = OFF")  # there is nothing to lose yet
            sql.execute("PRAGMA journal_mode = WAL")
        if steps := MIGRATIONS[version:]:
            # All in one transaction, so that after a failure the older ttycade still opens it.
            script = ";".join((*steps, f"PRAGMA user_version = {len(MIGRATIONS)}"))
            try:
                sql.executescript(f"BEGIN IMMEDIATE; {script}; COMMIT")
            except sqlite3.IntegrityError as error:
                raise StorageError(
                    f"the database cannot be upgraded ({error}): report it"
                ) from None
        sql.execute("PRAGMA synchronous = FULL")

    def _set_aside(self) -> None:
        path = self.paths.database
        aside = Path(f"{path}.damaged-{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}")
        with self._alone():
            if self._moved():  # another process has done it
                return
            for suffix in ("-wal", "-shm", ""):
                with contextlib.suppress(FileNotFoundError):
                    os.rename(f"{path}{suffix}", f"{aside}{suffix}")
            self.close()
            self._sql = self._open()
            whole = _rescue(aside, self._sql)
        rest = "are as they were" if whole else "that could not be read need a backup"
        self.messages.append(
            f"The damaged database was set aside as {aside.name}. "
            f"Scores are rebuilt from the replays; players and saves {rest}."
        )

    @contextlib.contextmanager
    def _alone(self) -> Iterator[None]:
        folder = os.open(self.paths.data, os.O_RDONLY)
        try:
            fcntl.flock(folder, fcntl.LOCK_EX)
            yield
        finally:
            os.close(folder)


def _version(sql: sqlite3.Connection) -> int:
    version: int = sql.execute("PRAGMA user_version").fetchone()[0]
    if version > len(MIGRATIONS):
        raise UserError(f"the database is from a newer ttycade (version {version}): upgrade")
    return version


def _is_damage(error: sqlite3.DatabaseError) -> bool:
    if (code := getattr(error, "sqlite_errorcode", None)) is None:
        return isinstance(error, sqlite3.OperationalError)  # Python found text that is not UTF-8
    return code & 0xFF in _DAMAGE


def _rescue(damaged: Path, sql: Sql) -> bool:
    """Copy what can still be read. Says whether that includes every player and save.

    Otherwise one bad page among the scores would leave every name free for anybody to claim.
    """
    lost = set(IRREPLACEABLE)
    uri = f"{damaged.absolute().as_uri()}?mode=ro"
    with contextlib.closing(sqlite3.connect(uri, uri=True)) as old, sql:
        sql.execute("BEGIN IMMEDIATE")
        for table, which in IRREPLACEABLE.items():
            with contextlib.suppress(sqlite3.DatabaseError):
                rows = old.execute(f"SELECT * FROM {table} WHERE {which}")
                columns = ", ".join(f'"{column[0]}"' for column in rows.description)
                places = ", ".join("?" * len(rows.description))
                sql.executemany(f"INSERT INTO {table} ({columns}) VALUES ({places})", rows)
                lost.remove(table)
    return lost <= {"games"}

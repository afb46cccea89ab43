"""Connections to SQLite, each for one thread at a time. Never call one on the event loop."""

import contextlib
import fcntl
import os
import sqlite3
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar, TypeVarTuple

from ttycade.accounts import account_of
from ttycade.engine import program
from ttycade.errors import UserError
from ttycade.graphics.text import printable
from ttycade.store import contest_files, headers, leases, results
from ttycade.store.paths import Paths
from ttycade.store.records import StorageError
from ttycade.store.schema import INDEX_TABLES, MIGRATIONS

T = TypeVar("T")
Args = TypeVarTuple("Args")
BUSY_SECONDS, RETRY_SECONDS = 10.0, 0.005
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Sql(sqlite3.Connection):
    """A connection in a transaction. A query's values are given by position or by name."""

    paths: Paths
    on_commit: list[Callable[[], object]]
    """Changes to files, which must wait: a transaction that fails could not take them back."""
    on_exit: contextlib.ExitStack
    """Closed after those, however the transaction ended."""

    def rows(self, query: str, *values: object, **named: object) -> list[Any]:
        return self.execute(query, named or values).fetchall()

    def row(self, query: str, *values: object, **named: object) -> Any:
        """The first row, or None."""
        return self.execute(query, named or values).fetchone()

    def column(self, query: str, *values: object, **named: object) -> list[Any]:
        return [value for (value,) in self.execute(query, named or values)]

    def put(self, table: str, *row: object) -> None:
        """Add a row, in place of any that has its key."""
        self.execute(f"REPLACE INTO {table} VALUES ({', '.join('?' * len(row))})", row)

    def own_tables(self) -> list[str]:
        """Those that hold what no replay or result can give back."""
        tables = self.column("SELECT name FROM sqlite_master WHERE type = 'table'")
        return [table for table in tables if table not in INDEX_TABLES]


class _Connection:
    """Opened when it is first used, and again if the file is replaced."""

    def __init__(self, paths: Paths) -> None:
        self.paths = paths
        self._sql: Sql | None = None
        self._inode = 0

    def close(self) -> None:
        if self._sql is not None:
            self._sql.close()
            self._sql = None


class Database(_Connection):
    """The connection that writes. It also makes, upgrades and repairs the file."""

    def __init__(self, paths: Paths) -> None:
        super().__init__(paths)
        self.messages: list[str] = []
        """What the user must be told. Whoever tells them removes it."""
        self._replaced = False

    def read(self, query: Callable[[Sql, *Args], T], *arguments: *Args) -> T:
        return self._run("BEGIN", query, *arguments)

    def write(self, change: Callable[[Sql, *Args], T], *arguments: *Args) -> T:
        """All of the change is stored, or none of it."""
        return self._run("BEGIN IMMEDIATE", change, *arguments)

    def take_replaced(self) -> bool:
        """Whether the file has been replaced by an empty one since this was last asked."""
        replaced, self._replaced = self._replaced, False
        return replaced

    def _run(self, begin: str, call: Callable[[Sql, *Args], T], *arguments: *Args) -> T:
        try:
            try:
                return self._transact(begin, call, *arguments)
            except sqlite3.DatabaseError as error:
                if not _is_damage(error):
                    raise
            self._set_aside()
            self._replaced = True
            return self._transact(begin, call, *arguments)
        except (sqlite3.OperationalError, OSError) as error:
            raise _unusable(self.paths, error) from None

    def _transact(self, begin: str, call: Callable[[Sql, *Args], T], *arguments: *Args) -> T:
        if self._sql is not None and self._moved():
            self.close()
            self._replaced = True
            self.messages.append(
                "The database was set aside or deleted by another program. "
                "Scores are rebuilt from the replays."
            )
        if self._sql is None:
            if (fault := self.paths.prepare()) and not self.paths.data.is_dir():
                raise StorageError(f"nothing can be saved ({fault}): set TTYCADE_HOME")
            with self._alone():  # SQLite does not wait for others when it changes its journal mode
                self._sql = self._open()
        sql = self._sql
        sql.paths, sql.on_commit = self.paths, []
        with contextlib.ExitStack() as sql.on_exit:
            with contextlib.nullcontext() if begin == "BEGIN" else self._alone(), sql:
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
            try:
                _upgrade(sql, steps)
            except sqlite3.IntegrityError as error:
                raise StorageError(
                    f"the database cannot be upgraded ({error}): report it"
                ) from None
        if version == 0:  # at once, as no name may be free while the scores are rebuilt
            with sql:
                sql.execute("BEGIN IMMEDIATE")
                _fill_from_files(sql, self.paths)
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
        """No other process writes, checkpoints or opens the database for writing meanwhile.

        SQLite's own lock ends before the checkpoint that follows a commit. Up to version 3.51.2,
        a write by another process at that instant can corrupt the file (the "WAL-reset bug").
        """
        folder, give_up = os.open(self.paths.data, os.O_RDONLY), time.monotonic() + BUSY_SECONDS
        try:
            while not _locked(folder):
                if time.monotonic() > give_up:
                    raise TimeoutError
                time.sleep(RETRY_SECONDS)
            yield
        finally:
            os.close(folder)


class Reader(_Connection):
    """A connection that changes nothing, and so never waits for a writer."""

    def read(self, query: Callable[[Sql], T]) -> tuple[T] | None:
        """The answer, or None if the file must first be made, upgraded or repaired."""
        try:
            if (inode := self.paths.database.stat().st_ino) != self._inode or self._sql is None:
                self.close()
                self._sql, self._inode = _connect(self.paths.database, "mode=rw"), inode
            with self._sql as sql:
                sql.execute("BEGIN")
                return (query(sql),) if _version(sql) == len(MIGRATIONS) else None
        except (sqlite3.DatabaseError, OSError):
            self.close()
            return None

    def read_copy(self, query: Callable[[Sql], T]) -> T:
        """For when nothing may be written: the query is put to an upgraded copy in memory."""
        try:
            with contextlib.closing(sqlite3.connect(":memory:", factory=Sql)) as sql:
                copy_database(self.paths, sql)
                _upgrade(sql, MIGRATIONS[_version(sql) :])
                return query(sql)
        except (sqlite3.DatabaseError, OSError) as error:
            raise _unusable(self.paths, error) from None


def copy_database(paths: Paths, target: sqlite3.Connection) -> None:
    """It works on a full or read-only disk, and leaves the original as it is."""
    if not paths.database.exists():
        return
    try:
        source = _connect(paths.database, "mode=rw")
    except sqlite3.OperationalError:
        # SQLite cannot make its shared-memory file. So no process has the database open,
        # and with an empty log, everything is in the one file.
        log = Path(f"{paths.database}-wal")
        if log.exists() and log.stat().st_size:
            raise
        source = _connect(paths.database, "immutable=1")
    with contextlib.closing(source):
        source.backup(target)


def _locked(descriptor: int) -> bool:
    with contextlib.suppress(BlockingIOError):
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return True
    return False


def _unusable(paths: Paths, error: Exception) -> StorageError:
    cause, advice = getattr(error, "strerror", None) or error, "check the disk"
    busy = getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY
    if busy or isinstance(error, TimeoutError):
        cause, advice = "another program has locked it", "try again"
    elif isinstance(error, sqlite3.DatabaseError) and _is_damage(error):
        cause, advice = "it is damaged", f"run {program.name()} admin rebuild"
    elif not os.access(paths.data, os.W_OK):
        cause, advice = "its folder is read-only", f"check {paths.data}"
    return StorageError(f"the database cannot be used ({cause}): {advice}")


def _connect(path: Path, how: str) -> Sql:
    """To a file that is there, for reading only."""
    uri = f"{path.absolute().as_uri()}?{how}"
    sql = sqlite3.connect(uri, uri=True, isolation_level=None, check_same_thread=False, factory=Sql)
    try:
        sql.execute("PRAGMA query_only = ON")
        _version(sql)
    except BaseException:
        sql.close()
        raise
    return sql


def _upgrade(sql: Sql, steps: Sequence[str]) -> None:
    """All in one transaction, so that after a failure the older ttycade still opens it."""
    script = ";".join((*steps, f"PRAGMA user_version = {len(MIGRATIONS)}"))
    sql.executescript(f"BEGIN IMMEDIATE; {script}; COMMIT")


def _fill_from_files(sql: Sql, paths: Paths) -> None:
    """What a new database needs before anybody plays: names' owners, contests and their seeds."""
    contest_files.index_all(sql, paths)
    short_seeds: dict[str, str] = {}
    for path in paths.replays.glob("*.replay"):
        with contextlib.suppress(OSError):
            fields, _ = headers.read(path)
            seats = zip(headers.players(fields), headers.by_seat(fields, "names"), strict=False)
            reserve_names(sql, {account: name for account, name in seats if account})
            game, day = printable(str(fields.get("game"))), fields.get("daily")
            if isinstance(day, str) and isinstance(fields.get("seed"), int):  # a long one is text
                short_seeds[game] = max(printable(day), short_seeds.get(game, ""))
    sql.executemany("REPLACE INTO short_seeds VALUES (?, ?)", short_seeds.items())
    for replay in results.every_id(paths):
        with contextlib.suppress(OSError):
            if not paths.replay(replay).exists() and (result := results.load(paths, replay)):
                reserve_names(sql, result.accounts)


def reserve_names(sql: Sql, names: Mapping[str, str | None]) -> None:
    """An account that has played is never free. `names` has each one's name in a game."""
    change = "INSERT OR IGNORE INTO players (account, name, kind) VALUES (?, ?, 'lost')"
    for account, name in names.items():
        shown = name if name and account_of(name) == account else account
        sql.execute(change, (account, printable(shown)))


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
    lost = set(own := sql.own_tables())
    # The old ratings are shown until they have been made again.
    wanted = dict.fromkeys((*own, "ratings"), "1") | {"games": "kept"}
    uri = f"{damaged.absolute().as_uri()}?mode=ro"
    with contextlib.closing(sqlite3.connect(uri, uri=True)) as old, sql:
        sql.execute("BEGIN IMMEDIATE")
        for table, which in wanted.items():
            with contextlib.suppress(sqlite3.DatabaseError):
                if not old.execute(f"PRAGMA table_info({table})").fetchall():
                    lost.discard(table)  # it is newer than that file
                    continue
                rows = old.execute(f"SELECT * FROM {table} WHERE {which}")
                columns = ", ".join(f'"{column[0]}"' for column in rows.description)
                places = ", ".join("?" * len(rows.description))
                sql.executemany(f"REPLACE INTO {table} ({columns}) VALUES ({places})", rows)
                lost.discard(table)
    return not lost

"""The way to the database from the event loop."""

import logging
from collections.abc import Awaitable, Callable
from typing import TypeVar, TypeVarTuple

import trio

from ttycade.runtime.background import Background, log
from ttycade.runtime.workers import Lane, Workers
from ttycade.store.database import Database, Reader, Sql
from ttycade.store.paths import Paths
from ttycade.store.records import StorageError

T = TypeVar("T")
Args = TypeVarTuple("Args")
log.addHandler(logging.NullHandler())  # only the host has somewhere to write a log


class InlineWorkers(Workers):
    """For a command that has nobody to keep waiting: it starts no thread and no process."""

    async def wait_for(self, lane: Lane, call: Callable[[*Args], T], *arguments: *Args) -> T:
        return call(*arguments)

    async def compute(
        self, function: Callable[[*Args], T], *arguments: *Args, who: object = None, pool: str = ""
    ) -> T:
        return function(*arguments)


class Gateway:
    """Runs each query or change as one transaction, on a thread."""

    def __init__(
        self, paths: Paths, workers: Workers, background: Background, hosted: bool, read_only: bool
    ) -> None:
        self.paths, self.workers, self.hosted = paths, workers, hosted
        self.database, self._reader, self.read_only = Database(paths), Reader(paths), read_only
        self.start = background.start
        self.refill: Callable[[], Awaitable[object]] = trio.lowlevel.checkpoint
        """Called when the database has been replaced by an empty one."""

    async def read(self, query: Callable[[Sql, *Args], T], *arguments: *Args) -> T:
        """It has a thread and a connection apart from the writer's, and so waits for no lock."""
        wait_for = self.workers.wait_for

        def ask(sql: Sql) -> T:
            return query(sql, *arguments)

        if found := await wait_for("reading", self._reader.read, ask):
            return found[0]
        if not self.read_only:
            try:  # the writer's connection makes, upgrades or repairs the file
                answer = await wait_for("database", lambda: self.database.read(ask))
                if self.database.take_replaced():
                    if not self.hosted:
                        await self.refill()
                        return await wait_for("database", lambda: self.database.read(ask))
                    self.start(self.refill)  # no login waits for the scores
                return answer
            except StorageError:
                if self.hosted or not self.paths.database.exists():
                    raise
        return await wait_for("reading", self._reader.read_copy, ask)

    async def write(self, change: Callable[[Sql, *Args], T], *arguments: *Args) -> T:
        write = self.database.write
        answer = await self.workers.wait_for("database", lambda: write(change, *arguments))
        if self.database.take_replaced():
            self.start(self.refill)
        return answer

    async def close(self) -> None:
        """Each connection is closed on its own thread, after the calls that wait there."""
        with trio.CancelScope(shield=True):
            await self.workers.wait_for("reading", self._reader.close)
            await self.workers.wait_for("database", self.database.close)

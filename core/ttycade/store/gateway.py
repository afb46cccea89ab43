"""The way to the database from the event loop, and what every stored subject is made from."""

import logging
from collections.abc import Awaitable, Callable, Coroutine
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, TypeVarTuple

import trio

from ttycade.runtime.background import Background, log
from ttycade.runtime.workers import Lane, Workers
from ttycade.store.database import Database, Reader, Sql
from ttycade.store.paths import Paths
from ttycade.store.records import StorageError

T = TypeVar("T")
S = TypeVar("S", bound="Subject")
P = ParamSpec("P")
Args = TypeVarTuple("Args")
log.addHandler(logging.NullHandler())  # only the host has somewhere to write a log


class InlineWorkers(Workers):
    """For a command that has nobody to keep waiting: it starts no thread and no process."""

    async def wait_for(self, lane: Lane, call: Callable[[*Args], T], *arguments: *Args) -> T:
        return call(*arguments)

    async def compute(
        self, function: Callable[[*Args], T], *arguments: *Args, who: object = None
    ) -> T:
        return function(*arguments)


class Gateway:
    """Runs each query or change as one transaction, on a thread."""

    def __init__(
        self, paths: Paths, workers: Workers, background: Background, hosted: bool, read_only: bool
    ) -> None:
        self.paths, self.workers, self.hosted = paths, workers, hosted
        self.database, self._reader, self._read_only = Database(paths), Reader(paths), read_only
        self.start = background.start
        self.refill: Callable[[], Awaitable[object]] = trio.lowlevel.checkpoint
        """Called when the database has been replaced by an empty one."""

    async def read(self, query: Callable[[Sql, *Args], T], *arguments: *Args) -> T:
        """It has a thread and a connection apart from the writer's, and so waits for no lock."""
        wait_for = self.workers.wait_for

        def on_writer() -> T:
            return self.database.read(query, *arguments)

        if found := await wait_for("reading", lambda: self._reader.read(query, *arguments)):
            return found[0]
        if not self._read_only:
            try:
                answer = await wait_for("database", on_writer)  # makes, upgrades or repairs it
                if self.database.take_replaced():
                    if not self.hosted:
                        await self.refill()
                        return await wait_for("database", on_writer)
                    self.start(self.refill)  # no login waits for the scores
                return answer
            except StorageError:
                if self.hosted or not self.paths.database.exists():
                    raise
        return await wait_for("reading", lambda: self._reader.read_copy(query, *arguments))

    async def write(self, change: Callable[[Sql, *Args], T], *arguments: *Args) -> T:
        answer = await self.workers.wait_for(
            "database", lambda: self.database.write(change, *arguments)
        )
        if self.database.take_replaced():
            self.start(self.refill)
        return answer

    async def close(self) -> None:
        """Each connection is closed on its own thread, after the calls that wait there."""
        with trio.CancelScope(shield=True):
            await self.workers.wait_for("reading", self._reader.close)
            await self.workers.wait_for("database", self.database.close)


class Subject:
    """One kind of thing that is stored, such as players or scores."""

    def __init__(self, gateway: Gateway) -> None:
        self._gateway, self._paths, self._workers = gateway, gateway.paths, gateway.workers
        self._read, self._write = gateway.read, gateway.write


def reads(
    query: Callable[Concatenate[S, Sql, P], T],
) -> Callable[Concatenate[S, P], Coroutine[Any, Any, T]]:
    """Turns a subject's method that takes `sql` into an async one that is called without it."""

    async def method(subject: S, /, *arguments: P.args, **named: P.kwargs) -> T:
        return await subject._read(lambda sql: query(subject, sql, *arguments, **named))

    return wraps(query)(method)


def writes(
    change: Callable[Concatenate[S, Sql, P], T],
) -> Callable[Concatenate[S, P], Coroutine[Any, Any, T]]:
    """As `reads`, for a method that changes the database."""

    async def method(subject: S, /, *arguments: P.args, **named: P.kwargs) -> T:
        return await subject._write(lambda sql: change(subject, sql, *arguments, **named))

    return wraps(change)(method)

"""What the parts of the store share: the database and the index, kept off the event loop."""

import contextlib
import logging
from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import TypeVar, TypeVarTuple

import trio

from ttycade.errors import UserError
from ttycade.files import Appender
from ttycade.runtime.workers import Lane, Workers
from ttycade.store import indexing, leases
from ttycade.store.database import Database, Sql
from ttycade.store.indexing import Summary
from ttycade.store.leases import ReplayLease
from ttycade.store.paths import Paths
from ttycade.store.records import InUseError

T = TypeVar("T")
Args = TypeVarTuple("Args")
SYNC_SECONDS = 0.7  # the longest that a slow disk holds up an exit; the kernel has the bytes
log = logging.getLogger("ttycade")
log.addHandler(logging.NullHandler())  # only the host has somewhere to write a log


@dataclass
class IndexJob:
    """A game on its way into the index."""

    accounts: Collection[str | None] = ()
    done: trio.Event = field(default_factory=trio.Event)
    summary: Summary | None = None
    fault: str | None = None


class InlineWorkers(Workers):
    """For a command that has nobody to keep waiting: it starts no thread and no process."""

    async def wait_for(self, lane: Lane, call: Callable[[*Args], T], *arguments: *Args) -> T:
        return call(*arguments)

    async def compute(
        self, function: Callable[[*Args], T], *arguments: *Args, who: object = None
    ) -> T:
        return function(*arguments)


class Backend:
    def __init__(self, paths: Paths, workers: Workers, nursery: trio.Nursery, hosted: bool) -> None:
        self.paths, self.workers, self.hosted = paths, workers, hosted
        self.database = Database(paths)
        self.playing: set[str] = set()
        """The replays that this process is writing."""
        self._nursery = nursery
        self._jobs: dict[str, IndexJob] = {}

    async def read(self, query: Callable[[Sql, *Args], T], *arguments: *Args) -> T:
        def run() -> T:
            return self.database.read(query, *arguments)

        answer = await self.workers.wait_for("database", run)
        if self.database.take_replaced():
            if self.hosted:  # no login waits for the scores to come back
                self.start(self.catch_up)
            else:
                await self.catch_up()
                answer = await self.workers.wait_for("database", run)
        return answer

    async def write(self, change: Callable[[Sql, *Args], T], *arguments: *Args) -> T:
        return await self.workers.wait_for(
            "database", lambda: self.database.write(change, *arguments)
        )

    def start(self, task: Callable[[*Args], Awaitable[object]], *arguments: *Args) -> None:
        """Run something that outlives its caller. Its failure ends nothing else."""

        async def guarded() -> None:
            try:
                await task(*arguments)
            except UserError as error:
                log.warning("failure %a", str(error))
            except Exception:
                log.exception("crash in a background task")

        self._nursery.start_soon(guarded)

    def index(self, lease: ReplayLease, job: IndexJob, appenders: Sequence[Appender] = ()) -> None:
        """Sync a game to disk, re-simulate it and index it. If cut short, it stays pending."""
        self._jobs[lease.id] = job
        self.start(self._index, lease, job, appenders)

    async def settled(self, *accounts: str | None) -> None:
        """Wait until the index has the games that these players have just left."""
        for job in list(self._jobs.values()):
            if any(account in job.accounts for account in accounts):
                await job.done.wait()

    async def indexed(self, replay_id: str) -> None:
        if job := self._jobs.get(replay_id):
            await job.done.wait()

    async def catch_up(
        self, at_most: int | None = None, report: Callable[[Summary], object] = lambda _: None
    ) -> None:
        """Index what was left pending by a signal, a crash or a full disk.

        After `at_most` games it returns, and the rest are done in the background.
        """
        await self.read(lambda sql: None)  # opening a new database makes every replay pending
        waiting = await self.workers.wait_for("disk", leases.pending, self.paths)
        for replay_id in waiting[:at_most]:
            if replay_id not in self.playing and replay_id not in self._jobs:
                with contextlib.suppress(InUseError):
                    self.index(ReplayLease(self.paths, replay_id), job := IndexJob())
                    await job.done.wait()
                    report(job.summary or Summary(replay_id, [], {}, job.fault))
        if at_most is not None and len(waiting) > at_most:
            self.start(self.catch_up)

    async def _index(
        self, lease: ReplayLease, job: IndexJob, appenders: Sequence[Appender]
    ) -> None:
        workers, path = self.workers, self.paths.replay(lease.id)
        try:
            with trio.move_on_after(SYNC_SECONDS, shield=True):
                for appender in appenders:
                    await workers.wait_for("disk", appender.close)
            spec = await workers.wait_for("disk", indexing.spec_for, path)
            summary = await workers.compute(indexing.summarise, self.paths, lease.id, spec)
            await self.write(indexing.store, summary)
            job.summary, job.fault = summary, summary.fault
            if appenders and appenders[0].error:
                job.fault = f"the replay could not be written ({appenders[0].error})"
        except UserError as error:
            job.fault = str(error)
        finally:
            indexed = job.summary is not None and not job.summary.retry
            lease.release(indexed=indexed)
            if not indexed:  # a disk that was full at the start gave the lease no file to leave
                with contextlib.suppress(InUseError):
                    ReplayLease(self.paths, lease.id).release()
            self._jobs.pop(lease.id, None)
            job.done.set()

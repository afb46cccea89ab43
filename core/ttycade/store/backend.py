"""What the parts of the store share: the database and the index, kept off the event loop."""

import contextlib
import logging
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import TypeVar, TypeVarTuple

import trio

from ttycade.errors import UserError
from ttycade.files import Appender
from ttycade.runtime.background import Background, log
from ttycade.runtime.workers import Lane, Workers
from ttycade.store import indexing, leases, matches
from ttycade.store.database import Database, Reader, Sql
from ttycade.store.indexing import Summary
from ttycade.store.leases import ReplayLease
from ttycade.store.paths import Paths
from ttycade.store.records import InUseError, StorageError

T = TypeVar("T")
Args = TypeVarTuple("Args")
SYNC_SECONDS = 0.7  # the longest that a slow disk holds up an exit; the kernel has the bytes
BUSY_SECONDS = 1.0  # the longest that a menu waits for a game's rows to be written
FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 2.0, 300.0
log.addHandler(logging.NullHandler())  # only the host has somewhere to write a log


@dataclass
class IndexJob:
    """A game on its way into the index."""

    accounts: Collection[str | None] = ()
    done: trio.Event = field(default_factory=trio.Event)
    waited: trio.Event = field(default_factory=trio.Event)
    """Set when it is done, or has met a locked database."""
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
    def __init__(
        self, paths: Paths, workers: Workers, background: Background, hosted: bool, read_only: bool
    ) -> None:
        self.paths, self.workers, self.hosted = paths, workers, hosted
        self.database, self._reader, self._read_only = Database(paths), Reader(paths), read_only
        self.playing: set[str] = set()
        """The replays that this process is writing."""
        self.start = background.start
        self._jobs: dict[str, IndexJob] = {}
        self._failed: set[str] = set()
        self._retrying = False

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
                if await self._refilled(wait=not self.hosted):  # no login waits for the scores
                    answer = await wait_for("database", on_writer)
                return answer
            except StorageError:
                if self.hosted or not self.paths.database.exists():
                    raise
        return await wait_for("reading", lambda: self._reader.read_copy(query, *arguments))

    async def write(self, change: Callable[[Sql, *Args], T], *arguments: *Args) -> T:
        answer = await self.workers.wait_for(
            "database", lambda: self.database.write(change, *arguments)
        )
        await self._refilled(wait=False)
        return answer

    async def close(self) -> None:
        """Each connection is closed on its own thread, after the calls that wait there."""
        with trio.CancelScope(shield=True):
            await self.workers.wait_for("reading", self._reader.close)
            await self.workers.wait_for("database", self.database.close)

    def index(self, lease: ReplayLease, job: IndexJob, appenders: Sequence[Appender] = ()) -> None:
        """Sync a game to disk, re-simulate it and index it. If cut short, it stays pending."""
        self._jobs[lease.id] = job
        self.start(self._index, lease, job, appenders)

    async def settled(self, *accounts: str | None) -> None:
        """Wait until the index has the games that these players have just left."""
        for job in list(self._jobs.values()):
            if any(account in job.accounts for account in accounts):
                await job.waited.wait()

    async def indexed(self, replay_id: str) -> None:
        if job := self._jobs.get(replay_id):
            await job.done.wait()

    async def index_now(self, replay_id: str) -> Summary:
        """Raises InUseError if the game is being played."""
        if not (job := self._jobs.get(replay_id)):
            if replay_id in self.playing:
                raise InUseError
            self.index(ReplayLease(self.paths, replay_id), job := IndexJob())
        await job.done.wait()
        return job.summary or Summary(replay_id, [], {}, job.fault, retry=True)

    async def catch_up(
        self, at_most: int | None = None, report: Callable[[Summary], object] = lambda _: None
    ) -> None:
        """Index what was left pending by a signal, a crash or a full disk.

        After `at_most` games it returns, and the rest are done in the background.
        """
        await self.read(lambda sql: None)  # opening a new database makes every replay pending
        waiting = await self.workers.wait_for("disk", leases.pending, self.paths)
        for replay_id in waiting[:at_most]:
            if replay_id not in self._jobs:  # it may be the job that found the database damaged
                with contextlib.suppress(InUseError):
                    report(await self.index_now(replay_id))
        if at_most is not None and len(waiting) > at_most:
            self.start(self.catch_up)
        else:
            await self.count_matches()

    async def count_matches(self) -> None:
        """Bring the ratings up to date."""
        while await self.read(matches.uncounted):
            await self.write(matches.count)

    async def update_outdated(self) -> None:
        while replay_id := await self.read(indexing.outdated):
            await self.write(indexing.update, await self._summary(replay_id, None))
        await self.count_matches()

    async def _refilled(self, wait: bool) -> bool:
        """If the database has just been replaced, index everything again."""
        if not self.database.take_replaced():
            return False
        if wait:
            await self.catch_up()
        else:
            self.start(self.catch_up)
        return wait

    async def _summary(self, replay_id: str, who: str | None) -> Summary:
        spec = await self.workers.wait_for("disk", indexing.spec_for, self.paths.replay(replay_id))
        return await self.workers.compute(indexing.summarise, self.paths, replay_id, spec, who=who)

    async def _index(
        self, lease: ReplayLease, job: IndexJob, appenders: Sequence[Appender]
    ) -> None:
        try:
            with trio.move_on_after(SYNC_SECONDS, shield=True):
                for appender in appenders:
                    await self.workers.wait_for("disk", appender.close)
            summary = await self._summary(lease.id, next(filter(None, job.accounts), None))
            self.start(_give_up_waiting, job)
            await self.write(indexing.store, summary)
            job.summary, job.fault = summary, summary.fault
            if appenders and appenders[0].error:
                cause = self.paths.prepare() or appenders[0].error
                job.fault = f"the replay could not be written ({cause})"
            if appenders and summary.match:
                await self.count_matches()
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
            job.waited.set()
        self._follow_up(lease.id, job)

    def _follow_up(self, replay_id: str, job: IndexJob) -> None:
        """Log how a job ended, and see that a passing fault is tried again."""
        summary = job.summary
        if summary is None or summary.soon:
            if replay_id not in self._failed:
                log.warning("game %s is not indexed yet: %a", replay_id, job.fault)
            self._failed.add(replay_id)
            if not self._retrying:
                self._retrying = True
                self.start(self._retry)
            return
        self._failed.discard(replay_id)
        if job.fault:
            log.warning("game %s is not listed: %a", replay_id, job.fault)
        for leaderboard, value in summary.values.items():
            where = f"{leaderboard.game} {leaderboard.title}"
            log.info(
                "score %s by %a in %a", leaderboard.text(value), summary.entries[0].name, where
            )

    async def _retry(self) -> None:
        seconds = FIRST_RETRY_SECONDS
        try:
            while self._failed:
                await trio.sleep(seconds)
                seconds = min(2 * seconds, LAST_RETRY_SECONDS)
                for replay_id in sorted(self._failed):
                    try:
                        await self.index_now(replay_id)
                    except InUseError:
                        self._failed.discard(replay_id)  # whoever has it will index it
            await self.count_matches()
        finally:
            self._retrying = False


async def _give_up_waiting(job: IndexJob) -> None:
    with trio.move_on_after(BUSY_SECONDS):
        await job.done.wait()
    job.waited.set()

"""Bringing games into the index when they are closed, and trying again until that works."""

import contextlib
from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass, field

import trio

from ttycade.errors import UserError
from ttycade.files import Appender
from ttycade.runtime.background import log
from ttycade.store import leases
from ttycade.store.database import Sql
from ttycade.store.gateway import Gateway
from ttycade.store.index import judging, matches, rows, storing
from ttycade.store.index.judging import Summary
from ttycade.store.leases import ReplayLease
from ttycade.store.records import InUseError, StorageError

SYNC_SECONDS = 0.7  # the longest that a slow disk holds up an exit; the kernel has the bytes
BUSY_SECONDS = 1.0  # the longest that a menu waits for a game's rows to be written
FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 2.0, 10.0
# Closed games that wait in memory for room on the disk. Those that count have a limit apart.
UNWRITTEN_GAMES, UNWRITTEN_BYTES = 100, 64 << 20


@dataclass(eq=False)
class Job:
    """A game on its way into the index. The first appender, if any, is the store's own file."""

    lease: ReplayLease
    accounts: Collection[str | None] = ()
    appenders: Sequence[Appender] = ()
    size: int = 0
    counts: bool = False
    ended: float | None = None
    """The time of day, if this process saw the game end."""
    summary: Summary | None = None
    fault: str | None = None
    tried: trio.Event = field(default_factory=trio.Event)
    """Set when the latest try is over."""
    waited: trio.Event = field(default_factory=trio.Event)
    """Set when the first try is over, or has met a locked database."""
    done: trio.Event = field(default_factory=trio.Event)
    """Set when there will be no more tries."""
    hurry: trio.CancelScope = field(default_factory=trio.CancelScope)
    """Around the wait before the next try."""

    @property
    def unwritten(self) -> bool:
        return bool(self.appenders and self.appenders[0].error)

    @property
    def why_not_stored(self) -> str | None:
        passing = not self.done.is_set() or (self.summary and self.summary.retry)
        return self.fault and f"{'not listed yet' if passing else 'not ranked'}: {self.fault}"


class Indexer:
    def __init__(self, gateway: Gateway) -> None:
        self.gateway, self._paths, self._workers = gateway, gateway.paths, gateway.workers
        self.playing: dict[str, Job] = {}
        """The replays that this process is writing."""
        self._jobs: dict[str, Job] = {}
        self.settle_contests: Callable[[], Awaitable[object]] = trio.lowlevel.checkpoint
        """The store supplies it. A challenge that has closed is rated before any later match."""
        gateway.refill = self.catch_up

    def add(self, job: Job) -> None:
        """Sync a game to disk, re-simulate it and index it. If cut short, it stays pending."""
        self.playing.pop(job.lease.id, None)
        self._jobs[job.lease.id] = job
        self.gateway.start(self._run, job)

    async def wait_for_games_of(self, *accounts: str | None) -> None:
        """Wait until the index has the games that these players have just left."""
        for job in list(self._jobs.values()):
            if any(account in job.accounts for account in accounts):
                await job.waited.wait()

    def job_for(self, replay_id: str) -> Job | None:
        return self.playing.get(replay_id) or self._jobs.get(replay_id)

    async def indexed(self, replay_id: str) -> None:
        """Wait for a closed game's try. If it is between tries, the next is made now."""
        if job := self._jobs.get(replay_id):
            if job.tried.is_set():
                job.tried = trio.Event()
                job.hurry.cancel()
            await job.tried.wait()

    async def index_now(self, replay_id: str) -> Summary:
        """Raises InUseError if the game is being played."""
        if replay_id in self.playing:
            raise InUseError
        if not (job := self._jobs.get(replay_id)):
            self.add(job := Job(ReplayLease(self._paths, replay_id)))
        await self.indexed(replay_id)
        return job.summary or Summary(replay_id, fault=job.fault, retry=True, soon=True)

    async def catch_up(
        self, at_most: int | None = None, report: Callable[[Summary], object] = lambda _: None
    ) -> None:
        """Index what was left pending by a signal, a crash or a full disk, and count its matches.

        After `at_most` games it returns, and the rest is done in the background.
        """
        await self.gateway.read(lambda sql: None)  # a new database makes every replay pending
        waiting = await self._workers.wait_for("disk", leases.pending, self._paths)
        for replay_id in waiting[:at_most]:
            job = self._jobs.get(replay_id)  # it may be the one that found the database damaged
            if not job or job.tried.is_set():
                with contextlib.suppress(InUseError):
                    report(await self.index_now(replay_id))
        if waiting and waiting[:at_most] == waiting and not self._jobs:  # all have been indexed
            with contextlib.suppress(StorageError):
                await self.gateway.write(matches.drop_ratings_without_matches)
        if at_most is None:
            await self.count_matches()
        else:
            self.gateway.start(self.catch_up if len(waiting) > at_most else self.count_matches)

    async def count_matches(self) -> None:
        """Bring the ratings up to date."""
        while await self.gateway.read(matches.next_uncounted):
            await self.gateway.write(matches.count)

    async def update_older_games(self) -> None:
        """Give the games that an older ttycade indexed what it did not keep."""
        read, write = self.gateway.read, self.gateway.write
        for replay_id in await read(Sql.column, "SELECT * FROM outdated"):
            with contextlib.suppress(InUseError):
                await self.index_now(replay_id)
        await self.count_matches()
        while await read(Sql.row, "SELECT 1 FROM without_result"):
            await write(rows.write_older_results)

    async def close(self) -> None:
        """A last try at what the disk refused. The next start will index it."""
        for job in self._jobs.values():
            with contextlib.suppress(UserError):
                await self._write_files(job)
            _close(job.appenders)
            job.lease.release()

    async def _run(self, job: Job) -> None:
        replay_id, seconds = job.lease.id, FIRST_RETRY_SECONDS
        while await self._try(job):
            if seconds == FIRST_RETRY_SECONDS:
                log.warning("game %s is not indexed yet: %a", replay_id, job.fault)
            # A try at the database re-simulates, so the oldest game tries for all that wait.
            often = job.unwritten or job is next(iter(self._jobs.values()), job)
            with job.hurry:
                await trio.sleep(seconds if often else seconds * len(self._jobs))
            if job.tried.is_set():
                job.tried = trio.Event()
            job.hurry, seconds = trio.CancelScope(), min(2 * seconds, LAST_RETRY_SECONDS)
        if seconds > FIRST_RETRY_SECONDS and self._jobs:
            next(iter(self._jobs.values())).hurry.cancel()
        if job.fault:
            log.warning("game %s is not listed: %a", replay_id, job.fault)
        elif job.summary:
            result = job.summary.result
            for leaderboard, value in result.values.items():
                where, name = f"{leaderboard.game} {leaderboard.title}", result.entries[0].name
                log.info("score %s by %a in %a", leaderboard.text(value), name, where)
            if result.match and job.accounts:
                await self.count_matches()

    async def _try(self, job: Job) -> bool:
        """Says whether to try again."""
        again, job.summary, job.fault = False, None, None
        try:
            await self._write_files(job)
            job.summary = summary = await self._index(job)
            again, job.fault = summary.soon, summary.fault
        except InUseError as error:  # whoever has it will index it
            job.fault = str(error)
        except UserError as error:
            again, job.fault = not job.unwritten or self._may_wait(job), str(error)
        except BaseException:
            again = job.unwritten  # it is left for `close`
            raise
        finally:
            if job.unwritten and not again:
                _close(job.appenders)
            if not (job.unwritten and again):
                job.lease.release(indexed=job.summary is not None and not job.summary.retry)
            if not again:
                if self._jobs.get(job.lease.id) is job:
                    del self._jobs[job.lease.id]
                job.done.set()
            job.tried.set()
            job.waited.set()
        return again

    async def _write_files(self, job: Job) -> None:
        folder_fault = self._paths.prepare() if job.unwritten else None
        if not job.lease.held:
            job.lease = ReplayLease(self._paths, job.lease.id)
        if not (appenders := job.appenders):
            return
        appenders[0].write(b"")
        job.lease.note_refusal(error := appenders[0].error)
        if error:
            raise StorageError(f"the replay could not be written ({folder_fault or error})")
        job.appenders = ()
        with trio.move_on_after(SYNC_SECONDS, shield=True):
            await self._workers.wait_for("disk", _close, appenders)

    async def _index(self, job: Job) -> Summary:
        paths, replay_id = self._paths, job.lease.id
        who = next(filter(None, job.accounts), None)
        summary = await self._workers.compute(judging.summarise, paths, replay_id, who=who)
        if job.lease.records_lost and summary.is_open:
            await self._workers.compute(judging.mark_records_lost, paths, replay_id, who=who)
            summary = await self._workers.compute(judging.summarise, paths, replay_id)
        self.gateway.start(_give_up_waiting, job)
        if job.accounts and summary.result.match:
            await self.settle_contests()

        def store(sql: Sql) -> None:
            storing.store(sql, summary.dated(job.ended))
            if job.accounts and summary.result.match:  # the results screen shows the new ratings
                matches.count(sql)

        await self.gateway.write(store)
        return summary

    def _may_wait(self, job: Job) -> bool:
        """Whether there is room in memory for a game that the disk has refused."""
        held = [
            each for each in self._jobs.values() if each.unwritten and each.counts == job.counts
        ]
        fits = len(held) <= UNWRITTEN_GAMES and sum(each.size for each in held) <= UNWRITTEN_BYTES
        return fits or job.waited.is_set()  # one that was taken is never dropped for a newer one


def _close(appenders: Sequence[Appender]) -> None:
    for appender in appenders:
        appender.close()


async def _give_up_waiting(job: Job) -> None:
    with trio.move_on_after(BUSY_SECONDS):
        await job.waited.wait()
    job.waited.set()

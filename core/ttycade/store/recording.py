"""A game in play, and the files that it is written to."""

import contextlib
import math
import time
from collections.abc import Sequence

from ttycade import ranking
from ttycade.engine.simulation import Simulation
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError
from ttycade.files import Appender
from ttycade.replay.recorder import Recorder
from ttycade.replay.records import Header, Mark
from ttycade.replay.resuming import Resumption
from ttycade.runtime.background import log
from ttycade.store import clock, scores
from ttycade.store.index.indexer import Indexer, Job
from ttycade.store.leases import ReplayLease
from ttycade.store.records import GameResult, InUseError


class Recording:
    """Made by `Store.games`. Play through `recorder`, and always `close` it.

    The first appender is the store's own file. Any other is a copy that the user asked for.
    `marks` are those of the game so far, without its checks.
    """

    def __init__(
        self,
        indexer: Indexer,
        lease: ReplayLease,
        appenders: Sequence[Appender],
        spec: GameSpec,
        start: Header | Resumption,
        marks: Sequence[Mark] = (),
    ) -> None:
        self._gateway, self._indexer, self._appenders = indexer.gateway, indexer, appenders
        self.id, self.path = lease.id, self._gateway.paths.replay(lease.id)
        self.held: set[tuple[int, str]] = set()
        """The seats and actions whose keys were down when the game was left."""
        self.marks = list(marks)
        header = start if isinstance(start, Header) else start.header
        self._job = Job(lease, header.accounts, appenders)
        self.closes = math.inf
        """The time of day at which its contest closes."""
        self._open, marked, records_lost = True, None, lease.records_lost
        if isinstance(start, Header):
            self.recorder = Recorder.start(start, spec, self._write)
        else:
            simulation = Simulation(spec, start.header.setup, start.snapshot)
            self.recorder = Recorder(start.header, simulation, self._write, start.size)
            self.recorder.inputs, self.held, marked = start.inputs, start.held, start.unranked
        self.stakes = ranking.stakes(spec, header, self.recorder.simulation.setup, marked)
        """What the game counts for. `unrank` changes it."""
        self._folder_fault = self._gateway.paths.prepare()
        indexer.playing[self.id] = self._job
        if records_lost:
            self.unrank(ranking.RECORDS_LOST)
        if ranking.was_restarted(marks):  # its replay has been open to be watched
            self.unrank(ranking.REOPENED)
        lease.note_refusal(appenders[0].error)

    @property
    def disk_error(self) -> str | None:
        errors = (appender.error for appender in self._appenders if appender.error)
        return next((self._folder_fault or error for error in errors), None)

    def seconds_to_close(self) -> float:
        return self.closes - clock.now()

    def flush(self) -> str | None:
        """Offer the disk again what it has refused. Returns why the replay is still not whole."""
        self._write(b"")
        return self._appenders[0].error

    def unrank(self, reason: str) -> None:
        """From now on the game counts for nothing."""
        if self.stakes.counts:
            simulation = self.recorder.simulation
            self.stakes = ranking.stakes(
                simulation.spec, self.recorder.header, simulation.setup, reason
            )
            self.marks.append(Mark(self.recorder.inputs, 0, "unranked", reason))
            self.recorder.mark("unranked", reason)

    def close(self) -> None:
        """The game is synced and indexed in the background. It does no harm to close it twice."""
        if self._open:
            self._open = False
            self._job.size, self._job.counts = self.recorder.size, self.stakes.counts
            self._job.ended = time.time() if self.recorder.ended else None
            self._indexer.add(self._job)
            state = "finished" if self.recorder.ended else "saved"
            if error := self._appenders[0].error:
                state = f"not saved yet ({error})"
            log.info("game %s %s by %a", self.id, state, list(self.recorder.header.names))

    def refuse(self) -> None:
        """It may not be played after all. If nobody has seen it yet, nothing is kept of it."""
        if self.marks:
            self.unrank(ranking.SECOND_ATTEMPT)
            return
        self._open = False
        del self._indexer.playing[self.id]
        for appender in self._appenders:
            appender.close()
        self.path.unlink(missing_ok=True)
        self._job.lease.release(indexed=True)

    def end_as_it_stood(self) -> None:
        """Stop and close it, dated when it was last played and not now."""
        self.recorder.stop()
        self.close()
        self._job.ended = None

    async def closed(self) -> None:
        """Wait until the game has been closed, and the first try to store it is over."""
        await self._job.tried.wait()

    async def result(self) -> GameResult:
        """Its place on its first leaderboard, or why it has none. It waits for the indexer."""
        await self.closed()
        if (why := self._job.why_not_stored) or not (summary := self._job.summary):
            return GameResult(note=why or "not listed yet: it is still pending")
        if not summary.result.values:
            unranked = summary.result.entries[0].unranked
            return GameResult(note=f"unranked: {unranked}" if unranked else "")
        try:
            first, value = next(iter(summary.result.values.items()))
            if not first.worth_announcing(value):
                return GameResult()
            return GameResult(await self._gateway.read(scores.placing, first, self.id))
        except UserError as error:
            return GameResult(note=str(error))

    def _write(self, record: bytes) -> None:
        if not self._open:
            return  # the files are closed, and the lease may be another's
        job = self._job
        if not job.lease.held:  # as soon as there is room for the replay, there is for its lease
            with contextlib.suppress(InUseError):
                job.lease = ReplayLease(self._gateway.paths, self.id)
        for appender in self._appenders:
            appender.write(record)
        job.lease.note_refusal(self._appenders[0].error)

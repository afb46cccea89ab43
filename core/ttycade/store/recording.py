"""A game in play, and the files that it is written to."""

import contextlib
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
from ttycade.store import daily, leaderboards
from ttycade.store.backend import Backend, IndexJob
from ttycade.store.leases import ReplayLease
from ttycade.store.records import InUseError, Result


class Recording:
    """Made by `Store.games`. Play through `recorder`, and always `close` it.

    The first appender is the store's own file. Any other is a copy that the user asked for.
    `marks` are those of the game so far, without its checks.
    """

    def __init__(
        self,
        backend: Backend,
        lease: ReplayLease,
        appenders: Sequence[Appender],
        spec: GameSpec,
        start: Header | Resumption,
        marks: Sequence[Mark] = (),
    ) -> None:
        self._backend, self._lease, self._appenders = backend, lease, appenders
        self.id, self.path = lease.id, backend.paths.replay(lease.id)
        self.held: set[tuple[int, str]] = set()
        """The seats and actions whose keys were down when the game was left."""
        self.marks = list(marks)
        self.resumes = sum(mark.name == "resume" for mark in marks)
        self.chosen_pauses = sum(mark[2:] == ("pause", ranking.BY_CHOICE) for mark in marks)
        self._day: str | None = None
        self._open, marked = True, None
        if isinstance(start, Header):
            self.recorder = Recorder.start(start, spec, self._write)
        else:
            simulation = Simulation(spec, start.setup, start.snapshot)
            self.recorder = Recorder(start.header, simulation, self._write, start.size)
            self.recorder.inputs, self.held, marked = start.inputs, start.held, start.unranked
        header, setup = self.recorder.header, self.recorder.simulation.setup
        self.unranked = ranking.why_unranked(spec, header, setup) or marked
        self._job = IndexJob(header.accounts)
        self._folder_fault = backend.paths.prepare()
        backend.playing.add(self.id)
        if ranking.was_restarted(marks):  # its replay has been open to be watched
            self.unrank(ranking.REOPENED)
        self._day = header.daily
        self._watch_deadline()

    @property
    def disk_error(self) -> str | None:
        errors = (appender.error for appender in self._appenders if appender.error)
        return next((self._folder_fault or error for error in errors), None)

    def unrank(self, reason: str) -> None:
        if self.unranked is None:
            self.unranked = reason
            self.marks.append(Mark(self.recorder.inputs, 0, "unranked", reason))
            self.recorder.mark("unranked", reason)

    def close(self) -> None:
        """The game is synced and indexed in the background. It does no harm to close it twice."""
        if self._open:
            self._open = False
            self._backend.playing.discard(self.id)
            self._backend.index(self._lease, self._job, self._appenders)
            state = "finished" if self.recorder.ended else "saved"
            if error := self._appenders[0].error:
                state = f"not saved ({error})"
            log.info("game %s %s by %a", self.id, state, list(self.recorder.header.names))

    async def closed(self) -> None:
        """Wait until the game has been closed, synced and indexed."""
        await self._job.done.wait()

    async def result(self) -> Result:
        await self.closed()
        summary, fault = self._job.summary, self._job.fault
        if not summary or summary.retry:
            return Result(note=f"not listed yet: {fault or 'it is still pending'}")
        if fault:
            return Result(note=f"not ranked: {fault}")
        if not summary.values:
            return Result(note=f"unranked: {summary.entries[0].unranked}")
        try:
            first, value = next(iter(summary.values.items()))
            if not first.worth_announcing(value):
                return Result()
            return Result(await self._backend.read(leaderboards.placing, first, self.id))
        except UserError as error:
            return Result(note=str(error))

    def _write(self, record: bytes) -> None:
        if not self._open:
            return  # the files are closed, and the lease may be another's
        if not self._lease.held:  # as soon as there is room for the replay, there is for its lease
            with contextlib.suppress(InUseError):
                self._lease = ReplayLease(self._backend.paths, self.id)
        for appender in self._appenders:
            appender.write(record)
        self._watch_deadline()

    def _watch_deadline(self) -> None:
        """A late daily is marked in its replay, so that no rebuild has to judge the time."""
        going = self._day and not self.unranked and self.recorder.simulation.outcome is None
        if going and not ranking.daily_is_open(self._day or "", daily.now()):
            self.unrank(ranking.DAILY_LATE)

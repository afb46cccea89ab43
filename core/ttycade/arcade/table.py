"""A match, with the files that it is written to."""

import contextlib
from collections.abc import AsyncIterator
from pathlib import Path

import trio

from ttycade.arcade.services import Filing, Services, log
from ttycade.engine import catalog
from ttycade.engine.simulation import Simulation
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError
from ttycade.files import Appender
from ttycade.replay import resuming
from ttycade.replay.recorder import Recorder
from ttycade.replay.records import Header
from ttycade.runtime.bot_seat import play_seat
from ttycade.runtime.match import Match
from ttycade.store.claims import Claim, InUseError
from ttycade.store.indexing import unranked_from_start


class Table:
    """Make one with `new`, `continued` or `branched`, then play it inside `running`."""

    match: Match
    unranked: str | None

    def __init__(self, services: Services, claim: Claim, appenders: list[Appender]) -> None:
        self._services, self._claim, self._appenders = services, claim, appenders
        self.id, self._claimed = claim.id, _holds(services, claim)
        self.path = services.paths.replay(claim.id)
        self.filing = Filing()
        self.leaving_because = ""
        self.tally: tuple[int, ...] = ()

    @staticmethod
    def new(
        services: Services, spec: GameSpec, header: Header, also: Path | None = None
    ) -> "Table":
        Simulation(spec, header.setup)  # a bad set-up is refused before any file is touched
        paths = filter(None, (services.paths.replay(header.id), also))
        table = Table(services, Claim(services.paths, header.id), list(map(Appender, paths)))
        table._seat(Recorder.start(header, spec, table._write), set(), None)
        return table

    @staticmethod
    async def continued(services: Services, replay_id: str, also: Path | None = None) -> "Table":
        """`also` is an exact copy of the replay, to be kept so."""
        claim, path = Claim(services.paths, replay_id), services.paths.replay(replay_id)
        try:
            place = await services.workers.compute(resuming.from_end, path)
            if not _holds(services, claim):  # two writers would ruin the file
                raise UserError("the disk is full or read-only: the game is kept until it is not")
        except BaseException:
            claim.release()
            raise
        appenders = [Appender(each, place.size) for each in filter(None, (path, also))]
        return Table(services, claim, appenders)._resume(place)

    @staticmethod
    def branched(services: Services, place: resuming.Resumption, *also: Appender) -> "Table":
        claim = Claim(services.paths, place.header.id)
        own = Appender(services.paths.replay(claim.id))
        own.write(place.data)
        return Table(services, claim, [own, *also])._resume(place)

    @property
    def disk_error(self) -> str | None:
        for appender in self._appenders:
            if appender.error:
                return appender.error
        return None

    @property
    def secret(self) -> bool:
        """Whether a pause hides the field, so that it cannot be used to think."""
        return self.unranked is None and self.match.spec.timed

    def unrank(self, reason: str) -> None:
        if self.unranked is None:
            self.unranked = reason
            self.match.recorder.mark("unranked", reason)

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """However the block ends, the game is saved, and then indexed in the background."""
        services, match = self._services, self.match
        services.playing.add(self.id)
        try:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(match.run)
                for seat, level in enumerate(match.header.bots):
                    if level:
                        nursery.start_soon(play_seat, match, seat, level, services.workers)
                yield
                nursery.cancel_scope.cancel()
        finally:
            try:
                match.close(self.leaving_because)
            finally:
                services.playing.discard(self.id)
                services.file(self._claim, self._appenders, self.filing)
                state = "finished" if match.over else "saved"
                log.info("game %s %s by %a", self.id, state, list(match.header.names))

    def _resume(self, place: resuming.Resumption) -> "Table":
        simulation = Simulation(catalog.find(place.header.game), place.setup, place.snapshot)
        recorder = Recorder(place.header, simulation, self._write, place.size)
        recorder.inputs = place.inputs
        self._seat(recorder, place.held, place.unranked)
        return self

    def _seat(self, recorder: Recorder, held: set[tuple[int, str]], unranked: str | None) -> None:
        self.match = Match(recorder, held)
        self.unranked = unranked_from_start(recorder.header, recorder.simulation) or unranked
        self.filing.accounts = recorder.header.accounts

    def _write(self, record: bytes) -> None:
        if not self._claimed:  # as soon as there is room for the replay, there is for its claim
            with contextlib.suppress(InUseError):
                self._claim = Claim(self._services.paths, self.id)
                self._claimed = _holds(self._services, self._claim)
        for appender in self._appenders:
            appender.write(record)


def _holds(services: Services, claim: Claim) -> bool:
    """A claim made on a full disk holds nothing."""
    return (services.paths.pending / claim.id).exists()

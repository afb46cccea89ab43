"""What all the visitors of one process share."""

import contextlib
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from dataclasses import dataclass, field
from typing import TypeVar, TypeVarTuple

import trio

from ttycade.arcade.throttle import Throttle
from ttycade.config import reading
from ttycade.config.reading import Config
from ttycade.config.settings import HOST_OPTIONS
from ttycade.errors import UserError
from ttycade.files import Appender
from ttycade.runtime.workers import Workers
from ttycade.store import claims, indexing
from ttycade.store.database import Database, Sql
from ttycade.store.paths import Paths

T = TypeVar("T")
Args = TypeVarTuple("Args")
SYNC_SECONDS = 0.7  # the longest that a slow disk holds up an exit; the kernel has the bytes
log = logging.getLogger("ttycade")
log.addHandler(logging.NullHandler())  # only the host has somewhere to write a log


@dataclass
class Filing:
    """A game on its way into the index."""

    accounts: Collection[str | None] = ()
    done: trio.Event = field(default_factory=trio.Event)
    summary: indexing.Summary | None = None
    fault: str | None = None


class Services:
    def __init__(
        self, paths: Paths, config: Config, workers: Workers, nursery: trio.Nursery, hosted: bool
    ) -> None:
        self.paths, self.config, self.workers, self.hosted = paths, config, workers, hosted
        self.limits = {name: int(o.default) for name, o in HOST_OPTIONS.items()} | config.host
        self.database = Database(paths)
        if not hosted:  # a host refills in the background, so that no login waits for it
            self.database.refill = lambda: indexing.catch_up(self.database)
        self.throttle = Throttle()
        self.playing: set[str] = set()
        """The replays that this process is writing."""
        self.editing = trio.Lock()  # keeps changes to config.toml in the order they were made
        self._config_stamp: tuple[int, ...] = ()
        self._nursery = nursery
        self._filings: dict[str, Filing] = {}

    async def read(self, query: Callable[[Sql, *Args], T], *arguments: *Args) -> T:
        return await self.workers.wait_for(
            "database", lambda: self.database.read(query, *arguments)
        )

    async def write(self, change: Callable[[Sql, *Args], T], *arguments: *Args) -> T:
        return await self.workers.wait_for(
            "database", lambda: self.database.write(change, *arguments)
        )

    async def reload_config(self) -> None:
        """Take up edits to the settings. If the file has gone bad, the last good one stands."""
        try:
            status = self.paths.config.stat()
            stamp = status.st_mtime_ns, status.st_size  # two quick edits can share a time
            if stamp != self._config_stamp:
                self.config = await self.workers.compute(reading.load, self.paths.config)
                self._config_stamp = stamp
        except FileNotFoundError:
            pass
        except (UserError, OSError) as error:
            log.warning("failure %a", str(error))

    def start(self, task: Callable[[*Args], Awaitable[object]], *arguments: *Args) -> None:
        """Run something that outlives a session. Its failure ends nothing else."""

        async def guarded() -> None:
            try:
                await task(*arguments)
            except UserError as error:
                log.warning("failure %a", str(error))
            except Exception:
                log.exception("crash in a background task")

        self._nursery.start_soon(guarded)

    def file(self, claim: claims.Claim, appenders: list[Appender], filing: Filing) -> None:
        """Sync a game to disk, re-simulate it and index it. If cut short, it stays pending."""
        self._filings[claim.id] = filing
        self.start(self._file, claim, appenders, filing)

    async def settled(self, account: str | None) -> None:
        """Wait until the index has the games that this player has just left."""
        for filing in list(self._filings.values()):
            if account in filing.accounts:
                await filing.done.wait()

    async def catch_up(self, at_most: int | None = None) -> None:
        """Index what was left pending by a signal, a crash or a full disk.

        After `at_most` games it returns, and the rest are done in the background.
        """
        await self.read(lambda sql: None)  # opening a new database makes every replay pending
        waiting = await self.workers.wait_for("disk", claims.pending, self.paths)
        for replay_id in waiting[:at_most]:
            if replay_id not in self.playing and replay_id not in self._filings:
                with contextlib.suppress(claims.InUseError):
                    self.file(claims.Claim(self.paths, replay_id), [], filing := Filing())
                    await filing.done.wait()
        if at_most is not None and len(waiting) > at_most:
            self.start(self.catch_up)

    async def _file(self, claim: claims.Claim, appenders: list[Appender], filing: Filing) -> None:
        try:
            with trio.move_on_after(SYNC_SECONDS, shield=True):
                for appender in appenders:
                    await self.workers.wait_for("disk", appender.close)
            summary = await self.workers.compute(indexing.summarise, self.paths, claim.id)
            await self.write(indexing.store, summary)
            filing.summary, filing.fault = summary, summary.fault
            if appenders and appenders[0].error:
                filing.fault = f"the replay could not be written ({appenders[0].error})"
        except UserError as error:
            filing.fault = str(error)
        finally:
            indexed = filing.summary is not None and not filing.summary.retry
            claim.release(indexed=indexed)
            if not indexed:  # a disk that was full at the start gave the claim no file to leave
                with contextlib.suppress(claims.InUseError):
                    claims.Claim(self.paths, claim.id).release()
            self._filings.pop(claim.id, None)
            filing.done.set()


@contextlib.asynccontextmanager
async def open_services(
    paths: Paths, config: Config, *, hosted: bool = False, workers: Workers | None = None
) -> AsyncIterator[Services]:
    paths.prepare()
    with contextlib.ExitStack() as stack:
        async with trio.open_nursery() as nursery:
            services = Services(paths, config, workers or Workers(), nursery, hosted)
            stack.callback(services.database.close)
            stack.callback(services.workers.close)
            yield services
            nursery.cancel_scope.cancel()

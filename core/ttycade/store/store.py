"""Everything that is kept, behind one object. It hides SQL, files, locks, threads and indexing."""

import contextlib
import shutil
from collections.abc import AsyncIterator, Mapping
from functools import cached_property

from ttycade import lazy
from ttycade.config.reading import Config
from ttycade.engine import catalog
from ttycade.runtime.background import open_background
from ttycade.runtime.workers import Workers
from ttycade.store import leases
from ttycade.store.admin import Admin
from ttycade.store.database import Sql
from ttycade.store.games import Games
from ttycade.store.gateway import Gateway
from ttycade.store.index import judging
from ttycade.store.index.indexer import Indexer
from ttycade.store.logins import Logins
from ttycade.store.news import News
from ttycade.store.notice_board import NoticeBoard
from ttycade.store.paths import Paths
from ttycade.store.players import Players
from ttycade.store.records import StoreStatus
from ttycade.store.scores import Scores
from ttycade.store.settings import PlayerSettings

with lazy.imports():
    from ttycade.store import challenges, contests


class Store:
    """A call that is cancelled may still take effect, but never in part."""

    def __init__(
        self, gateway: Gateway, indexer: Indexer, config: Config, limits: Mapping[str, int]
    ) -> None:
        self._gateway, self._indexer = gateway, indexer
        self.paths, self.hosted, self.workers = gateway.paths, gateway.hosted, gateway.workers
        self.messages = gateway.database.messages
        """What the user must be told. Whoever tells them removes it."""
        self.settings = PlayerSettings(gateway, config, limits)
        self.limits: Mapping[str, int] = self.settings.limits
        shared = gateway, indexer, self.limits
        self.players = Players(*shared)
        self.logins = Logins(self.players)
        self.games = Games(*shared)
        self.scores = Scores(*shared)
        self.news = News(gateway)
        self.notice_board = NoticeBoard(*shared)
        self.admin = Admin(self.players, self.logins)
        indexer.settle_contests = lambda: self.contests.settle()

    @cached_property
    def contests(self) -> "contests.Contests":
        return contests.Contests(self.games)

    @cached_property
    def challenges(self) -> "challenges.Challenges":
        return challenges.Challenges(self.players)

    @property
    def config(self) -> Config:
        return self.settings.config

    async def catch_up(self, at_most: int | None = None) -> None:
        """Index the games that a crash left pending; after `at_most`, in the background.

        Then, also in the background, games that an older ttycade indexed get their results.
        """
        await self._indexer.catch_up(at_most)
        self._gateway.start(self._indexer.update_older_games)
        self._gateway.start(self._indexer.settle_contests)

    def start_worker(self) -> None:
        """It loads the judge and the games, so that the first result need not wait for that."""
        self._gateway.start(self.workers.compute, bool, (judging.summarise, catalog.games()))

    async def status(self) -> StoreStatus:
        players, games, size = await self._gateway.read(_totals)
        pending, free = await self._gateway.workers.wait_for("disk", _disk, self.paths)
        return StoreStatus(players, games, len(pending.difference(self.games.playing)), size, free)


def _totals(sql: Sql) -> tuple[int, int, int]:
    """The bytes are those of the replays and the database."""
    each_game = "(SELECT bytes FROM games WHERE status != 'deleted' GROUP BY replay)"
    players, games, size = sql.row(
        f"""SELECT (SELECT count(*) FROM players), count(*), total(bytes)
            + (SELECT total(bytes) FROM (SELECT bytes FROM faulty GROUP BY replay))
            + (SELECT page_count * page_size FROM pragma_page_count, pragma_page_size)
        FROM {each_game}"""
    )
    return players, games, int(size)


def _disk(paths: Paths) -> tuple[set[str], int]:
    free = shutil.disk_usage(paths.data).free if paths.data.is_dir() else 0
    return set(leases.pending(paths)), free


@contextlib.asynccontextmanager
async def open_store(
    paths: Paths,
    config: Config,
    workers: Workers,
    *,
    hosted: bool = False,
    limits: Mapping[str, int] | None = None,
    read_only: bool = False,
) -> AsyncIterator[Store]:
    """On leaving, games that were closed are synced. Those not indexed yet stay pending.

    With `read_only`, reading never makes, upgrades or repairs anything.
    """
    if not read_only:
        paths.prepare()
    try:
        async with contextlib.AsyncExitStack() as stack, open_background() as background:
            gateway = Gateway(paths, workers, background, hosted, read_only)
            indexer = Indexer(gateway)
            stack.push_async_callback(gateway.close)  # once their tasks have ended
            stack.push_async_callback(indexer.close)
            yield Store(gateway, indexer, config, limits or {})
    except BaseExceptionGroup as group:
        if len(group.exceptions) > 1:
            raise
        error = group.exceptions[0]  # the caller's own: it should not have to unwrap it
        raise error from error.__cause__

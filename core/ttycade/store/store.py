"""Everything that is kept, behind one object. It hides SQL, files, locks, threads and indexing."""

import contextlib
import shutil
from collections.abc import AsyncIterator, Mapping

from ttycade.config.reading import Config
from ttycade.runtime.background import open_background
from ttycade.runtime.workers import Workers
from ttycade.store import leases
from ttycade.store.admin_store import AdminStore
from ttycade.store.backend import Backend
from ttycade.store.database import Sql
from ttycade.store.game_store import GameStore
from ttycade.store.paths import Paths
from ttycade.store.player_store import PlayerStore
from ttycade.store.records import StoreStatus
from ttycade.store.score_store import ScoreStore
from ttycade.store.setting_store import SettingStore


class Store:
    """A call that is cancelled may still take effect, but never in part."""

    def __init__(self, backend: Backend, config: Config, limits: Mapping[str, int]) -> None:
        self._backend, self.paths, self.hosted = backend, backend.paths, backend.hosted
        self.messages = backend.database.messages
        """What the user must be told. Whoever tells them removes it."""
        self.settings = SettingStore(backend, config, limits)
        self.limits: Mapping[str, int] = self.settings.limits
        self.players = PlayerStore(backend, self.limits)
        self.games = GameStore(backend, self.limits)
        self.scores, self.admin = ScoreStore(backend), AdminStore(backend)

    @property
    def config(self) -> Config:
        return self.settings.config

    async def catch_up(self, at_most: int | None = None) -> None:
        """Index the games that a crash left pending; after `at_most`, in the background.

        Then, also in the background, games that an older ttycade indexed get their figures.
        """
        await self._backend.catch_up(at_most)
        self._backend.start(self._backend.update_outdated)

    async def status(self) -> StoreStatus:
        players, games, size = await self._backend.read(_totals)
        pending, free = await self._backend.workers.wait_for("disk", _disk, self.paths)
        return StoreStatus(players, games, len(pending - self.games.playing), size, free)


def _totals(sql: Sql) -> tuple[int, int, int]:
    """The bytes are those of the replays and the database."""
    (players,) = sql.execute("SELECT count(*) FROM players").fetchone()
    each_game = "SELECT bytes FROM games GROUP BY replay"
    games, size = sql.execute(f"SELECT count(*), total(bytes) FROM ({each_game})").fetchone()
    (rest,) = sql.execute(
        """SELECT page_count * page_size
            + (SELECT total(bytes) FROM (SELECT bytes FROM faulty GROUP BY replay))
        FROM pragma_page_count, pragma_page_size"""
    ).fetchone()
    return players, games, int(size + rest)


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
            backend = Backend(paths, workers, background, hosted, read_only)
            stack.push_async_callback(backend.close)  # once its tasks have ended
            yield Store(backend, config, limits or {})
    except BaseExceptionGroup as group:
        if len(group.exceptions) > 1:
            raise
        error = group.exceptions[0]  # the caller's own: it should not have to unwrap it
        raise error from error.__cause__

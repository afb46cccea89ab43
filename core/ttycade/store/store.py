"""Everything that is kept, behind one object. It hides SQL, files, locks, threads and indexing."""

import contextlib
from collections.abc import AsyncIterator, Mapping

import trio

from ttycade.config.reading import Config
from ttycade.runtime.workers import Workers
from ttycade.store.admin_store import AdminStore
from ttycade.store.backend import Backend
from ttycade.store.game_store import GameStore
from ttycade.store.paths import Paths
from ttycade.store.player_store import PlayerStore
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

    async def reload_config(self) -> None:
        await self.settings.reload()

    async def catch_up(self, at_most: int | None = None) -> None:
        """Index the games that a crash left pending; after `at_most`, in the background."""
        await self._backend.catch_up(at_most)


@contextlib.asynccontextmanager
async def open_store(
    paths: Paths,
    config: Config,
    workers: Workers,
    *,
    hosted: bool = False,
    limits: Mapping[str, int] | None = None,
) -> AsyncIterator[Store]:
    """On leaving, games that were closed are synced. Those not indexed yet stay pending."""
    paths.prepare()
    try:
        async with trio.open_nursery() as nursery:
            backend = Backend(paths, workers, nursery, hosted)
            try:
                yield Store(backend, config, limits or {})
            finally:
                nursery.cancel_scope.cancel()
                with trio.CancelScope(shield=True):  # on its thread, after the writes that wait
                    await workers.wait_for("database", backend.database.close)
    except BaseExceptionGroup as group:
        if len(group.exceptions) > 1:
            raise
        error = group.exceptions[0]  # the caller's own: it should not have to unwrap it
        raise error from error.__cause__

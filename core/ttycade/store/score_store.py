"""The leaderboards, and each player's results."""

import contextlib
from collections.abc import AsyncIterator

from ttycade import ranking
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError
from ttycade.ranking import Leaderboard
from ttycade.replay.records import Header
from ttycade.store import leaderboards, score_report
from ttycade.store.backend import Backend
from ttycade.store.records import Standings


class ScoreStore:
    def __init__(self, backend: Backend) -> None:
        self._backend, self._read = backend, backend.read

    async def leaderboards(self, account: str | None = None) -> list[Leaderboard]:
        """Those that have a score, once the games that this player has just left are on them."""
        await self._backend.settled(account)
        return await self._read(leaderboards.in_use)

    async def played_by(self, account: str | None) -> list[Leaderboard]:
        await self._backend.settled(account)
        return await self._read(leaderboards.played_by, account or "")

    async def standings(
        self, leaderboard: Leaderboard, account: str | None, limit: int, offset: int = 0
    ) -> Standings:
        """One player's scores, or with None everybody's."""
        return await self._read(leaderboards.standings, leaderboard, account, limit, offset)

    async def record(self, spec: GameSpec, header: Header) -> str | None:
        """The value that leads a solo game's first leaderboard."""
        if header.setup.players == 1:
            for leaderboard in ranking.leaderboards_for(spec, header.setup, header.daily)[:1]:
                with contextlib.suppress(UserError):  # the game goes on without a database
                    for best in await self._read(leaderboards.top, leaderboard, None, 1):
                        return leaderboard.text(best.value)
        return None

    async def history(
        self, leaderboard: Leaderboard, account: str, limit: int
    ) -> list[tuple[float, int]]:
        """A player's latest results, as dates and values, oldest first."""
        return await self._read(leaderboards.history, leaderboard, account, limit)

    async def report(
        self,
        game: str | None,
        as_json: bool,
        limit: int,
        best: bool = False,
        account: str | None = None,
    ) -> AsyncIterator[str]:
        """What `scores` prints."""
        await self._backend.settled(account)
        yield await self._read(score_report.report, game, as_json, limit) + "\n"

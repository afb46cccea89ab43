"""The leaderboards, the ratings, and each player's results."""

import contextlib
import json
import textwrap
from collections.abc import AsyncIterator, Collection, Mapping
from datetime import UTC, datetime

from ttycade import ranking
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError
from ttycade.graphics.text import duration, padded
from ttycade.ranking import Leaderboard
from ttycade.replay.records import Header
from ttycade.store import leaderboards, matches
from ttycade.store.backend import Backend
from ttycade.store.records import HeadToHead, Rating, Score, Standings

REPORT_ROWS = 500  # in one chunk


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
        self,
        leaderboard: Leaderboard,
        account: str | None,
        limit: int,
        offset: int = 0,
        best: bool = False,
    ) -> Standings:
        """One player's scores, or with None everybody's. `best` gives each player one row."""
        return await self._read(leaderboards.standings, leaderboard, account, limit, offset, best)

    async def record(self, spec: GameSpec, header: Header) -> str | None:
        """The value that leads a solo game's first leaderboard."""
        found = await self._leader(spec, header, header.daily, None)
        return found and found[0].text(found[1].value)

    async def best_figures(self, spec: GameSpec, header: Header) -> Mapping[str, str]:
        """The figures at the end of the player's own best game of this kind."""
        if found := await self._leader(spec, header, None, header.accounts[0] or ""):
            with contextlib.suppress(UserError):
                return await self._read(leaderboards.figures_of, found[1].replay)
        return {}

    async def history(
        self, leaderboard: Leaderboard, account: str, limit: int, figure: str | None = None
    ) -> list[tuple[float, float]]:
        """The dates and values of a player's latest results, or of a figure, oldest first."""
        return await self._read(leaderboards.history, leaderboard, account, limit, figure)

    async def figure_labels(self, leaderboard: Leaderboard, account: str) -> list[str]:
        return await self._read(leaderboards.figure_labels, leaderboard, account)

    async def head_to_head(self, account: str) -> list[HeadToHead]:
        await self._backend.settled(account)
        return await self._read(matches.head_to_head, account)

    async def ratings(self, game: str, limit: int, offset: int = 0) -> list[Rating]:
        return await self._read(matches.ratings, game, limit, offset)

    async def ratings_of(self, accounts: Collection[str]) -> dict[tuple[str, str], int]:
        """By account and game."""
        return await self._read(matches.ratings_of, list(accounts))

    async def report(
        self,
        game: str | None,
        as_json: bool,
        limit: int,
        best: bool = False,
        account: str | None = None,
    ) -> AsyncIterator[str]:
        """What `scores` prints, a chunk at a time. `account` is whoever asks."""
        await self._backend.settled(account)
        opening, empty = "[\n" if as_json else "", True
        for leaderboard in await self._read(leaderboards.in_use, game):
            totals = await self.standings(leaderboard, None, 0, 0, best)
            for offset in range(0, min(limit, totals.records), REPORT_ROWS):
                request = leaderboard, None, min(REPORT_ROWS, limit - offset), offset, best
                if scores := await self._read(leaderboards.top, *request):
                    page = leaderboard, totals._replace(scores=scores), offset
                    form = _as_json if as_json else _as_text
                    text = await self._backend.workers.compute(form, *page, who=account)
                    gap = ",\n" if as_json else "" if offset else "\n"
                    yield (opening if empty else gap) + text
                    empty = False
        if as_json:
            yield "[]\n" if empty else "\n]\n"
        elif empty:
            yield "No scores yet.\n"

    async def _leader(
        self, spec: GameSpec, header: Header, daily: str | None, account: str | None
    ) -> tuple[Leaderboard, Score] | None:
        if header.setup.players == 1:
            for leaderboard in ranking.leaderboards_for(spec, header.setup, daily)[:1]:
                with contextlib.suppress(UserError):  # the game goes on without a database
                    for score in await self._read(leaderboards.top, leaderboard, account, 1):
                        return leaderboard, score
        return None


def _as_json(leaderboard: Leaderboard, page: Standings, offset: int) -> str:
    """Items of an array, without its brackets."""
    names = "game", "mode", "difficulty", "ranking", "daily"
    rows = (
        {
            **{name: getattr(leaderboard, name) for name in names},
            "rank": rank,
            **score._asdict(),
            "played": datetime.fromtimestamp(score.played, UTC).isoformat(timespec="seconds"),
            "records": page.records,
            "average": round(page.average, 2),
        }
        for rank, score in enumerate(page.scores, offset + 1)
    )
    return textwrap.indent(",\n".join(json.dumps(row, indent=2) for row in rows), "  ")


def _as_text(leaderboard: Leaderboard, page: Standings, offset: int) -> str:
    totals = f"records {page.records}, average {leaderboard.text(page.average)}"
    lines = [] if offset else [f"{leaderboard.game} {leaderboard.title} ({totals})"]
    for rank, score in enumerate(page.scores, offset + 1):
        second = duration(score.ms) if leaderboard.ranking == "score" else f"score {score.score}"
        level = "" if score.level is None else f"level {score.level}"
        lines.append(
            f"{rank:3} {padded(score.name, 16)} {leaderboard.text(score.value):>9} {second:>12} "
            f"{level:8} {datetime.fromtimestamp(score.played):%Y-%m-%d} {score.replay}"
        )
    return "".join(f"{line}\n" for line in lines)

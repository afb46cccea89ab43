"""Reading leaderboards, ratings and head-to-head records. `store/index/` writes them.

In the tables, `board` is a leaderboard's key, and `merit` is a result with its sign set so that
higher is better. Of equal scores, the earlier stands higher.
"""

import contextlib
import json
from collections.abc import AsyncIterator, Collection, Mapping

from ttycade import ranking
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError
from ttycade.ranking import Leaderboard, number_in
from ttycade.replay.records import Header
from ttycade.store import score_report
from ttycade.store.database import Sql
from ttycade.store.index.ratings import Skill
from ttycade.store.records import HeadToHead, Lead, Placing, Rating, RatingChange, Score, ScorePage
from ttycade.store.subject import Subject, reads

REPORT_ROWS = 500  # in one chunk
LABELLED_RESULTS = 20  # the latest games whose figures are offered for plotting
_ORDER = "ORDER BY merit DESC, played, replay"
_AGAINST = """sum(own.place < other.place), sum(own.place > other.place),
        sum(own.place = other.place)
    FROM seats AS own JOIN seats AS other USING (replay)
        LEFT JOIN players ON players.account = other.account
    WHERE own.account = ? AND other.account != own.account
        AND own.place NOTNULL AND own.head_to_head AND (own.team = 0 OR own.team != other.team)"""


class Scores(Subject):
    async def leaderboards(self, account: str | None = None) -> list[Leaderboard]:
        """Those that have a score: the all-time ones, then the daily ones, newest first."""
        await self._indexer.wait_for_games_of(account)
        return await self._read(_in_use)

    async def played_by(self, account: str | None) -> list[Leaderboard]:
        """The all-time leaderboards of the set-ups in which they have results, in contests too."""
        await self._indexer.wait_for_games_of(account)
        return await self._read(_played_by, account or "")

    @reads
    def standings(
        self,
        sql: Sql,
        leaderboard: Leaderboard,
        account: str | None,
        limit: int,
        offset: int = 0,
        best: bool = False,
    ) -> ScorePage:
        """One player's scores, or with None everybody's. `best` gives each player one row."""
        query = f"SELECT count(*), avg(merit) FROM {_scores(account, best)}"
        records, average = sql.row(query, key=leaderboard.key, account=account)
        page = _top(sql, leaderboard, account, limit, offset, best)
        return ScorePage(page, records, leaderboard.merit(average or 0))

    @reads
    def lead(self, sql: Sql, leaderboard: Leaderboard, account: str | None) -> Lead | None:
        query = """SELECT count(*), sum(
                (-other.merit, other.played, other.replay) <= (-own.merit, own.played, own.replay)
            ) FROM best_scores AS other
                LEFT JOIN best_scores AS own ON own.board = :key AND own.account = :account
            WHERE other.board = :key"""
        for best in _top(sql, leaderboard, None, 1):
            return Lead(
                best.name, best.value, *sql.row(query, key=leaderboard.key, account=account)
            )
        return None

    async def record(self, spec: GameSpec, header: Header) -> str | None:
        """The value that leads a solo game's first leaderboard."""
        found = await self._leader(spec, header, header.daily, None)
        return found and found[0].text(found[1].value)

    async def best_figures(self, spec: GameSpec, header: Header) -> Mapping[str, str]:
        """The figures at the end of the player's own best game of this kind."""
        if found := await self._leader(spec, header, None, header.accounts[0] or ""):
            with contextlib.suppress(UserError):
                return await self._read(_figures_of, found[1].replay)
        return {}

    @reads
    def history(
        self,
        sql: Sql,
        leaderboard: Leaderboard,
        account: str,
        limit: int,
        figure: str | None = None,
    ) -> list[tuple[float, float]]:
        """The dates and values of a player's latest results, or of a figure, oldest first."""
        latest = _latest(sql, leaderboard, account, limit)
        if figure is None:
            return sorted((at, leaderboard.merit(merit)) for at, merit, _ in latest)
        texts = ((at, _figures_of(sql, replay).get(figure, "")) for at, _, replay in latest)
        return sorted((at, number) for at, text in texts if (number := number_in(text)) is not None)

    @reads
    def figure_labels(self, sql: Sql, leaderboard: Leaderboard, account: str) -> list[str]:
        """Those of a player's figures that are numbers."""
        latest = _latest(sql, leaderboard, account, LABELLED_RESULTS)
        figures = (figure for *_, replay in latest for figure in _figures_of(sql, replay).items())
        return list(dict.fromkeys(label for label, text in figures if number_in(text) is not None))

    async def head_to_head(self, account: str) -> list[HeadToHead]:
        """Guests and bots are told apart by name. The most frequent opponent comes first."""
        query = f"""SELECT own.game, coalesce(players.name, other.name), {_AGAINST}
            GROUP BY own.game, other.account, CASE other.account WHEN '' THEN other.name END
            ORDER BY count(*) DESC, 1, 2"""
        await self._indexer.wait_for_games_of(account)
        return [HeadToHead(*row) for row in await self._read(Sql.rows, query, account)]

    async def against_members(self, account: str | None) -> dict[str, list[int]]:
        """Wins, losses and draws in all games, by the opponent's account."""
        query = f"SELECT other.account, {_AGAINST} AND other.account != '' GROUP BY 1"
        await self._indexer.wait_for_games_of(account)
        return {other: counts for other, *counts in await self._read(Sql.rows, query, account)}

    @reads
    def ratings(self, sql: Sql, game: str, limit: int, offset: int = 0) -> list[Rating]:
        query = """SELECT account, coalesce(name, account), rating, matches
            FROM ratings LEFT JOIN players USING (account)
            WHERE game = ? ORDER BY rating DESC, account LIMIT ? OFFSET ?"""
        return [Rating(*row) for row in sql.rows(query, game, limit, offset)]

    @reads
    def ratings_of(self, sql: Sql, accounts: Collection[str]) -> dict[tuple[str, str], int]:
        """By account and game."""
        query = "SELECT account, game, rating FROM ratings WHERE account = ?"
        rows = (row for account in list(accounts) for row in sql.rows(query, account))
        return {(account, game): rating for account, game, rating in rows}

    async def rating_changes(self, replay_id: str) -> list[RatingChange]:
        """By seat. It is empty unless the match is stored as finished."""
        if (changes := await self._read(_rating_changes, replay_id)) is None:
            await self._indexer.count_matches()
            changes = await self._read(_rating_changes, replay_id)
        return changes or []

    async def report(
        self,
        game: str | None,
        as_json: bool,
        limit: int,
        best: bool = False,
        account: str | None = None,
    ) -> AsyncIterator[str]:
        """What `scores` prints, a chunk at a time. `account` is whoever asks."""
        await self._indexer.wait_for_games_of(account)
        opening, empty = "[\n" if as_json else "", True
        for leaderboard in await self._read(_in_use, game):
            totals = await self.standings(leaderboard, None, 0, 0, best)
            for offset in range(0, min(limit, totals.records), REPORT_ROWS):
                request = leaderboard, None, min(REPORT_ROWS, limit - offset), offset, best
                if scores := await self._read(_top, *request):
                    page = leaderboard, totals._replace(scores=scores), offset
                    form = score_report.as_json if as_json else score_report.as_text
                    text = await self._workers.compute(form, *page, who=account)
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
                    for score in await self._read(_top, leaderboard, account, 1):
                        return leaderboard, score
        return None


def placing(sql: Sql, leaderboard: Leaderboard, replay: str) -> Placing | None:
    query = "SELECT account, merit, played FROM scores WHERE replay = ? AND board = ?"
    if not (row := sql.row(query, replay, leaderboard.key)):
        return None
    account, merit, played = row

    count = "SELECT count(*) FROM scores WHERE board = :key AND merit"
    query = f"SELECT ({count} > :merit) + ({count} = :merit AND (played, replay) <= (:at, :id))"
    (rank,) = sql.row(query, key=leaderboard.key, merit=merit, at=played, id=replay)
    own, value = _top(sql, leaderboard, account, 2), leaderboard.merit(merit)
    previous = next((score.value for score in own if score.replay != replay), None)
    is_best = own[0].replay == replay and leaderboard.worth_announcing(value)
    return Placing(leaderboard, rank, is_best, value, previous)


def _rating_changes(sql: Sql, replay: str) -> list[RatingChange] | None:
    """None if the match has yet to be counted."""
    changes = []
    query = """SELECT account, unrated, rated AND NOT counted, mu, sigma, change FROM seats
        WHERE replay = ? AND place NOTNULL ORDER BY seat"""
    for account, unrated, waiting, mu, sigma, change in sql.rows(query, replay):
        if waiting:
            return None
        if change is None:
            why = unrated or (ranking.SHARED_KEY if account else ranking.GUEST_UNRATED)
            changes.append(RatingChange(unrated=why))
        else:
            changes.append(RatingChange(Skill(mu, sigma).rating, change))
    return changes


def _in_use(sql: Sql, game: str | None = None) -> list[Leaderboard]:
    found, key = [], ""
    headings = dict(sql.execute("SELECT board, heading FROM headings WHERE heading != ''"))
    # Hopping along the index, where DISTINCT would read every score.
    while key := sql.row("SELECT min(board) FROM scores WHERE board > ?", key)[0]:
        found.append(Leaderboard.from_key(key, headings.get(key, "")))
    found = [each for each in found if game in (None, each.game)]
    return sorted(found, key=lambda each: each.daily or "~", reverse=True)


def _top(
    sql: Sql,
    leaderboard: Leaderboard,
    account: str | None,
    limit: int,
    offset: int = 0,
    best: bool = False,
) -> list[Score]:
    """One player's scores, or everybody's, or with `best` each player's best."""
    page = f"SELECT replay, account, merit, played FROM {_scores(account, best)} {_ORDER}"
    query = f"""SELECT replay, CASE WHEN alias ISNULL THEN games.name ELSE players.name END,
            merit, score, level, ms, page.played
        FROM ({page} LIMIT :n OFFSET :skip) AS page
            JOIN games USING (replay, account) LEFT JOIN players USING (account)
        ORDER BY merit DESC, page.played, replay"""
    rows = sql.rows(query, key=leaderboard.key, account=account, n=limit, skip=offset)
    return [Score(id, name, leaderboard.merit(merit), *rest) for id, name, merit, *rest in rows]


def _figures_of(sql: Sql, replay: str) -> dict[str, str]:
    row = sql.row("SELECT figures FROM details WHERE replay = ?", replay)
    return json.loads(row[0]) if row else {}


def _latest(
    sql: Sql, leaderboard: Leaderboard, account: str, limit: int
) -> list[tuple[float, int, str]]:
    own = "SELECT played, merit, replay FROM {} WHERE board = :key AND account = :account"
    query = f"{own.format('scores')} UNION ALL {own.format('attempt_scores')}"
    values = {"key": leaderboard.key, "account": account, "limit": limit}
    return sql.rows(f"{query} ORDER BY played DESC LIMIT :limit", **values)


def _played_by(sql: Sql, account: str) -> list[Leaderboard]:
    found = {each for each in _in_use(sql) if not each.daily and _top(sql, each, account, 1)}
    query = """SELECT DISTINCT board, heading FROM attempt_scores LEFT JOIN headings USING (board)
        WHERE account = ?"""
    found |= {Leaderboard.from_key(key, label or "") for key, label in sql.rows(query, account)}
    return sorted(found, key=lambda each: each.key)


def _scores(account: str | None, best: bool) -> str:
    """What follows FROM, to choose the scores on the leaderboard `:key`."""
    table = "best_scores" if best else "scores"  # triggers keep the one up with the other
    return f"{table} WHERE board = :key" + ("" if account is None else " AND account = :account")

"""Leaderboards. A score's merit is its value, or minus its time, so more is always better."""

from typing import NamedTuple

from ttycade.engine.options import Setup
from ttycade.engine.resolve import mode_named
from ttycade.engine.spec import GameSpec
from ttycade.graphics.text import duration
from ttycade.store.database import Sql


class Leaderboard(NamedTuple):
    game: str
    mode: str
    difficulty: str
    ranking: str
    daily: str = ""

    @property
    def key(self) -> str:
        return "\t".join(self)

    @property
    def title(self) -> str:
        by = "" if self.ranking in ("score", "time") else f"by {self.ranking}"
        return ", ".join(
            filter(None, (self.mode, self.difficulty, by, self.daily and f"daily {self.daily}"))
        )

    def merit(self, value: int) -> int:
        """From a value to its merit, and back."""
        return -value if self.ranking == "time" else value

    def text(self, value: float) -> str:
        return duration(round(value), precise=True) if self.ranking == "time" else f"{value:.0f}"


class Score(NamedTuple):
    replay: str
    name: str
    value: int
    score: int
    level: int | None
    ms: int
    played: float


class Standings(NamedTuple):
    scores: list[Score]
    records: int
    average: float


class Placing(NamedTuple):
    board: Leaderboard
    rank: int
    personal_best: bool


def boards_for(spec: GameSpec, setup: Setup, daily: str | None = None) -> list[Leaderboard]:
    difficulty = str(setup.options.get("difficulty", ""))
    rankings = mode_named(spec, setup.mode).rankings
    return [Leaderboard(spec.id, setup.mode, difficulty, name, daily or "") for name in rankings]


def in_use(sql: Sql, game: str | None = None) -> list[Leaderboard]:
    """The boards that have a score: the all-time ones, then the daily ones, newest first."""
    boards, key = [], ""
    # Hopping along the index, where DISTINCT would read every score.
    while key := sql.execute("SELECT min(board) FROM scores WHERE board > ?", [key]).fetchone()[0]:
        boards.append(Leaderboard(*key.split("\t")))
    boards = [board for board in boards if game in (None, board.game)]
    return sorted(boards, key=lambda board: board.daily or "~", reverse=True)


def played_by(sql: Sql, account: str) -> list[Leaderboard]:
    return [board for board in in_use(sql) if not board.daily and top(sql, board, account, 1)]


def top(
    sql: Sql, board: Leaderboard, account: str | None, limit: int, offset: int = 0
) -> list[Score]:
    where, values = _of(board, account)
    rows = sql.execute(
        f"""SELECT replay, name, merit, score, level, ms, best.played FROM (
                SELECT replay, account, merit, played FROM scores WHERE {where}
                ORDER BY merit DESC, played, replay LIMIT ? OFFSET ?
            ) AS best JOIN games USING (replay, account)
            ORDER BY merit DESC, best.played, replay""",
        (*values, limit, offset),
    )
    return [Score(replay, name, board.merit(merit), *rest) for replay, name, merit, *rest in rows]


def standings(
    sql: Sql, board: Leaderboard, account: str | None, limit: int, offset: int = 0
) -> Standings:
    where, values = _of(board, account)
    query = f"SELECT count(*), avg(merit) FROM scores WHERE {where}"
    records, average = sql.execute(query, values).fetchone()
    return Standings(top(sql, board, account, limit, offset), records, board.merit(average or 0))


def history(sql: Sql, board: Leaderboard, account: str, limit: int) -> list[tuple[float, int]]:
    """A player's latest results, as dates and values, oldest first."""
    where, values = _of(board, account)
    query = f"SELECT played, merit FROM scores WHERE {where} ORDER BY played DESC LIMIT ?"
    return sorted((at, board.merit(merit)) for at, merit in sql.execute(query, (*values, limit)))


def placing(sql: Sql, board: Leaderboard, replay: str) -> Placing | None:
    """Of equal scores, the earlier stands higher."""
    query = "SELECT account, merit, played FROM scores WHERE replay = ? AND board = ?"
    if not (row := sql.execute(query, (replay, board.key)).fetchone()):
        return None
    account, merit, played = row

    count = "SELECT count(*) FROM scores WHERE board = :board AND merit"
    query = f"SELECT ({count} > :merit) + ({count} = :merit AND (played, replay) <= (:at, :id))"
    values = {"board": board.key, "merit": merit, "at": played, "id": replay}
    (rank,) = sql.execute(query, values).fetchone()
    best = top(sql, board, account, 1)[0]
    return Placing(board, rank, best.replay == replay and merit != 0)


def _of(board: Leaderboard, account: str | None) -> tuple[str, tuple[str, ...]]:
    if account is None:
        return "board = ?", (board.key,)
    return "board = ? AND account = ?", (board.key, account)

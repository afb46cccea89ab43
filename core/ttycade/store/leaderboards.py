"""The queries of the leaderboards."""

from ttycade.ranking import Leaderboard
from ttycade.store.database import Sql
from ttycade.store.records import Placing, Score, Standings


def in_use(sql: Sql, game: str | None = None) -> list[Leaderboard]:
    """The leaderboards that have a score: the all-time ones, then the daily ones, newest first."""
    leaderboards, key = [], ""
    # Hopping along the index, where DISTINCT would read every score.
    while key := sql.execute("SELECT min(board) FROM scores WHERE board > ?", [key]).fetchone()[0]:
        leaderboards.append(Leaderboard(*key.split("\t")))
    leaderboards = [leaderboard for leaderboard in leaderboards if game in (None, leaderboard.game)]
    return sorted(leaderboards, key=lambda leaderboard: leaderboard.daily or "~", reverse=True)


def played_by(sql: Sql, account: str) -> list[Leaderboard]:
    return [
        leaderboard
        for leaderboard in in_use(sql)
        if not leaderboard.daily and top(sql, leaderboard, account, 1)
    ]


def top(
    sql: Sql, leaderboard: Leaderboard, account: str | None, limit: int, offset: int = 0
) -> list[Score]:
    where, values = _of(leaderboard, account)
    rows = sql.execute(
        f"""SELECT replay, name, merit, score, level, ms, best.played FROM (
                SELECT replay, account, merit, played FROM scores WHERE {where}
                ORDER BY merit DESC, played, replay LIMIT ? OFFSET ?
            ) AS best JOIN games USING (replay, account)
            ORDER BY merit DESC, best.played, replay""",
        (*values, limit, offset),
    )
    return [
        Score(replay, name, leaderboard.merit(merit), *rest) for replay, name, merit, *rest in rows
    ]


def standings(
    sql: Sql, leaderboard: Leaderboard, account: str | None, limit: int, offset: int = 0
) -> Standings:
    where, values = _of(leaderboard, account)
    query = f"SELECT count(*), avg(merit) FROM scores WHERE {where}"
    records, average = sql.execute(query, values).fetchone()
    return Standings(
        top(sql, leaderboard, account, limit, offset), records, leaderboard.merit(average or 0)
    )


def history(
    sql: Sql, leaderboard: Leaderboard, account: str, limit: int
) -> list[tuple[float, int]]:
    """A player's latest results, as dates and values, oldest first."""
    where, values = _of(leaderboard, account)
    query = f"SELECT played, merit FROM scores WHERE {where} ORDER BY played DESC LIMIT ?"
    return sorted(
        (at, leaderboard.merit(merit)) for at, merit in sql.execute(query, (*values, limit))
    )


def placing(sql: Sql, leaderboard: Leaderboard, replay: str) -> Placing | None:
    """Of equal scores, the earlier stands higher."""
    query = "SELECT account, merit, played FROM scores WHERE replay = ? AND board = ?"
    if not (row := sql.execute(query, (replay, leaderboard.key)).fetchone()):
        return None
    account, merit, played = row

    count = "SELECT count(*) FROM scores WHERE board = :board AND merit"
    query = f"SELECT ({count} > :merit) + ({count} = :merit AND (played, replay) <= (:at, :id))"
    values = {"board": leaderboard.key, "merit": merit, "at": played, "id": replay}
    (rank,) = sql.execute(query, values).fetchone()
    best = top(sql, leaderboard, account, 1)[0]
    return Placing(leaderboard, rank, best.replay == replay and merit != 0)


def _of(leaderboard: Leaderboard, account: str | None) -> tuple[str, tuple[str, ...]]:
    if account is None:
        return "board = ?", (leaderboard.key,)
    return "board = ? AND account = ?", (leaderboard.key, account)

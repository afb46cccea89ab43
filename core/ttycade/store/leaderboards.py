"""The queries of the leaderboards. Of equal scores, the earlier stands higher."""

import json
import re
from typing import Any

from ttycade.ranking import Leaderboard
from ttycade.store.database import Sql
from ttycade.store.records import Entry, Placing, Score, Standings

LABELLED_RESULTS = 20  # the latest games whose figures are offered for plotting
_ORDER = "ORDER BY merit DESC, played, replay"


def add(sql: Sql, leaderboard: Leaderboard, entry: Entry, value: int) -> None:
    row = entry.replay, leaderboard.key, entry.account, leaderboard.merit(value), entry.played
    sql.execute("INSERT INTO scores VALUES (?, ?, ?, ?, ?)", row)
    sql.execute("REPLACE INTO headings VALUES (?, ?)", (leaderboard.key, leaderboard.heading))


def in_use(sql: Sql, game: str | None = None) -> list[Leaderboard]:
    """Those that have a score: the all-time ones, then the daily ones, newest first."""
    found, key = [], ""
    headings = dict(sql.execute("SELECT board, heading FROM headings WHERE heading != ''"))
    # Hopping along the index, where DISTINCT would read every score.
    while key := sql.execute("SELECT min(board) FROM scores WHERE board > ?", [key]).fetchone()[0]:
        found.append(Leaderboard.from_key(key, headings.get(key, "")))
    found = [each for each in found if game in (None, each.game)]
    return sorted(found, key=lambda each: each.daily or "~", reverse=True)


def played_by(sql: Sql, account: str) -> list[Leaderboard]:
    return [each for each in in_use(sql) if not each.daily and top(sql, each, account, 1)]


def top(
    sql: Sql,
    leaderboard: Leaderboard,
    account: str | None,
    limit: int,
    offset: int = 0,
    best: bool = False,
) -> list[Score]:
    """One player's scores, or everybody's, or with `best` each player's best."""
    scores, values = _scores(leaderboard, account, best)
    rows = sql.execute(
        f"""SELECT replay, CASE WHEN alias ISNULL THEN games.name ELSE players.name END,
                merit, score, level, ms, page.played
            FROM (
                SELECT replay, account, merit, played FROM {scores} {_ORDER} LIMIT :n OFFSET :skip
            ) AS page JOIN games USING (replay, account) LEFT JOIN players USING (account)
            ORDER BY merit DESC, page.played, replay""",
        values | {"n": limit, "skip": offset},
    )
    return [Score(id, name, leaderboard.merit(merit), *rest) for id, name, merit, *rest in rows]


def standings(
    sql: Sql,
    leaderboard: Leaderboard,
    account: str | None,
    limit: int,
    offset: int = 0,
    best: bool = False,
) -> Standings:
    scores, values = _scores(leaderboard, account, best)
    records, average = sql.execute(f"SELECT count(*), avg(merit) FROM {scores}", values).fetchone()
    page = top(sql, leaderboard, account, limit, offset, best)
    return Standings(page, records, leaderboard.merit(average or 0))


def placing(sql: Sql, leaderboard: Leaderboard, replay: str) -> Placing | None:
    query = "SELECT account, merit, played FROM scores WHERE replay = ? AND board = ?"
    if not (row := sql.execute(query, (replay, leaderboard.key)).fetchone()):
        return None
    account, merit, played = row

    count = "SELECT count(*) FROM scores WHERE board = :key AND merit"
    query = f"SELECT ({count} > :merit) + ({count} = :merit AND (played, replay) <= (:at, :id))"
    values = {"key": leaderboard.key, "merit": merit, "at": played, "id": replay}
    (rank,) = sql.execute(query, values).fetchone()
    own, value = top(sql, leaderboard, account, 2), leaderboard.merit(merit)
    previous = next((score.value for score in own if score.replay != replay), None)
    is_best = own[0].replay == replay and leaderboard.worth_announcing(value)
    return Placing(leaderboard, rank, is_best, value, previous)


def history(
    sql: Sql, leaderboard: Leaderboard, account: str, limit: int, figure: str | None = None
) -> list[tuple[float, float]]:
    """A player's latest results, as dates and values, oldest first."""
    latest = _latest(sql, leaderboard, account, limit)
    if figure is None:
        return sorted((at, leaderboard.merit(merit)) for at, merit, _ in latest)
    texts = ((at, figures_of(sql, replay).get(figure, "")) for at, _, replay in latest)
    return sorted((at, number) for at, text in texts if (number := _number(text)) is not None)


def figure_labels(sql: Sql, leaderboard: Leaderboard, account: str) -> list[str]:
    """Those of a player's figures that are numbers."""
    latest = _latest(sql, leaderboard, account, LABELLED_RESULTS)
    figures = (figure for *_, replay in latest for figure in figures_of(sql, replay).items())
    return list(dict.fromkeys(label for label, text in figures if _number(text) is not None))


def figures_of(sql: Sql, replay: str) -> dict[str, str]:
    row = sql.execute("SELECT figures FROM details WHERE replay = ?", [replay]).fetchone()
    return json.loads(row[0]) if row else {}


def _latest(
    sql: Sql, leaderboard: Leaderboard, account: str, limit: int
) -> list[tuple[float, int, str]]:
    scores, values = _scores(leaderboard, account, False)
    query = f"SELECT played, merit, replay FROM {scores} ORDER BY played DESC LIMIT :n"
    return sql.execute(query, values | {"n": limit}).fetchall()


def _number(text: str) -> float | None:
    """Of a figure such as "2.15", "1,200", "87%" or "1:02.50". A time is in seconds."""
    if not (
        match := re.fullmatch(r"(-?(?:[0-9]{1,9}:){0,2}[0-9][0-9,]{0,24}(?:\.[0-9]+)?)%?", text)
    ):
        return None
    parts = match[1].replace(",", "").split(":")
    return float(sum(float(part) * 60**power for power, part in enumerate(reversed(parts))))


def _scores(
    leaderboard: Leaderboard, account: str | None, best: bool
) -> tuple[str, dict[str, Any]]:
    """What follows FROM, and its values."""
    table = "best_scores" if best else "scores"  # triggers keep the one up with the other
    whose = "" if account is None else " AND account = :account"
    return f"{table} WHERE board = :key{whose}", {"key": leaderboard.key, "account": account}

"""Games for several players: who sat where, head-to-head records, and ratings.

A rating depends on every earlier match. So a match is first stored as not counted, and `count`
takes such matches in the order of their dates. Any change to the past starts that game afresh.
"""

from collections.abc import Collection
from typing import NamedTuple

from ttycade.store.database import Sql
from ttycade.store.records import HeadToHead, Rating, SeatResult

BATCH = 200  # matches counted in one transaction
FIRST_RATING, POINTS = 1000, 40  # a newcomer's rating, and its points for each of openskill's
_NAME = "coalesce((SELECT name FROM players WHERE account = {0}.account), {0}.name)"


class MatchResult(NamedTuple):
    game: str
    played: float
    rated: bool
    seats: list[SeatResult]


def replace(sql: Sql, replay: str, match: MatchResult | None) -> None:
    """Store a match in place of what was known of it. None removes it."""
    columns = "replay, seat, account, name, place, game, played, rated"
    old = sql.execute(f"SELECT {columns} FROM seats WHERE replay = ?", [replay]).fetchall()
    new = [(replay, n, *seat, *match[:3]) for n, seat in enumerate(match.seats)] if match else []
    if old == new:
        return
    query = "SELECT game FROM seats WHERE replay = ? AND counted"
    changed = {game for (game,) in sql.execute(query, [replay])}
    if match and match.rated:
        query = """SELECT game FROM seats
            WHERE rated AND counted = 1 AND game = ? AND played >= ? LIMIT 1"""
        changed |= {game for (game,) in sql.execute(query, match[:2])}
    for game in changed:
        sql.execute("DELETE FROM ratings WHERE game = ?", [game])
        sql.execute("UPDATE seats SET counted = 0 WHERE rated AND counted = 1 AND game = ?", [game])
    sql.execute("DELETE FROM seats WHERE replay = ?", [replay])
    sql.executemany(f"INSERT INTO seats ({columns}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)", new)


def seats_of(sql: Sql, replay: str) -> list[SeatResult]:
    query = (
        f"SELECT account, {_NAME.format('seats')}, place FROM seats WHERE replay = ? ORDER BY seat"
    )
    return [SeatResult(*row) for row in sql.execute(query, [replay])]


def head_to_head(sql: Sql, account: str) -> list[HeadToHead]:
    """Guests and bots are told apart by name. The most frequent opponent comes first."""
    rows = sql.execute(
        f"""SELECT own.game, {_NAME.format("other")},
            sum(own.place < other.place), sum(own.place > other.place), sum(own.place = other.place)
        FROM seats AS own JOIN seats AS other USING (replay)
        WHERE own.account = :account AND other.account != :account AND own.place NOTNULL
        GROUP BY own.game, other.account, CASE other.account WHEN '' THEN other.name END
        ORDER BY count(*) DESC, 1, 2""",
        {"account": account},
    )
    return [HeadToHead(*row) for row in rows]


def uncounted(sql: Sql) -> list[tuple[str, str]]:
    """The next few matches to count, as games and replays."""
    query = """SELECT DISTINCT game, played, replay FROM seats WHERE rated AND counted = 0
        ORDER BY game, played, replay LIMIT ?"""
    return [(game, replay) for game, _, replay in sql.execute(query, [BATCH])]


def count(sql: Sql) -> None:
    from openskill.models import PlackettLuce

    model = PlackettLuce()
    query = "SELECT mu, sigma, matches FROM ratings WHERE game = ? AND account = ?"
    for game, replay in uncounted(sql):
        places = {s.account: s.place or 0 for s in reversed(seats_of(sql, replay)) if s.account}
        before = [
            sql.execute(query, (game, account)).fetchone() or (model.mu, model.sigma, 0)
            for account in places
        ]
        teams = [[model.rating(mu, sigma)] for mu, sigma, _ in before]
        after = model.rate(teams, ranks=list(places.values()))
        for account, (skill,), (*_, matches) in zip(places, after, before, strict=True):
            rating = FIRST_RATING + round(POINTS * skill.ordinal())
            row = game, account, skill.mu, skill.sigma, rating, matches + 1
            sql.execute("REPLACE INTO ratings VALUES (?, ?, ?, ?, ?, ?)", row)
        sql.execute("UPDATE seats SET counted = 1 WHERE replay = ?", [replay])


def ratings(sql: Sql, game: str, limit: int, offset: int = 0) -> list[Rating]:
    rows = sql.execute(
        """SELECT account, coalesce(name, account), rating, matches
        FROM ratings LEFT JOIN players USING (account)
        WHERE game = ? ORDER BY rating DESC, account LIMIT ? OFFSET ?""",
        (game, limit, offset),
    )
    return [Rating(*row) for row in rows]


def ratings_of(sql: Sql, accounts: Collection[str]) -> dict[tuple[str, str], int]:
    query = "SELECT game, rating FROM ratings WHERE account = ?"
    return {
        (account, game): rating
        for account in accounts
        for game, rating in sql.execute(query, [account])
    }

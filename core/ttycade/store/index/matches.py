"""Matches in the index: who sat where, and each player's rating after each.

A rating follows from the player's previous match. So a match that is added or removed marks its
players' next matches as not counted, and `count` takes those in the order of their dates. The
table of ratings changes only when a player's last match has been counted.
"""

from ttycade.store.database import Sql
from ttycade.store.index import ratings
from ttycade.store.index.ratings import Skill
from ttycade.store.results import MatchResult, Seat
from ttycade.store.ssh_keys import proved_keys_of

BATCH = 50  # matches counted in one transaction
_OWN = "FROM seats INDEXED BY seats_in_order WHERE rated AND account = ? AND game = ?"
_LAST = "ORDER BY played DESC, replay DESC LIMIT 1"


def stored(sql: Sql, replay: str) -> MatchResult | None:
    query = """SELECT game, played, unrated, head_to_head, account, name, place, same_key, team
        FROM seats WHERE replay = ? ORDER BY seat"""
    rows = sql.rows(query, replay)
    seats = [Seat(*row[4:]) for row in rows]
    return MatchResult._make((*rows[0][:3], bool(rows[0][3]), seats)) if rows else None


def replace(sql: Sql, replay: str, match: MatchResult | None) -> None:
    """Store a match in place of what was known of it. None removes it."""
    if stored(sql, replay) == match:
        return
    query = "SELECT account, game, played, replay FROM seats WHERE replay = ? AND rated"
    were_rated = sql.rows(query, replay)
    sql.execute("DELETE FROM seats WHERE replay = ?", [replay])
    if match:
        for number, seat in enumerate(match.seats):
            rated = bool(seat.account and seat.place and not match.unrated)
            sql.execute(
                """INSERT INTO seats (replay, seat, account, name, place, same_key, team, game,
                    played, unrated, head_to_head, rated)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                (replay, number, *seat, *match[:4], rated),
            )
    for row in were_rated:
        _pass_on(sql, *row)


def with_shared_keys(sql: Sql, match: MatchResult) -> MatchResult:
    keys = [set(proved_keys_of(sql, seat.account)) for seat in match.seats]
    masks = [sum(1 << n for n, others in enumerate(keys) if own & others) for own in keys]
    seats = [
        seat._replace(same_key=seat.same_key | mask)
        for seat, mask in zip(match.seats, masks, strict=True)
    ]
    return match._replace(seats=seats)


def next_uncounted(sql: Sql) -> tuple[str, float, str] | None:
    """Its game, date and replay."""
    query = """SELECT game, played, replay FROM seats WHERE rated AND counted = 0
        ORDER BY game, played, replay LIMIT 1"""
    return next(iter(sql.rows(query)), None)


def drop_ratings_without_matches(sql: Sql) -> None:
    """Those that were rescued from a damaged database may have none."""
    sql.execute(
        """DELETE FROM ratings WHERE NOT EXISTS (
            SELECT 1 FROM seats WHERE rated AND account = ratings.account AND game = ratings.game
        )"""
    )


def count(sql: Sql) -> None:
    """Work out the ratings after the oldest matches that lack them, up to BATCH."""
    for _ in range(BATCH):
        if not (match := next_uncounted(sql)):
            return
        _count(sql, *match)


def _count(sql: Sql, game: str, played: float, replay: str) -> None:
    query = """SELECT account, min(seat), place, same_key, team FROM seats
        WHERE replay = ? AND rated GROUP BY account"""
    accounts, numbers, places, same_key, teams = zip(*sql.rows(query, replay), strict=True)
    query = f"SELECT mu, sigma, matches {_OWN} AND (played, replay) < (?, ?) {_LAST}"
    before = [Skill(*sql.row(query, each, game, played, replay) or ()) for each in accounts]
    after = ratings.after_match(
        before, places, lambda a, b: not same_key[a] >> numbers[b] & 1, teams
    )
    for account, old, new in zip(accounts, before, after, strict=True):
        change = None if new == old else new.rating - old.rating
        sql.execute(
            """UPDATE seats SET counted = 1, mu = ?, sigma = ?, matches = ?, change = ?
            WHERE replay = ? AND +account = ?""",
            (*new, change, replay, account),
        )
        _pass_on(sql, account, game, played, replay)


def _pass_on(sql: Sql, account: str, game: str, played: float, replay: str) -> None:
    """A player's rating has changed: recount their next match or, if there is none, list it."""
    query = f"SELECT replay {_OWN} AND (played, replay) > (?, ?) ORDER BY played, replay LIMIT 1"
    if following := sql.row(query, account, game, played, replay):
        sql.execute("UPDATE seats SET counted = 0 WHERE replay = ? AND counted", following)
        return
    query = f"SELECT counted, mu, sigma, matches {_OWN} {_LAST}"
    counted, *last = sql.row(query, account, game) or (True,)
    if counted and (skill := Skill(*last)).matches:
        sql.put("ratings", game, account, skill.mu, skill.sigma, skill.rating, skill.matches)
    elif counted:
        sql.execute("DELETE FROM ratings WHERE account = ? AND game = ?", (account, game))

"""The news that a game makes: a record that it beat, or the result of a public match."""

import time

from ttycade.engine.teams import sides
from ttycade.graphics.text import listed
from ttycade.store import news
from ttycade.store.database import Sql
from ttycade.store.news import Target
from ttycade.store.results import MatchResult, Result

FRESH_SECONDS = 7 * 86_400  # an older game is being restored or imported, and is no news


def post_record(sql: Sql, replay: str, title: str, result: Result) -> None:
    """Call it before the game's scores are indexed."""
    query = """SELECT account, name, merit FROM best_scores JOIN players USING (account)
        WHERE board = ? ORDER BY merit DESC, played, replay LIMIT 1"""
    beaten = [
        (board, value, best[0], best[1])
        for board, value in result.values.items()
        if not board.daily and (best := sql.row(query, board.key)) and board.merit(value) > best[2]
    ]
    if not beaten or not _is_fresh((entry := result.entries[0]).played):
        return
    # One event a game: a record that was somebody else's, if it took any.
    board, value, holder, name = min(beaten, key=lambda each: each[2] == entry.account)
    whose = "their own" if holder == entry.account else f"{name}'s"
    news.post(
        sql,
        f"game {replay}",
        "record",
        f"{entry.name} beat {whose} record in {title} {board.title}: {board.text(value)}",
        accounts=list(dict.fromkeys((entry.account, holder))),
        target=Target("leaderboard", board.key),
        at=entry.played,
    )


def post_match(sql: Sql, replay: str, title: str, match: MatchResult) -> None:
    """Only a match that everybody may watch. It is news if two members played, and two sides."""
    seats = sorted(match.seats, key=lambda seat: seat.place or 0)
    accounts = list(dict.fromkeys(seat.account for seat in seats if seat.account))
    if (
        len(accounts) < 2
        or len(sides([seat.team for seat in seats])) < 2
        or not _is_fresh(match.played)
    ):
        return
    first = listed([seat.name for seat in seats if seat.place == seats[0].place])
    rest = listed([seat.name for seat in seats if seat.place != seats[0].place])
    text = f"{first} beat {rest} at {title}" if rest else f"{first} finished level at {title}"
    target = Target("replay", replay)
    news.post(
        sql, f"game {replay}", "match", text, accounts=accounts, target=target, at=match.played
    )


def withdraw(sql: Sql, replay: str) -> None:
    news.withdraw(sql, f"game {replay}")


def _is_fresh(played: float) -> bool:
    return time.time() - played < FRESH_SECONDS

"""Contests in the index: who has made an attempt at each, and what it came to.

An attempt's row is made when it begins, and outlives its replay. Its state is "open", then "over",
or "removed" by the owner. Its values have a table apart, as it is on no all-time leaderboard.
"""

from dataclasses import replace
from typing import NamedTuple

from ttycade import contests
from ttycade.contests import Contest, Standing
from ttycade.ranking import Leaderboard
from ttycade.replay.records import day_in
from ttycade.store import clock, contest_files, news
from ttycade.store.database import Sql
from ttycade.store.records import Entry
from ttycade.store.results import Attempt


class Begun(NamedTuple):
    account: str
    replay: str
    over: bool


def contest(sql: Sql, contest_id: str) -> Contest | None:
    """A daily is stored only once somebody has begun it."""
    return next(iter(contests_where(sql, "id = ?", contest_id)), None)


def contests_where(sql: Sql, condition: str, *values: object) -> list[Contest]:
    texts = sql.column(f"SELECT fields FROM contests WHERE {condition}", *values)
    return list(map(contest_files.decoded, texts))


def closes(sql: Sql, contest_id: str) -> float:
    """0 if it has been settled, or is not this arcade's."""
    if found := contest(sql, contest_id):
        return 0 if found.settled else found.closes
    return contests.daily_closes(day) if (day := day_in(contest_id)) else 0


def begun(sql: Sql, contest_id: str, account: str | None) -> Begun | None:
    """The player's own attempt, or else the one that they share with another name.

    The key must have been proved under both: anybody can paste in another's public key.
    """
    query = """SELECT account, replay, state != 'open' FROM contest_attempts
        WHERE contest = :contest AND account IN (
            SELECT :account UNION
            SELECT other.account FROM keys AS own JOIN keys AS other USING (key)
            WHERE own.account = :account AND own.proved AND other.proved
        ) ORDER BY account != :account"""
    if not (row := sql.row(query, contest=contest_id, account=account or "")):
        return None
    another = row[0] != account and contest(sql, contest_id)
    return None if another and not another.shares_attempts else Begun(row[0], row[1], bool(row[2]))


def begin(sql: Sql, contest_id: str, account: str, replay: str) -> None:
    row = contest_id, account, replay, day_in(contest_id)
    sql.execute("INSERT OR IGNORE INTO contest_attempts VALUES (?, ?, ?, ?, 'open')", row)


def put(sql: Sql, entry: Entry, attempt: Attempt) -> None:
    begin(sql, attempt.contest, entry.account, entry.replay)
    for board, value in attempt.values.items():
        row = entry.replay, board.key, entry.account, board.merit(value), entry.played
        sql.put("attempt_scores", *row)
        sql.put("headings", board.key, board.heading)
    is_over = entry.status != "unfinished" or entry.unranked
    _set_state(sql, entry.replay, "over" if is_over else "open")
    if not is_over:  # if the disk held it up past the close, it has yet to be ended and counted
        sql.execute("UPDATE contests SET due = 1 WHERE id = ?", [attempt.contest])


def stored(sql: Sql, replay: str) -> Attempt | None:
    """What `put` was last given."""
    if not (row := sql.row("SELECT contest FROM contest_attempts WHERE replay = ?", replay)):
        return None
    return Attempt(row[0], values_in(sql, "attempt_scores", replay))


def values_in(sql: Sql, table: str, replay: str) -> dict[Leaderboard, int]:
    query = f"SELECT board, heading, merit FROM {table} LEFT JOIN headings USING (board)"
    values = {}
    for key, heading, merit in sql.rows(f"{query} WHERE replay = ?", replay):
        board = Leaderboard.from_key(key, heading or "")
        values[board] = board.merit(merit)
    return values


def remove(sql: Sql, replay: str) -> None:
    """The attempt is not given back. Its contest is settled again without it."""
    if attempt := stored(sql, replay):
        _set_state(sql, replay, "removed")
        sql.execute("UPDATE contests SET due = 1 WHERE id = ?", [attempt.contest])
        (account,) = sql.row("SELECT account FROM contest_attempts WHERE replay = ?", replay)
        for each in contests_where(sql, "id = ?", attempt.contest):
            for key in (each.id, each.cup, each.season):  # what it may have won
                news.withdraw_naming(sql, account, key)


def standings(sql: Sql, of: Contest) -> list[Standing]:
    query = """SELECT own.account, coalesce(name, own.account), own.replay, state = 'over', merit
        FROM contest_attempts AS own LEFT JOIN players USING (account)
            LEFT JOIN attempt_scores AS score ON score.replay = own.replay AND board = ?
        WHERE contest = ? AND state != 'removed' ORDER BY played, own.account"""
    board = of.leaderboard
    found = (
        Standing(account, name, replay, bool(over), merit and board.merit(merit))
        for account, name, replay, over, merit in sql.rows(query, board.key, of.id)
    )
    return contests.placed(of, found)


def close_if_answered(sql: Sql, challenge: Contest) -> None:
    """A challenge closes as soon as all its entrants have played or declined."""
    if challenge.entrants and challenge.is_open(now := clock.now()):
        waiting = set(filter(None, challenge.entrants)) - set(challenge.declined)
        if all((own := begun(sql, challenge.id, each)) and own.over for each in waiting):
            contest_files.save(sql, sql.paths, replace(challenge, closes=now))


def recount_season(sql: Sql, changed: Contest) -> None:
    """Its trophies are to be awarded when it has closed, even if they were before."""
    if changed.season:
        sql.put("seasons_due", changed.season, contests.season_closes(changed.season))


def forget(sql: Sql, account: str) -> None:
    """Take a removed player out of their challenges, so that the name's next owner has none."""
    for old in contests_where(
        sql, "id IN (SELECT contest FROM entrants WHERE account = ?)", account
    ):
        new = replace(
            old,
            entrants=tuple("" if each == account else each for each in old.entrants),
            declined=tuple(each for each in old.declined if each != account),
            lines={each: line for each, line in old.lines.items() if each != account},
        )
        contest_files.save(sql, sql.paths, new)
        close_if_answered(sql, new)


def _set_state(sql: Sql, replay: str, state: str) -> None:
    sql.execute("UPDATE contest_attempts SET state = ? WHERE replay = ?", (state, replay))
    for contest_id in sql.column("SELECT contest FROM contest_attempts WHERE replay = ?", replay):
        if found := contest(sql, contest_id):
            close_if_answered(sql, found)
            recount_season(sql, found)

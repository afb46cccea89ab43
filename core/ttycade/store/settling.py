"""What is done once when a contest or a season has closed: ratings, trophies and news."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from ttycade import contests
from ttycade.contests import Contest, Standing, Total
from ttycade.graphics.text import listed
from ttycade.store import clock, contest_files, news, results
from ttycade.store.database import Sql
from ttycade.store.index import attempts, matches
from ttycade.store.news import Target
from ttycade.store.results import MatchResult, Result, Seat


def next_close(sql: Sql) -> float | None:
    query = """SELECT min(closes) FROM (
        SELECT min(closes) AS closes FROM contests WHERE due
        UNION ALL SELECT min(closes) FROM seasons_due
    )"""
    closes: float | None = sql.row(query)[0]
    return closes


def due(sql: Sql) -> list[Contest]:
    """The contests to settle, oldest first."""
    return attempts.contests_where(sql, "due AND closes <= ? ORDER BY closes, id", clock.now())


def unfinished(sql: Sql, contest_id: str) -> list[str]:
    """The replays of its open attempts."""
    query = "SELECT replay FROM contest_attempts WHERE contest = ? AND state = 'open'"
    return sql.column(query, contest_id)


def settle(sql: Sql, contest_id: str, ended: Collection[str]) -> None:
    """Does nothing if another process was quicker, or if an attempt has turned up since `ended`."""
    if set(unfinished(sql, contest_id)) - set(ended):
        return
    for contest in attempts.contests_where(sql, "id = ? AND due", contest_id):
        sql.execute(
            "UPDATE contest_attempts SET state = 'over' WHERE contest = ? AND state = 'open'",
            [contest.id],
        )
        standings = attempts.standings(sql, contest)
        if contest.kind == "challenge":
            _rate(sql, contest, standings)
        contest_files.save(sql, sql.paths, replace(contest, settled=True))
        attempts.recount_season(sql, contest)
        if not contest.settled:
            announce = {"daily": _announce_daily, "challenge": _announce_challenge}
            announce.get(contest.kind, _announce_cup)(sql, contest, standings)


def award_trophies(sql: Sql) -> None:
    query = """SELECT season, closes FROM seasons_due WHERE closes <= ? AND NOT EXISTS (
        SELECT 1 FROM contests WHERE season = seasons_due.season AND due
    )"""
    for season, closes in sql.rows(query, now := clock.now()):
        sql.execute("DELETE FROM seasons_due WHERE season = ?", [season])
        sql.execute("DELETE FROM trophies WHERE season = ?", [season])
        winners = contests.trophy_winners(totals(sql, "season = ?", season))
        for each in winners:
            sql.put("trophies", each.account, season, each.place)
        if winners and now < contests.season_closes(contests.month_after(season)):
            text = f"{contests.season_name(season)} trophies: {_podium(winners)}"
            accounts, target = [each.account for each in winners], Target("contest", season)
            news.post(sql, season, "season", text, accounts=accounts, target=target, at=closes)


def totals(sql: Sql, condition: str, *values: object) -> list[Total]:
    tally = contests.Tally()
    for each in attempts.contests_where(sql, condition, *values):
        add(sql, tally, each)
    return tally.totals()


def add(sql: Sql, tally: contests.Tally, contest: Contest) -> None:
    tally.add(contest, attempts.standings(sql, contest))


def _rate(sql: Sql, challenge: Contest, standings: Sequence[Standing]) -> None:
    """It is a match among those who played, with a result like any other's but no replay."""
    match = None
    if len(standings) > 1:
        seats = [Seat(each.account, each.name, each.place) for each in standings]
        match = MatchResult(challenge.game, challenge.closes, None, True, seats)
        match = matches.with_shared_keys(sql, match)
        results.save(sql.paths, challenge.id, Result([], {}, match=match))
    else:
        sql.paths.result(challenge.id).unlink(missing_ok=True)
    matches.replace(sql, challenge.id, match)
    matches.count(sql)


def _announce_daily(sql: Sql, daily: Contest, standings: Sequence[Standing]) -> None:
    """Winning alone is no news."""
    if len(standings) > 1 and (winners := contests.winners(standings)):
        text = f"{_names(winners)} won the {daily.game_text} daily with {_value(daily, winners[0])}"
        _post(sql, daily, daily.id, text, [each.account for each in winners])


def _announce_challenge(sql: Sql, challenge: Contest, standings: Sequence[Standing]) -> None:
    """One that fewer than two played is news only to its sender."""
    news.withdraw(sql, f"{challenge.id} sent")
    game, sender = challenge.game_text, challenge.entrants[:1]
    if len(standings) < 2:
        text, target = f"Your {game} challenge closed unplayed", Target("contest", challenge.id)
        if not challenge.declined:
            about = challenge.id, "challenge closed", text
            news.post(sql, *about, audience=sender, target=target, at=challenge.closes)
        return
    first = [each for each in standings if each.place == 1]
    rest = standings[len(first) :]
    text = f"{_names(first)} {f'beat {_names(rest)}' if rest else 'drew'} in a {game} challenge"
    if rest:
        text += f", {_value(challenge, first[0])} to {_value(challenge, rest[0])}"
    _post(sql, challenge, challenge.id, text, [each.account for each in standings])


def _announce_cup(sql: Sql, last_round: Contest, _standings: Sequence[Standing]) -> None:
    cup = last_round.cup
    if not sql.row("SELECT 1 FROM contests WHERE cup = ? AND due", cup):
        best = contests.trophy_winners(totals(sql, "cup = ?", cup))
        text = f"{last_round.cup_name} has closed: {_podium(best) or 'nobody scored'}"
        _post(sql, last_round, cup, text, [each.account for each in best])


def _post(sql: Sql, contest: Contest, key: str, text: str, accounts: Sequence[str]) -> None:
    kind, target = f"{contest.kind} closed", Target("contest", key)
    news.post(sql, key, kind, text, accounts=accounts, target=target, at=contest.closes)


def _names(standings: Sequence[Standing]) -> str:
    return listed([each.name for each in standings[: contests.MOST_INVITED + 1]])


def _value(contest: Contest, standing: Standing) -> str:
    return "no result" if standing.value is None else contest.leaderboard.text(standing.value)


def _podium(best: Sequence[Total]) -> str:
    return ", ".join(f"{each.place}. {each.name}" for each in best[: 2 * contests.TROPHIES])

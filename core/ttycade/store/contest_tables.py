"""Contests as one person may see them: their standings, and which of them wait to be played."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ttycade import contests
from ttycade.contests import Contest, Standing
from ttycade.store import clock
from ttycade.store.database import Sql
from ttycade.store.index import attempts
from ttycade.store.index.attempts import Begun
from ttycade.store.players import blocked_by, name_of


@dataclass(frozen=True)
class Waiting:
    """An open contest that a player can begin, or has begun and not finished."""

    contest: Contest
    begun: bool
    sender: str
    """The name of a challenge's sender."""


@dataclass(frozen=True)
class Table:
    """A contest as one person may see it."""

    contest: Contest
    is_open: bool
    standings: list[Standing]
    own: Begun | None
    names: Mapping[str, str]
    """Of a challenge's entrants, by account."""

    @property
    def rows(self) -> list[Standing]:
        """The standings, and then the entrants of a challenge who have not begun."""
        begun = {each.account for each in self.standings}
        others = (each for each in self.names if each not in begun)
        return self.standings + [Standing(each, self.names[each], "", False) for each in others]

    def value_text(self, row: Standing) -> str:
        if row.value is not None:
            return self.contest.leaderboard.text(row.value)
        if row.finished:
            return "no result" if row.place else "has played"
        if row.account in self.contest.declined:
            return "declined"
        return "has begun" if row.replay else "to play" if self.is_open else "did not play"


@dataclass(frozen=True)
class Trophy:
    season: str
    place: int


def waiting(sql: Sql, among: Sequence[Contest], account: str) -> list[Waiting]:
    found, now, blocked = [], clock.now(), blocked_by(sql, account)
    for contest in among:
        if own := attempts.begun(sql, contest.id, account):
            waits = own.account == account and not own.over
        else:
            waits = not (contest.sender in blocked or contests.why_not_begun(contest, account, now))
        if waits:
            sender = name_of(sql, contest.sender) if contest.entrants else ""
            found.append(Waiting(contest, bool(own), sender))
    return found


def table(sql: Sql, contest: Contest, account: str | None) -> Table:
    stored, now = attempts.contest(sql, contest.id), clock.now()
    contest = stored or contest
    own, standings = attempts.begun(sql, contest.id, account), attempts.standings(sql, contest)
    if not stored:  # an older ttycade let each player choose the daily's mode
        standings = [each for each in standings if each.value is not None]
    if not contests.shows_values(contest, now, has_begun=bool(own)):
        standings.sort(key=lambda each: each.account)
        standings = [replace(each, value=None, place=None) for each in standings]
    blocked = blocked_by(sql, account or "")
    lines = contest.lines.items() if contest.admits(account) else ()
    contest = replace(contest, lines={each: line for each, line in lines if each not in blocked})
    names = {each: name_of(sql, each) for each in contest.entrants if each}
    return Table(contest, contest.is_open(now), standings, own, names)

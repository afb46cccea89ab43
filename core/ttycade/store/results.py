"""Results: what a game that counted came to, as it was judged, in a small file of its own.

A result is written once. It outlives its replay, the database, and any change to the game.
"""

import json
from typing import NamedTuple

from ttycade import files
from ttycade.ranking import Leaderboard
from ttycade.store.paths import Paths
from ttycade.store.records import DAMAGE, Entry, is_storable
from ttycade.typed import is_of_type

VERSION = 1


class Details(NamedTuple):
    """More of a finished solo game."""

    figures: dict[str, str]
    won_with: dict[str, int | str] | None
    """Its options, if a person won it."""


class Seat(NamedTuple):
    """One player of a match. A guest or a bot has the account "", and an open match no places."""

    account: str
    name: str
    place: int | None
    same_key: int = 0
    """A bit for each seat that one person could have played as well as this one: it was at the
    same keyboard, or its account had proved one of this account's SSH keys."""
    team: int = 0


class MatchResult(NamedTuple):
    game: str
    played: float
    unrated: str | None
    """Why it changes no rating."""
    head_to_head: bool
    seats: list[Seat]


class Attempt(NamedTuple):
    """A game that was begun as its player's one attempt at a contest."""

    contest: str
    values: dict[Leaderboard, int]
    """By the all-time leaderboards of its set-up, though it is on none of them."""


class Result(NamedTuple):
    """All that the index holds of one game."""

    entries: list[Entry]
    values: dict[Leaderboard, int]
    attempt: Attempt | None = None
    details: Details | None = None
    match: MatchResult | None = None

    @property
    def accounts(self) -> dict[str, str]:
        """Those who played, with their names."""
        players = (*self.entries, *(self.match.seats if self.match else ()))
        return {each.account: each.name for each in players if each.account}

    @property
    def counted(self) -> bool:
        """Whether it ended on a leaderboard, in a contest or in a head-to-head record."""
        if self.attempt and any(entry.status == "finished" for entry in self.entries):
            return True
        match = self.match
        return bool(self.values or (match and match.head_to_head and match.seats[0].place))

    def without(self, account: str) -> "Result | None":
        """With that player's seat made a guest's. None if nobody else has a part in it."""
        if not (self.match and set(self.accounts) - {account}):
            return None
        seats = [s._replace(account="") if s.account == account else s for s in self.match.seats]
        entries = [entry for entry in self.entries if entry.account != account]
        return self._replace(entries=entries, match=self.match._replace(seats=seats))


def save(paths: Paths, replay: str, result: Result) -> None:
    details, match, attempt = result.details, result.match, result.attempt
    fields = {
        "version": VERSION,
        "entries": [entry.row for entry in result.entries],
        "values": _rows(result.values),
        "attempt": attempt and (attempt.contest, _rows(attempt.values)),
        "details": details,
        "match": match,
    }
    paths.results.mkdir(exist_ok=True)
    files.replace(paths.result(replay), json.dumps(fields, separators=(",", ":")).encode())


def load(paths: Paths, replay: str) -> Result | None:
    """None if there is none, or it is damaged: the index or the replay then gives it again."""
    try:
        fields = json.loads(paths.result(replay).read_bytes())
        details, match = fields["details"], fields["match"] and MatchResult(*fields["match"])
        result = Result(
            [Entry(*row) for row in fields["entries"]],
            _values(fields["values"]),
            Attempt(attempt[0], _values(attempt[1])) if (attempt := fields["attempt"]) else None,
            details and Details(*details),
            match and match._replace(seats=[Seat(*seat) for seat in match.seats]),
        )
    except (FileNotFoundError, *DAMAGE):
        return None
    is_whole = is_of_type(result, Result, is_storable) and (not result.match or result.match.seats)
    return result if is_whole and all(entry.replay == replay for entry in result.entries) else None


def _rows(values: dict[Leaderboard, int]) -> list[tuple[str, str, int]]:
    return [(each.key, each.heading, value) for each, value in values.items()]


def _values(rows: list[tuple[str, str, int]]) -> dict[Leaderboard, int]:
    return {Leaderboard.from_key(key, heading): value for key, heading, value in rows}


def every_id(paths: Paths) -> list[str]:
    return [path.stem for path in paths.results.glob("*.json")]

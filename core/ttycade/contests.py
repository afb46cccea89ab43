"""The rules of contests: who may enter and see one, who wins it, and what that pays.

A contest is a game, its options, a hidden seed, who may enter, and a closing time. Each entrant has
one attempt. A daily is for everybody, a challenge is for named people, and a cup is several
contests with their points added. Times are seconds since 1970, and days and months are in UTC.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from typing import Literal

from ttycade import ranking
from ttycade.engine.resolve import is_against_clock, mode_named, player_counts, resolve
from ttycade.engine.spec import GameSpec, Mode
from ttycade.errors import UserError
from ttycade.graphics.text import relative_time
from ttycade.ranking import Leaderboard
from ttycade.replay.records import daily_id

Kind = Literal["daily", "challenge", "cup"]
HOUR, DAY = 3600, 86_400
DAILY_OVERTIME = HOUR  # to finish in, after its day
CHALLENGE_DAYS, CUP_DAYS, MOST_CUP_DAYS = 3, 7, 90
MOST_INVITED, MOST_UNANSWERED, MOST_ROUNDS = 5, 8, 6
MOST_CHARACTERS, MOST_CUP_CHARACTERS = 120, 30  # of a line of text, and of a cup's name
FULL_POINTS, BEST_DAYS, TROPHIES = 100, 20, 3
GUEST_CHALLENGE = "guests cannot send a challenge: register under Player, in the main menu"


@dataclass(frozen=True)
class Contest:
    """Everything but its seed, which the store derives from its id."""

    id: str
    kind: Kind
    game_title: str
    options: Mapping[str, str]
    """With the mode, and without those that each player brings along."""
    leaderboard: Leaderboard
    """The all-time one of the same set-up and the mode's first ranking, which decides."""
    opens: float
    closes: float
    entrants: tuple[str, ...] = ()
    """The accounts in a challenge, and first its sender's. One that was removed is ""."""
    declined: tuple[str, ...] = ()
    lines: Mapping[str, str] = field(default_factory=dict)
    """What the entrants of a challenge have said, by account."""
    cup: str = ""
    """The id of the cup that it is a round of."""
    cup_name: str = ""
    round: int = 0
    settled: bool = False
    """It has closed, its attempts have been ended, and its result has been rated and announced."""

    @property
    def game(self) -> str:
        return self.leaderboard.game

    @property
    def mode(self) -> str:
        return self.options["mode"]

    @property
    def sender(self) -> str:
        """A challenge's. It is empty in any other contest."""
        return self.entrants[0] if self.entrants else ""

    @property
    def game_text(self) -> str:
        """Such as "Tetris sprint-20"."""
        difficulty = f", {self.leaderboard.difficulty}" if self.leaderboard.difficulty else ""
        return f"{self.game_title} {self.leaderboard.mode}{difficulty}"

    @property
    def name(self) -> str:
        """What kind of contest it is, for a heading."""
        return f"{self.cup_name}, round {self.round}" if self.cup else self.kind.capitalize()

    @property
    def day(self) -> str:
        return day_of(self.opens)

    @property
    def season(self) -> str:
        """The month in which it pays points. A challenge pays none."""
        return {"daily": self.day, "cup": day_of(self.closes), "challenge": ""}[self.kind][:7]

    @property
    def last_start(self) -> float:
        """No attempt begins after this."""
        return self.closes - (DAILY_OVERTIME if self.kind == "daily" else 0)

    @property
    def shares_attempts(self) -> bool:
        """Whether names that share an SSH key have one attempt between them.

        If they are a challenge's only entrants, it is not rated and nobody else is cheated.
        """
        return len(self.entrants) != 2

    def is_open(self, now: float) -> bool:
        return now < self.closes and not self.settled

    def closing_text(self, now: float) -> str:
        if self.is_open(now):  # a daily's last hour is only for finishing
            closes = self.last_start if now < self.last_start else self.closes
            return f"closes {relative_time(closes, now)}"
        return f"closed {relative_time(min(self.closes, now), now)}"

    def admits(self, account: str | None) -> bool:
        return bool(account) and (self.kind != "challenge" or account in self.entrants)

    def is_known_to(self, account: str | None, now: float) -> bool:
        return self.kind != "challenge" or self.admits(account) or not self.is_open(now)


@dataclass(frozen=True)
class Standing:
    """One player's attempt, and where it stands."""

    account: str
    name: str
    replay: str
    finished: bool
    value: int | None = None
    """None if it has no result, or if that is hidden."""
    place: int | None = None
    points: float = 0.0


@dataclass(frozen=True)
class Total:
    """A player's points in a cup or a season."""

    account: str
    name: str
    place: int
    points: float
    played: int


def is_challenge(contest_id: str | None) -> bool:
    return bool(contest_id and contest_id.startswith("challenge-"))


def day_of(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).date().isoformat()


def start_of(day: str) -> float:
    return datetime.fromisoformat(day).replace(tzinfo=UTC).timestamp()


def daily_closes(day: str) -> float:
    return start_of(day) + DAY + DAILY_OVERTIME


def month_after(season: str, months: int = 1) -> str:
    year, month = divmod(int(season[:4]) * 12 + int(season[5:]) - 1 + months, 12)
    return f"{year}-{month + 1:02}"


def season_closes(season: str) -> float:
    """With its last daily."""
    return start_of(f"{month_after(season)}-01") + DAILY_OVERTIME


def season_name(season: str) -> str:
    return f"{date.fromisoformat(f'{season}-01'):%B %Y}"


def ranked_modes(spec: GameSpec) -> list[Mode]:
    """Those that a contest can be held in."""
    return [mode for mode in spec.modes if mode.rankings and 1 in player_counts(spec, mode)]


def usual_mode(spec: GameSpec) -> str:
    return (ranked_modes(spec) or spec.modes)[0].name


def new(
    contest_id: str,
    kind: Kind,
    spec: GameSpec,
    options: Mapping[str, object],
    opens: float,
    closes: float,
) -> Contest:
    """Raises UserError unless the set-up is a ranked one."""
    setup = resolve(spec, 0, 1, options)
    if why := ranking.why_setup_unranked(spec, setup):
        raise UserError(f"a {kind} needs a ranked set-up, and {why}")
    personal = {each.name for each in mode_named(spec, setup.mode).options if each.personal}
    shared = {name: str(value) for name, value in setup.options.items() if name not in personal}
    leaderboard = ranking.leaderboards_for(spec, setup)[0]
    return Contest(contest_id, kind, spec.title, shared, leaderboard, opens, closes)


def daily(spec: GameSpec, day: str) -> Contest | None:
    """A game turns through its modes against the clock, which are short. Any other has its first.

    None if it has no ranked mode.
    """
    modes = ranked_modes(spec)
    if not (modes := [mode for mode in modes if is_against_clock(spec, mode)] or modes[:1]):
        return None
    options = {"mode": modes[date.fromisoformat(day).toordinal() % len(modes)].name}
    return new(daily_id(spec.id, day), "daily", spec, options, start_of(day), daily_closes(day))


def why_not_begun(contest: Contest, account: str | None, now: float) -> str | None:
    """Why somebody who has made no attempt cannot begin one."""
    if not contest.admits(account):
        return f"guests cannot enter a {contest.kind}: register under Player, in the main menu"
    if not contest.is_open(now) or now >= contest.last_start:
        return f"that {contest.kind} has closed: contest {contest.id} shows its standings"
    return "you have declined that challenge" if account in contest.declined else None


def shows_values(contest: Contest, now: float, *, has_begun: bool) -> bool:
    """Or somebody could take on only the challenges that they expect to win."""
    return contest.kind != "challenge" or has_begun or not contest.is_open(now)


def placed(contest: Contest, attempts: Iterable[Standing]) -> list[Standing]:
    """Best first. Equal values share a place, and those with no result share the last."""

    def order(each: Standing) -> tuple[bool, bool, int]:
        return not each.finished, each.value is None, -contest.leaderboard.merit(each.value or 0)

    ordered = sorted(attempts, key=order)
    best = next((each.value for each in ordered if each.value and each.value > 0), 0)
    found, places = [], dict[tuple[bool, bool, int], int]()
    for number, each in enumerate(ordered, 1):
        if each.finished:
            place, paid = places.setdefault(order(each), number), points(contest, each.value, best)
            each = Standing(each.account, each.name, each.replay, True, each.value, place, paid)
        found.append(each)
    return found


def points(contest: Contest, value: int | None, best: int) -> float:
    if value is None or value <= 0 or contest.kind == "challenge":
        return 0.0
    return FULL_POINTS * (best / value if contest.leaderboard.lowest_first else value / best)


def winners(standings: Iterable[Standing]) -> list[Standing]:
    return [each for each in standings if each.place == 1 and each.value is not None]


class Tally:
    """Each player's best twenty days of dailies, and all their rounds of cups."""

    def __init__(self) -> None:
        self._days = defaultdict[str, dict[str, float]](dict)
        self._rounds = defaultdict[str, float](float)
        self._names, self._played = dict[str, str](), Counter[str]()

    def add(self, contest: Contest, standings: Iterable[Standing]) -> None:
        day = contest.day
        for each in standings:
            if each.finished:
                self._names[each.account] = each.name
                self._played[each.account] += 1
                if contest.cup:
                    self._rounds[each.account] += each.points
                else:
                    days = self._days[each.account]
                    days[day] = days.get(day, 0.0) + each.points

    def totals(self) -> list[Total]:
        """Best first."""
        sums = {account: self._sum(account) for account in self._names}
        found, places = [], dict[float, int]()
        for number, each in enumerate(sorted(sums, key=lambda each: (-sums[each], each)), 1):
            place = places.setdefault(sums[each], number)
            found.append(Total(each, self._names[each], place, sums[each], self._played[each]))
        return found

    def _sum(self, account: str) -> float:
        """Rounded, so that the order of adding never breaks a tie."""
        best_days = sorted(self._days[account].values())[-BEST_DAYS:]
        return round(sum(best_days) + self._rounds[account], 6)


def trophy_winners(season: Iterable[Total]) -> list[Total]:
    return [each for each in season if each.place <= TROPHIES and each.points > 0]


def streak(days: Iterable[str], today: str) -> int:
    """`days` are those with a daily played, the latest first. Today can still be played."""
    count, wanted = 0, date.fromisoformat(today)
    for day in map(date.fromisoformat, days):
        if (wanted - day).days > (0 if count else 1):
            break
        count, wanted = count + 1, day - timedelta(days=1)
    return count

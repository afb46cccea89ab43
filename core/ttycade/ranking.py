"""Every rule on what is ranked and who may see a seed, and the words for each.

A seed gives away every piece still to come, and a replay gives away its seed. So the rules
that hide a replay are here with those that rank it.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from ttycade.engine.options import Setup
from ttycade.engine.resolve import (
    is_handicapped,
    leaderboard_mode,
    mode_named,
    rankings_of,
    teams_of,
)
from ttycade.engine.spec import GameSpec
from ttycade.engine.teams import sides
from ttycade.graphics.text import duration
from ttycade.replay.records import Header, Mark

SHORT_SEED_BYTES = 6  # exact in every JSON reader
LONG_SEED_BYTES = 16
_NUMBER = re.compile(r"(-?(?:[0-9]{1,9}:){0,2}[0-9][0-9,]{0,24}(?:\.[0-9]+)?)%?")
Status = Literal["finished", "unfinished", "abandoned", "deleted"]
"""Of a deleted game only the result is left."""

# The texts of marks.
RESTARTED = "restart"  # quit: the player gave the game up for a new one

# Why a game is unranked. These are stored in replays.
CHOSEN_SEED = "the seed was chosen"
GHOST_RACE = "it was a race with a ghost"
HINT = "a hint was used"
RETRIED = "it was retried from an earlier moment"
TAKEN_OVER = "it was taken over from a replay"
OLD_SLOT = "it was loaded from a slot that had been played past"
CUT_OFF = "it was played on after a lost connection"
FROM_A_FILE = "it was continued from a file"
NOT_KEPT = "it was played outside the arcade"
SECOND_ATTEMPT = "only the first attempt at a contest is ranked"
GUEST_DAILY = "a guest's daily game is not the one that the players have"
CONTEST_CLOSED = "it was played on after its contest had closed"
OPENED = "its replay was opened before it ended"
REOPENED = "it was continued after a restart"
INTERRUPTED_TOO_OFTEN = "it was interrupted more than three times"
RECORDS_LOST = "a full disk lost its last moves"
BOT = "a bot played"
GOAL_MISSED = "the goal was not reached"

# Why a match is not rated, besides the reasons above.
HANDICAP = "it had a handicap"
NO_RIVAL = "it had only one registered player"
COOPERATIVE = "its players were all on one side"
UNEQUAL_TEAMS = "its teams were not equal in size"
GUEST_IN_TEAMS = "a match of teams needs every player to be registered"
NOT_BEGUN = "it was forfeited before it began"
SHARED_KEY = "its players share an SSH key"
SHARED_KEYBOARD = "its players shared a keyboard"
GUEST_UNRATED = "guests have no rating"

# Why a replay cannot be seen.
MATCH_STILL_OPEN = "that match was cut short, and is hidden until its players finish it"
STILL_OPEN = "that is a ranked game, and is hidden until it ends: try again then"
IN_PLAY = "that game is being played, and is hidden until it ends: try again then"
OWN_STILL_OPEN = "that ranked game is still open, and this would show what comes next in it"
CONTEST_UNPLAYED = "that game is in an open contest: finish your own attempt, or wait for the close"
CONTEST_OPEN = "that game is in an open contest: until the close it can only be watched"


class Leaderboard(NamedTuple):
    """One ranking of one mode. A score's merit is its value, negated if less is better."""

    game: str
    mode: str
    difficulty: str
    ranking: str
    daily: str = ""
    inverted: bool = False
    """The order is not the usual one, in which less time is better, and more of anything else."""
    heading: str = ""
    """The game's own label for the ranking, if it has one."""
    rules: int = 0
    """The rules version that began it, if the game asked for new leaderboards then."""

    @staticmethod
    def from_key(key: str, heading: str) -> "Leaderboard":
        game, mode, difficulty, ranking, daily, *more = key.split("\t")
        rules = next((int(part) for part in more if part.isdigit()), 0)
        inverted = "inverted" in more
        return Leaderboard(game, mode, difficulty, ranking, daily, inverted, heading, rules)

    @property
    def key(self) -> str:
        parts = self.game, self.mode, self.difficulty, self.ranking, self.daily
        more = "inverted" if self.inverted else "", str(self.rules or "")
        return "\t".join((*parts, *filter(None, more)))

    @property
    def is_by_score_or_time(self) -> bool:
        return self.ranking in ("score", "time")

    @property
    def title(self) -> str:
        by = "" if self.is_by_score_or_time else f"by {self.heading.lower() or self.ranking}"
        daily = f"daily {self.daily}" if self.daily else ""
        rules = f"rules {self.rules}" if self.rules else ""
        return ", ".join(filter(None, (self.mode, self.difficulty, by, rules, daily)))

    @property
    def label(self) -> str:
        return self.heading or self.ranking.capitalize()

    @property
    def lowest_first(self) -> bool:
        return (self.ranking == "time") != self.inverted

    def worth_announcing(self, value: int) -> bool:
        return value != 0 or self.lowest_first

    def merit(self, value: int) -> int:
        """From a value to its merit, and back."""
        return -value if self.lowest_first else value

    def text(self, value: float) -> str:
        return duration(round(value), precise=True) if self.ranking == "time" else f"{value:.0f}"

    def gap_text(self, gap: int) -> str:
        """How far apart two results are."""
        if self.ranking == "time" and gap < 60_000:
            return f"{gap / 1000:.{2 if gap >= 10 else 3}f} s"
        return self.text(gap)


def leaderboards_for(spec: GameSpec, setup: Setup, daily: str | None = None) -> list[Leaderboard]:
    where = spec.id, leaderboard_mode(spec, setup), str(setup.options.get("difficulty", ""))
    return [
        Leaderboard(
            *where,
            each.fact,
            daily or "",
            inverted=each.lowest_first != (each.fact == "time"),
            heading="" if each.label == each.fact.capitalize() else each.label,
            rules=max((n for n in spec.new_leaderboards if n <= setup.rules_version), default=0),
        )
        for each in rankings_of(mode_named(spec, setup.mode))
    ]


def why_setup_unranked(spec: GameSpec, setup: Setup) -> str | None:
    """A leaderboard is a game, a mode and a difficulty, played alone by the usual rules."""
    if setup.players > 1:
        return "two-player games are not ranked" if setup.players == 2 else "matches are not ranked"
    if not (mode := mode_named(spec, setup.mode)).rankings:
        return f"the mode {mode.name} has no leaderboard"
    for option in mode.options:
        exempt = option.ranked or option.personal or option.name == "difficulty"
        if not exempt and setup.options[option.name] not in (option.default, *option.leaderboards):
            if setup.rules_version < spec.rules_version:  # it may have been the default then
                return f"the option {option.name} is not at today's default"
            return f"the option {option.name} was changed"
    return None


def why_unranked(spec: GameSpec, header: Header, setup: Setup) -> str | None:
    """As the game starts. `setup` is the header's, with any options that are newer than it."""
    if any(header.bots):
        return BOT
    # A contest's set-up was a ranked one when it opened, and a newer default is no change.
    reason = header.unranked or (None if header.contest else why_setup_unranked(spec, setup))
    return reason or (None if header.accounts[0] else "guests are not ranked")


@dataclass(frozen=True)
class Stakes:
    """What a game can change. Whatever shows, sends, continues or deletes a game asks this."""

    leaderboard: bool
    """It is ranked alone: on the all-time leaderboards, or else in a contest's standings."""
    contest: bool
    """It is somebody's one attempt at a contest."""
    rating: bool
    head_to_head: bool
    unranked: str | None
    """Why it is on no leaderboard, in words for the player. Every match has such a reason."""

    @property
    def counts(self) -> bool:
        return self.leaderboard or self.contest or self.rating or self.head_to_head


def stakes(spec: GameSpec, header: Header, setup: Setup, marked: str | None) -> Stakes:
    """`marked` is the reason in the replay's first `unranked` mark, if it has one."""
    unranked, spoilt = why_unranked(spec, header, setup) or marked, header.unranked or marked
    return Stakes(
        leaderboard=not unranked,
        contest=bool(header.contest and not unranked),
        rating=not why_unrated(spec, header, setup, spoilt),
        head_to_head=setup.players > 1 and any(header.accounts) and not spoilt,
        unranked=unranked,
    )


def long_seed(entropy: bytes) -> int:
    """The top bit is set, so that it is never a short one by chance."""
    return int.from_bytes(entropy[:LONG_SEED_BYTES]) | 1 << 8 * LONG_SEED_BYTES - 1


def values(
    spec: GameSpec, setup: Setup, facts: Mapping[str, Any], ms: int
) -> dict[Leaderboard, int]:
    """What a finished, ranked game scores on each leaderboard that it qualifies for."""
    rankings = rankings_of(mode_named(spec, setup.mode))
    return {
        leaderboard: ms if each.fact == "time" else facts[each.fact]
        for leaderboard, each in zip(leaderboards_for(spec, setup), rankings, strict=True)
        if facts.get("won") or not each.needs_win
    }


def why_unrated(spec: GameSpec, header: Header, setup: Setup, spoilt: str | None) -> str | None:
    """`spoilt` is the reason in the match's header or marks, if it has one."""
    if spoilt or any(header.bots):
        return spoilt or BOT
    if is_handicapped(spec, setup):
        return HANDICAP
    if mode_named(spec, setup.mode).cooperative:
        return COOPERATIVE
    if len(sizes := set(map(len, sides(teams_of(spec, setup))))) > 1:
        return UNEQUAL_TEAMS
    if sizes != {1} and not all(header.accounts):
        return GUEST_IN_TEAMS
    if len(set(filter(None, header.accounts))) < 2:
        return NO_RIVAL
    keyboards = {header.beside(seat) for seat, account in enumerate(header.accounts) if account}
    return None if len(keyboards) > 1 else SHARED_KEYBOARD


def was_restarted(marks: Sequence[Mark]) -> bool:
    return bool(marks) and (marks[-1].name, marks[-1].text) == ("quit", RESTARTED)


def status_of(header: Header, over: bool, marks: Sequence[Mark]) -> Status:
    """Only an unfinished game is offered to be continued."""
    if over:
        return "finished"
    return "abandoned" if was_restarted(marks) or all(header.bots) else "unfinished"


def is_secret(status: Status, at_stake: Stakes) -> bool:
    """Whether a stored game's replay would show its players a future that counts."""
    return status == "unfinished" and at_stake.counts


def number_in(text: str) -> float | None:
    """Of a figure such as "2.15", "1,200", "87%" or "1:02.50". A time is in seconds."""
    if not (match := _NUMBER.fullmatch(text)):
        return None
    parts = match[1].replace(",", "").split(":")
    return float(sum(float(part) * 60**power for power, part in enumerate(reversed(parts))))

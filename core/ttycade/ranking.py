"""Every rule on what is ranked and who may see a seed, and the words for each.

A seed gives away every piece still to come, and a replay gives away its seed. So the rules
that hide a replay are here with those that rank it.
"""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from ttycade.engine.options import Setup
from ttycade.engine.resolve import mode_named
from ttycade.engine.spec import GameSpec
from ttycade.graphics.text import duration
from ttycade.replay.records import Header, Mark

SEED_BYTES = 6  # exact in every JSON reader
Status = Literal["finished", "unfinished", "abandoned"]

# The texts of marks.
RESTARTED = "restart"  # quit: the player gave the game up for a new one
BY_CHOICE = "choice"  # pause: the player asked for it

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
SECOND_ATTEMPT = "only the first attempt at a daily game is ranked"
GOAL_MISSED = "the goal was not reached"

# Why a replay cannot be seen.
STILL_OPEN = "that is a ranked game, and is hidden until it ends: try again then"
IN_PLAY = "that game is being played, and is hidden until it ends: try again then"
DAILY_UNPLAYED = "that is today's daily game: play it yourself first"


class Leaderboard(NamedTuple):
    """One ranking of one mode. A score's merit is its value, negated if less is better."""

    game: str
    mode: str
    difficulty: str
    ranking: str
    daily: str = ""

    @property
    def key(self) -> str:
        return "\t".join(self)

    @property
    def title(self) -> str:
        by = "" if self.ranking in ("score", "time") else f"by {self.ranking}"
        return ", ".join(
            filter(None, (self.mode, self.difficulty, by, self.daily and f"daily {self.daily}"))
        )

    @property
    def label(self) -> str:
        return self.ranking.capitalize()

    @property
    def lowest_first(self) -> bool:
        return self.ranking == "time"

    def merit(self, value: int) -> int:
        """From a value to its merit, and back."""
        return -value if self.lowest_first else value

    def text(self, value: float) -> str:
        return duration(round(value), precise=True) if self.ranking == "time" else f"{value:.0f}"


def leaderboards_for(spec: GameSpec, setup: Setup, daily: str | None = None) -> list[Leaderboard]:
    difficulty = str(setup.options.get("difficulty", ""))
    rankings = mode_named(spec, setup.mode).rankings
    return [Leaderboard(spec.id, setup.mode, difficulty, name, daily or "") for name in rankings]


def why_setup_unranked(spec: GameSpec, setup: Setup) -> str | None:
    """A leaderboard is a game, a mode and a difficulty, played alone by the usual rules."""
    if setup.players > 1:
        return "two-player games are not ranked"
    for option in mode_named(spec, setup.mode).options:
        exempt = option.ranked or option.personal or option.name == "difficulty"
        if not exempt and setup.options[option.name] != option.default:
            return f"the option {option.name} was changed"
    return None


def why_unranked(spec: GameSpec, header: Header, setup: Setup) -> str | None:
    """As the game starts. `setup` is the header's, with any options that are newer than it."""
    if any(header.bots):
        return "a bot played"
    reason = header.unranked or why_setup_unranked(spec, setup)
    return reason or (None if header.accounts[0] else "guests are not ranked")


def values(
    leaderboards: list[Leaderboard], facts: Mapping[str, Any], ms: int
) -> dict[Leaderboard, int]:
    """What a finished, ranked game scores on each leaderboard that it qualifies for."""
    return {
        each: ms if each.ranking == "time" else facts[each.ranking]
        for each in leaderboards
        if each.ranking != "time" or facts.get("won")
    }


def status_of(over: bool, marks: list[Mark]) -> Status:
    if over:
        return "finished"
    restarted = marks and (marks[-1].name, marks[-1].text) == ("quit", RESTARTED)
    return "abandoned" if restarted else "unfinished"


def is_secret(status: Status, unranked: str | None) -> bool:
    """Whether a stored game's replay would show its player the future."""
    return status != "finished" and unranked is None


def daily_is_secret(day: str | None, today: str) -> bool:
    """Whether that day's games are hidden from those who have not had their own attempt."""
    return day == today


def pause_hides_field(spec: GameSpec, unranked: str | None) -> bool:
    """So that a pause cannot be used to think."""
    return unranked is None and spec.timed

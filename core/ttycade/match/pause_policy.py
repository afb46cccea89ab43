"""Who may stop a match, and for how long. A match is given one policy, and enforces it."""

import math
from dataclasses import dataclass
from typing import Literal

from ttycade.engine.resolve import is_against_clock, mode_named
from ttycade.engine.spec import GameSpec
from ttycade.replay.records import Header

PAUSE_SECONDS, GRACE_SECONDS = 60.0, 20.0
INTERRUPTIONS = 3


@dataclass(frozen=True)
class PausePolicy:
    pause_seconds: float = math.inf
    """For each seat, in all. With none, nothing that a seat does stops the match."""
    grace_seconds: float = math.inf
    """How long a seat may be disconnected, in all. With no limit, a lost link is one more pause."""
    interruptions: float = math.inf
    """How often a ranked game may be stopped, by anything but its host."""
    beyond: Literal["unrank", "run on"] = "unrank"


ONE_SCREEN = PausePolicy()
AGAINST_THE_CLOCK = PausePolicy(interruptions=INTERRUPTIONS)
CONTEST_AGAINST_THE_CLOCK = PausePolicy(interruptions=INTERRUPTIONS, beyond="run on")
TWO_SCREENS = PausePolicy(PAUSE_SECONDS, GRACE_SECONDS)
MANY_SCREENS = PausePolicy(0.0, GRACE_SECONDS)


def at_one_screen(spec: GameSpec, header: Header) -> PausePolicy:
    if not is_against_clock(spec, mode_named(spec, header.setup.mode)):
        return ONE_SCREEN
    return CONTEST_AGAINST_THE_CLOCK if header.contest else AGAINST_THE_CLOCK


def in_a_room(header: Header) -> PausePolicy:
    return MANY_SCREENS if header.setup.players > 2 else TWO_SCREENS

"""What a well's panel shows: first as numbers, which are cheap to compare, and then as text."""

from typing import NamedTuple

from ttycade import View
from ttycade_games.tetris.modes import ULTRA_MS, SprintWell
from ttycade_games.tetris.well import Well

Pairs = tuple[tuple[str, str], ...]
Splits = tuple[tuple[str, str, str | None], ...]

DECIDED_BY = {"sprint": "Time", "dig": "Time", "survival": "Time", "practice": "Lines"}
AGAINST_THE_CLOCK = ("sprint", "dig", "survival", "ultra")
WITH_NO_CLOCK = ("practice", "puzzle")
WITH_LEVELS = ("marathon", "master", "classic", "ladder")


class Standing(NamedTuple):
    mode: str
    score: int
    progress: int
    goal: int
    level: int
    attack: int | None
    seconds: int
    best: str

    def rows(self) -> Pairs:
        """The one that decides the mode comes first."""
        count = f"{self.progress}/{self.goal}" if self.goal else str(self.progress)
        figures = {"Score": str(self.score), "Dug" if self.mode == "dig" else "Lines": count}
        first = DECIDED_BY.get(self.mode, "Score")
        if self.mode in WITH_LEVELS:
            figures["Level"] = str(self.level)
        if self.attack is not None:
            first, figures["Attack"] = "Attack", str(self.attack)
        if self.mode not in WITH_NO_CLOCK:
            figures["Time"] = f"{self.seconds // 60}:{self.seconds % 60:02}"
        if self.best != "-":
            figures["Best"] = self.best
        return (first, figures.pop(first)), *figures.items()


def standing(well: Well, view: View) -> Standing:
    """Only a clock that matters asks for frames. The others move on with the falling piece."""
    seconds = view.beat(1000) if well.mode in AGAINST_THE_CLOCK else view.now_ms // 1000
    if well.mode == "ultra":
        seconds = max(0, ULTRA_MS // 1000 - seconds)
    attack, best = well.attack if well.battle else None, "-" if well.opponents else view.best
    progress = well.progress()
    return Standing(well.mode, well.score, progress, well.goal, well.level, attack, seconds, best)


def splits(well: Well, view: View) -> Splits:
    """Each split's label and time, and the time of the player's best game there."""
    if not isinstance(well, SprintWell):
        return ()
    best = {} if well.opponents else view.best_figures
    return tuple([(label, time, best.get(label)) for label, time in well.splits.items()])

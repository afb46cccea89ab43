"""Wells side by side, and the garbage that passes between them."""

from collections.abc import Callable, Sequence

from ttycade import Edge, Moment, Setup, SideBySide
from ttycade_games.tetris import modes, training, vintage
from ttycade_games.tetris.pieces import SIDEWAYS
from ttycade_games.tetris.well import Well

WELLS: dict[str, Callable[[Setup, int], Well]] = {
    "marathon": modes.MarathonWell,
    "sprint": modes.SprintWell,
    "ultra": modes.UltraWell,
    "dig": modes.DigWell,
    "master": modes.MasterWell,
    "survival": modes.SurvivalWell,
    "practice": training.PracticeWell,
    "puzzle": training.PuzzleWell,
    "classic": vintage.ClassicWell,
    "ladder": vintage.LadderWell,
}
NO_HOLD = ("hold", "undo")
JUDGED_BY_SCORE = ("ultra", "master")


class Battle(SideBySide[Well]):
    """Each of a player's attacks goes to the next living opponent in turn."""

    def __init__(self, wells: Sequence[Well], percents: Sequence[int]) -> None:
        super().__init__(wells, teams=[well.team for well in wells])
        self._percents = percents
        self._hundredths = [0] * len(wells)  # of a row, left over from a handicap
        self._targets = list(range(len(wells)))  # whom each seat attacked last

    def apply(self, now_ms: int, seat: int, action: str, edge: Edge) -> None:
        super().apply(now_ms, seat, action, edge)
        self._deliver(now_ms)

    def fire(self, now_ms: int) -> None:
        # Attacks leave after all the wells have had their turn, so no seat is favoured.
        super().fire(now_ms)
        self._deliver(now_ms)

    def _deliver(self, now_ms: int) -> None:
        for seat, well in enumerate(self.boards):
            if well.outgoing:
                hundredths = self._hundredths[seat] + well.outgoing * self._percents[seat]
                rows, self._hundredths[seat] = divmod(hundredths, 100)
                well.outgoing = 0
                if rows:
                    self._next_target(seat).garbage.receive(now_ms, rows)

    def _next_target(self, seat: int) -> Well:
        count, team = len(self.boards), self.boards[seat].team
        in_turn = [(self._targets[seat] + step) % count for step in range(1, count + 1)]
        opponents = [at for at in in_turn if (self.boards[at].team != team if team else at != seat)]
        self._targets[seat] = min(opponents, key=lambda other: self.boards[other].over)
        return self.boards[self._targets[seat]]


def unused_actions(setup: Setup) -> tuple[str, ...]:
    unused = {"practice": (), "puzzle": ("hold",), "classic": NO_HOLD, "ladder": NO_HOLD}
    return unused.get(setup.mode, ("undo",))


def charge_ms(setup: Setup, seat: int, action: str) -> int | None:
    return setup.number("das", seat) if action in SIDEWAYS and setup.rules_version > 1 else None


def latest_fault(game: SideBySide[Well]) -> Moment | None:
    faults = [well.finesse.latest for well in game.boards if well.finesse.latest]
    if not faults:
        return None
    at_ms, right_keys = max(faults)
    better = ", ".join(right_keys).replace("_", " ") or "a plain drop"
    return Moment(at_ms, "step", f"Finesse: try {better}")


def locks(game: SideBySide[Well]) -> tuple[tuple[int, bool], ...]:
    return tuple([(well.pieces, well.over) for well in game.boards])


def create(setup: Setup) -> SideBySide[Well]:
    seats = range(setup.players)
    is_battle = setup.mode == "marathon" and setup.players > 1
    wells = [(modes.BattleWell if is_battle else WELLS[setup.mode])(setup, seat) for seat in seats]
    for well in wells:
        well.start(str(setup.options.get("place", "")))
    if wells[0].battle:
        return Battle(wells, [setup.number("attack", seat) for seat in seats])
    return SideBySide(wells, by_score=setup.mode in JUDGED_BY_SCORE)

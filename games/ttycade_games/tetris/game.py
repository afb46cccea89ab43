"""Wells side by side, and the garbage that passes between them."""

from collections.abc import Callable

from ttycade import Edge, Setup, SideBySide
from ttycade_games.tetris.modern import ModernWell
from ttycade_games.tetris.vintage import ClassicWell, LadderWell
from ttycade_games.tetris.well import Well

WELLS: dict[str, Callable[[Setup, int], Well]] = {"classic": ClassicWell, "ladder": LadderWell}


class Battle(SideBySide[Well]):
    def apply(self, now_ms: int, seat: int, action: str, edge: Edge) -> None:
        super().apply(now_ms, seat, action, edge)
        self._deliver(now_ms)

    def fire(self, now_ms: int) -> None:
        # Attacks leave after both wells have had their turn, so neither seat is favoured.
        super().fire(now_ms)
        self._deliver(now_ms)

    def _deliver(self, now_ms: int) -> None:
        for well, other in zip(self.boards, reversed(self.boards), strict=True):
            if well.attack:
                other.garbage.receive(now_ms, well.attack)
                well.attack = 0


def create(setup: Setup) -> SideBySide[Well]:
    wells = [WELLS.get(setup.mode, ModernWell)(setup, seat) for seat in range(setup.players)]
    return Battle(wells) if wells[0].battle else SideBySide(wells, by_score=setup.mode == "ultra")

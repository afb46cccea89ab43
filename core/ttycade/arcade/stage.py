"""A game as one viewer sees it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from ttycade.config.settings import Settings
from ttycade.engine.layout import draw_game
from ttycade.engine.simulation import Simulation
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.text import shortened
from ttycade.graphics.theme import Theme
from ttycade.graphics.view import Hints, View, redraw_ms

NAME_COLUMNS = 12


@dataclass
class Stage:
    names: tuple[str, ...]
    keys: tuple[Hints, ...]
    effects: bool = True
    ghost: bool = True
    best: str = "-"

    def draw(
        self,
        canvas: Canvas,
        simulation: Simulation,
        theme: Theme,
        started: datetime,
        running_ms: int | None = None,
    ) -> int | None:
        """`running_ms` is the time now, if it is passing. Returns when to draw again unasked."""
        view = View(
            now_ms=simulation.now_ms if running_ms is None else running_ms,
            theme=theme,
            names=self.names,
            keys=self.keys,
            best=self.best,
            effects=self.effects,
            ghost=self.ghost,
            running=running_ms is not None,
            _started=started,
        )
        draw_game(simulation.spec, simulation.game, canvas, view)
        return redraw_ms(view)


def stage_for(
    settings: Settings, names: Sequence[str], keys: Sequence[Hints], tally: Sequence[int] = ()
) -> Stage:
    """Seats beyond the last of `keys` show none. Once somebody has won, names carry the tally."""
    wins = [f" ({count})" for count in tally] if any(tally) else [""] * len(names)
    shown = (shortened(n, NAME_COLUMNS - len(w)) + w for n, w in zip(names, wins, strict=True))
    return Stage(tuple(shown), (*keys, (), ())[:2], settings.on("effects"), settings.on("ghost"))

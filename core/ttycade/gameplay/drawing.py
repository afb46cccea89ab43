"""A game as one viewer sees it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from ttycade.config.settings import Settings
from ttycade.engine.game import Game
from ttycade.engine.layout import draw_game
from ttycade.engine.simulation import Simulation
from ttycade.engine.spec import GameSpec
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.text import shortened
from ttycade.graphics.theme import Theme
from ttycade.graphics.view import Hints, View

NAME_COLUMNS = 12


class Instant(NamedTuple):
    """As much of a simulation as drawing needs."""

    spec: GameSpec
    game: Game
    now_ms: int


def base_view(
    settings: Settings, names: Sequence[str], keys: Sequence[Hints], wins: Sequence[int] = ()
) -> View:
    """What stays the same from frame to frame. Seats beyond the last of `keys` show none."""
    marks = [f" ({count})" for count in wins] if any(wins) else [""] * len(names)
    shown = (shortened(n, NAME_COLUMNS - len(m)) + m for n, m in zip(names, marks, strict=True))
    return View(
        names=tuple(shown),
        keys=(*keys, *[()] * (len(names) - len(keys))),
        effects=settings.on("effects"),
        ghost=settings.on("ghost"),
    )


def draw_simulation(
    canvas: Canvas,
    simulation: Simulation | Instant,
    base: View,
    theme: Theme,
    started: datetime,
    running_ms: int | None,
) -> int | None:
    """`running_ms` is the time now, if it is passing. Returns when to draw again unasked."""
    now_ms = simulation.now_ms if running_ms is None else running_ms
    view = replace(
        base, now_ms=now_ms, theme=theme, running=running_ms is not None, started=started
    )
    draw_game(simulation.spec, simulation.game, canvas, view)
    return view.redraw_ms

"""A replay that plays along beside a live game."""

from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from ttycade import ranking
from ttycade.engine.layout import size_needed
from ttycade.engine.resolve import mode_named
from ttycade.engine.simulation import Simulation
from ttycade.gameplay.attempt_label import draw_lead
from ttycade.gameplay.drawing import NAME_COLUMNS, Instant, draw_simulation
from ttycade.graphics.canvas import Canvas, cells_of, fields_of
from ttycade.graphics.text import BLANK, shortened
from ttycade.graphics.theme import Theme
from ttycade.graphics.view import View
from ttycade.replay.timeline import Timeline


class RaceResult(NamedTuple):
    name: str
    """Of the ghost's player."""
    ghost: Simulation
    lead: int
    """Above 0 if the live player won, and below if the ghost did."""
    margin: str = ""


class Ghost:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline, header = timeline, timeline.replay.header
        self._name = shortened(f"Ghost {header.names[0]}", NAME_COLUMNS)
        self._fact = mode_named(timeline.spec, header.setup.mode).progress

    def result(self, own: Simulation) -> RaceResult:
        """The ghost plays on to its end. The mode's first ranking decides, or else its progress."""
        timeline = self._timeline
        timeline.seek(timeline.end_ms)
        games, name = (own, timeline.simulation), timeline.replay.header.names[0]
        facts = [each.game.facts()[0] for each in games]
        for leaderboard in ranking.leaderboards_for(own.spec, own.setup)[:1]:
            mine, theirs = (
                ranking.values(own.spec, own.setup, found, each.now_ms).get(leaderboard)
                for each, found in zip(games, facts, strict=True)
            )
            if mine is not None and theirs is not None:
                lead = leaderboard.merit(mine) - leaderboard.merit(theirs)
                return RaceResult(name, games[1], lead, leaderboard.gap_text(abs(lead)))
            if mine != theirs:  # only one of them reached the goal
                return RaceResult(name, games[1], 1 if theirs is None else -1)
        return RaceResult(name, games[1], facts[0][self._fact] - facts[1][self._fact])

    def seek(self, ms: int) -> None:
        self._timeline.seek(ms)

    def draw(
        self,
        canvas: Canvas,
        own: Instant,
        base: View,
        theme: Theme,
        started: datetime,
        running_ms: int | None,
    ) -> int | None:
        """Draw both games, as `draw_simulation` draws one."""
        timeline = self._timeline
        ghost_base = replace(base, names=(self._name,), keys=((),), viewers=(), best_figures={})
        ghost_ms = None if timeline.at_end else running_ms
        half = canvas.width // 2
        if size_needed(own.spec, own.game)[0] <= half:
            mine, theirs = (canvas.region(x, 0, half, canvas.height) for x in (0, half))
        else:
            mine, theirs = canvas, Canvas(canvas.width, canvas.height)
        redraws = [
            draw_simulation(mine, own, base, theme, started, running_ms),
            draw_simulation(theirs, timeline.simulation, ghost_base, theme, started, ghost_ms),
            None if ghost_ms is None else timeline.next_change_ms(),
        ]
        if mine is canvas:
            _show_through(canvas, theirs, theme)
        self._draw_lead(canvas, own, theme)
        return min((ms for ms in redraws if ms is not None), default=None)

    def _draw_lead(self, canvas: Canvas, own: Instant, theme: Theme) -> None:
        games = own.game, self._timeline.simulation.game
        mine, theirs = (game.facts()[0][self._fact] for game in games)
        draw_lead(canvas, mine - theirs, theme)


def _show_through(canvas: Canvas, ghost: Canvas, theme: Theme) -> None:
    """Where the player's field is empty and the ghost's is not, draw the ghost dimly."""
    for mine, theirs in zip(fields_of(canvas), fields_of(ghost), strict=False):
        for y, rows in enumerate(zip(cells_of(mine), cells_of(theirs), strict=False)):
            if rows[0] != rows[1]:
                for x, (own, other) in enumerate(zip(*rows, strict=False)):
                    if own == BLANK != other:
                        mine.text(x, y, "░", theme.border)

"""A live match on one screen: for its players, behind their dialogs, and for watchers."""

import math

from ttycade import ranking
from ttycade.engine.layout import size_needed
from ttycade.gameplay.drawing import draw_simulation
from ttycade.gameplay.ghost import Ghost
from ttycade.graphics import dot_matrix
from ttycade.graphics.canvas import Canvas, fields_of
from ttycade.graphics.view import View
from ttycade.match.match import COUNTDOWN_SECONDS, Match
from ttycade.match.messages import State
from ttycade.runtime.scene import Frame

COUNT_SECONDS = COUNTDOWN_SECONDS / 3


class MatchView:
    def __init__(self, match: Match, base: View, ghost: Ghost | None = None) -> None:
        self._match, self.base, self._ghost = match, base, ghost
        self._size = size_needed(match.spec, match.simulation.game)

    def size(self) -> tuple[int, int]:
        return self._size

    def notice_row(self, height: int) -> int:
        """Under the game if there is room; otherwise over its top, where less happens."""
        return height - 1 if height > self._size[1] else 0

    def update(self, now: float) -> None:
        if self._ghost:
            self._ghost.seek(self._match.clock.ms_at(now))

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        match, clock, simulation = self._match, self._match.clock, self._match.simulation
        now_ms = clock.ms_at(frame.now) if match.state is State.RUNNING else None
        draw = self._ghost.draw if self._ghost else draw_simulation
        again_ms = draw(canvas, simulation, self.base, frame.theme, match.started, now_ms)
        if again_ms is not None and again_ms < simulation.due_ms:  # or the ticker wakes us anyway
            frame.redraw_at(clock.time_of(again_ms))
        if now_ms is None and not match.over:
            for field in fields_of(canvas) or [canvas]:
                if match.state is State.COUNTDOWN:
                    self._draw_countdown(field, frame)
                elif ranking.pause_hides_field(match.spec, match.unranked):
                    field.fill(0, 0, field.width, field.height)

    def _draw_countdown(self, field: Canvas, frame: Frame) -> None:
        starts_at = self._match.clock.starts_at
        count = min(3, max(1, math.ceil((starts_at - frame.now) / COUNT_SECONDS - 1e-6)))
        frame.redraw_at(starts_at - (count - 1) * COUNT_SECONDS)
        dots = dot_matrix.LETTERS[str(count)]
        x, y = (field.width - dot_matrix.columns(dots)) // 4 * 2, field.height // 4
        if field.height >= 2 * dot_matrix.HEIGHT and x >= 0:
            dot_matrix.draw_dots(field, x, y, dots, "cyan", frame.theme)
        else:
            field.text(field.width // 2, y, f" {count} ", frame.theme.fill("cyan"), "centre")

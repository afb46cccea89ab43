"""A live match on one screen: for its players, behind their dialogs, and for watchers."""

import math

import trio

from ttycade.arcade.ghost import Ghost
from ttycade.arcade.stage import Stage
from ttycade.engine.layout import size_needed
from ttycade.graphics import dot_matrix
from ttycade.graphics.canvas import Canvas, fields_of
from ttycade.runtime.match import COUNTDOWN_SECONDS, Match
from ttycade.runtime.session import Session

COUNT_SECONDS = COUNTDOWN_SECONDS / 3


class LiveView:
    def __init__(self, session: Session, match: Match, stage: Stage, *, secret: bool) -> None:
        self._session, self._match, self.stage, self._secret = session, match, stage, secret
        self.ghost: Ghost | None = None
        self._size = size_needed(match.spec, match.simulation.game)

    def size(self) -> tuple[int, int]:
        return self._size

    def notice_row(self, height: int) -> int:
        """Under the game if there is room; otherwise over its top, where less happens."""
        return height - 1 if height > self._size[1] else 0

    def draw(self, canvas: Canvas) -> None:
        match, clock, theme = self._match, self._match.clock, self._session.theme
        simulation, now_ms = match.simulation, clock.now_ms() if clock.running else None
        if self.ghost:
            again_ms = self.ghost.draw(canvas, self.stage, simulation, theme, match.started, now_ms)
        else:
            again_ms = self.stage.draw(canvas, simulation, theme, match.started, now_ms)
        if again_ms is not None and again_ms < simulation.due_ms:  # or the ticker wakes us anyway
            self._session.redraw_at(clock.time_of(again_ms))
        if now_ms is None and not match.over:
            for field in fields_of(canvas) or [canvas]:
                if clock.starts_at < math.inf:
                    self._draw_countdown(field)
                elif self._secret and match.paused_by:
                    field.fill(0, 0, field.width, field.height)

    def _draw_countdown(self, field: Canvas) -> None:
        starts_at, theme = self._match.clock.starts_at, self._session.theme
        count = min(3, max(1, math.ceil((starts_at - trio.current_time()) / COUNT_SECONDS - 1e-6)))
        self._session.redraw_at(starts_at - (count - 1) * COUNT_SECONDS)
        dots = dot_matrix.LETTERS[str(count)]
        x, y = (field.width - dot_matrix.columns(dots)) // 4 * 2, field.height // 4
        if field.height >= 2 * dot_matrix.HEIGHT and x >= 0:
            dot_matrix.draw_dots(field, x, y, dots, "cyan", theme)
        else:
            field.text(field.width // 2, y, f" {count} ", theme.fill("cyan"), "centre")

"""A live match on one screen: for its players, behind their dialogs, and for watchers."""

import math
from collections.abc import Callable
from dataclasses import replace

from ttycade import ranking
from ttycade.engine.layout import size_needed
from ttycade.gameplay.drawing import Instant, draw_simulation
from ttycade.gameplay.ghost import Ghost
from ttycade.graphics import dot_matrix
from ttycade.graphics.canvas import Canvas, fields_of
from ttycade.graphics.view import View
from ttycade.match.match import COUNTDOWN_SECONDS, Match
from ttycade.match.messages import State
from ttycade.runtime.scene import Frame

COUNT_SECONDS = COUNTDOWN_SECONDS / 3
ROUND_TRIP_SHOWN_MS = 30  # from which it is felt


class MatchView:
    def __init__(
        self,
        match: Match,
        base: View,
        ghost: Ghost | None = None,
        measure_link: Callable[[float], int] = lambda now: 0,
        *,
        hints: bool = True,
    ) -> None:
        self._match, self.base, self._ghost, self.hints = match, base, ghost, hints
        self._measure_link, self._round_trip_ms = measure_link, 0
        self._size = size_needed(match.spec, match.simulation.game, base.viewers)

    def size(self) -> tuple[int, int]:
        return self._size

    def update(self, now: float) -> None:
        self._round_trip_ms = self._measure_link(now)
        if self._ghost:
            self._ghost.seek(self._match.clock.ms_at(now))

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        match, clock, base = self._match, self._match.clock, self.base
        now_ms = clock.ms_at(frame.now) if match.state is State.RUNNING else None
        if now_ms is not None and not self.hints:
            base = replace(base, keys=((),) * len(base.keys))
        shown = Instant(match.spec, match.shown(), match.now_ms)
        draw = self._ghost.draw if self._ghost else draw_simulation
        again_ms = draw(canvas, shown, base, frame.theme, match.started, now_ms)
        if again_ms is not None and again_ms < match.due_ms:  # or the ticker wakes us anyway
            frame.redraw_at(clock.time_of(again_ms))
        if now_ms is None and not match.over:
            self._cover_fields(canvas, frame)
        if self._round_trip_ms >= ROUND_TRIP_SHOWN_MS and match.live:
            text, row = (
                f" {round(self._round_trip_ms, -1)} ms",
                0 if self._ghost else canvas.height - 1,
            )
            canvas.text(canvas.width, row, text, frame.theme.muted, "right")

    def _cover_fields(self, canvas: Canvas, frame: Frame) -> None:
        match = self._match
        if counting := match.state is State.COUNTDOWN:
            hidden = not ranking.countdown_shows_field(
                match.spec, match.unranked, match.resumes - 1
            )
        else:
            hidden = ranking.pause_hides_field(match.spec, match.unranked)
        for field in fields_of(canvas) or [canvas]:
            if hidden:
                field.fill(0, 0, field.width, field.height)
            if counting:
                self._draw_countdown(field, frame)

    def _draw_countdown(self, field: Canvas, frame: Frame) -> None:
        starts_at = self._match.clock.starts_at
        count = min(3, max(1, math.ceil((starts_at - frame.now) / COUNT_SECONDS - 1e-6)))
        if count > 1:  # after the last, the match wakes us
            frame.redraw_at(starts_at - (count - 1) * COUNT_SECONDS)
        dots = dot_matrix.LETTERS[str(count)]
        x, y = (field.width - dot_matrix.columns(dots)) // 4 * 2, field.height // 4
        if field.height >= 2 * dot_matrix.HEIGHT and x >= 0:
            dot_matrix.draw_dots(field, x, y, dots, "cyan", frame.theme)
        else:
            field.text(field.width // 2, y, f" {count} ", frame.theme.fill("cyan"), "centre")

"""A live match on one screen: for its players, behind their dialogs, and for watchers."""

import math
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ttycade.engine.keymaps import Layout
from ttycade.engine.layout import size_needed
from ttycade.gameplay.attempt_label import AttemptLabel
from ttycade.gameplay.drawing import Instant, draw_simulation
from ttycade.gameplay.ghost import Ghost
from ttycade.graphics import dot_matrix
from ttycade.graphics.canvas import Canvas, fields_of
from ttycade.graphics.view import View
from ttycade.match.match import COUNTDOWN_SECONDS
from ttycade.match.messages import State
from ttycade.match.shown import ShownMatch
from ttycade.runtime.scene import Frame
from ttycade.terminal.zones import in_zone

if TYPE_CHECKING:  # it loads trio, and a first frame is drawn without
    from ttycade.runtime.ticker import Ticker

COUNT_SECONDS = COUNTDOWN_SECONDS / 3
ROUND_TRIP_SHOWN_MS = 30  # from which it is felt


class MatchView:
    def __init__(
        self,
        match: ShownMatch,
        base: View,
        ghost: Ghost | None = None,
        measure_link: Callable[[float], int] = lambda now: 0,
        *,
        hints: bool = True,
    ) -> None:
        self._match, self.base, self.ghost, self.hints = match, base, ghost, hints
        self._measure_link, self._round_trip_ms = measure_link, 0
        self.label: AttemptLabel | None = None
        self._size = size_needed(match.spec, match.simulation.game, base.viewers)

    def size(self) -> tuple[int, int]:
        return self._size

    def update(self, now: float) -> None:
        self._round_trip_ms = self._measure_link(now)
        if self.ghost:
            self.ghost.seek(self._match.clock.ms_at(now))

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        match, clock, base = self._match, self._match.clock, self.base
        now_ms = clock.ms_at(frame.now) if match.state is State.RUNNING else None
        if now_ms is not None and not self.hints:
            base = replace(base, keys=((),) * len(base.keys))
        shown = Instant(match.spec, match.shown(), match.now_ms)
        draw = self.ghost.draw if self.ghost else draw_simulation
        started = in_zone(match.started, frame.zone)
        again_ms = draw(canvas, shown, base, frame.theme, started, now_ms)
        if self.label and match.state is not State.OVER:
            step_ms = self.label.draw(canvas, match, now_ms or match.now_ms, frame.theme)
            if step_ms is not None and now_ms is not None:
                again_ms = min(again_ms or step_ms, step_ms)
        if again_ms is not None and again_ms < match.due_ms:  # or the ticker wakes us anyway
            frame.redraw_at(clock.time_of(again_ms))
        if now_ms is None and match.state is not State.OVER:
            self._cover_fields(canvas, frame)
        if match.state is State.FINISHING:
            words, style = "  The bots are finishing  ", frame.theme.fill("cyan")
            canvas.text(canvas.width // 2, canvas.height // 2, words, style, "centre")
        if self._round_trip_ms >= ROUND_TRIP_SHOWN_MS and match.state is not State.OVER:
            text = f" {round(self._round_trip_ms, -1)} ms"
            row = 0 if self.ghost or self.label else canvas.height - 1
            canvas.text(canvas.width, row, text, frame.theme.muted, "right")

    def _cover_fields(self, canvas: Canvas, frame: Frame) -> None:
        for field in fields_of(canvas) or [canvas]:
            if self._match.hides_field:
                field.fill(0, 0, field.width, field.height)
            if self._match.state is State.COUNTDOWN:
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


@dataclass(frozen=True)
class LiveScreen:
    """A match as one session shows it, for another program that can draw it instead."""

    ticker: "Ticker"
    view: MatchView
    layouts: Mapping[int, Layout]
    """The keys of the seats that are played there. A watcher has none."""
    obey: Callable[[str], None]
    """Takes a command of the keymap, such as "pause"."""


DrawElsewhere = Callable[[LiveScreen], Awaitable[None]]
"""Runs beside the scene of a match, and has the screen while `Session.drawn_elsewhere` is set."""

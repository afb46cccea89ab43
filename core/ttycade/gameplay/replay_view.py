"""A replay at one instant, as the viewer shows it and as it is exported."""

from bisect import bisect_right
from datetime import timedelta
from functools import lru_cache

from ttycade.config.settings import Settings
from ttycade.engine.layout import size_needed
from ttycade.gameplay.drawing import base_view, draw_simulation
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.text import duration, padded
from ttycade.graphics.theme import Theme
from ttycade.replay.timeline import Timeline

CONTROLS = (
    ("pause", "Space"),
    ("seek", "← →"),
    ("speed", "↑ ↓"),
    ("step", ", ."),
    ("marks", "[ ]"),
    ("jump", "0-9"),
    ("play on", "T"),
    ("quit", "Q"),
)
KEY_SHOWN_MS, HIGHLIGHT_SHOWN_MS = 300, 1500
STATE_COLUMNS, KEYS_COLUMNS = 7, 22


class ReplayView:
    def __init__(self, timeline: Timeline, settings: Settings) -> None:
        self.timeline = timeline
        self.base = base_view(settings, timeline.replay.header.names, [CONTROLS])
        self.size = size_needed(timeline.spec, timeline.simulation.game)
        self._clock_marks = timeline.replay.clock_marks()
        self._mark_columns = lru_cache(maxsize=1)(self._find_mark_columns)
        self._marks_ms = (*(moment.at_ms for moment in timeline.highlights), timeline.end_ms)

    def draw_game(self, canvas: Canvas, theme: Theme, *, running: bool) -> int | None:
        """Returns the game time at which the picture next changes."""
        timeline, now_ms = self.timeline, self.timeline.now_ms
        latest = bisect_right(self._clock_marks, now_ms, key=lambda mark: mark[0]) - 1
        since_ms, since = self._clock_marks[latest]
        started = since - timedelta(milliseconds=since_ms)
        running = running and not timeline.at_end
        again_ms = draw_simulation(
            canvas, timeline.simulation, self.base, theme, started, now_ms if running else None
        )
        return min(again_ms or timeline.end_ms, timeline.next_change_ms()) if running else None

    def draw(
        self, canvas: Canvas, theme: Theme, speed: float | None, *, touched: bool
    ) -> int | None:
        """`speed` is None in a pause. Over a game that needs every row, the bar comes and goes."""
        spare = canvas.height > self.size[1]
        game = canvas.region(0, 0, canvas.width, canvas.height - spare)
        again_ms = self.draw_game(game, theme, running=speed is not None)
        if not (spare or touched or again_ms is None):
            return again_ms
        state = "End" if self.timeline.at_end else "Paused" if speed is None else f"{speed:g}x"
        self._draw_bar(canvas.region(0, canvas.height - 1, canvas.width, 1), state, theme)
        now_ms = self.timeline.now_ms
        fading = [item.ms + KEY_SHOWN_MS for item in self.timeline.recent_inputs(1)]
        return again_ms and min(
            again_ms, now_ms // 1000 * 1000 + 1000, *(ms for ms in fading if ms > now_ms)
        )

    def _draw_bar(self, row: Canvas, state: str, theme: Theme) -> None:
        timeline = self.timeline
        row.fill(0, 0, row.width, 1)
        row.text(1, 0, state, theme.accent)
        end = duration(timeline.end_ms)
        times = f"{duration(timeline.now_ms):>{len(end)}}/{end}"
        row.text(1 + STATE_COLUMNS, 0, times, theme.text)
        left = STATE_COLUMNS + len(times) + 2
        length = row.width - left - KEYS_COLUMNS - 2
        if length < 2:
            return
        at = self._column(timeline.now_ms, length)
        row.text(left, 0, "━" * (at + 1), theme.ink("cyan"))
        row.text(left + at + 1, 0, "─" * (length - at - 1), theme.border)
        for column in self._mark_columns(length):
            row.text(left + column, 0, "◆", theme.ink("yellow"))
        row.text(left + at, 0, "█", theme.ink("cyan"))
        row.text(left + length + 1, 0, padded(self._caption(), KEYS_COLUMNS), theme.text)

    def _find_mark_columns(self, length: int) -> list[int]:
        return sorted({self._column(ms, length) for ms in self._marks_ms})

    def _column(self, ms: int, length: int) -> int:
        return ms * (length - 1) // max(1, self.timeline.end_ms)

    def _caption(self) -> str:
        """The result, a highlight just passed, or the keys being pressed."""
        timeline, now_ms = self.timeline, self.timeline.now_ms
        names, outcome = timeline.replay.header.names, timeline.simulation.outcome
        if timeline.at_end and outcome and outcome.winner is not None:
            return f"{names[outcome.winner]} wins"
        latest = {(item.seat, item.action): item for item in timeline.recent_inputs(16)}
        pressed = [
            f"{item.seat + 1}:{item.action}" if len(names) > 1 else item.action
            for item in sorted(latest.values(), reverse=True)
            if item.edge == "press" or (item.edge == "tap" and now_ms - item.ms < KEY_SHOWN_MS)
        ]
        moment = timeline.simulation.game.moment()
        if moment and moment.kind == "highlight" and now_ms - moment.at_ms < HIGHLIGHT_SHOWN_MS:
            pressed.insert(0, moment.label)
        return " ".join(pressed)

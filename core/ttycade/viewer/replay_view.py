"""A replay at one instant, as the viewer shows it and as it is exported."""

from bisect import bisect_right
from datetime import timedelta
from functools import lru_cache
from typing import NamedTuple

from ttycade.config.settings import Settings
from ttycade.engine.layout import size_needed
from ttycade.gameplay.drawing import base_view, draw_simulation
from ttycade.gameplay.figures import draw_table, table_of
from ttycade.graphics import text as texts
from ttycade.graphics.canvas import Canvas, Hit, mark_clickable
from ttycade.graphics.text import duration, padded
from ttycade.graphics.theme import Theme, theme_for
from ttycade.replay.describing import who_wins
from ttycade.replay.timeline import Timeline
from ttycade.terminal.zones import in_zone
from ttycade.widgets.page import wrapped

CONTROLS = (
    ("pause", "Space"),
    ("seek", "← →"),
    ("speed", "↑ ↓"),
    ("review", "M"),
    ("help", "?"),
    ("step", ", ."),
    ("marks", "[ ]"),
    ("faults", "B N"),
    ("figures", "Tab"),
    ("play on", "T"),
    ("export", "E"),
    ("quit", "Q"),
)
KEY_SHOWN_MS, HIGHLIGHT_SHOWN_MS, ID_SHOWN_MS = 300, 1500, 3000
STATE_COLUMNS, KEYS_COLUMNS, LEAST_BAR_COLUMNS, FIGURES_COLUMNS = 7, 22, 24, 28
FIGURES_GAP = 14  # at most: a panel may yet grow wider than it was when measured


class Bar(NamedTuple):
    """The timeline, as the target of a click."""

    length: int


class _Measures(NamedTuple):
    field_widths: list[int]
    right_edge: int


class ReplayView:
    def __init__(self, timeline: Timeline, settings: Settings, zone: str = "") -> None:
        """With no zone, as in an export, a clock shows UTC."""
        self.timeline, self.zone = timeline, zone
        has = {"faults": timeline.faults, "review": timeline.spec.review}
        controls = tuple(row for row in CONTROLS if has.get(row[0], True))
        self.base = base_view(settings, timeline.replay.header.names, [controls])
        self.size = size_needed(timeline.spec, timeline.simulation.game)
        self._clock_marks = timeline.replay.clock_marks()
        self._mark_columns = lru_cache(maxsize=1)(self._find_mark_columns)
        self._measured = lru_cache(maxsize=8)(self._measure)
        self.figures_toggled = False
        """Figures show unasked only in a game with faults to study, if it loses nothing by it."""

    def ms_of(self, hit: Hit) -> int | None:
        """The instant that was clicked, if the click was on the timeline."""
        if not isinstance(hit.target, Bar):
            return None
        return -(-hit.x * self.timeline.end_ms // (hit.target.length - 1))

    def draw_game(self, canvas: Canvas, theme: Theme, *, running: bool) -> int | None:
        """Returns the game time at which the picture next changes."""
        timeline, now_ms = self.timeline, self.timeline.now_ms
        latest = bisect_right(self._clock_marks, now_ms, key=lambda mark: mark[0]) - 1
        since_ms, since = self._clock_marks[latest]
        started = in_zone(since - timedelta(milliseconds=since_ms), self.zone)
        running = running and not timeline.at_end
        again_ms = draw_simulation(
            canvas, timeline.simulation, self.base, theme, started, now_ms if running else None
        )
        return min(again_ms or timeline.end_ms, timeline.next_change_ms()) if running else None

    def draw(
        self, canvas: Canvas, theme: Theme, speed: float | None, *, touched: bool
    ) -> int | None:
        """`speed` is None in a pause. Over a game that needs every row, the bar comes and goes."""
        width, height = canvas.width, canvas.height
        spare = self._fits(width, height - 1, canvas)
        game = canvas.region(0, 0, width, height - spare)
        studied = self.timeline.spec.fault and len(self.timeline.replay.header.names) == 1
        unasked = bool(studied) and self._fits(width - FIGURES_COLUMNS - 2, game.height, canvas)
        if unasked != self.figures_toggled:
            again_ms = self._draw_with_figures(game, theme, running=speed is not None)
        else:
            again_ms = self.draw_game(game, theme, running=speed is not None)
        if not (spare or touched or again_ms is None):
            return again_ms
        state = "End" if self.timeline.at_end else "Paused" if speed is None else f"{speed:g}x"
        self._draw_bar(canvas, state, theme)
        now_ms = self.timeline.now_ms
        fading = [item.ms + KEY_SHOWN_MS for item in self.timeline.recent_inputs(1)]
        return again_ms and min(
            again_ms, now_ms // 1000 * 1000 + 1000, *(ms for ms in fading if ms > now_ms)
        )

    def _fits(self, width: int, height: int, window: Canvas) -> bool:
        """Whether the game fits that much of the window, with no field narrower for it."""
        if width < self.size[0] or height < self.size[1]:
            return False
        whole = self._measured(window.width, window.height)
        return self._measured(width, height).field_widths == whole.field_widths

    def _measure(self, width: int, height: int) -> _Measures:
        self.draw_game(canvas := Canvas(width, height), theme_for(), running=False)
        widths = [right - left for left, _, right, _ in canvas.sheet.fields]
        return _Measures(widths, max(map(len, canvas.lines()), default=0))

    def _draw_with_figures(self, canvas: Canvas, theme: Theme, *, running: bool) -> int | None:
        """The figures go beside the game if both fit, and otherwise take its place."""
        table = table_of(self.timeline.simulation, self.timeline.replay.header.names)
        columns = min(canvas.width, max(FIGURES_COLUMNS, sum(table.widths)))
        rest, rows = canvas.width - columns - 2, min(canvas.height, table.height)
        fits = rest >= self.size[0]
        game = canvas.region(0, 0, rest, canvas.height) if fits else Canvas(*self.size)
        again_ms = self.draw_game(game, theme, running=running)
        left = (canvas.width - columns) // 2
        if fits:
            left = min(rest + 1, self._measured(rest, canvas.height).right_edge + FIGURES_GAP)
        draw_table(canvas.region(left, (canvas.height - rows) // 2, columns, rows), table, theme)
        return again_ms

    def _draw_bar(self, canvas: Canvas, state: str, theme: Theme) -> None:
        """News that does not fit beside the timeline goes above it."""
        timeline, row = self.timeline, canvas.region(0, canvas.height - 1, canvas.width, 1)
        row.fill(0, 0, row.width, 1)
        row.text(1, 0, state, theme.accent)
        end = duration(timeline.end_ms)
        times = f"{duration(timeline.now_ms):>{len(end)}}/{end}"
        row.text(1 + STATE_COLUMNS, 0, times, theme.text)
        left = STATE_COLUMNS + len(times) + 2
        length = row.width - left - 1
        columns = max(KEYS_COLUMNS, len(replay_id := timeline.replay.header.id))
        has_caption, news = length - columns >= LEAST_BAR_COLUMNS, self._news()
        if news and not (has_caption and texts.width(news) <= columns):
            lines, news = wrapped([news], canvas.width - 2), ""
            for y, line in enumerate(lines, canvas.height - 1 - len(lines)):
                canvas.text(canvas.width, y, f" {line} ", theme.text, "right")
        if has_caption:
            length -= columns + 1
            if caption := news or ("" if timeline.at_end else self._keys()):
                row.text(left + length + 1, 0, padded(caption, columns), theme.text)
            elif state in ("End", "Paused") or timeline.now_ms < ID_SHOWN_MS:
                row.text(left + length + 1, 0, replay_id, theme.muted)
        if length < 2:
            return
        at = self._column(timeline.now_ms, length)
        row.text(left, 0, "━" * (at + 1), theme.ink("cyan"))
        row.text(left + at + 1, 0, "─" * (length - at - 1), theme.border)
        for column, (glyph, colour) in self._mark_columns(length).items():
            row.text(left + column, 0, glyph, theme.ink(colour))
        row.text(left + at, 0, "█", theme.ink("cyan"))
        mark_clickable(row.region(left, 0, length, 1), Bar(length))

    def _find_mark_columns(self, length: int) -> dict[int, tuple[str, str]]:
        timeline = self.timeline
        marks = {self._column(fault.at_ms, length): ("×", "red") for fault in timeline.faults}
        highlights = (*(moment.at_ms for moment in timeline.highlights), timeline.end_ms)
        return marks | {self._column(ms, length): ("◆", "yellow") for ms in highlights}

    def _column(self, ms: int, length: int) -> int:
        return ms * (length - 1) // max(1, self.timeline.end_ms)

    def _news(self) -> str:
        """The result, or a fault or highlight just passed."""
        timeline, now_ms = self.timeline, self.timeline.now_ms
        if timeline.at_end and (won := who_wins(timeline.simulation, timeline.replay.header.names)):
            return won
        news = []
        passed = bisect_right(timeline.faults, now_ms, key=lambda fault: fault.at_ms)
        if passed and now_ms - timeline.faults[passed - 1].at_ms < HIGHLIGHT_SHOWN_MS:
            news.append(f"× {timeline.faults[passed - 1].label}")
        moment = timeline.simulation.game.moment()
        if moment and moment.kind == "highlight" and now_ms - moment.at_ms < HIGHLIGHT_SHOWN_MS:
            news.append(moment.label)
        return " ".join(news)

    def _keys(self) -> str:
        """Those that are being pressed."""
        timeline, now_ms = self.timeline, self.timeline.now_ms
        names = timeline.replay.header.names
        latest = {(item.seat, item.action): item for item in timeline.recent_inputs(16)}
        return " ".join(
            f"{item.seat + 1}:{item.action}" if len(names) > 1 else item.action
            for item in sorted(latest.values(), reverse=True)
            if item.edge == "press" or (item.edge == "tap" and now_ms - item.ms < KEY_SHOWN_MS)
        )

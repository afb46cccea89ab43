"""Results over time, with the best so far and a running average."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from statistics import fmean
from typing import NamedTuple

from ttycade.graphics.canvas import Canvas
from ttycade.graphics.style import Style
from ttycade.graphics.text import shortened, width
from ttycade.graphics.theme import Theme
from ttycade.graphics.view import Hints
from ttycade.runtime.scene import Frame, Scene
from ttycade.terminal.keys import Key
from ttycade.widgets.choices import move_of
from ttycade.widgets.page import date_text, page

AVERAGED = 10  # games
WIDEST_STEP = 8  # columns from one game to the next
ROOMY_COLUMNS = 50
RESULT, BEST, AVERAGE = "•", "━", "·"


class Curve(NamedTuple):
    """One figure of a player's games: the date and the value of each, oldest first."""

    label: str
    points: Sequence[tuple[float, float]]
    text: Callable[[float], str]
    merits: Sequence[int]
    """Of each game: higher is better. The best so far is the value of the best game so far."""


class Chart(Scene[str]):
    """Finishes with "left", "right", "up", "down" or "back"."""

    def __init__(self, title: str, curve: Curve, hints: Hints) -> None:
        super().__init__()
        self._title, self._curve, self._hints = title, curve, hints
        self._values = values = [value for _, value in curve.points]
        self._bests = [
            value for _, value in accumulate(zip(curve.merits, values, strict=True), _better)
        ]
        ends = range(1, len(values) + 1)
        self._averages = [fmean(values[max(0, end - AVERAGED) : end]) for end in ends]

    def size(self) -> tuple[int, int]:
        return 40, 16

    def press(self, key: Key) -> None:
        if (command := move_of(key)) and command != "choose":
            self.finish(command)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        theme, curve = frame.theme, self._curve
        body = page(canvas, self._title, self._hints, theme)
        count = len(self._values)
        games = f"{count} games" if count > 1 else "One game"
        body.text(0, 0, shortened(curve.label, body.width - len(games) - 1), theme.strong)
        body.text(body.width, 0, games, theme.muted, "right")
        x, roomy = 0, body.width > ROOMY_COLUMNS
        for (glyph, style, values), word in zip(
            reversed(self._lines(theme)), ("last", "best", "avg"), strict=True
        ):
            entry = f"{word} {curve.text(values[-1])}"
            body.text(x, 1, glyph, style)
            body.text(x + (2 if roomy else 1), 1, entry)
            x += width(entry) + (5 if roomy else 3)
        self._draw_plot(body.region(0, 3, body.width, body.height - 4), theme)

    def _lines(self, theme: Theme) -> list[tuple[str, Style, list[float]]]:
        """Those that come later are drawn on top."""
        return [
            (AVERAGE, theme.text, self._averages),
            (BEST, theme.ink("yellow"), self._bests),
            (RESULT, theme.accent, self._values),
        ]

    def _draw_plot(self, area: Canvas, theme: Theme) -> None:
        """The axis spans the results that are shown, so that a small gain can be seen."""
        text, rows = self._curve.text, area.height - 2
        left = 2 + max(width(text(value)) for value in self._values)
        columns = area.width - left - 1
        first = max(0, len(self._values) - columns)
        lines = [(glyph, style, values[first:]) for glyph, style, values in self._lines(theme)]
        every = [value for _, _, values in lines for value in values]
        low, high, count = min(every), max(every), len(self._values) - first
        step = min(WIDEST_STEP, (columns - 1) / max(1, count - 1))

        def row_of(value: float) -> int:
            return round((high - value) / (high - low) * (rows - 1)) if high > low else rows // 2

        for y in range(rows):
            area.text(left - 1, y, "│", theme.border)
        area.text(left - 1, rows, "└" + "─" * (columns + 1), theme.border)
        for label, value in {text(v): v for v in ((low + high) / 2, low, high)}.items():
            area.text(left - 2, row_of(value), label, theme.muted, "right")
        for glyph, style, values in lines:
            for index, value in enumerate(values):
                x, next_x = round(index * step), round((index + 1) * step)
                joined = glyph != RESULT and index + 1 < count
                for along in range(next_x - x if joined else 1):
                    slope = (values[index + 1] - value) if joined and glyph == AVERAGE else 0
                    y = row_of(value + slope * along / max(1, next_x - x))
                    area.text(left + 1 + x + along, y, glyph, style)
        dates = self._curve.points[first][0], self._curve.points[-1][0]
        since, until = map(date_text, dates)
        area.text(left, rows + 1, since if since == until else f"{since} to {until}", theme.muted)


def _better(earlier: tuple[int, float], later: tuple[int, float]) -> tuple[int, float]:
    return later if later[0] > earlier[0] else earlier

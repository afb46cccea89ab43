"""Lines under headings, each of which leads somewhere. The sections share the rows."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

from ttycade.graphics.canvas import Canvas, hit_test, mark_clickable
from ttycade.graphics.text import padded, shortened, width
from ttycade.graphics.theme import Theme
from ttycade.terminal.keys import Key, Mouse
from ttycade.widgets.choices import ROW_STEPS, Pick, draw_row, move_of, rows_shown
from ttycade.widgets.page import wrapped

NEW_MARK = "•"


class FeedLine(NamedTuple):
    id: Any
    text: str
    note: str = ""
    """A few words at the right, such as a time."""
    new: bool = False
    about: str = ""
    important: bool = True
    """While it is new, it has a bright mark and the first claim on rows."""

    @property
    def stands_out(self) -> bool:
        return self.new and self.important


class Section(NamedTuple):
    heading: str
    lines: Sequence[FeedLine]


class Feed:
    def __init__(self) -> None:
        self._sections: list[Section] = []
        self.lines: list[FeedLine] = []
        self.selected: FeedLine | None = None

    def fill(self, sections: Sequence[Section]) -> None:
        """The marker follows its line. If that has gone, nothing is selected."""
        self._sections = [section for section in sections if section.lines]
        self.lines = [line for section in sections for line in section.lines]
        before = self.selected
        self.selected = before and next((e for e in self.lines if e.text == before.text), None)

    def press(self, key: Key) -> Pick | None:
        move = move_of(key)
        if move in ROW_STEPS and self.lines:
            at = self.lines.index(self.selected) + ROW_STEPS[move] if self.selected else 0
            self.selected = self.lines[at % len(self.lines)]
        return Pick(self.selected.id) if move == "choose" and self.selected else None

    def click(self, mouse: Mouse, drawn: Canvas) -> Pick | None:
        hit = hit_test(drawn, mouse.x, mouse.y) if mouse.button == "left" else None
        return Pick(hit.target.id) if hit and isinstance(hit.target, FeedLine) else None

    def draw(self, canvas: Canvas, theme: Theme) -> None:
        """Rows go first to the lines that stand out, then to the rest, and then to gaps."""
        rows, y = canvas.height - len(self._sections), 0
        parts = {id(line): _parts(line, canvas.width) for line in self.lines if line.stands_out}
        firsts = {id(section.lines[0]) for section in self._sections}
        needed = len(firsts | set(parts))
        wraps = sum(len(each) - 1 for each in parts.values())
        shown = self._shown(min(rows, max(needed, rows - wraps)))
        spare = rows - sum(map(len, shown))
        for line in sorted(chain(*shown), key=lambda line: not line.stands_out):
            texts = _parts(line, canvas.width)
            if len(texts) > 1 and spare <= 0:
                texts = [shortened(line.text, _columns(line, canvas.width))]
            parts[id(line)], spare = texts, spare - len(texts) + 1
        gap = spare >= len(shown) - 1
        for section, lines in zip(self._sections, shown, strict=True):
            canvas.text(2, y, section.heading, theme.strong)
            left = width(section.heading) + 3
            canvas.text(left, y, "─" * (canvas.width - left - 1), theme.border)
            if more := len(section.lines) - len(lines):
                canvas.text(canvas.width - 1, y, f" {more} more", theme.muted, "right")
            y += 1
            for line in lines:
                texts = parts[id(line)]
                self._draw_line(canvas.region(0, y, canvas.width, len(texts)), line, texts, theme)
                y += len(texts)
            y += gap

    def _shown(self, rows: int) -> list[Sequence[FeedLine]]:
        """Each section has a row. Then they take turns, first for the lines that stand out."""
        turns = sorted(
            (at > 0, not line.stands_out, at, number)
            for number, section in enumerate(self._sections)
            for at, line in enumerate(section.lines)
        )
        given = [turn[-1] for turn in turns[: max(rows, len(self._sections))]]
        shown = []
        for number, (_, lines) in enumerate(self._sections):
            at = lines.index(self.selected) if self.selected in lines else 0
            count = given.count(number)
            last = rows_shown(at, len(lines), count).stop
            shown.append(lines[last - count : last])
        return shown

    def _draw_line(self, area: Canvas, line: FeedLine, texts: list[str], theme: Theme) -> None:
        mark_clickable(area, line)
        if line is self.selected:
            label = padded(texts[0], area.width - 3 - width(line.note))
            draw_row(area, 0, label + line.note, True, theme)
            for y, text in enumerate(texts[1:], 1):
                area.text(0, y, padded(f"  {text}", area.width), theme.fill("cyan"))
            return
        if line.new:
            area.text(0, 0, NEW_MARK, theme.ink("yellow") if line.important else theme.muted)
        for y, text in enumerate(texts):
            area.text(2, y, text, theme.text)
        area.text(area.width - 1, 0, line.note, theme.muted, "right")


def _columns(line: FeedLine, whole: int) -> int:
    return whole - 3 - (width(line.note) + 2 if line.note else 0)


@lru_cache(maxsize=256)
def _wrapped_once(text: str, first_columns: int, whole: int) -> list[str]:
    first, *rest = wrapped([text], first_columns)
    return [first, f"  {shortened(' '.join(rest), whole - 5)}"] if rest else [first]


def _parts(line: FeedLine, whole: int) -> list[str]:
    """Its text on one row or two."""
    return _wrapped_once(line.text, _columns(line, whole), whole)

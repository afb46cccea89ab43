"""A table with a selected row, and keys that act on it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

from ttycade.graphics.canvas import Canvas, mark_clickable
from ttycade.graphics.text import padded
from ttycade.graphics.view import Hints
from ttycade.runtime.scene import Frame, Scene
from ttycade.terminal.keys import Key, Mouse
from ttycade.widgets.choices import (
    ROW_STEPS,
    WHEEL_STEPS,
    RowTarget,
    clicked_row,
    draw_row,
    move_of,
    rows_shown,
)
from ttycade.widgets.page import page, wrapped

T = TypeVar("T")
PAGE_JUMP = 10
LEAST_TABLE_ROWS = 6  # with its headings and its caption


class Column(NamedTuple):
    heading: str
    width: int
    right: bool = False
    priority: int = 0
    """In a narrow window, the columns with the highest number go first. 0 never goes."""


class Listing(Scene[str], Generic[T]):
    """Finishes with a key of `commands`, or with "choose", "back", "left" or "right".

    With `paged`, moving off either end finishes with "previous" or "next" instead of wrapping.
    `intro` stands above the table, and the `details` of the selected row below it if there is room.
    """

    def __init__(
        self,
        title: str,
        columns: Sequence[Column],
        rows: Sequence[T],
        cells: Callable[[T], Sequence[str]],
        *,
        hints: Hints,
        commands: Mapping[str, str] = {},
        caption: str = "",
        index: int = 0,
        paged: bool = False,
        intro: Sequence[str] = (),
        details: Callable[[T], Sequence[str]] | None = None,
    ) -> None:
        super().__init__()
        self.title, self._columns, self._rows, self._cells = title, columns, rows, cells
        self._hints, self._commands, self._caption, self._paged = hints, commands, caption, paged
        self._intro, self._details = intro, details
        self.index = max(0, min(index % max(1, len(rows)) if index < 0 else index, len(rows) - 1))

    @property
    def selected(self) -> T | None:
        return self._rows[self.index] if self._rows else None

    def size(self) -> tuple[int, int]:
        return _width([column for column in self._columns if not column.priority]) + 2, 12

    def press(self, key: Key) -> None:
        move, last = move_of(key), len(self._rows) - 1
        jumps = {"pageup": -PAGE_JUMP, "pagedown": PAGE_JUMP, "home": -last, "end": last}
        if command := key.meaning(self._commands):
            if key.edge != "repeat":
                self.finish(command)
        elif key.name in jumps:
            self.index = max(0, min(last, self.index + jumps[key.name]))
        elif move in ROW_STEPS:
            index = self.index + ROW_STEPS[move]
            if self._paged and not 0 <= index <= last:
                self.finish("next" if move == "down" else "previous")
            self.index = index % max(1, last + 1)
        elif move:
            self.finish(move)

    def click(self, mouse: Mouse, drawn: Canvas) -> None:
        """A click selects a row, and another on it chooses it. The wheel stops at the ends."""
        step = WHEEL_STEPS.get(mouse.button, 0)
        if row := clicked_row(mouse, drawn):
            if row.number == self.index:
                self.finish("choose")
            self.index = row.number
        elif 0 <= self.index + step < len(self._rows):
            self.index += step
        elif step and self._paged:
            self.finish("next" if step > 0 else "previous")

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        theme = frame.theme
        body = page(canvas, self.title, self._hints, theme, clickable=True)
        if intro := wrapped(self._intro, body.width)[: max(0, body.height - LEAST_TABLE_ROWS)]:
            for y, line in enumerate(intro):
                body.text(0, y, line)
            body = body.region(0, len(intro) + 1, body.width, body.height - len(intro) - 1)
        shown = dict(enumerate(self._columns))
        for at, column in sorted(shown.items(), key=lambda item: (-item[1].priority, -item[0])):
            if column.priority and _width(shown.values()) > body.width:
                del shown[at]
        body.text(2, 0, _line([column.heading for column in self._columns], shown), theme.muted)
        for y, at in enumerate(rows_shown(self.index, len(self._rows), body.height - 4), 1):
            draw_row(body, y, _line(self._cells(self._rows[at]), shown), at == self.index, theme)
            mark_clickable(body.region(0, y, body.width, 1), RowTarget(at))
        if self._details and self._rows:
            free = range(len(self._rows) + 2, body.height - 1)
            for y, line in zip(free, self._details(self._rows[self.index]), strict=False):
                body.text(2, y, line)
        top = body.height - 2 if self._rows else body.height // 2 - 1
        for y, line in enumerate(wrapped([self._caption], body.width)[:2], top):
            body.text(body.width // 2, y, line, theme.muted, "centre")


def _width(columns: Iterable[Column]) -> int:
    """With the marker before them."""
    return sum(column.width + 1 for column in columns) + 2


def _line(cells: Sequence[str], shown: Mapping[int, Column]) -> str:
    return " ".join(padded(cells[at], one.width, right=one.right) for at, one in shown.items())

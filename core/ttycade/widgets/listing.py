"""A table with a selected row, and keys that act on it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

from ttycade.graphics.canvas import Canvas
from ttycade.graphics.text import padded, shortened
from ttycade.graphics.view import Hints
from ttycade.runtime.scene import Frame, Scene
from ttycade.terminal.keys import Key
from ttycade.widgets.choices import draw_row, move_of
from ttycade.widgets.page import page, window

T = TypeVar("T")
PAGE_JUMP = 10


class Column(NamedTuple):
    heading: str
    width: int
    right: bool = False


class Listing(Scene[str], Generic[T]):
    """Finishes with a key of `commands`, or with "choose", "back", "left" or "right".

    With `paged`, moving off either end finishes with "previous" or "next" instead of wrapping.
    """

    def __init__(
        self,
        title: str,
        columns: Sequence[Column],
        rows: Sequence[T],
        cells: Callable[[T], Sequence[str]],
        *,
        hints: Hints,
        commands: Mapping[str, str],
        caption: str = "",
        index: int = 0,
        paged: bool = False,
    ) -> None:
        super().__init__()
        self.title, self._columns, self._rows, self._cells = title, columns, rows, cells
        self._hints, self._commands, self._caption, self._paged = hints, commands, caption, paged
        self.index = max(0, min(index % max(1, len(rows)) if index < 0 else index, len(rows) - 1))

    @property
    def selected(self) -> T | None:
        return self._rows[self.index] if self._rows else None

    def size(self) -> tuple[int, int]:
        return sum(column.width + 1 for column in self._columns) + 4, 12

    def press(self, key: Key) -> None:
        move, last = move_of(key), len(self._rows) - 1
        jumps = {"pageup": -PAGE_JUMP, "pagedown": PAGE_JUMP, "home": -last, "end": last}
        if key.name in self._commands:
            if key.edge != "repeat":
                self.finish(self._commands[key.name])
        elif key.name in jumps:
            self.index = max(0, min(last, self.index + jumps[key.name]))
        elif move in ("up", "down"):
            index = self.index + (1 if move == "down" else -1)
            if self._paged and not 0 <= index <= last:
                self.finish("next" if move == "down" else "previous")
            self.index = index % max(1, last + 1)
        elif move:
            self.finish(move)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        theme = frame.theme
        body = page(canvas, self.title, self._hints, theme)
        body.text(2, 0, self._line([column.heading for column in self._columns]), theme.muted)
        for y, at in enumerate(window(self.index, len(self._rows), body.height - 4), 1):
            draw_row(body, y, self._line(self._cells(self._rows[at])), at == self.index, theme)
        caption = shortened(self._caption, body.width)
        y = body.height - 2 if self._rows else body.height // 2 - 1
        body.text(body.width // 2, y, caption, theme.muted, "centre")

    def _line(self, cells: Sequence[str]) -> str:
        pairs = zip(cells, self._columns, strict=True)
        return " ".join(padded(cell, column.width, right=column.right) for cell, column in pairs)

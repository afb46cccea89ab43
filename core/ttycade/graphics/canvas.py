"""What games and scenes draw on. Each frame starts from an empty one."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import Any, Literal, TypeVarTuple

from ttycade.graphics import text as texts
from ttycade.graphics.picture import Layer, Picture, cropped, flattened, rasterised
from ttycade.graphics.style import PLAIN, Style
from ttycade.graphics.text import Cell
from ttycade.graphics.theme import Theme

Args = TypeVarTuple("Args")


class Sheet:
    """What a canvas shares with its regions."""

    __slots__ = ("clipped", "fields", "layers")

    def __init__(self) -> None:
        self.layers: list[Layer] = []
        self.fields: list[tuple[int, int, int, int]] = []  # not canvases: that would be a cycle
        self.clipped = False


class Canvas:
    """A rectangle of cells, with (0, 0) at its top left. What falls outside is cut off."""

    __slots__ = ("_left", "_sheet", "_top", "height", "width")

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self._left = self._top = 0
        self._sheet = Sheet()

    def region(self, x: int, y: int, width: int, height: int) -> "Canvas":
        """A part of this canvas, with its own origin."""
        if x < 0 or y < 0 or x + width > self.width or y + height > self.height:
            self._sheet.clipped = True
            right, bottom = min(self.width, x + width), min(self.height, y + height)
            x, y = max(0, x), max(0, y)
            width, height = max(0, right - x), max(0, bottom - y)
        part = Canvas.__new__(Canvas)
        part.width, part.height, part._sheet = width, height, self._sheet
        part._left, part._top = self._left + x, self._top + y
        return part

    def centred(self, width: int, height: int) -> "Canvas":
        return self.region((self.width - width) // 2, (self.height - height) // 2, width, height)

    def field(self, x: int, y: int, width: int, height: int) -> "Canvas":
        """A region where play happens. A pause hides it, and a ghost may be drawn into it."""
        part = self.region(x, y, width, height)
        self._sheet.fields.append((part._left, part._top, part.width, part.height))
        return part

    def text(
        self,
        x: int,
        y: int,
        text: str,
        style: Style = PLAIN,
        align: Literal["left", "centre", "right"] = "left",
    ) -> None:
        """Write one line that starts at column `x`, is centred on it, or ends just before it."""
        picture, width = _line(text, style)
        if align != "left":
            x -= width if align == "right" else (width + 1) // 2
        self._place(x, y, width, 1, picture)

    def fill(self, x: int, y: int, width: int, height: int, style: Style = PLAIN) -> None:
        self.stamp(x, y, width, height, _draw_fill, style)

    def frame(self, x: int, y: int, width: int, height: int, style: Style = PLAIN) -> None:
        """A thin line round the edge of a rectangle."""
        self.stamp(x, y, width, height, _draw_frame, style)

    def table(self, rows: Sequence[tuple[str, str]], theme: Theme) -> None:
        """Fill this canvas from the top with labels on the left and values on the right."""
        self.stamp(0, 0, self.width, self.height, _draw_table, tuple(rows), theme)

    def stamp(
        self,
        x: int,
        y: int,
        width: int,
        height: int,
        draw: Callable[["Canvas", *Args], None],
        *arguments: *Args,
    ) -> None:
        """Call `draw(region, *arguments)`, or reuse what it drew for equal arguments before.

        The arguments must be hashable, and all that the drawing depends on.
        """
        picture, clipped = _stamped(draw, width, height, arguments)
        if clipped:
            self._sheet.clipped = True
        self._place(x, y, width, height, picture)

    def lines(self) -> list[str]:
        """What has been drawn, as plain text."""
        return ["".join(glyph for glyph, _ in row).rstrip() for row in cells_of(self)]

    def _place(self, x: int, y: int, width: int, height: int, picture: Picture) -> None:
        if x < 0 or y < 0 or x + width > self.width or y + height > self.height:
            self._sheet.clipped = True
            picture = cropped(picture, -x, -y, self.width - x, self.height - y)
        self._sheet.layers.append((self._left + x, self._top + y, picture))


def sheet_of(canvas: Canvas) -> Sheet:
    return canvas._sheet


def fields_of(canvas: Canvas) -> list[Canvas]:
    """The fields that have been drawn on a whole canvas."""
    return [canvas.region(*box) for box in canvas._sheet.fields]


def cells_of(canvas: Canvas) -> list[list[Cell]]:
    layers, left, top = canvas._sheet.layers, canvas._left, canvas._top
    ends = [x + stop for x, _, picture in layers for _, stop, _ in picture.rows.values()]
    width = max([left + canvas.width, *ends])
    wanted = dict.fromkeys(range(top, top + canvas.height), (left, left + canvas.width))
    rows = rasterised(layers, wanted, width).values()
    return [row[left : left + canvas.width] for row in rows]


@lru_cache(maxsize=4096)
def _line(text: str, style: Style) -> tuple[Picture, int]:
    run = tuple([texts.cell(glyph, style) for glyph in texts.glyphs(text)])
    return Picture({0: (0, len(run), ((0, run),))} if run else {}), len(run)


@lru_cache(maxsize=2048)
def _stamped(
    draw: Callable[..., Any], width: int, height: int, arguments: Hashable
) -> tuple[Picture, bool]:
    assert isinstance(arguments, tuple)
    canvas = Canvas(width, height)
    draw(canvas, *arguments)
    return flattened(canvas._sheet.layers), canvas._sheet.clipped


def _draw_fill(canvas: Canvas, style: Style) -> None:
    for y in range(canvas.height):
        canvas.text(0, y, " " * canvas.width, style)


def _draw_frame(canvas: Canvas, style: Style) -> None:
    line = "─" * (canvas.width - 2)
    canvas.text(0, 0, f"┌{line}┐", style)
    for y in range(1, canvas.height - 1):
        canvas.text(0, y, "│", style)
        canvas.text(canvas.width - 1, y, "│", style)
    canvas.text(0, canvas.height - 1, f"└{line}┘", style)


def _draw_table(canvas: Canvas, rows: Sequence[tuple[str, str]], theme: Theme) -> None:
    for y, row in enumerate(rows[: canvas.height]):
        canvas.stamp(0, y, canvas.width, 1, _draw_table_row, *row, theme)


def _draw_table_row(line: Canvas, label: str, value: str, theme: Theme) -> None:
    value = texts.shortened(value, line.width)
    line.text(0, 0, texts.shortened(label, line.width - texts.width(value) - 1), theme.muted)
    line.text(line.width, 0, value, theme.text, "right")

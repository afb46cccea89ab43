"""What games and scenes draw on. Each frame starts from an empty one."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypeVarTuple

from ttycade.graphics import text as texts
from ttycade.graphics.arguments import check_hashable, check_style, check_text, check_whole
from ttycade.graphics.picture import Layer, Picture, cropped, flattened, rasterised
from ttycade.graphics.style import PLAIN, Style
from ttycade.graphics.text import Cell
from ttycade.graphics.theme import Theme

Args = TypeVarTuple("Args")

Edges = tuple[int, int, int, int]
"""On the whole canvas: the first column and row, and the column and row after the last."""

GRID = "grid"
"""The target of a clickable `Grid`."""


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int


class Target(NamedTuple):
    """Something that can be clicked: the part of it that shows, its corner, and a cell's size."""

    target: object
    visible: Edges
    left: int
    top: int
    cell_size: tuple[int, int]


class Hit(NamedTuple):
    """What lies at a position, and in which of its cells."""

    target: object
    x: int
    y: int


class Sheet:
    """What a canvas shares with its regions.

    `clipped` says that something was cut off. `overflow` is the first thing that left the whole
    canvas without a smaller region, a stamp or a camera to cut it, which is probably a mistake.
    """

    __slots__ = ("clipped", "fields", "layers", "overflow", "targets")

    def __init__(self) -> None:
        self.layers: list[Layer] = []
        self.fields: list[Edges] = []  # not canvases: that would be a cycle
        self.targets: list[Target] = []
        self.clipped = False
        self.overflow: Box | None = None


class Canvas:
    """A rectangle of cells, with (0, 0) at its top left. What falls outside is cut off."""

    __slots__ = ("_is_whole", "_left", "_top", "_visible", "height", "sheet", "width")

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self._left = self._top = 0
        self._visible: Edges = 0, 0, width, height
        self.sheet, self._is_whole = Sheet(), True

    def region(self, x: int, y: int, width: int, height: int) -> "Canvas":
        """A part of this canvas, with its origin at (x, y). What sticks out is cut off.

        One that starts inside this canvas ends at its edge, and has that smaller size.
        """
        if type(x + y + width + height) is not int:
            check_whole(x=x, y=y, width=width, height=height)
        part = Canvas.__new__(Canvas)
        part.width = width = width if width > 0 else 0
        part.height = height = height if height > 0 else 0
        part._left, part._top = left, top = self._left + x, self._top + y
        part.sheet, part._visible = self.sheet, (left, top, left + width, top + height)
        part._is_whole = self._is_whole and part._visible == self._visible
        first_x, first_y, after_x, after_y = self._visible
        if left < first_x or top < first_y or left + width > after_x or top + height > after_y:
            self._note_cut(x, y, width, height)
            part._visible = _overlap(part._visible, self._visible)
            if x >= 0:
                part.width = max(0, min(width, self.width - x))
            if y >= 0:
                part.height = max(0, min(height, self.height - y))
        return part

    def centred(self, width: int, height: int) -> "Canvas":
        return self.region((self.width - width) // 2, (self.height - height) // 2, width, height)

    def field(self, x: int, y: int, width: int, height: int) -> "Canvas":
        """A region where play happens. A pause hides it, and a ghost may be drawn into it."""
        part = self.region(x, y, width, height)
        self.sheet.fields.append(part._visible)
        return part

    def camera(self, width: int, height: int, x: int, y: int) -> "Canvas":
        """A world of this size, seen through this canvas.

        Its point (x, y) is as near the middle as its edges allow. A small world is centred.
        """
        window = self.region(0, 0, self.width, self.height)
        window._is_whole = False
        left, top = _scrolled(self.width, width, x), _scrolled(self.height, height, y)
        world = window.region(left, top, width, height)
        world.width, world.height = width, height
        return world

    def text(
        self,
        x: int,
        y: int,
        text: str,
        style: Style = PLAIN,
        align: Literal["left", "centre", "right"] = "left",
    ) -> None:
        """Write one line that starts at column `x`, is centred on it, or ends just before it."""
        try:
            picture, width = _line(text, style)
        except TypeError:  # the cache may have refused them first
            check_whole(x=x, y=y)
            check_text(text)
            check_style(style)
            raise
        if align != "left":
            x -= width if align == "right" else (width + 1) // 2
        self.place(x, y, width, 1, picture)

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
        try:
            picture, notes = _stamped(draw, width, height, arguments)
        except TypeError:
            check_whole(width=width, height=height)
            check_hashable("the arguments of a stamp or a table", arguments)
            raise
        self.place(x, y, width, height, picture)
        if notes:
            self._copy_notes(notes, self._left + x, self._top + y)

    def lines(self) -> list[str]:
        """What has been drawn, as plain text."""
        return ["".join(glyph for glyph, _ in row).rstrip() for row in cells_of(self)]

    def place(self, x: int, y: int, width: int, height: int, picture: Picture) -> None:
        left, top = self._left + x, self._top + y
        if type(left + top) is not int:
            check_whole(x=x, y=y)
        first_x, first_y, after_x, after_y = self._visible
        if left < first_x or top < first_y or left + width > after_x or top + height > after_y:
            self._note_cut(x, y, width, height)
            picture = cropped(picture, first_x - left, first_y - top, after_x - left, after_y - top)
        self.sheet.layers.append((left, top, picture))

    def _note_cut(self, x: int, y: int, width: int, height: int) -> None:
        self.sheet.clipped = True
        if self._is_whole and width and height and not self.sheet.overflow:
            self.sheet.overflow = Box(x, y, width, height)

    def _copy_notes(self, stamped: Sheet, x: int, y: int) -> None:
        """Take over what a stamp at (x, y) of the sheet recorded besides its picture."""

        def moved(edges: Edges) -> Edges:
            return _overlap((edges[0] + x, edges[1] + y, edges[2] + x, edges[3] + y), self._visible)

        self.sheet.clipped |= stamped.clipped
        self.sheet.fields += map(moved, stamped.fields)
        self.sheet.targets += [
            Target(target, moved(visible), left + x, top + y, cell_size)
            for target, visible, left, top, cell_size in stamped.targets
        ]


def fields_of(canvas: Canvas) -> list[Canvas]:
    """What shows of the fields that have been drawn on a whole canvas."""
    return [canvas.region(x, y, right - x, end - y) for x, y, right, end in canvas.sheet.fields]


def cells_of(canvas: Canvas) -> list[list[Cell]]:
    """The rows of the part of a canvas that shows."""
    layers, (left, top, right, bottom) = canvas.sheet.layers, canvas._visible
    ends = [x + stop for x, _, picture in layers for _, stop, _ in picture.rows.values()]
    wanted = dict.fromkeys(range(top, bottom), (left, right))
    return [row[left:right] for row in rasterised(layers, wanted, max([right, *ends])).values()]


def mark_clickable(canvas: Canvas, target: object, cell_size: tuple[int, int] = (1, 1)) -> None:
    """Have `hit_test` find the target anywhere on this canvas. None hides what is under it."""
    mark = Target(target, canvas._visible, canvas._left, canvas._top, cell_size)
    canvas.sheet.targets.append(mark)


def has_clickable(canvas: Canvas) -> bool:
    return any(mark.target is not None for mark in canvas.sheet.targets)


def hit_test(canvas: Canvas, x: int, y: int) -> Hit | None:
    """What was last marked clickable at a position on the screen."""
    for target, visible, left, top, (width, height) in reversed(canvas.sheet.targets):
        if visible[0] <= x < visible[2] and visible[1] <= y < visible[3]:
            return None if target is None else Hit(target, (x - left) // width, (y - top) // height)
    return None


def _overlap(one: Edges, other: Edges) -> Edges:
    left, top = max(one[0], other[0]), max(one[1], other[1])
    return left, top, max(left, min(one[2], other[2])), max(top, min(one[3], other[3]))


def _scrolled(window: int, world: int, focus: int) -> int:
    """Where the world starts, along one axis of the window."""
    if world <= window:
        return (window - world) // 2
    return max(window - world, min(0, window // 2 - focus))


@lru_cache(maxsize=4096)
def _line(text: str, style: Style) -> tuple[Picture, int]:
    run = tuple([texts.cell(glyph, style) for glyph in texts.glyphs(text)])
    return Picture({0: (0, len(run), ((0, run),))} if run else {}), len(run)


@lru_cache(maxsize=2048)
def _stamped(
    draw: Callable[..., Any], width: int, height: int, arguments: Hashable
) -> tuple[Picture, Sheet | None]:
    """The picture, and its sheet if that has anything else on record."""
    assert isinstance(arguments, tuple)
    canvas = Canvas(width, height)
    draw(canvas, *arguments)
    sheet = canvas.sheet
    has_notes = sheet.clipped or sheet.fields or sheet.targets
    return flattened(sheet.layers), sheet if has_notes else None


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
        if len(row) != 2:
            raise TypeError(f"a table's row is (label, value), not {row!r}")
        canvas.stamp(0, y, canvas.width, 1, _draw_table_row, *row, theme)


def _draw_table_row(line: Canvas, label: str, value: str, theme: Theme) -> None:
    value = texts.shortened(value, line.width)
    line.text(0, 0, texts.shortened(label, line.width - texts.width(value) - 1), theme.muted)
    line.text(line.width, 0, value, theme.text, "right")

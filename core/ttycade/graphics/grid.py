"""A field of square cells that grows and shrinks with the window."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache, partial
from itertools import chain, groupby, zip_longest
from typing import Any

from ttycade.graphics import text as texts
from ttycade.graphics.arguments import check_hashable, check_sprite, check_text
from ttycade.graphics.canvas import GRID, Canvas, cells_of, mark_clickable
from ttycade.graphics.picture import Picture, Row, Span, row_of
from ttycade.graphics.style import PLAIN, Style
from ttycade.graphics.text import Cell
from ttycade.graphics.theme import Theme

CELL_WIDTHS = (6, 4, 2, 1)  # a square is half as many rows high
_NO_CELL = object()

Sprite = tuple[str, Style]
"""How a cell looks: the text in its middle, and the style that fills it."""

Look = Callable[[Any, Theme, int], Sprite | None]
"""From a cell's value, the theme and the cell's width to its sprite, or None if it is empty."""


class Grid:
    """The largest square cells that fit a canvas, with room left for the margins.

    The margins are left, top, right and bottom, and are centred together with the grid. `x` and
    `y` are the grid's corner in the canvas, and `area` is the region that it covers.
    """

    __slots__ = ("_look", "_on_top", "_rows", "_size", "_theme", "area", "cell_width", "x", "y")

    def __init__(
        self,
        canvas: Canvas,
        columns: int,
        rows: int,
        theme: Theme,
        *,
        margins: tuple[int, int, int, int] = (0, 0, 0, 0),
        clickable: bool = False,
        field: bool = True,
    ) -> None:
        left, top, right, bottom = margins
        room_x, room_y = canvas.width - left - right, canvas.height - top - bottom
        smallest = 2 if clickable else 1  # a mouse cannot point at half a row
        self.cell_width = cell = max(smallest, self.largest_cell(columns, rows, room_x, room_y))
        width, height = columns * cell, (rows * cell + 1) // 2
        self.x, self.y = left + (room_x - width) // 2, top + (room_y - height) // 2
        self.area = (canvas.field if field else canvas.region)(self.x, self.y, width, height)
        if clickable:
            mark_clickable(self.area, GRID, (cell, cell // 2))
        self._size, self._theme = (columns, rows), theme
        self._rows: Sequence[Sequence[Hashable]] = ()
        self._look: Look | None = None
        self._on_top: dict[tuple[int, int], Sprite] = {}

    @staticmethod
    def largest_cell(columns: int, rows: int, width: int, height: int) -> int:
        """The `cell_width` at which a grid fits so many columns and rows of text, or 0."""
        for cell in CELL_WIDTHS:
            if columns * cell <= width and rows * cell <= 2 * height:
                return cell
        return 0

    def draw(self, rows: Sequence[Sequence[Hashable]], look: Look) -> None:
        """Draw every cell as `look(value, theme, cell_width)` says. Call it before any `put`.

        Rows are strings or tuples, top first. One that was drawn before is reused, so `look` must
        be the same function each time, and depend on its arguments alone.
        """
        self._rows, self._look = rows, look
        (columns, count), cell = self._size, self.cell_width
        draw_row = _row_cache(columns, look, self._theme, cell)
        lines: Iterable[Row | None]
        if cell == 1:
            lines = map(draw_row, rows[:count:2], (*rows[1:count:2], ()))
        else:
            lines = chain.from_iterable(map(draw_row, rows[:count]))
        try:
            picture = Picture({y: line for y, line in enumerate(lines) if line})
        except (TypeError, AttributeError, ValueError):
            check_hashable("a grid's rows", tuple(rows))
            for value in chain.from_iterable(rows):
                if sprite := look(value, self._theme, cell):
                    check_sprite(sprite)
            raise
        self.area.place(0, 0, columns * cell, (count * cell + 1) // 2, picture)

    def put(self, x: int, y: int, text: str, style: Style = PLAIN) -> None:
        """Draw one cell over what is there. A cell that is off the grid is left out."""
        if not (0 <= x < self._size[0] and 0 <= y < self._size[1]):
            return
        if (cell := self.cell_width) > 1:
            self.area.stamp(x * cell, y * cell // 2, cell, cell // 2, _draw_cell, text, style)
        else:
            self._on_top[x, y] = text, style
            upper = y - y % 2
            both = _halves(self._sprite(x, upper), self._sprite(x, upper + 1), self._theme)
            self.area.text(x, y // 2, *both)

    def _sprite(self, x: int, y: int) -> Sprite | None:
        if (x, y) in self._on_top:
            return self._on_top[x, y]
        if self._look and y < len(self._rows) and x < len(self._rows[y]):
            return self._look(self._rows[y][x], self._theme, 1)
        return None


@lru_cache(maxsize=64)
def _row_cache(columns: int, look: Look, theme: Theme, cell: int) -> Callable[..., Any]:
    """Draws rows and remembers them. A row that has not changed is then skipped by the diff."""
    draw_row = (
        partial(_half_row, columns, look, theme)
        if cell == 1
        else partial(_whole_row, columns, look, theme, cell)
    )
    return lru_cache(maxsize=1024)(draw_row)


def _whole_row(
    columns: int, look: Look, theme: Theme, cell: int, row: Sequence[Hashable]
) -> tuple[Row | None, ...]:
    lines: list[list[Span]] = [[] for _ in range(cell // 2)]
    x = 0
    for value, run in groupby(row[:columns]):
        count = len(list(run))
        if sprite := look(value, theme, cell):
            for spans, cells in zip(lines, _cell_lines(*sprite, cell), strict=True):
                spans.append((x * cell, cells * count))
        x += count
    return tuple(map(row_of, lines))


def _half_row(
    columns: int, look: Look, theme: Theme, upper: Sequence[Hashable], lower: Sequence[Hashable]
) -> Row | None:
    spans: list[Span] = []
    x = 0
    for pair, run in groupby(zip_longest(upper[:columns], lower[:columns], fillvalue=_NO_CELL)):
        count = len(list(run))
        one, other = (None if value is _NO_CELL else look(value, theme, 1) for value in pair)
        if one or other:
            spans.append((x, (texts.cell(*_halves(one, other, theme)),) * count))
        x += count
    return row_of(spans)


@lru_cache(maxsize=1024)
def _cell_lines(text: str, style: Style, cell: int) -> tuple[tuple[Cell, ...], ...]:
    canvas = Canvas(cell, cell // 2)
    _draw_cell(canvas, text, style)
    return tuple(map(tuple, cells_of(canvas)))


def _draw_cell(canvas: Canvas, text: str, style: Style) -> None:
    check_text(text)
    lines = text.split("\n")[: canvas.height]
    above = (canvas.height - len(lines)) // 2
    for y in range(canvas.height):
        line = lines[y - above] if 0 <= y - above < len(lines) else ""
        spare = max(0, canvas.width - texts.width(line))
        canvas.text(0, y, " " * (spare // 2) + line + " " * (spare - spare // 2), style)


@lru_cache(maxsize=1024)
def _halves(upper: Sprite | None, lower: Sprite | None, theme: Theme) -> Sprite:
    """One character for two cells, one above the other."""
    for sprite in filter(None, (upper, lower)):
        check_sprite(sprite)
    upper, lower = (one if one and _shows(one) else None for one in (upper, lower))
    shown = [one for one in (upper, lower) if one]
    if not shown:
        return " ", PLAIN
    has_pixels = theme.colours >= 256 and not theme.ascii
    marks = [one for one in shown if not _is_solid(one)]
    if marks and not has_pixels:
        # Colour cannot tell it from a block, so it keeps a letter, reversed if a block is there.
        text, style = marks[0]
        letter = texts.glyphs(text.strip())[0 if marks[0] is upper else -1]
        if texts.width(letter) != 1:
            letter = "?"
        return letter, style._replace(reverse=len(marks) < len(shown))
    colours = [style.fg if style.bg is None else style.bg for _, style in shown]
    if has_pixels and len(set(colours)) == 2:
        # The terminal's own colour, None, exists only as a foreground.
        above, below = colours
        return ("▄", Style(below, above)) if below is None else ("▀", Style(above, below))
    top, bottom, both = '",#' if theme.ascii else "▀▄█"
    return both if upper and lower else top if upper else bottom, Style(colours[0])


def _is_solid(sprite: Sprite) -> bool:
    return sprite[1].bg is not None or sprite[1].reverse


def _shows(sprite: Sprite) -> bool:
    return _is_solid(sprite) or bool(sprite[0].strip())

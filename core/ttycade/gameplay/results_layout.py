"""Where the results go in a window: next to the final fields, so that neither hides the other.

The fields are cut out of the game's own drawing.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from ttycade.engine.arrangement import Size
from ttycade.engine.simulation import Simulation
from ttycade.errors import blaming
from ttycade.gameplay.figures import Table
from ttycade.graphics.canvas import Box, Canvas, Edges
from ttycade.graphics.picture import Layer, Picture, cropped, flattened
from ttycade.graphics.text import shortened
from ttycade.graphics.theme import Theme
from ttycade.graphics.view import View

LEAST_COLUMNS, USUAL_COLUMNS = 29, 42  # of the panel
OTHER_ROWS, PICTURE_ROWS = 10, 7  # of the panel, besides the figures
LEAST_OTHER_ROWS, LEAST_FIGURES = 4, 2
GAP = 4


@dataclass
class Field:
    """A part of a pane's drawing. Most are only measured, so it is cut out on demand."""

    name: str
    layers: list[Layer]
    edges: Edges

    @property
    def size(self) -> Size:
        left, top, right, bottom = self.edges
        return right - left, bottom - top

    @cached_property
    def picture(self) -> Picture:
        left, top, *_ = self.edges
        return flattened([(-left, -top, cropped(flattened(self.layers), *self.edges))])


class Fields(NamedTuple):
    """Each in a frame, so many to a row."""

    fields: tuple[Field, ...]
    across: int

    @property
    def size(self) -> Size:
        (width, height), down = self._framed, -(-len(self.fields) // self.across)
        return self.across * (width + 1) - 1, down * height

    @property
    def _framed(self) -> Size:
        return max(f.size[0] for f in self.fields) + 2, max(f.size[1] for f in self.fields) + 2

    def draw(self, canvas: Canvas, theme: Theme) -> None:
        for index, field in enumerate(self.fields):
            (width, height), (row, column) = field.size, divmod(index, self.across)
            x, y = column * (self._framed[0] + 1), row * self._framed[1]
            canvas.frame(x, y, width + 2, height + 2, theme.border)
            if field.name:
                title = f" {shortened(field.name, width - 2)} "
                canvas.text(x + 1 + width // 2, y, title, theme.text, "centre")
            canvas.place(x + 1, y + 1, width, height, field.picture)


class Layout(NamedTuple):
    """With no fields, the panel covers the lowest rows of the game as it was drawn."""

    panel: Box
    fields: Fields | None = None
    corner: tuple[int, int] = (0, 0)


def arrange(simulation: Simulation, view: View, table: Table, window: Size) -> Layout:
    """The largest fields that leave room for every figure; else the smallest, above fewer."""
    (width, height), choices = window, []
    columns, rows = max(LEAST_COLUMNS, sum(table.widths)), OTHER_ROWS + table.height
    for fields in _largest_first(simulation, view, window):
        choices.append(fields)
        if fields.size[0] + 1 + columns <= width and fields.size[1] <= height:
            return _beside(fields, columns, rows, window)
        if fields.size[0] <= width and fields.size[1] + rows <= height:
            return _above(fields, columns, rows, window)
    least_rows = LEAST_OTHER_ROWS + len(table.headings) + LEAST_FIGURES
    for fields in reversed(choices):
        if fields.size[0] <= width and fields.size[1] + least_rows <= height:
            return _above(fields, columns, height - fields.size[1], window)
    columns, rows = min(width, max(USUAL_COLUMNS, columns)), min(height, rows)
    return Layout(Box((width - columns) // 2, height - rows, columns, rows))


def _beside(fields: Fields, columns: int, rows: int, window: Size) -> Layout:
    (width, height), (fields_width, fields_height) = window, fields.size
    spare = width - fields_width - columns
    gap = max(1, min(GAP, spare // 3))
    columns = max(columns, min(max(USUAL_COLUMNS, columns + 8), columns + spare - gap - 2))
    rows = rows + PICTURE_ROWS if rows + PICTURE_ROWS <= height else min(rows, height)
    left = (width - fields_width - gap - columns) // 2
    panel = Box(left + fields_width + gap, (height - rows) // 2, columns, rows)
    return Layout(panel, fields, (left, (height - fields_height) // 2))


def _above(fields: Fields, columns: int, rows: int, window: Size) -> Layout:
    (width, height), (fields_width, fields_height) = window, fields.size
    columns = min(width, max(USUAL_COLUMNS + 2, columns + 8))
    top = (height - fields_height - rows) // 2
    panel = Box((width - columns) // 2, top + fields_height, columns, rows)
    return Layout(panel, fields, ((width - fields_width) // 2, top))


def _largest_first(simulation: Simulation, view: View, window: Size) -> Iterator[Fields]:
    """Every way to show them, each drawn only when it is asked for.

    There is none for a game that marks no field.
    """
    spec, panes = simulation.spec, simulation.game.panes()
    with blaming(spec.id):
        least = spec.size(panes[0])
        sizes = {least, *(spec.sizes(panes[0]) if spec.sizes else ())}
    if len(panes) == 1:  # smaller drawings are only for other people's panes
        sizes = {window, *(s for s in sizes if s[0] >= least[0] and s[1] >= least[1])}
    before = None
    for size in sorted((s for s in sizes if s[1] <= window[1]), key=lambda s: s[::-1])[::-1]:
        drawn = _fields(simulation, view, size)
        if (first := next(drawn, None)) and first.size != before:  # or only its panels differ
            before, fields = first.size, (first, *drawn)
            yield Fields(fields, len(fields))
            if len(fields) > 2:
                yield Fields(fields, -(-len(fields) // 2))


def _fields(simulation: Simulation, view: View, size: Size) -> Iterator[Field]:
    spec, panes = simulation.spec, simulation.game.panes()
    named = len(panes) == simulation.setup.players > 1
    view = replace(view, now_ms=simulation.now_ms, running=False)
    for view.seat, pane in enumerate(panes):
        canvas = Canvas(*size)
        with blaming(spec.id):
            spec.draw(pane, canvas, view)
        sheet, name = canvas.sheet, view.names[view.seat] if named else ""
        if name and not simulation.cooperative and (team := simulation.teams[view.seat]):
            name = f"T{team} {name}"
        yield from (Field(name, sheet.layers, edges) for edges in sheet.fields)

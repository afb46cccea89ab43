"""The fields of a finished game, cut out of its drawing so that the results fit next to them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ttycade.engine.simulation import Simulation
from ttycade.errors import blaming
from ttycade.graphics.canvas import Canvas, place, sheet_of
from ttycade.graphics.picture import Picture, cropped, flattened
from ttycade.graphics.text import shortened
from ttycade.graphics.theme import Theme
from ttycade.graphics.view import View

Size = tuple[int, int]


class Field(NamedTuple):
    name: str
    size: Size
    picture: Picture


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
        for index, (name, (width, height), picture) in enumerate(self.fields):
            row, column = divmod(index, self.across)
            x, y = column * (self._framed[0] + 1), row * self._framed[1]
            canvas.frame(x, y, width + 2, height + 2, theme.border)
            if name:
                title = f" {shortened(name, width - 2)} "
                canvas.text(x + 1 + width // 2, y, title, theme.text, "centre")
            place(canvas.region(x + 1, y + 1, width, height), width, height, picture)


def largest_first(simulation: Simulation, view: View, window: Size) -> Iterator[Fields]:
    """Every way to show them. There is none for a game that marks no field."""
    spec, panes = simulation.spec, simulation.game.panes()
    with blaming(spec.id):
        least = spec.size(panes[0])
        sizes = {least, *(spec.sizes(panes[0]) if spec.sizes else ())}
    if len(panes) == 1:  # smaller drawings are only for other people's panes
        sizes = {window, *(s for s in sizes if s[0] >= least[0] and s[1] >= least[1])}
    found = (_cut_out(simulation, view, size) for size in sizes if size[1] <= window[1])
    distinct = {fields[0].size: fields for fields in found if fields}
    for size in sorted(distinct, reverse=True):
        count = len(distinct[size])
        yield Fields(distinct[size], count)
        if count > 2:
            yield Fields(distinct[size], -(-count // 2))


def _cut_out(simulation: Simulation, view: View, size: Size) -> tuple[Field, ...]:
    spec, panes, fields = simulation.spec, simulation.game.panes(), []
    named = len(panes) == simulation.setup.players > 1
    for seat, pane in enumerate(panes):
        canvas = Canvas(*size)
        with blaming(spec.id):
            spec.draw(
                pane, canvas, replace(view, seat=seat, now_ms=simulation.now_ms, running=False)
            )
        whole = flattened(sheet_of(canvas).layers)
        for left, top, right, bottom in sheet_of(canvas).fields:
            picture = flattened([(-left, -top, cropped(whole, left, top, right, bottom))])
            name = view.names[seat] if named else ""
            fields.append(Field(name, (right - left, bottom - top), picture))
    return tuple(fields)

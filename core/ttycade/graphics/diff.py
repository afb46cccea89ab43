"""What changed between two frames. The cost follows the change, not the size of the window."""

import re
from itertools import compress
from operator import is_not, ne

from ttycade.graphics.canvas import Canvas, sheet_of
from ttycade.graphics.picture import Layer, rasterised
from ttycade.graphics.text import BLANK, Cell

Change = tuple[int, int, tuple[Cell, ...]]
"""A row, a column, and the new cells that start there."""

_stretches = re.compile(b"\1+").finditer


class Screen:
    """The cells that a terminal shows now."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.rows: list[list[Cell]] = [[BLANK] * (width + 1)] * height  # replaced, never changed
        self._layers: list[Layer] = []

    def update(self, canvas: Canvas) -> list[Change]:
        """Show a canvas of the same size. Returns the changes in reading order."""
        layers, shown, changes = sheet_of(canvas).layers, self.rows, []
        touched = _touched(self._layers, layers)
        for y, row in rasterised(layers, sorted(touched), self.width).items():
            start, stop = touched[y]
            start -= start > 0  # one more each side, for the other half of a wide glyph
            cells = tuple(row[start : stop + 1])
            for stretch in _stretches(bytes(map(is_not, cells, shown[y][start : stop + 1]))):
                first, after = stretch.span()
                changes.append((y, start + first, cells[first:after]))
            shown[y] = row
        self._layers = layers
        return changes


def _touched(old: list[Layer], new: list[Layer]) -> dict[int, tuple[int, int]]:
    """By row, the columns under the layers that came, went or changed places."""
    if len(old) == len(new):
        differing = list(map(ne, old, new))
        moved = [*compress(old, differing), *compress(new, differing)]
    else:
        odd = set(old).symmetric_difference(new)
        in_order = [one for one in old if one not in odd] == [one for one in new if one not in odd]
        moved = list(odd) if in_order else old + new
    rows: dict[int, tuple[int, int]] = {}
    for left, top, picture in moved:
        for y, start, stop in picture.extents:
            y, start, stop = y + top, start + left, stop + left
            if y not in rows:
                rows[y] = start, stop
            elif start < (known := rows[y])[0] or stop > known[1]:
                rows[y] = min(start, known[0]), max(stop, known[1])
    return rows

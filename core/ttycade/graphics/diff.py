"""What changed between two frames. The cost follows the change, not the size of the window."""

import re
from functools import lru_cache
from operator import is_not

from ttycade.graphics.canvas import Canvas
from ttycade.graphics.picture import Layer, Picture, rasterised
from ttycade.graphics.text import BLANK, Cell

Change = tuple[int, int, tuple[Cell, ...]]
"""A row, a column, and the new cells that start there."""

_NOTHING = 0, 0, Picture({})


class Screen:
    """The cells that a terminal shows now."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.rows = [[BLANK] * (width + 1) for _ in range(height)]
        self._layers: list[Layer] = []

    def update(self, canvas: Canvas) -> list[Change]:
        """Show a canvas of the same size. Returns the changes in reading order."""
        layers, changes = canvas.sheet.layers, []
        touched = _touched(self._layers, layers)
        for y, row in sorted(rasterised(layers, touched, self.width).items()):
            start, stop = touched[y]
            shown, cells = self.rows[y], tuple(row[start:stop])
            for first, after in stretches(bytes(map(is_not, cells, shown[start:stop]))):
                changes.append((y, start + first, cells[first:after]))
            shown[start:stop] = cells
        self._layers = layers
        return changes


@lru_cache(maxsize=512)
def stretches(differs: bytes) -> list[tuple[int, int]]:
    return [stretch.span() for stretch in re.finditer(b"\1+", differs)]


def _touched(old: list[Layer], new: list[Layer]) -> dict[int, tuple[int, int]]:
    """By row, the columns that may have changed."""
    rows: dict[int, tuple[int, int]] = {}
    for (left, top, picture), replacement in _moved(old, new):
        same = replacement[2].rows if replacement[:2] == (left, top) else {}
        for y, row in picture.rows.items():
            if same.get(y) is not row:
                # One more each side, for the other half of a wide glyph.
                y, start, stop = top + y, (left + row[0] or 1) - 1, left + row[1] + 1
                if y not in rows:
                    rows[y] = start, stop
                elif start < (known := rows[y])[0] or stop > known[1]:
                    rows[y] = min(start, known[0]), max(stop, known[1])
    return rows


def _moved(old: list[Layer], new: list[Layer]) -> list[tuple[Layer, Layer]]:
    """The layers that came, went or changed places, each with its match in the other frame."""
    if len(old) == len(new):
        pairs = [pair for pair in zip(old, new, strict=True) if pair[0] != pair[1]]
        return pairs + [(after, before) for before, after in pairs]
    odd = set(old).symmetric_difference(new)
    in_order = [one for one in old if one not in odd] == [one for one in new if one not in odd]
    return [(layer, _NOTHING) for layer in (odd if in_order else old + new)]

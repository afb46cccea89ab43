"""What changed between two frames. The cost follows the change, not the size of the window."""

from ttycade.graphics.canvas import Canvas, sheet_of
from ttycade.graphics.picture import Layer, row_of
from ttycade.graphics.text import BLANK, Cell


class Screen:
    """The cells that a terminal shows now."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.rows: list[list[Cell]] = [[BLANK] * width] * height  # replaced, never changed
        self._layers: list[Layer] = []

    def update(self, canvas: Canvas) -> list[tuple[int, list[int]]]:
        """Show a canvas of the same size. Returns each changed row with its changed columns."""
        layers, changes = sheet_of(canvas).layers, []
        for y, (start, stop) in sorted(_touched(self._layers, layers).items()):
            old, new = self.rows[y], row_of(layers, y, self.width)
            if old != new:
                # One more each side, for the other half of a wide glyph.
                columns = range(max(0, start - 1), min(self.width, stop + 1))
                changes.append((y, [x for x in columns if old[x] != new[x]]))
                self.rows[y] = new
        self._layers = layers
        return changes


def _touched(old: list[Layer], new: list[Layer]) -> dict[int, tuple[int, int]]:
    """By row, the columns under the layers that came, went or changed places."""
    if len(old) == len(new):
        moved = [
            layer for pair in zip(old, new, strict=True) if pair[0] != pair[1] for layer in pair
        ]
    else:
        odd = set(old).symmetric_difference(new)
        in_order = [one for one in old if one not in odd] == [one for one in new if one not in odd]
        moved = list(odd) if in_order else old + new
    rows: dict[int, tuple[int, int]] = {}
    for left, top, picture in moved:
        for y, start, stop in picture.extents:
            start, stop = start + left, stop + left
            if known := rows.get(top + y):
                start, stop = min(start, known[0]), max(stop, known[1])
            rows[top + y] = start, stop
    return rows

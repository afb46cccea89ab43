"""Where the results go in a window: next to the final fields, so that neither hides the other."""

from collections.abc import Iterable
from typing import NamedTuple

from ttycade.gameplay.figures import Table
from ttycade.gameplay.final_fields import Fields, Size
from ttycade.graphics.canvas import Box

LEAST_COLUMNS, USUAL_COLUMNS = 29, 42  # of the panel
OTHER_ROWS, PICTURE_ROWS = 10, 7  # of the panel, besides the figures
LEAST_OTHER_ROWS, LEAST_FIGURES = 4, 2
GAP = 4


class Layout(NamedTuple):
    """With no fields, the panel covers the lowest rows of the game as it was drawn."""

    panel: Box
    fields: Fields | None = None
    corner: tuple[int, int] = (0, 0)


def arrange(choices: Iterable[Fields], table: Table, window: Size) -> Layout:
    """The largest fields that leave room for every figure; else the smallest, above fewer."""
    (width, height), choices = window, list(choices)
    columns, rows = max(LEAST_COLUMNS, sum(table.widths)), OTHER_ROWS + table.height
    for fields in choices:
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

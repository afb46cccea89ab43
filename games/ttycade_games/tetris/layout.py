"""Where a well and its panels go in a pane, with the largest cells that fit."""

from functools import lru_cache
from typing import NamedTuple

from ttycade_games.tetris.well import Well

PANEL_ROWS, SHORT_PANEL_ROWS, WIDE_PANEL = 23, 19, 16
WIDEST_PANEL = {6: 31, 4: 23, 2: WIDE_PANEL, 1: WIDE_PANEL}
# By the width of a cell: the least columns for the panel of figures, for the queue, and for a gap.
LEAST_COLUMNS = {6: (24, 24, 3), 4: (17, 16, 2), 2: (10, 4, 1), 1: (10, 4, 1)}

Box = tuple[int, int, int, int]


class Outline(NamedTuple):
    """All that a layout depends on, of a well."""

    columns: int
    rows: int
    open_rows: int
    """Above the walls, where pieces appear. A well with none has a lid and a single preview."""


class Layout(NamedTuple):
    cell: int
    """The columns that a cell takes."""
    rows: int
    """Of the well, that are shown."""
    field: Box
    lid: bool
    floor: bool
    figures: Box | None = None
    queue: Box | None = None


def outline_of(well: Well) -> Outline:
    return Outline(well.stack.width, well.height, well.spawn_rows)


def size(well: Well) -> tuple[int, int]:
    return _least_size(outline_of(well), 1)


def sizes(well: Well) -> list[tuple[int, int]]:
    """Each size of cell, tight and with room to spare. The narrowest hold a well alone."""
    outline = outline_of(well)
    small_width, small_height = outline.columns + 2, (outline.rows + 1) // 2 + _is_open(outline)
    found = [(small_width, small_height), (max(small_width, 13), 12)]
    for cell in sorted(LEAST_COLUMNS):
        width, height = _least_size(outline, cell)
        whole = (outline.rows + outline.open_rows) * cell // 2 + 2 - _is_open(outline)
        if cell == 2:
            found.append((outline.columns * cell + 3, whole))
        found += [(width, height), (width + 2, height), (width + 2, whole)]
        if cell <= 2:
            roomy = outline.columns * cell + 2 + (1 + _is_open(outline)) * (WIDE_PANEL + 3)
            found.append((roomy, max(whole, SHORT_PANEL_ROWS)))
    return list(dict.fromkeys(found))


@lru_cache(maxsize=256)
def arrange(outline: Outline, width: int, height: int, wants_panels: bool) -> Layout:
    for cell in LEAST_COLUMNS:
        least_width, least_height = _least_size(outline, cell)
        if wants_panels and least_width <= width and least_height <= height:
            return _with_panels(outline, cell, width, height)
        if not wants_panels and outline.columns * cell + 2 <= width and least_height <= height:
            return _well_alone(outline, cell, width, height)
    return _well_alone(outline, 1, width, height)


def _with_panels(outline: Outline, cell: int, width: int, height: int) -> Layout:
    least_figures, least_queue, gap = LEAST_COLUMNS[cell]
    well = _well_alone(outline, cell, width, height)
    _, well_y, inside, well_rows = well.field
    spare, widest = width - inside - 2, WIDEST_PANEL[cell]
    if cell <= 2 and spare >= 2 * (WIDE_PANEL + 2):
        gap += 1
    if not _is_open(outline):
        left, right = min(widest, max(least_figures + 1, spare - 2 - gap)), 0
    elif (each := min(widest, spare // 2 - gap - 1)) >= least_figures:
        left = right = each
    else:
        left, right = least_figures, least_queue

    x = (spare - left - right - gap * (1 + bool(right))) // 2
    if not right and spare >= 2 * (left + gap):
        x = spare // 2 - left - gap  # the well itself is in the middle
    rows = min(
        height, max(well.lid + well_rows + well.floor, PANEL_ROWS if cell > 1 else SHORT_PANEL_ROWS)
    )
    y = min(well_y - well.lid, (height - rows) // 2)
    well_x = x + left + gap + 1
    return well._replace(
        field=(well_x, well_y, inside, well_rows),
        figures=(x, y, left, rows),
        queue=(well_x + inside + 1 + gap, y, right, rows) if right else None,
    )


def _is_open(outline: Outline) -> bool:
    return outline.open_rows > 0


def _least_size(outline: Outline, cell: int) -> tuple[int, int]:
    """An open well needs its floor, and the row into which most pieces reach as they appear."""
    figures, queue, gap = LEAST_COLUMNS[cell]
    width = figures + gap + outline.columns * cell + 2
    if _is_open(outline):
        return width + gap + queue, ((outline.rows + 1) * cell + 1) // 2 + 1
    return width + 1, max(12, outline.rows * cell // 2)


def _well_alone(outline: Outline, cell: int, width: int, height: int) -> Layout:
    """A closed well loses its lid, and then its floor, if it must."""
    floor = height > outline.rows * cell // 2
    rows = min(outline.rows + outline.open_rows, (height - floor) * 2 // cell)
    lines = rows * cell // 2
    lid = not _is_open(outline) and height >= lines + 2
    x, y = (width - outline.columns * cell) // 2, (height - lid - lines - floor) // 2 + lid
    return Layout(cell, rows, (x, y, outline.columns * cell, lines), lid, floor)

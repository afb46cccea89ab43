"""Immutable pieces of a screen. Two frames are compared picture by picture, not cell by cell."""

from collections.abc import Iterable, Mapping, Sequence

from ttycade.graphics.text import BLANK, Cell, cell

Span = tuple[int, tuple[Cell, ...]]
"""A column, and the cells that start there."""

Row = tuple[int, int, tuple[Span, ...]]
"""The first column, the one after the last, and spans, later ones on top."""


class Picture:
    """It is transparent wherever it has no span. Pictures share the rows that they can."""

    __slots__ = ("rows",)

    def __init__(self, rows: dict[int, Row]) -> None:
        self.rows = rows


Layer = tuple[int, int, Picture]


def row_of(spans: Sequence[Span]) -> Row | None:
    """A row of spans that are in order from the left. None if there are none."""
    return (spans[0][0], spans[-1][0] + len(spans[-1][1]), tuple(spans)) if spans else None


def flattened(layers: Iterable[Layer]) -> Picture:
    rows: dict[int, Row] = {}
    for left, top, picture in layers:
        for y, row in picture.rows.items():
            if left:
                start, stop, spans = row
                row = left + start, left + stop, tuple([(left + x, run) for x, run in spans])
            y += top
            rows[y] = _joined(rows[y], row) if y in rows else row
    return Picture(rows)


def cropped(picture: Picture, left: int, top: int, right: int, bottom: int) -> Picture:
    rows: dict[int, Row] = {}
    for y, (_, _, spans) in picture.rows.items():
        for x, run in spans if top <= y < bottom else ():
            start, stop = max(0, left - x), min(len(run), right - x)
            if start < stop:
                kept = list(run[start:stop])
                if not run[start][0]:
                    kept[0] = _emptied(kept[0])
                if stop < len(run) and not run[stop][0]:
                    kept[-1] = _emptied(kept[-1])
                row = x + start, x + stop, ((x + start, tuple(kept)),)
                rows[y] = _joined(rows[y], row) if y in rows else row
    return Picture(rows)


def rasterised(
    layers: Iterable[Layer], wanted: Mapping[int, tuple[int, int]], width: int
) -> dict[int, list[Cell]]:
    """Rows of the screen, each with a spare cell at its end. Only the wanted columns are right."""
    blank = [BLANK] * (width + 1)
    rows = {y: blank.copy() for y in wanted}
    for left, top, picture in layers:
        drawn = picture.rows
        # Most frames change a few rows, and most pictures are either tall or of one row.
        for y in drawn if len(drawn) <= len(rows) else [y - top for y in rows]:
            if top + y not in rows or y not in drawn:
                continue
            row, (first, after) = drawn[y], wanted[top + y]
            if left + row[0] <= after and left + row[1] >= first:
                cells = rows[top + y]
                for start, run in row[2]:
                    start += left
                    stop = start + len(run)
                    # Covering half of a wide glyph wipes out its other half.
                    if not cells[start][0]:
                        cells[start - 1] = _emptied(cells[start - 1])
                    if not cells[stop][0]:
                        cells[stop] = _emptied(cells[stop])
                    cells[start:stop] = run
    return rows


def _joined(under: Row, over: Row) -> Row:
    (x, run), (next_x, next_run) = under[2][-1], over[2][0]
    if x + len(run) == next_x:
        spans = (*under[2][:-1], (x, run + next_run), *over[2][1:])
    else:
        spans = under[2] + over[2]
    return min(under[0], over[0]), max(under[1], over[1]), spans


def _emptied(half: Cell) -> Cell:
    return cell(" ", half.style)

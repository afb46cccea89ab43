"""Immutable pieces of a screen. Two frames are compared picture by picture, not cell by cell."""

from collections.abc import Iterable

from ttycade.graphics.text import BLANK, Cell, cell

Span = tuple[int, tuple[Cell, ...]]
"""A column, and the cells that start there."""


class Picture:
    """Spans by row, later ones on top. It is transparent wherever it has none."""

    __slots__ = ("extents", "rows")

    def __init__(self, rows: dict[int, list[Span]]) -> None:
        self.rows = tuple(rows.items())
        self.extents = [
            (y, min([x for x, _ in spans]), max([x + len(run) for x, run in spans]))
            for y, spans in rows.items()
        ]
        """Each row, with its first column and the one after its last."""


Layer = tuple[int, int, Picture]


def flattened(layers: Iterable[Layer]) -> Picture:
    rows: dict[int, list[Span]] = {}
    for left, top, picture in layers:
        for y, spans in picture.rows:
            row = rows.setdefault(top + y, [])
            for x, run in spans:
                if row and row[-1][0] + len(row[-1][1]) == left + x:
                    row[-1] = row[-1][0], row[-1][1] + run
                else:
                    row.append((left + x, run))
    return Picture(rows)


def cropped(picture: Picture, left: int, top: int, right: int, bottom: int) -> Picture:
    rows: dict[int, list[Span]] = {}
    for y, spans in picture.rows:
        for x, run in spans if top <= y < bottom else ():
            start, stop = max(0, left - x), min(len(run), right - x)
            if start < stop:
                kept = list(run[start:stop])
                if not run[start][0]:
                    kept[0] = _emptied(kept[0])
                if stop < len(run) and not run[stop][0]:
                    kept[-1] = _emptied(kept[-1])
                rows.setdefault(y, []).append((x + start, tuple(kept)))
    return Picture(rows)


def rasterised(layers: Iterable[Layer], wanted: Iterable[int], width: int) -> dict[int, list[Cell]]:
    """The cells of some rows of the screen, each with a spare one at its end."""
    blank = [BLANK] * (width + 1)
    rows = {y: blank.copy() for y in wanted}
    for left, top, picture in layers:
        for y, spans in picture.rows:
            if top + y in rows:
                row = rows[top + y]
                for start, run in spans:
                    start += left
                    stop = start + len(run)
                    # Covering half of a wide glyph wipes out its other half.
                    if not row[start][0]:
                        row[start - 1] = _emptied(row[start - 1])
                    if not row[stop][0]:
                        row[stop] = _emptied(row[stop])
                    row[start:stop] = run
    return rows


def _emptied(half: Cell) -> Cell:
    return cell(" ", half.style)

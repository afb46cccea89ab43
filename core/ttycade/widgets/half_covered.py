"""Erasing what would show of the words and tiles that a dialog covers in part."""

from functools import cache
from itertools import groupby

from ttycade.graphics.canvas import Canvas, cells_of
from ttycade.graphics.text import Cell

_Run = tuple[range, int | str]
"""Columns of one row, and their background colour, or "word"."""


def erase_half_covered(canvas: Canvas, columns: range, rows: range) -> None:
    """Erase each word and each patch of one colour that reaches into this rectangle."""
    cells = cells_of(canvas)

    @cache
    def runs_in(y: int) -> list[_Run]:
        return _runs(cells[y]) if 0 <= y < canvas.height else []

    waiting = [(y, run) for y in rows for run in runs_in(y) if _overlap(run[0], columns)]
    found = set(waiting)
    while waiting:
        y, (span, kind) = waiting.pop()
        canvas.text(span.start, y, " " * len(span))
        for next_y in (y - 1, y + 1) if kind != "word" else ():
            for run in runs_in(next_y):
                if run[1] == kind and _overlap(run[0], span) and (next_y, run) not in found:
                    found.add((next_y, run))
                    waiting.append((next_y, run))


def _runs(row: list[Cell]) -> list[_Run]:
    runs: list[_Run] = []
    stop = 0
    for kind, cells in groupby(row, _kind):
        start, stop = stop, stop + len(list(cells))
        if kind is not None:
            runs.append((range(start, stop), kind))
    return runs


def _kind(cell: Cell) -> int | str | None:
    """None for a blank or a line, which a dialog may cut."""
    if cell.style.bg is not None:
        return cell.style.bg
    return None if cell.glyph == " " or "─" <= cell.glyph <= "╿" else "word"


def _overlap(one: range, other: range) -> bool:
    return one.start < other.stop and other.start < one.stop

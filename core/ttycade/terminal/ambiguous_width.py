"""Drawing on terminals that give two columns to characters of ambiguous width.

Those are lines and arrows, which become ASCII, and Cyrillic, Greek and many accented letters,
which stay as they are and take the room that they need from the blanks beside them.
"""

import re
import unicodedata
from functools import lru_cache
from operator import is_not

from wcwidth import wcswidth

from ttycade.graphics.canvas import Canvas
from ttycade.graphics.diff import Change, Screen, stretches
from ttycade.graphics.text import NARROW, Cell, cell, in_ascii

# A row is described by a letter for each cell: room to spare, a wall, text, or a wide letter.
_PHRASE = re.compile(r"[tw]+(?:r[tw]+)*")


class WideScreen(Screen):
    """A screen whose rows are the canvas's, refitted."""

    def __init__(self, width: int, height: int) -> None:
        super().__init__(width, height)
        self._as_drawn = Screen(width, height)

    def update(self, canvas: Canvas) -> list[Change]:
        changes: list[Change] = []
        for y in sorted({y for y, _, _ in self._as_drawn.update(canvas)}):
            row, shown = _refitted(self._as_drawn.rows[y][: self.width]), self.rows[y]
            for start, stop in stretches(bytes(map(is_not, row, shown))):
                changes.append((y, start, tuple(row[start:stop])))
            shown[: self.width] = row
        return changes


def _refitted(drawn: list[Cell]) -> list[Cell]:
    described = list(map(_described, drawn))
    row, kinds = [one for one, _ in described], "".join(kind for _, kind in described)
    taken = 0  # the column at which the last widened phrase ended
    for phrase in _PHRASE.finditer(kinds) if "w" in kinds else ():
        start, stop = phrase.span()
        widened: list[Cell] = []
        for x in range(start, stop):
            widened += [row[x], cell("", row[x].style)] if kinds[x] == "w" else [row[x]]
        if needed := len(widened) - (stop - start):
            after = min(needed, _spare(kinds[stop:]))
            before = min(needed - after, _spare(kinds[taken:start][::-1]))
            # The blanks on each side of a title in a frame move along with it.
            if kinds[start - before - 1 : start - before] == "r":
                row[start - before - 1] = row[start - 1]
            if kinds[stop + after : stop + after + 1] == "r":
                row[stop + after] = row[stop]
            start, taken = start - before, stop + after
            row[start:taken] = _cut(widened, taken - start)
    return row


def _spare(kinds: str) -> int:
    """The room at the start of these cells, less one blank before any text."""
    rest = kinds.lstrip("r")
    return max(0, len(kinds) - len(rest) - rest.startswith(("t", "w")))


def _cut(cells: list[Cell], columns: int) -> list[Cell]:
    kept = cells[:columns]
    if len(cells) > columns and not cells[columns].glyph:
        kept[-1] = cell(".", kept[-1].style)
    return kept


@lru_cache(maxsize=4096)
def _described(drawn: Cell) -> tuple[Cell, str]:
    glyph = drawn.glyph
    if glyph.isascii():
        return drawn, "r" if glyph == " " else "t"
    if NARROW.fullmatch(glyph) or (not glyph[0].isalpha() and in_ascii(glyph) != "?"):
        kind = "r" if glyph == "─" else "|" if "─" < glyph <= "▟" else "t"
        return cell(in_ascii(glyph), drawn.style), kind
    is_widened = unicodedata.east_asian_width(glyph[0]) == "A" and wcswidth(glyph) == 1
    return drawn, "w" if is_widened else "t"

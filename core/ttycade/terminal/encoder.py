"""Canvases to as few bytes as possible.

Only changed cells are sent, grouped by pen so that each colour is set once. A blank needs only a
background, so it joins any group that has it. The cursor takes the shortest way, and long blanks
are erased. REP is left alone: terminals that call themselves xterm may lack it.
"""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from ttycade.graphics.canvas import Canvas
from ttycade.graphics.diff import Change, Screen
from ttycade.graphics.style import PLAIN, Style, reduced
from ttycade.graphics.text import NARROW, Cell, in_ascii
from ttycade.terminal.ambiguous_width import WideScreen
from ttycade.terminal.capabilities import Capabilities

SHORTEST_ERASE = 4
LONGEST_RETYPE = 3  # typing what is already there beats a four-byte move
SYNCHRONISE_ABOVE = 1400  # a larger frame may arrive in parts; the brackets cost 16 bytes
UNKNOWN = -1

Run = tuple[int, int, int, str]
"""A row, the first column, how far the cursor then moves (or UNKNOWN), and what to send."""

Piece = tuple[int, int, str, Style, bool]
"""Part of a change that has one pen: its offset, its run's last two fields, and if it is blank."""


class Look(NamedTuple):
    """All that decides how cells are sent."""

    capabilities: Capabilities
    colours: int
    ascii: bool
    wide: bool = False


class Encoder:
    """Remembers what one terminal shows. `raw` says that a newline only moves down."""

    def __init__(self, capabilities: Capabilities, *, raw: bool = True) -> None:
        self._capabilities, self._raw = capabilities, raw
        self._screen, self._look = Screen(0, 0), Look(capabilities, 0, False)
        self._pen, self._x, self._y = PLAIN, UNKNOWN, UNKNOWN

    def forget(self) -> None:
        """Assume nothing: the next frame starts from a cleared screen."""
        self._screen = Screen(0, 0)

    def encode(
        self, canvas: Canvas, colours: int = 256, ascii: bool = False, *, wide: bool = False
    ) -> bytes:
        """`wide` is for a terminal that draws characters of ambiguous width in two columns."""
        out: list[str] = []
        screen, look = self._screen, (self._capabilities, colours, ascii, wide)
        if look != self._look or (screen.width, screen.height) != (canvas.width, canvas.height):
            self._screen = (WideScreen if wide else Screen)(canvas.width, canvas.height)
            self._look = Look(*look)
            self._pen, self._x, self._y = PLAIN, UNKNOWN, UNKNOWN
            out.append(self._capabilities.clear)
        self._draw(self._by_pen(self._screen.update(canvas)), out)
        frame = "".join(out).encode()
        return b"\x1b[?2026h%b\x1b[?2026l" % frame if len(frame) > SYNCHRONISE_ABOVE else frame

    def _by_pen(self, changes: list[Change]) -> dict[Style, list[Run]]:
        """The groups to draw, starting with what the present pen can."""
        look, screen = self._look, self._screen
        if changes and self._capabilities.last_cell_scrolls and changes[-1][0] == screen.height - 1:
            y, x, cells = changes.pop()
            changes.append((y, x, cells[: screen.width - 1 - x]))
        groups: defaultdict[Style, list[Run]] = defaultdict(list, {self._pen: []})
        blanks: defaultdict[Style, list[Run]] = defaultdict(list)
        for y, x, cells in changes:
            for offset, advance, text, pen, is_blank in _pieces(cells, look):
                (blanks if is_blank else groups)[pen].append((y, x + offset, advance, text))
        for paper, runs in blanks.items():
            for pen in groups:
                if pen.bg == paper.bg and not pen.reverse:
                    groups[pen] = sorted(groups[pen] + runs)
                    break
            else:
                groups[paper] = runs
        return groups

    def _draw(self, groups: dict[Style, list[Run]], out: list[str]) -> None:
        move, raw, width = self._capabilities.move, self._raw, self._screen.width
        x, y = self._x, self._y
        for pen, runs in groups.items():
            if pen is not self._pen:
                out.append(self._capabilities.change_pen(self._pen, pen))
                self._pen = pen
            for row, start, advance, text in runs:
                if row == y and start - LONGEST_RETYPE <= x <= start and x != UNKNOWN:
                    gap = tuple(self._screen.rows[y][x:start])
                    way = gap and (_retyped(gap, pen, self._look) or move(x, y, start, y, raw))
                    out.append(way + text if way else text)
                else:
                    out.append(move(x, y, start, row, raw) + text)
                x, y = start + advance, row
                if x >= width or advance == UNKNOWN:  # at the edge it may have wrapped
                    x = UNKNOWN
        self._x, self._y = x, y


@lru_cache(maxsize=4096)
def _pieces(cells: tuple[Cell, ...], look: Look) -> tuple[Piece, ...]:
    pieces: list[Piece] = []
    for offset, cell in enumerate(cells):
        text, pen, is_blank, is_narrow = _appearance(cell, look)
        last = pieces[-1] if pieces else None
        if last and last[1] != UNKNOWN and last[3:] == (pen, is_blank) and is_narrow and text:
            pieces[-1] = last[0], last[1] + 1, last[2] + text, pen, is_blank
        elif text:
            # Terminals disagree on the widths of emoji, so after one the cursor is lost.
            pieces.append((offset, 1 if is_narrow else UNKNOWN, text, pen, is_blank))
    return tuple(_erased(piece, look.capabilities) for piece in pieces)


def _erased(piece: Piece, capabilities: Capabilities) -> Piece:
    offset, length, _, pen, is_blank = piece
    erasable = (
        is_blank and length >= SHORTEST_ERASE and (pen.bg is None or capabilities.erases_in_colour)
    )
    erase = capabilities.sequence("ech", length) if erasable else ""
    return (offset, 0, erase, pen, is_blank) if erase else piece


@lru_cache(maxsize=1024)
def _retyped(cells: tuple[Cell, ...], pen: Style, look: Look) -> str:
    """These cells as text, if this pen draws them and each is one byte."""
    typed = ""
    for cell in cells:
        text, own, is_blank, _ = _appearance(cell, look)
        suits = own == pen or (is_blank and own.bg == pen.bg and not pen.reverse)
        if not (suits and len(text) == 1 and text.isascii()):
            return ""
        typed += text
    return typed


@lru_cache(maxsize=4096)
def _appearance(cell: Cell, look: Look) -> tuple[str, Style, bool, bool]:
    """A cell's text and pen, whether it is blank, and whether it is narrow."""
    text = in_ascii(cell.glyph) if look.ascii else cell.glyph
    pen = reduced(cell.style, look.colours)
    is_blank = text == " " and not pen.reverse
    return text, Style(bg=pen.bg) if is_blank else pen, is_blank, bool(NARROW.fullmatch(text))

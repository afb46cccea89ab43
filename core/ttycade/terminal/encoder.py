"""Canvases to as few bytes as possible.

Only changed cells are sent, grouped by pen so that each colour is set once. A blank needs only a
background, so it joins any group that has it. The cursor takes the shortest way, and long blanks
are erased. REP is left alone: terminals that call themselves xterm may lack it.
"""

from functools import lru_cache

from ttycade.graphics.canvas import Canvas
from ttycade.graphics.diff import Screen
from ttycade.graphics.style import PLAIN, Style, reduced
from ttycade.graphics.text import NARROW, Cell, in_ascii
from ttycade.terminal.capabilities import Capabilities

SHORTEST_ERASE = 4
LONGEST_RETYPE = 3  # typing what is already there beats a four-byte move
SYNCHRONISE_ABOVE = 1400  # a larger frame may arrive in parts; the brackets cost 16 bytes
UNKNOWN = -1

Run = tuple[int, int, int, str]
"""A row, the first column, the column after the last (or UNKNOWN), and the text."""


class Encoder:
    """Remembers what one terminal shows. `raw` says that a newline only moves down."""

    def __init__(self, capabilities: Capabilities, *, raw: bool = True) -> None:
        self._capabilities, self._raw = capabilities, raw
        self._screen = Screen(0, 0)
        self._colours, self._ascii = 0, False
        self._pen, self._x, self._y = PLAIN, UNKNOWN, UNKNOWN

    def forget(self) -> None:
        """Assume nothing: the next frame starts from a cleared screen."""
        self._screen = Screen(0, 0)

    def encode(self, canvas: Canvas, colours: int = 256, ascii: bool = False) -> bytes:
        out: list[str] = []
        shown = self._screen.width, self._screen.height, self._colours, self._ascii
        if shown != (canvas.width, canvas.height, colours, ascii):
            self._screen = Screen(canvas.width, canvas.height)
            self._colours, self._ascii = colours, ascii
            self._pen, self._x, self._y = PLAIN, UNKNOWN, UNKNOWN
            out.append(self._capabilities.clear)
        for pen, runs in self._in_order(*self._runs(self._screen.update(canvas))):
            if pen != self._pen:
                out.append(self._capabilities.change_pen(self._pen, pen))
                self._pen = pen
            self._draw(runs, out)
        frame = "".join(out).encode()
        return b"\x1b[?2026h%b\x1b[?2026l" % frame if len(frame) > SYNCHRONISE_ABOVE else frame

    def _runs(
        self, changes: list[tuple[int, list[int]]]
    ) -> tuple[dict[Style, list[Run]], dict[Style, list[Run]]]:
        """Stretches of changed cells by pen: those with ink, and those that are blank."""
        inked: dict[Style, list[Run]] = {}
        blank: dict[Style, list[Run]] = {}
        screen, colours, ascii = self._screen, self._colours, self._ascii
        for y, columns in changes:
            row, last_cell, runs = screen.rows[y], None, None
            stop = UNKNOWN
            if self._capabilities.last_cell_scrolls and y == screen.height - 1:
                columns = [x for x in columns if x < screen.width - 1]
            for x in columns:
                if (cell := row[x]) != last_cell:
                    last_cell = cell
                    text, pen, is_blank, is_narrow = _look(cell, colours, ascii)
                    group = (blank if is_blank else inked).setdefault(pen, [])
                if not text:
                    continue
                # Terminals disagree on the widths of emoji, so after one the cursor is lost.
                after = x + 1 if is_narrow else UNKNOWN
                if group is runs and x == stop:
                    _, start, _, so_far = group[-1]
                    group[-1] = y, start, after, so_far + text
                else:
                    group.append((y, x, after, text))
                runs, stop = group, after
        return inked, blank

    def _in_order(
        self, inked: dict[Style, list[Run]], blank: dict[Style, list[Run]]
    ) -> list[tuple[Style, list[Run]]]:
        """The groups to draw, starting with whichever the present pen can."""
        groups = {pen: runs for pen, runs in inked.items() if runs}
        for paper, runs in blank.items():
            for pen in (*groups, self._pen):
                if pen.bg == paper.bg and not pen.reverse:
                    groups[pen] = sorted(groups.get(pen, []) + runs)
                    break
            else:
                groups[paper] = runs
        first = groups.pop(self._pen, None)
        return ([(self._pen, first)] if first else []) + list(groups.items())

    def _draw(self, runs: list[Run], out: list[str]) -> None:
        capabilities, pen, width = self._capabilities, self._pen, self._screen.width
        can_erase = not pen.reverse and (pen.bg is None or capabilities.erases_in_colour)
        x, y = self._x, self._y
        for row, start, stop, text in runs:
            if row != y or start != x:
                near = row == y and x != UNKNOWN and 0 < start - x <= LONGEST_RETYPE
                retyped = self._retyped(y, x, start) if near else ""
                out.append(retyped or capabilities.move(x, y, start, row, self._raw))
            erasable = can_erase and len(text) >= SHORTEST_ERASE and not text.strip(" ")
            if erasable and (erase := capabilities.sequence("ech", len(text))):
                out.append(erase)
                x, y = start, row
            else:
                out.append(text)
                x, y = (stop if stop < width else UNKNOWN), row  # at the edge it may have wrapped
        self._x, self._y = x, y

    def _retyped(self, y: int, start: int, stop: int) -> str:
        """These cells as text, if the present pen draws them and each is one byte."""
        typed, own = "", self._pen
        for cell in self._screen.rows[y][start:stop]:
            text, pen, is_blank, _ = _look(cell, self._colours, self._ascii)
            suits = pen == own or (is_blank and pen.bg == own.bg and not own.reverse)
            if not (suits and len(text) == 1 and text.isascii()):
                return ""
            typed += text
        return typed


@lru_cache(maxsize=8192)
def _look(cell: Cell, colours: int, ascii: bool) -> tuple[str, Style, bool, bool]:
    """A cell's text and pen on such a terminal, whether it is blank, and whether it is narrow."""
    text, pen = in_ascii(cell[0]) if ascii else cell[0], reduced(cell[1], colours)
    is_blank = text == " " and not pen.reverse
    return text, Style(bg=pen.bg) if is_blank else pen, is_blank, bool(NARROW.fullmatch(text))

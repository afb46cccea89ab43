"""A terminal that knows only the sequences that we send, and so is far quicker than pyte."""

import re
from functools import cache, lru_cache

from tests.support.in_memory import MemoryTerminal
from ttycade.graphics.canvas import cells_of
from ttycade.graphics.style import PLAIN, Style, reduced
from ttycade.graphics.text import BLANK, glyphs, in_ascii

TOKEN = re.compile(
    r"([^\x00-\x1f\x7f-\x9f]+)"
    r"|\x1b\[([0-9;]*)([A-Zdm])"
    r"|\x1b\[[?<>]?[0-9;]*(?:[hluctn]|\$p)|\x1b\].*?\x1b\\|\x1b\(B|[\a\x0f]"  # these draw nothing
    r"|(\x1bM|.)",
    re.DOTALL,
)
STEPS = {"A": (0, -1), "B": (0, 1), "C": (1, 0), "D": (-1, 0)}
CONTROLS = {"\n": (0, 1), "\b": (-1, 0), "\x1bM": (0, -1)}


class Screen:
    """Whatever would wrap, scroll or leave the window is a failure."""

    def __init__(self, columns, rows):
        self._x, self._y, self._pen = 0, 0, PLAIN
        self.resize(columns, rows)
        self.is_settling = lambda: False
        """Whether frames for an earlier size may still be on their way."""

    def resize(self, columns, rows):
        """Terminals reflow in their own ways, so nothing can be assumed of what is left."""
        self.rows = [[("?", PLAIN)] * columns for _ in range(rows)]
        self._lines = [None] * rows  # the text of each row, until it changes

    def text(self):
        lines = self._lines
        for y, line in enumerate(lines):
            if line is None:
                lines[y] = "".join([glyph for glyph, _ in self.rows[y]]).rstrip()
        return "\n".join(lines)

    def feed(self, data):
        for text, numbers, command, control in TOKEN.findall(data.decode()):
            if text:
                self._write(text)
            elif command == "m":
                self._pen = _pen_after(self._pen, numbers)
            elif command:
                self._obey(command, *_numbers(numbers))
            elif control == "\r":
                self._x = 0
            elif control:
                assert control in CONTROLS, f"screen: {control!r} was sent, in {data!r}"
                self._move(*CONTROLS[control])

    def _obey(self, command, first, second=1):
        if command in STEPS:
            across, down = STEPS[command]
            self._move(first * across, first * down)
        elif command == "H":
            self._x, self._y = second - 1, first - 1
        elif command == "G":
            self._x = first - 1
        elif command == "d":
            self._y = first - 1
        elif command == "X":
            self._put([(" ", Style(bg=self._pen.bg))] * first)
        else:
            assert command == "J", f"screen: the unknown sequence {command} was sent"
            self.rows = [[BLANK] * len(row) for row in self.rows]
            self._lines = [""] * len(self.rows)

    def _move(self, across, down):
        self._x, self._y = self._x + across, self._y + down

    def _write(self, text):
        cells = _cells(text, self._pen)
        self._put(cells)
        self._x += len(cells)

    def _put(self, cells):
        start, stop = self._x, self._x + len(cells)
        inside = 0 <= self._y < len(self.rows) and start >= 0 and stop <= len(self.rows[0])
        if not inside and self.is_settling():
            return
        assert inside, f"screen: text outside the window, at {start},{self._y}"
        row, self._lines[self._y] = self.rows[self._y], None
        # Writing over half of a wide glyph destroys the other half.
        if row[start][0] == "":
            row[start - 1] = "?", PLAIN
        if stop < len(row) and row[stop][0] == "":
            row[stop] = "?", PLAIN
        row[start:stop] = cells

    def compare(self, canvas, theme):
        wanted = cells_of(canvas)
        assert len(wanted) == len(self.rows), "screen: it was not redrawn after a resize"
        for y, (shown, row) in enumerate(zip(self.rows, wanted, strict=True)):
            if shown != row:
                row = [_as_shown(cell, theme.colours, theme.ascii) for cell in row]
                odd = [pair for pair in zip(shown, row, strict=False) if pair[0] != pair[1]]
                assert shown == row, f"screen: row {y} (shown, drawn): {odd[:1]}\n{self.text()}"


class QuickTerminal(MemoryTerminal):
    make_emulator = Screen

    def on_change(self):
        """Called after each write."""

    def write(self, data):
        super().write(data)
        self.on_change()


@cache
def _numbers(text):
    return [int(number or 1) for number in text.split(";")]


@lru_cache(maxsize=20_000)
def _cells(text, pen):
    return [_cell(glyph, pen) for glyph in glyphs(text)]


@cache
def _cell(glyph, pen):
    return glyph, Style(bg=pen.bg) if glyph == " " and not pen.reverse else pen


@cache
def _as_shown(cell, colours, ascii):
    return _cell(in_ascii(cell[0]) if ascii else cell[0], reduced(cell[1], colours))


@cache
def _pen_after(pen, numbers):
    codes = (int(number or 0) for number in numbers.split(";"))
    for code in codes:
        if code == 0:
            pen = PLAIN
        elif code in (1, 7):
            pen = pen._replace(**{"bold" if code == 1 else "reverse": True})
        elif code != 10:  # the default font
            layer, colour = divmod(code, 10)
            if colour == 8:
                _, colour = next(codes), next(codes)
            pen = pen._replace(**{{3: "fg", 4: "bg", 9: "fg", 10: "bg"}[layer]: colour})
            if layer > 4:
                pen = pen._replace(**{"fg" if layer == 9 else "bg": colour + 8})
    return pen

"""The parts that screens are laid out from: a page, a box, a line of keys."""

import re
import time
from collections.abc import Sequence

import wcwidth

from ttycade.engine.keymaps import NAMED_KEYS, key_label
from ttycade.graphics.canvas import Canvas, mark_clickable
from ttycade.graphics.text import printable, relative_time, shortened, width
from ttycade.graphics.theme import Theme
from ttycade.graphics.view import Hints
from ttycade.terminal.keys import Key
from ttycade.widgets.half_covered import erase_half_covered

PAGE_WIDTH, PAGE_HEIGHT = 78, 30
_KEYS_BY_LABEL = {key_label(name): name for name in NAMED_KEYS}


def page(
    canvas: Canvas, title: str, hints: Hints, theme: Theme, *, clickable: bool = False
) -> Canvas:
    """A full screen with a title and its keys. Returns the space between them."""
    area = canvas.centred(min(canvas.width - 2, PAGE_WIDTH), min(canvas.height, PAGE_HEIGHT))
    bottom = area.height - 1 - key_line(area, area.height - 2, hints, theme, clickable=clickable)
    if not title:
        return area.region(0, 1, area.width, bottom - 1)
    area.text(0, 1, shortened(title, area.width), theme.accent)
    area.text(0, 2, "─" * area.width, theme.border)
    return area.region(0, 3, area.width, bottom - 3)


def box(canvas: Canvas, columns: int, rows: int, title: str, theme: Theme) -> Canvas:
    """A dialog over whatever has been drawn, which takes no more clicks. Returns its inside."""
    columns, rows = min(canvas.width, columns + 6), min(canvas.height, rows + 4)
    x, y = (canvas.width - columns) // 2, (canvas.height - rows) // 2
    erase_half_covered(canvas, range(x, x + columns), range(y, y + rows))
    mark_clickable(canvas, None)
    area = canvas.region(x, y, columns, rows)
    area.fill(0, 0, area.width, area.height)
    area.frame(0, 0, area.width, area.height, theme.border)
    if title:
        title = f" {shortened(title, area.width - 6)} "
        area.text(area.width // 2, 0, title, theme.accent, "centre")
    return area.region(3, 2, area.width - 6, area.height - 4)


def key_line(canvas: Canvas, y: int, hints: Hints, theme: Theme, *, clickable: bool = False) -> int:
    """Keys and what they do, ending on row `y`. Returns how many rows they took."""
    rows: list[list[tuple[str, str]]] = [[]]
    for hint in hints:
        if rows[-1] and _hints_width([*rows[-1], hint], 2) > canvas.width:
            rows.append([])
        rows[-1].append(hint)
    for row_y, row in enumerate(rows, y + 1 - len(rows)):
        gap = 3 if _hints_width(row, 3) <= canvas.width else 2
        x = max(0, (canvas.width - _hints_width(row, gap)) // 2)
        for label, keys in row:
            hint_area = canvas.region(x, row_y, width(keys) + 1 + width(label), 1)
            hint_area.text(0, 0, keys, theme.text)
            hint_area.text(width(keys) + 1, 0, label, theme.muted)
            if clickable:
                _mark_keys(hint_area, keys)
            x += hint_area.width + gap
    return len(rows)


def _hints_width(hints: Sequence[tuple[str, str]], gap: int) -> int:
    return sum(width(label) + width(keys) + 1 + gap for label, keys in hints) - gap


def _mark_keys(hint_area: Canvas, keys: str) -> None:
    """A click on a key presses it, and one on the words presses the last key."""
    for label in re.finditer(r"\S+", keys):
        rest = hint_area.region(label.start(), 0, hint_area.width - label.start(), 1)
        mark_clickable(rest, Key(_KEYS_BY_LABEL.get(label[0], label[0].lower())))


def wrapped(paragraphs: Sequence[str], columns: int) -> list[str]:
    """Lines no wider than so many columns, broken at spaces where there are any."""
    return [
        line
        for text in paragraphs
        for line in wcwidth.wrap(printable(text), max(2, columns)) or [""]
    ]


def date_text(timestamp: float) -> str:
    return relative_time(timestamp, time.time())


def sentence(message: object) -> str:
    """An error's message as a sentence for the screen."""
    text = str(message)
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!")) else ".")

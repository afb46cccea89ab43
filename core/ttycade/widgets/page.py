"""The parts that screens are laid out from: a page, a box, a line of keys."""

from collections.abc import Sequence
from datetime import datetime

import wcwidth

from ttycade.graphics.canvas import Canvas
from ttycade.graphics.text import printable, shortened, width
from ttycade.graphics.theme import Theme
from ttycade.graphics.view import Hints

PAGE_WIDTH, PAGE_HEIGHT = 78, 30


def page(canvas: Canvas, title: str, hints: Hints, theme: Theme) -> Canvas:
    """A full screen with a title and a line of keys. Returns the space between them."""
    area = canvas.centred(min(canvas.width - 2, PAGE_WIDTH), min(canvas.height, PAGE_HEIGHT))
    key_line(area, area.height - 2, hints, theme)
    if not title:
        return area.region(0, 1, area.width, area.height - 3)
    area.text(0, 1, shortened(title, area.width), theme.accent)
    area.text(0, 2, "─" * area.width, theme.border)
    return area.region(0, 3, area.width, area.height - 5)


def box(canvas: Canvas, columns: int, rows: int, title: str, theme: Theme) -> Canvas:
    """A dialog over whatever has been drawn. Returns its inside."""
    area = canvas.centred(min(canvas.width, columns + 6), min(canvas.height, rows + 4))
    area.fill(0, 0, area.width, area.height)
    area.frame(0, 0, area.width, area.height, theme.border)
    if title:
        title = f" {shortened(title, area.width - 6)} "
        area.text(area.width // 2, 0, title, theme.accent, "centre")
    return area.region(3, 2, area.width - 6, area.height - 4)


def key_line(canvas: Canvas, y: int, hints: Hints, theme: Theme) -> None:
    total = sum(width(label) + width(keys) + 1 for label, keys in hints)
    gap = 3 if total + 3 * (len(hints) - 1) <= canvas.width else 2
    x = max(0, (canvas.width - total - gap * (len(hints) - 1)) // 2)
    for label, keys in hints:
        canvas.text(x, y, keys, theme.text)
        canvas.text(x + width(keys) + 1, y, label, theme.muted)
        x += width(keys) + 1 + width(label) + gap


def wrapped(paragraphs: Sequence[str], columns: int) -> list[str]:
    """Lines no wider than so many columns, broken at spaces where there are any."""
    return [
        line
        for text in paragraphs
        for line in wcwidth.wrap(printable(text), max(2, columns)) or [""]
    ]


def window(selected: int, count: int, rows: int) -> range:
    """Which of a list's rows to show, a page at a time, so that the selected one is among them."""
    first = selected // max(1, rows) * rows
    return range(first, min(count, first + rows))


def date_text(timestamp: float) -> str:
    return f"{datetime.fromtimestamp(timestamp):%Y-%m-%d %H:%M}"


def sentence(message: object) -> str:
    """An error's message as a sentence for the screen."""
    text = str(message)
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!")) else ".")

"""How a line of chat is drawn, in the chat panel and on the notice board."""

import time
from typing import NamedTuple

from ttycade.graphics.canvas import Canvas
from ttycade.graphics.text import relative_time, width
from ttycade.graphics.theme import COLOURS, Theme
from ttycade.rooms.chat import Line
from ttycade.widgets.feed import NEW_MARK
from ttycade.widgets.page import wrapped

# The owner's rows are reversed, and marked in a margin that no name or text can reach.
OWNER_MARK, MARGIN = "!", 2
AGE_COLUMNS = 13
NAME_COLOURS = [colour for colour in COLOURS if colour not in ("cyan", "grey")]


class Shown(NamedTuple):
    """A line as one person sees it now."""

    line: Line
    age: str
    unread: bool


class Row(NamedTuple):
    shown: Shown
    first: bool
    text: str


def as_shown(line: Line, unread: bool) -> Shown:
    return Shown(line, relative_time(line.at, time.time()) if line.at else "", unread)


def rows_of(shown: Shown, columns: int) -> list[Row]:
    columns -= MARGIN + width(shown.line.name) + 2 + (AGE_COLUMNS if shown.age else 0)
    return [Row(shown, not at, text) for at, text in enumerate(wrapped([shown.line.text], columns))]


def draw_row(canvas: Canvas, y: int, row: Row, theme: Theme) -> None:
    (line, age, unread), text_style, age_style = row.shown, theme.text, theme.muted
    if line.who is None:
        name_style = text_style = age_style = theme.accent._replace(reverse=True)
        canvas.text(0, y, OWNER_MARK.ljust(canvas.width), text_style)
    else:
        name_style = theme.ink(NAME_COLOURS[sum(map(ord, line.name)) % len(NAME_COLOURS)])
        if unread and row.first:
            canvas.text(0, y, NEW_MARK, theme.ink("yellow"))
    if row.first:
        canvas.text(MARGIN, y, f"{line.name}:", name_style)
        canvas.text(canvas.width - 1, y, age, age_style, "right")
    canvas.text(MARGIN + width(line.name) + 2, y, row.text, text_style)

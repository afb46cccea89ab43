"""How snakes, walls and food look. Without colour, each has a shape of its own."""

from functools import cache
from itertools import groupby

from ttycade import Canvas, Style, Theme
from ttycade_games.snake.field import BODIES, FREE, WALL

Sprite = tuple[str, Style]

COLOURS = dict(zip(BODIES, ("green", "purple"), strict=True))
EYES = {"up": "''", "left": ": ", "down": "..", "right": " :"}
ARROWHEADS = {"up": "/\\", "left": "<:", "down": "\\/", "right": ":>"}
CUBE_START, CUBE_STRIDES = 16, (36, 6, 1)  # the palette's cube of red, green and blue


@cache
def block(mark: str, theme: Theme) -> Sprite:
    """A wall, or a piece of a body."""
    if mark == WALL:
        return theme.block("grey") if theme.colours else ("##", theme.text)
    if not theme.colours and mark.lower() != BODIES[0]:
        return "()", theme.strong
    text, style = theme.block(COLOURS[mark.lower()])
    return text, _darker(_darker(style) if mark.isupper() else style)


@cache
def head(mark: str, heading: str, alive: bool, theme: Theme) -> Sprite:
    if not alive:
        return "XX", theme.fill("orange")
    if not theme.colours:
        return ARROWHEADS[heading], block(mark, theme)[1]
    # With eight colours a head is the same colour as its body, and needs the bolder shape.
    return (EYES if theme.colours > 8 else ARROWHEADS)[heading], theme.fill(COLOURS[mark])


def food(theme: Theme) -> Sprite:
    return theme.block("red") if theme.colours else ("@@", theme.strong)


def draw_row(canvas: Canvas, row: str, theme: Theme) -> None:
    x = 0
    for mark, run in groupby(row):
        length = len(list(run))
        if mark != FREE:
            text, style = block(mark, theme)
            canvas.text(2 * x, 0, text * length, style)
        x += length


def _darker(fill: Style) -> Style:
    if fill.bg is None or fill.bg < CUBE_START:
        return fill
    levels = {stride: (fill.bg - CUBE_START) // stride % 6 for stride in CUBE_STRIDES}
    return Style.on(fill.bg - sum(stride for stride, level in levels.items() if level))

"""Pieces and the stack as blocks. Each stands on the bottom edge of its canvas."""

from ttycade import Canvas, Style, Theme
from ttycade_games.tetris.pieces import SHAPES
from ttycade_games.tetris.stack import GARBAGE, Row

COLOURS = {
    "I": "cyan",
    "J": "blue",
    "L": "orange",
    "O": "yellow",
    "S": "green",
    "T": "purple",
    "Z": "red",
    GARBAGE: "grey",
}


def draw_piece(canvas: Canvas, kind: str, facing: int, colour: str, theme: Theme) -> None:
    _draw_cells(canvas, kind, facing, *theme.block(COLOURS[colour]))


def draw_ghost(canvas: Canvas, kind: str, facing: int, colour: str, theme: Theme) -> None:
    _draw_cells(canvas, kind, facing, "[]" if theme.colours else "::", theme.ink(COLOURS[colour]))


def draw_small(canvas: Canvas, kind: str, colour: str, theme: Theme) -> None:
    """A flat piece at half size, on one line."""
    shape = SHAPES[kind][0]
    halves = [((x, 0) in shape.cells) + 2 * ((x, 1) in shape.cells) for x in range(shape.width)]
    text = kind if theme.ascii else "".join(" ▄▀█"[half] for half in halves)
    canvas.text(0, 0, text, Style(theme.fill(COLOURS[colour]).bg))


def draw_stack(canvas: Canvas, rows: tuple[Row, ...], theme: Theme) -> None:
    for y, row in enumerate(rows, 1):
        canvas.stamp(0, canvas.height - y, canvas.width, 1, _draw_row, row.colours, theme)


def _draw_row(canvas: Canvas, colours: str, theme: Theme) -> None:
    for x, colour in enumerate(colours):
        if colour != ".":
            canvas.text(2 * x, 0, *theme.block(COLOURS[colour]))


def _draw_cells(canvas: Canvas, kind: str, facing: int, text: str, style: Style) -> None:
    for x, y in SHAPES[kind][facing].cells:
        if y < canvas.height:
            canvas.text(2 * x, canvas.height - 1 - y, text, style)

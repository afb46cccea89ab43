"""How blocks, ghosts and empty cells look, at any size of cell."""

from functools import cache

from ttycade import Canvas, Grid, Style, Theme
from ttycade_games.tetris.pieces import SHAPES
from ttycade_games.tetris.stack import GARBAGE

Sprite = tuple[str, Style]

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
# Each colour, faded towards a dark background and towards a light one.
FADED = {
    "I": (23, 159),
    "J": (24, 153),
    "L": (94, 223),
    "O": (58, 229),
    "S": (22, 157),
    "T": (53, 183),
    "Z": (52, 224),
    GARBAGE: (238, 252),
}


def block(colour: str, theme: Theme, cell: int) -> Sprite | None:
    """A colour is the letter of the piece that usually has it, or "." for no block."""
    return None if colour == "." else theme.block(COLOURS[colour])


def spent_block(colour: str, theme: Theme, cell: int) -> Sprite | None:
    if colour == ".":
        return None
    return ghost(GARBAGE, theme, cell) if theme.colours >= 256 else theme.block("grey")


@cache
def ghost(colour: str, theme: Theme, cell: int) -> Sprite:
    if theme.colours >= 256:
        return "", Style(bg=FADED[colour][theme.light])
    return "\n".join([":" * cell] * max(1, cell // 2)), theme.ink(COLOURS[colour])


def draw_dots(canvas: Canvas, cell: int, theme: Theme) -> None:
    """A grid to aim by. Where it cannot be faint, it marks only every other column."""
    faint = theme.colours >= 256
    style = Style(252 if theme.light else 238) if faint else theme.border
    # In a cell of two lines, the middle is at the foot of the first.
    marked = ("." if theme.ascii or cell == 4 else "·").rjust(cell // 2 + 1).ljust(cell)
    pair = marked * 2 if faint else " " * cell + marked
    for y in range(cell // 6, canvas.height, cell // 2):
        canvas.text(0, y, pair * (canvas.width // len(pair)), style)


def draw_piece(
    canvas: Canvas, kind: str, facing: int, sprite: Sprite, cell: int, theme: Theme
) -> None:
    """It stands on the bottom edge of the canvas, which must be exactly as wide as it is."""
    shape, rows = SHAPES[kind][facing], 2 * canvas.height // cell
    grid = Grid(canvas, shape.width, rows, theme, field=False)
    for x, y in shape.cells:
        grid.put(x, rows - 1 - y, *sprite)

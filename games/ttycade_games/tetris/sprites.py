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


@cache
def solid(colour: str, theme: Theme, cell: int) -> Sprite:
    """A colour is the letter of the piece that usually has it."""
    mark, style = theme.block(COLOURS[colour])
    if cell <= 2 or mark.isspace():
        return mark, style
    if colour == GARBAGE:
        return _filled(GARBAGE, cell), style
    line, gap = "─" * (cell - 2), " " * (cell - 2)
    return "\n".join([f"┌{line}┐", *[f"│{gap}│"] * (cell // 2 - 2), f"└{line}┘"]), style


def block(colour: str, theme: Theme, cell: int) -> Sprite | None:
    return None if colour == "." else solid(colour, theme, cell)


def spent_block(colour: str, theme: Theme, cell: int) -> Sprite | None:
    if colour == ".":
        return None
    return ghost(GARBAGE, theme, cell) if theme.colours >= 256 else solid(GARBAGE, theme, cell)


@cache
def ghost(colour: str, theme: Theme, cell: int) -> Sprite:
    if theme.colours >= 256:
        return "", Style(bg=FADED[colour][theme.light])
    return _filled(":", cell), theme.ink(COLOURS[colour])


def _filled(mark: str, cell: int) -> str:
    return "\n".join([mark * cell] * max(1, cell // 2))


def draw_meter(canvas: Canvas, theme: Theme) -> None:
    """Without colour it needs a mark, or it would look like part of the stack."""
    mark, style = (" ", theme.fill("red")) if theme.colours else ("!", theme.strong)
    for y in range(canvas.height):
        canvas.text(0, y, mark, style)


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

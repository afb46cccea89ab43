"""What one tile looks like."""

from ttycade import Canvas, Style, Theme
from ttycade_games import big_digits

# By rank from 1: pale, then warm, then round the colour wheel. Neighbours in value differ clearly.
COLOURS = (251, 223, 215, 209, 203, 160, 220, 149, 35, 38, 135, 213, 162, 26, 30, 130, 55)
BASIC_COLOURS = (7, 3, 1, 2, 4, 6)  # no text is legible enough on magenta
DARK_SLOT, LIGHT_SLOT = 236, 255
FIRST_SOLID_RANK = 6  # without colour, small tiles are outlines so that big ones stand out

# A dot's width in half columns and its height in half rows, biggest first, and the rows it needs.
DOT_SIZES = ((6, 3, 15), (4, 3, 15), (4, 2, 9), (3, 2, 9), (2, 2, 9), (2, 1, 5), (1, 1, 5))
PLAIN_UNDER_WIDTH = 19  # without a shade for each value, a small tile is clearer in plain digits


def style_of(rank: int, theme: Theme) -> Style:
    if not rank:
        return Style(bg=LIGHT_SLOT if theme.light else DARK_SLOT)
    colours: tuple[int, ...] = COLOURS if theme.colours >= 256 else BASIC_COLOURS
    if theme.light and colours is BASIC_COLOURS:
        colours = colours[1:]  # white would vanish
    return Style.on(colours[(rank - 1) % len(colours)], bold=True)


def label_of(rank: int, columns: int) -> str:
    """The tile's value, in thousands or millions if it must be."""
    value = 1 << rank
    for label in (str(value), f"{value // 10**3}k", f"{value // 10**6}M"):
        if len(label) <= columns:
            return label
    return f"2^{rank}"


def draw_tile(canvas: Canvas, rank: int, capped: bool, theme: Theme) -> None:
    """Fill the canvas with a tile, or with an empty slot for rank 0."""
    width, height, style = canvas.width, canvas.height, style_of(rank, theme)
    if not rank and theme.colours < 256:
        canvas.text(width // 2, height // 2, "·", theme.muted, "centre")
        return
    if not theme.colours and rank < FIRST_SOLID_RANK and height >= 3:
        style = theme.strong
        canvas.fill(0, 0, width, height)
        canvas.frame(0, 0, width, height)
    elif capped:
        _draw_capped(canvas, style, theme)
    else:
        canvas.fill(0, 0, width, height, style)
    if rank:
        _draw_number(canvas, rank, style, theme)


def _draw_capped(canvas: Canvas, style: Style, theme: Theme) -> None:
    width, last = canvas.width, canvas.height - 1
    if theme.ascii:
        canvas.fill(0, 0, width, last, style)
        return
    canvas.text(0, 0, "▄" * width, Style(style.bg))
    canvas.fill(0, 1, width, last - 1, style)
    canvas.text(0, last, "▀" * width, Style(style.bg))


def _draw_number(canvas: Canvas, rank: int, style: Style, theme: Theme) -> None:
    lines: tuple[str, ...] = (label_of(rank, canvas.width),)
    if big := _big_number(1 << rank, canvas.width, canvas.height, theme):
        lines, style = big, style._replace(bold=False)
    for y, line in enumerate(lines, (canvas.height - len(lines)) // 2):
        canvas.text((canvas.width - len(line)) // 2, y, line, style)


def _big_number(value: int, width: int, height: int, theme: Theme) -> tuple[str, ...]:
    """The largest digits that leave a margin, or none."""
    if theme.ascii or (theme.colours < 256 and width < PLAIN_UNDER_WIDTH):
        return ()
    has_quarters = theme.colours != 8  # consoles have only half blocks
    for dot_width, dot_height, rows in DOT_SIZES:
        if rows <= height and (has_quarters or dot_width % 2 == 0):
            margins = 2 if rows <= 5 else 4
            if len(big_digits.lines(value, dot_width, dot_height)[0]) + margins <= width:
                return big_digits.lines(value, dot_width, dot_height, width if has_quarters else 0)
    return ()

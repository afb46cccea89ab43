"""What one tile looks like."""

from ttycade import Canvas, Style, Theme

# By rank from 1: pale, then warm, then round the colour wheel. Neighbours in value differ clearly.
COLOURS = (251, 223, 215, 209, 203, 160, 220, 149, 35, 38, 135, 213, 162, 26, 30, 130, 55)
BASIC_COLOURS = (7, 3, 1, 2, 4, 6)  # no text is legible enough on magenta
DARK_SLOT, LIGHT_SLOT = 236, 255
FIRST_SOLID_RANK = 6  # without colour, small tiles are outlines so that big ones stand out

_DIGITS = (
    "█▀█ ▄█· ▀▀█ ▀▀█ █·█ █▀▀ █▀▀ ▀▀█ █▀█ █▀█",
    "█·█ ·█· █▀▀ ·▀█ ▀▀█ ▀▀█ █▀█ ··█ █▀█ ▀▀█",
    "▀▀▀ ▀▀▀ ▀▀▀ ▀▀▀ ··▀ ▀▀▀ ▀▀▀ ··▀ ▀▀▀ ▀▀▀",
)
BIG_DIGITS_FROM_WIDTH = 17  # where 2048 fits in them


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
        _draw_number(canvas, label_of(rank, width), style, theme)


def _draw_capped(canvas: Canvas, style: Style, theme: Theme) -> None:
    if theme.ascii:
        canvas.fill(0, 0, canvas.width, 2, style)
        return
    canvas.text(0, 0, "▄" * canvas.width, Style(style.bg))
    canvas.fill(0, 1, canvas.width, 1, style)
    canvas.text(0, 2, "▀" * canvas.width, Style(style.bg))


def _draw_number(canvas: Canvas, label: str, style: Style, theme: Theme) -> None:
    lines = [label]
    roomy = canvas.width >= max(BIG_DIGITS_FROM_WIDTH, 4 * len(label) + 1)
    if roomy and label.isdigit() and not theme.ascii:
        rows = ([row.split()[int(digit)] for digit in label] for row in _DIGITS)
        lines, style = [" ".join(row).replace("·", " ") for row in rows], style._replace(bold=False)
    for y, line in enumerate(lines, (canvas.height - len(lines)) // 2):
        canvas.text((canvas.width - len(line)) // 2, y, line, style)

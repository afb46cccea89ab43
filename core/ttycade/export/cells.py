"""How a terminal's cell looks in a picture. Lines and blocks are shapes, which join in any font."""

from ttycade.graphics.style import Style, rgb

CELL_WIDTH, CELL_HEIGHT = 10, 20
INK, PAPER = "#d8d8d8", "#101010"
Rectangle = tuple[int, int, int, int]
"""Its left, top, width and height within a cell."""

_ARMS = {"l": (0, 9, 6, 1), "r": (5, 9, 5, 1), "u": (5, 0, 1, 10), "d": (5, 9, 1, 11)}
_JOINS = {"┌╭": "rd", "┐╮": "ld", "└╰": "ru", "┘╯": "lu", "╵": "u", "╷": "d"}
_JOINS |= {"├": "udr", "┤": "udl", "┬": "lrd", "┴": "lru", "┼": "lrud"}
_QUARTERS = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"  # by bits: top left 1, top right 2, bottom left 4, bottom right 8
SHAPES: dict[str, list[Rectangle]] = {
    "─": [(0, 9, 10, 1)],
    "━": [(0, 8, 10, 3)],
    "│": [(5, 0, 1, 20)],
    **{glyph: [_ARMS[arm] for arm in arms] for same, arms in _JOINS.items() for glyph in same},
    **{
        glyph: [(bit % 2 * 5, bit // 2 * 10, 5, 10) for bit in range(4) if index >> bit & 1]
        for index, glyph in enumerate(_QUARTERS)
        if index
    },
    "▀": [(0, 0, 10, 10)],
    **{
        glyph: [(0, 20 - eighths * 20 // 8, 10, eighths * 20 // 8)]
        for eighths, glyph in enumerate("▁▂▃▄▅▆▇█", 1)
    },
}
SHADES = {"░": 0.25, "▒": 0.5, "▓": 0.75}
"""How much of the ink shows, all over the cell."""


def colours(style: Style) -> tuple[str, str]:
    """The ink and the paper."""
    ink, paper = (
        default if colour is None else "#{:02x}{:02x}{:02x}".format(*rgb(colour))
        for colour, default in ((style.fg, INK), (style.bg, PAPER))
    )
    return (paper, ink) if style.reverse else (ink, paper)

"""How a cell looks, and how it looks on a terminal with fewer colours."""

import colorsys
from functools import cache
from typing import NamedTuple

BLACK, WHITE = 16, 231  # from the fixed part of the palette: users redefine the first sixteen
BASIC_RGB = (
    *((0, 0, 0), (205, 0, 0), (0, 205, 0), (205, 205, 0)),
    *((0, 0, 238), (205, 0, 205), (0, 205, 205), (229, 229, 229)),
    *((127, 127, 127), (255, 0, 0), (0, 255, 0), (255, 255, 0)),
    *((92, 92, 255), (255, 0, 255), (0, 255, 255), (255, 255, 255)),
)
BASIC_BY_HUE = (1, 3, 2, 6, 4, 5)  # red, yellow, green, cyan, blue, magenta


class Style(NamedTuple):
    """Colours are numbers in the 256-colour palette; None is the terminal's own."""

    fg: int | None = None
    bg: int | None = None
    bold: bool = False
    reverse: bool = False

    @staticmethod
    def on(background: int, *, bold: bool = False) -> "Style":
        """Black or white text on a colour, whichever is easier to read. Always 4.5:1 or more."""
        return Style(_legible_on(background), background, bold)


PLAIN = Style()


def rgb(colour: int) -> tuple[int, int, int]:
    if colour < 16:
        return BASIC_RGB[colour]
    if colour >= 232:
        grey = 8 + 10 * (colour - 232)
        return grey, grey, grey
    levels, cube = (0, 95, 135, 175, 215, 255), colour - 16
    return levels[cube // 36], levels[cube // 6 % 6], levels[cube % 6]


def contrast(one: int, other: int) -> float:
    """The WCAG contrast ratio."""
    darker, lighter = sorted((_luminance(one), _luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def reduced(style: Style, colours: int) -> Style:
    """The style with 256, 8 or 0 colours. A filled cell stays filled, and its text legible."""
    if colours >= 256:
        return style
    if not colours:
        return Style(bold=style.bold, reverse=style.reverse != (style.bg is not None))
    if style.bg is None:
        return style._replace(fg=None if style.fg is None else _basic(style.fg))
    background = _basic(style.bg)
    background = 7 if background is None else background
    # On consoles bold is bright: it turns black to grey, and grey to the white that magenta needs.
    dark_text = _legible_on(background) == BLACK
    return Style(0 if dark_text else 7, background, not dark_text, style.reverse)


def _basic(colour: int) -> int | None:
    """The nearest of the eight basic colours by hue, or None for a grey."""
    if colour < 16:
        return colour % 8
    hue, saturation, _ = colorsys.rgb_to_hsv(*rgb(colour))
    return BASIC_BY_HUE[round(hue * 6) % 6] if saturation > 0.2 else None


@cache
def _legible_on(background: int) -> int:
    return max(BLACK, WHITE, key=lambda ink: contrast(ink, background))


def _luminance(colour: int) -> float:
    red, green, blue = (
        part / 255 / 12.92 if part <= 10 else ((part / 255 + 0.055) / 1.055) ** 2.4
        for part in rgb(colour)
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue

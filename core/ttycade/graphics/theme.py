"""A quiet palette, with colour kept for pieces, tiles and the selection."""

from functools import cache

from ttycade.graphics.style import PLAIN, Style

COLOURS = ("red", "orange", "yellow", "green", "cyan", "blue", "purple", "grey")
THEMES = ("auto", "dark", "light", "colour-blind", "monochrome")

# In the order of COLOURS: fills, then inks for text.
_DARK = (203, 208, 220, 77, 44, 33, 135, 244), (203, 208, 220, 77, 44, 75, 141, 246)
_LIGHT = (197, 208, 220, 40, 38, 26, 128, 245), (160, 130, 94, 28, 24, 26, 91, 242)
# After Okabe and Ito's set, whose colours stay apart in the common kinds of colour blindness.
_SAFE_FILLS = (166, 214, 227, 36, 117, 25, 175, 244)
_SAFE_DARK = _SAFE_FILLS, (202, 214, 227, 36, 117, 33, 175, 246)
_SAFE_LIGHT = _SAFE_FILLS, (124, 130, 94, 23, 24, 25, 96, 242)
_BASIC = (1, 7, 3, 2, 6, 4, 5, 7), (1, 3, 3, 2, 6, 6, 5, None)


class _ByColour(dict[str, Style]):
    def __missing__(self, colour: str) -> Style:
        raise KeyError(f"there is no colour {colour!r}: use {', '.join(COLOURS)}")


class Theme:
    """The styles in force for one viewer. Colours are named: see `COLOURS`.

    `colours` is 256, 8 or 0. In `ascii`, frames and arrows are replaced for you.
    """

    def __init__(self, colours: int, *, light: bool, ascii: bool, colour_blind: bool) -> None:
        self.colours, self.light, self.ascii = colours, light, ascii
        usual, safe = (_LIGHT, _SAFE_LIGHT) if light else (_DARK, _SAFE_DARK)
        fills, inks = _BASIC if colours < 256 else safe if colour_blind else usual
        self._fills = _ByColour(zip(COLOURS, map(Style.on, fills), strict=True))
        self._inks = _ByColour(zip(COLOURS, map(Style, inks), strict=True))
        self.text = PLAIN
        self.strong = Style(bold=True)
        self.muted = self.ink("grey")
        self.border = Style(247 if light else 241)
        self.accent = self.ink("cyan")._replace(bold=True)

    def ink(self, colour: str) -> Style:
        """Coloured text on the terminal's own background."""
        return self._inks[colour]

    def fill(self, colour: str) -> Style:
        """Legible text on a coloured background."""
        return self._fills[colour]

    def block(self, colour: str) -> tuple[str, Style]:
        """The text and style of a solid square, two columns wide."""
        # Without a grey or any colour to tell them apart, blocks get a shape.
        shaped = not self.colours or (self.colours < 256 and colour == "grey")
        return ("##" if colour == "grey" else "[]") if shaped else "  ", self._fills[colour]


@cache  # themes are compared by identity in the keys of cached pictures
def theme_for(
    name: str = "dark", colours: int = 256, *, ascii: bool = False, light_terminal: bool = False
) -> Theme:
    return Theme(
        0 if name == "monochrome" else colours,
        light=name == "light" or (light_terminal and name != "dark"),
        ascii=ascii,
        colour_blind=name == "colour-blind",
    )

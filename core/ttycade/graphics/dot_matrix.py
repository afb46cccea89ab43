"""Big letters and little pictures, made of square blocks."""

from ttycade.graphics.canvas import Canvas
from ttycade.graphics.theme import Theme

Dots = tuple[str, ...]
"""Rows of "." for nothing, "#" for the chosen colour, or the first letter of a colour."""

HEIGHT = 5
_COLOURS = {name[0]: name for name in ("red", "orange", "yellow", "cyan", "blue", "purple")}
_FONT = (
    (
        "ABCDEFGHIJKLMNOPQR",
        """
        .##. ###. .### ###. #### #### .### #..# ### ...# #..# #... #...# #..# .##. ###. .##. ###.
        #..# #..# #... #..# #... #... #... #..# .#. ...# #.#. #... ##.## ##.# #..# #..# #..# #..#
        #### ###. #... #..# ###. ###. #.## #### .#. ...# ##.. #... #.#.# #.## #..# ###. #..# ###.
        #..# #..# #... #..# #... #... #..# #..# .#. #..# #.#. #... #...# #..# #..# #... #.#. #.#.
        #..# ###. .### ###. #### #... .### #..# ### .##. #..# #### #...# #..# .##. #... .#.# #..#
        """,
    ),
    (
        "STUVWXYZ0123456789",
        """
        .### ### #..# #...# #...# #..# #.# #### .##. .#. ###. ###. #..# #### .##. #### .##. .##.
        #... .#. #..# #...# #...# #..# #.# ...# #..# ##. ...# ...# #..# #... #... ...# #..# #..#
        .##. .#. #..# #...# #.#.# .##. .#. .##. #..# .#. .##. .##. #### ###. ###. ..#. .##. .###
        ...# .#. #..# .#.#. ##.## #..# .#. #... #..# .#. #... ...# ...# ...# #..# .#.. #..# ...#
        ###. .#. .##. ..#.. #...# #..# .#. #### .##. ### #### ###. ...# ###. .##. .#.. .##. .##.
        """,
    ),
)


def side_by_side(art: str) -> list[Dots]:
    """Pictures that are drawn next to each other, with spaces between them."""
    return list(zip(*map(str.split, art.strip().splitlines()), strict=True))


LETTERS: dict[str, Dots] = {" ": ("..",) * HEIGHT} | {
    letter: dots
    for letters, art in _FONT
    for letter, dots in zip(letters, side_by_side(art), strict=True)
}


def columns(dots: Dots) -> int:
    return 2 * len(dots[0])


def draw_dots(canvas: Canvas, x: int, y: int, dots: Dots, colour: str, theme: Theme) -> None:
    canvas.stamp(x, y, columns(dots), len(dots), _draw, dots, colour, theme)


def _draw(canvas: Canvas, dots: Dots, colour: str, theme: Theme) -> None:
    for y, row in enumerate(dots):
        for x, dot in enumerate(row):
            if dot != ".":
                canvas.text(2 * x, y, "  ", theme.fill(_COLOURS.get(dot, colour)))

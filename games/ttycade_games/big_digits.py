"""Numbers several rows high, made of quarter blocks."""

from functools import lru_cache

from ttycade import Canvas, Theme

BIG_FROM_WIDTH = 20  # of a panel
_FONT = """
    ### ##. ### ### #.# ### ### ### ### ###
    #.# .#. ..# ..# #.# #.. #.. ..# #.# #.#
    #.# .#. ### .## ### ### ### ..# ### ###
    #.# .#. #.. ..# ..# ..# #.# ..# #.# ..#
    ### ### ### ### ..# ### ### ..# ### ###
"""
_ROWS = [row.split() for row in _FONT.strip().splitlines()]
_QUARTERS = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"  # by bits: top left 1, top right 2, bottom left 4, bottom right 8


@lru_cache(maxsize=256)
def lines(
    number: int, dot_width: int = 2, dot_height: int = 1, columns: int = 0
) -> tuple[str, ...]:
    """A number as lines of text, centred in so many columns if it is narrower.

    A dot's width is in half columns, and its height in half rows.
    """
    dots: list[str] = []
    for row in _ROWS:
        marks = ".".join(row[int(digit)] for digit in str(number))
        dots += ["".join(mark * dot_width for mark in marks).center(2 * columns)] * dot_height
    return tuple(
        "".join(_quarters(upper[x : x + 2], lower[x : x + 2]) for x in range(0, len(upper), 2))
        for upper, lower in zip(dots[::2], [*dots[1::2], ""], strict=False)
    )


def _quarters(upper: str, lower: str) -> str:
    return _QUARTERS[sum(1 << bit for bit, dot in enumerate(upper.ljust(2) + lower) if dot == "#")]


def draw_score(panel: Canvas, y: int, score: int, theme: Theme) -> int:
    """In big digits under its label if they fit, or else beside it. Returns the next free row."""
    panel.text(0, y, "Score", theme.text)
    big = lines(score)
    if theme.ascii or panel.width < max(BIG_FROM_WIDTH, len(big[0])):
        panel.text(panel.width, y, str(score), theme.accent, "right")
        return y + 1
    for row, line in enumerate(big, y + 2):
        panel.text(0, row, line, theme.accent._replace(bold=False))
    return y + len(big) + 3

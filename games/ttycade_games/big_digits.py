"""Numbers several rows high, made of quarter blocks."""

from functools import lru_cache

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

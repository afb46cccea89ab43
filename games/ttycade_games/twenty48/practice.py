"""The option that starts a game from a given position."""

import re

from ttycade import Option, OptionError

SIZES = range(3, 9)
MAX_RANK = 30  # more than a day of play can make
_RANKS = {"0": 0, **{str(1 << rank): rank for rank in range(1, MAX_RANK + 1)}}

BOARD = Option(
    "board",
    "",
    f"{SIZES[0]} to {SIZES[-1]} rows of as many tiles, such as 2,2,0/0,0,0/0,0,4",
    "the tiles to start with, which also set the size",
)


def board_cells(text: str) -> bytes:
    rows = [re.split(r"\s*,\s*|\s+", row.strip()) for row in re.split("[/;]", text)]
    if len(rows) not in SIZES:
        raise OptionError("board", "it has the wrong number of rows")
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows):
            raise OptionError("board", f"row {number} is not {len(rows)} wide")
        if bad := [word for word in row if word not in _RANKS]:
            tiles = f"0 or a power of two from 2 to {1 << MAX_RANK}"
            raise OptionError("board", f"row {number} has {bad[0][:12]!r}, which is not {tiles}")
    cells = bytes(_RANKS[word] for row in rows for word in row)
    if not any(cells):
        raise OptionError("board", "it has no tile to move")
    return cells

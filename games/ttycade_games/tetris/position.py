"""The options that start a game from a given position."""

import re

from ttycade import Option, OptionError
from ttycade_games.tetris.pieces import KINDS
from ttycade_games.tetris.stack import GARBAGE

MAX_ROWS = 40
MAX_QUEUE = 1000

OPTIONS = (
    Option("board", "", "rows of . # and piece letters, top first, joined by /", "the stack"),
    Option("queue", "", f"the letters {KINDS}", "the first pieces"),
    Option(
        "place", "", "FACING,X,Y of a free place, such as 1,4,0", "where the first piece starts"
    ),
)


def board_rows(text: str, width: int) -> list[str]:
    rows = text.upper().split("/") if text else []
    if len(rows) > MAX_ROWS:
        raise OptionError("board", f"it has more than {MAX_ROWS} rows")
    for number, row in enumerate(rows, 1):
        if len(row) != width:
            raise OptionError("board", f"row {number} is not {width} wide")
        if set(row) - set(f".{GARBAGE}{KINDS}"):
            raise OptionError("board", f"row {number} has an unknown block")
        if "." not in row:
            raise OptionError("board", f"row {number} is full")
    return rows


def queue_kinds(text: str) -> str:
    if set(text.upper()) - set(KINDS) or len(text) > MAX_QUEUE:
        raise OptionError("queue", f"it must be at most {MAX_QUEUE} pieces")
    return text.upper()


def place(text: str) -> tuple[int, int, int]:
    match = re.fullmatch(r"([0-3]), *([0-9]{1,2}), *([0-9]{1,2})", text)
    if not match or int(match[3]) >= MAX_ROWS:
        raise OptionError("place", "it is not a facing and a cell of the field")
    return int(match[1]), int(match[2]), int(match[3])

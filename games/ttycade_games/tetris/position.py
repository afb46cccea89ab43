"""The options that start a game from a given position."""

import re
from string import digits

from ttycade import Option, OptionError
from ttycade_games.tetris.pieces import KINDS
from ttycade_games.tetris.stack import GARBAGE

MAX_ROWS = 40
MAX_QUEUE = 1000
SEPARATORS = re.compile(r"[\s,;/]+")

OPTIONS = (
    Option("board", "", "rows of . # and piece letters, top first, joined by /", "the stack"),
    Option("queue", "", f"the letters {KINDS}", "the first pieces"),
    Option(
        "place", "", "FACING,X,Y of a free place, such as 1,4,0", "where the first piece starts"
    ),
)


def board_rows(text: str, width: int) -> list[str]:
    _check_letters("board", text, f".{GARBAGE}{KINDS}")
    rows = _parts(text)
    if len(rows) > MAX_ROWS:
        raise OptionError("board", f"it has more than {MAX_ROWS} rows")
    for number, row in enumerate(rows, 1):
        if len(row) != width:
            raise OptionError("board", f"row {number} is not {width} wide")
        if "." not in row:
            raise OptionError("board", f"row {number} is full")
    return rows


def queue_kinds(text: str) -> str:
    _check_letters("queue", text, KINDS)
    if len(kinds := "".join(_parts(text))) > MAX_QUEUE:
        raise OptionError("queue", f"it must be at most {MAX_QUEUE} pieces")
    return kinds


def _parts(text: str) -> list[str]:
    return [part for part in SEPARATORS.split(text.upper()) if part]


def _check_letters(option: str, text: str, allowed: str) -> None:
    for letter in SEPARATORS.sub("", text):
        if not set(letter.upper()) <= set(allowed):
            raise OptionError(option, f"{letter!r} is not one of {allowed}")


def place(text: str) -> tuple[int, int, int]:
    _check_letters("place", text, digits)
    match = re.fullmatch(r"([0-3]),([0-9]{1,2}),([0-9]{1,2})", ",".join(_parts(text)))
    if not match or int(match[3]) >= MAX_ROWS:
        raise OptionError("place", "it is not a facing and a cell of the field")
    return int(match[1]), int(match[2]), int(match[3])

"""The starting position: the usual one, or the one that the options describe."""

import re
from itertools import pairwise

from ttycade import Option, OptionError, Setup
from ttycade_games.snake.field import Cell, Field

WIDTHS, HEIGHTS = range(2, 101), range(2, 61)
SIZES = f"WIDTHxHEIGHT from {WIDTHS[0]}x{HEIGHTS[0]} to {WIDTHS[-1]}x{HEIGHTS[-1]}"
START_LENGTH = 3
_BODY = "two or more X,Y cells in a chain, head first, such as 5,5/4,5/3,5"

PRACTICE_OPTIONS = (
    Option("body", "", _BODY, "where the snake starts"),
    Option("body2", "", _BODY, "where the second snake starts; ignored outside a duel"),
    Option("food", "", "X,Y of a free cell, such as 7,5", "the first food"),
)


def empty_field(setup: Setup) -> Field:
    match = re.fullmatch(r"([0-9]{1,3}) *[xX×] *([0-9]{1,3})", setup.text("size"))
    if not match or int(match[1]) not in WIDTHS or int(match[2]) not in HEIGHTS:
        raise OptionError("size", "it is not the size of a field")
    return Field(int(match[1]), int(match[2]), wrap=setup.text("wrap") == "on")


def bodies(setup: Setup, field: Field, count: int) -> list[list[Cell]]:
    first = _body(setup, "body", field) or usual_body(field)
    if count == 1:
        return [first]
    second = _body(setup, "body2", field) or field.mirrored(first)
    if not set(first).isdisjoint(second):
        raise OptionError("body2", "the two snakes would overlap")
    return [first, second]


def arena_bodies(field: Field, count: int) -> list[list[Cell]]:
    """Each on a row of its own, from the left and the right in turn."""
    if field.height < count or field.width < 2 * START_LENGTH:
        raise OptionError("size", f"{count} snakes need at least {2 * START_LENGTH}x{count}")
    rows = [(seat + 1) * field.height // (count + 1) for seat in range(count)]
    lefts = [[(x, y) for x, _ in usual_body(field)] for y in rows]
    return [field.mirrored(body) if seat % 2 else body for seat, body in enumerate(lefts)]


def food(setup: Setup, field: Field) -> Cell | None:
    if not setup.text("food"):
        return None
    cell = _cell(setup.text("food"), "food", field)
    if not field.is_free(cell):
        raise OptionError("food", "a snake is there")
    return cell


def usual_body(field: Field) -> list[Cell]:
    if field.width < 2 * START_LENGTH:
        raise OptionError("size", f"a field under {2 * START_LENGTH} wide needs the option body")
    tail = field.width // 12
    return [(tail + n, field.height // 2) for n in reversed(range(START_LENGTH))]


def _body(setup: Setup, option: str, field: Field) -> list[Cell]:
    if not setup.text(option):
        return []
    parts = re.split(r"[/;]|(?<=[0-9])\s+(?=[0-9])", setup.text(option))
    cells = [_cell(part, option, field) for part in parts]
    if len(cells) < 2:
        raise OptionError(option, "one cell gives no heading")
    if len(set(cells)) < len(cells):
        raise OptionError(option, "it crosses itself")
    for cell, (x, y) in pairwise(cells):
        if field.direction(cell, (x, y)) is None:
            raise OptionError(option, f"{x},{y} is not next to the cell before it")
    return cells


def _cell(text: str, option: str, field: Field) -> Cell:
    match = re.fullmatch(r" *(-?[0-9]{1,9}) *, *(-?[0-9]{1,9}) *", text)
    if not match:
        bad = re.search(r"[^-0-9, ]", text)
        raise OptionError(option, f"{bad[0]!r} is not a digit" if bad else "a cell is X,Y")
    x, y = int(match[1]), int(match[2])
    if not field.holds((x, y)):
        raise OptionError(option, f"{x},{y} is off the {field.width}x{field.height} field")
    return x, y

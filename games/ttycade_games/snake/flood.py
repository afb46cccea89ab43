"""How far a snake can get from a cell. Sets of cells are the bits of one integer."""

from collections.abc import Iterable
from typing import NamedTuple

from ttycade_games.snake.field import BODIES, FREE, WALL, Cell, Field

_AS_BITS = str.maketrans({FREE: "1", **dict.fromkeys(WALL + BODIES + BODIES.upper(), "0")})


class Reach(NamedTuple):
    room: int
    steps_to_food: int | None
    finds_tail: bool


def reach(
    field: Field, start: Cell, foods: Iterable[Cell], tail: Cell, avoid: Iterable[Cell] = ()
) -> Reach:
    """Spread from a cell, one step at a time, through the tail and free cells not avoided."""
    width, cells = field.width, field.width * field.height
    seen, tail_bit = (1 << y * width + x for x, y in (start, tail))
    food_bits = sum(1 << y * width + x for x, y in foods)
    unseen = (int("".join(field.rows).translate(_AS_BITS)[::-1], 2) | tail_bit) & ~seen
    unseen &= ~sum({1 << y * width + x for x, y in avoid})
    left_edge = ((1 << cells) - 1) // ((1 << width) - 1)
    right_edge = left_edge << width - 1
    edge, steps, steps_to_food = seen, 0, None
    while edge:
        if edge & food_bits and steps_to_food is None:
            steps_to_food = steps
        spread = (edge & ~right_edge) << 1 | (edge & ~left_edge) >> 1
        spread |= edge << width | edge >> width
        if field.wrap:
            spread |= (edge & right_edge) >> width - 1 | (edge & left_edge) << width - 1
            spread |= edge >> cells - width | edge << cells - width
        edge, steps = spread & unseen, steps + 1
        seen, unseen = seen | edge, unseen ^ edge
    return Reach(seen.bit_count(), steps_to_food, bool(seen & tail_bit))

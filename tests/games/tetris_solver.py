"""Finds every way to empty a puzzle's well, and says what each placement took."""

from copy import copy
from typing import NamedTuple

from ttycade_games.tetris.pieces import LAST_KICK, QUARTERS, SHAPES, TURNS
from ttycade_games.tetris.scoring import t_spin
from ttycade_games.tetris.stack import Stack

STEPS = {"left": (-1, 0), "right": (1, 0), "soft": (0, -1)}


class Move(NamedTuple):
    kind: str
    needs: str  # "drop", "tuck" or "spin": the least that gets the piece there
    t_spin: str
    lines: int
    keys: tuple


def reachable(stack, kind, keys_below):
    """Keys to each (facing, x, y, last kick). Above the stack, any key may be used."""
    top, flat = len(stack.rows), SHAPES[kind][0]
    found = {(0, (10 - flat.width) // 2, top + 2, None): ()}
    for state in (waiting := list(found)):
        facing, x, y, _ = state
        shape = SHAPES[kind][facing]
        for key in (*QUARTERS, *STEPS) if y >= top else keys_below:
            turned, moves = (shape, [STEPS[key]]) if key in STEPS else TURNS[kind, facing, key]
            for kick, (dx, dy) in enumerate(moves):
                if stack.fits(turned, x + dx, y + dy):
                    last = kick == LAST_KICK if key in QUARTERS and kind == "T" else None
                    after = turned.facing, x + dx, min(y + dy, top + 2), last
                    if after not in found:
                        found[after] = (*found[state], key)
                        waiting.append(after)
                    break
    return found


def solutions(stack, queue, rows):
    """Each is a tuple of Moves that clears exactly so many rows."""
    if not queue:
        return [] if stack.rows else [()]
    kind, found, ends = queue[0], [], {}
    for needs, keys_below in {"drop": ["soft"], "tuck": STEPS, "spin": (*QUARTERS, *STEPS)}.items():
        for (facing, x, y, last), keys in reachable(stack, kind, keys_below).items():
            shape = SHAPES[kind][facing]
            if y + shape.height <= rows and not stack.fits(shape, x, y - 1):
                spin = "" if last is None else t_spin(stack, shape, x, y, last_kick=last)
                ends.setdefault((shape.mask, x, y), (needs, spin, shape, keys))
    for (_, x, y), (needs, spin, shape, keys) in ends.items():
        after = copy(stack)
        lines = len(after.place(shape, x, y, kind))
        move = Move(kind, needs, spin, lines, keys)
        found += [(move, *rest) for rest in solutions(after, queue[1:], rows - lines)]
    return found


def solve(board, queue):
    stack = Stack(10)
    for row in board.split("/"):
        stack.push_up(row)
    return solutions(stack, queue, (stack.bits.bit_count() + 4 * len(queue)) // 10)

"""Checking inputs that come from outside: a program, a script, a bot, a file or a client."""

import unicodedata
from collections.abc import Iterable
from typing import Any

from ttycade.engine.game import EDGES, Input, InputValue
from ttycade.engine.simulation import MAX_GAME_MS
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError, quoted

MAX_TEXT_LENGTH = 200
CELL_RANGE = range(4096)
_NOT_TEXT = ("Cc", "Cs", "Zl", "Zp")  # controls, surrogates and line breaks


def checked_time(ms: object) -> int:
    if type(ms) is not int or ms < 0:
        raise UserError(f"a time cannot be {quoted(ms)}: use whole milliseconds, from 0")
    return ms


def checked_items(name: str, items: object) -> list[Any]:
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        raise UserError(f"{name} cannot be {quoted(items)}: use a list")
    return list(items)


def checked_seat(players: int, seat: object) -> int:
    if type(seat) is not int or not 0 <= seat < players:
        seats = " or ".join(map(str, range(players)))
        raise UserError(f"there is no seat {quoted(seat)}: use {seats}")
    return seat


def checked_input(spec: GameSpec, players: int, row: object) -> Input:
    if not isinstance(row, tuple | list) or len(row) not in (3, 4, 5):
        raise UserError(f"an input is MS SEAT ACTION [EDGE], not {quoted(row)}")
    parts: list[Any] = list(row)
    ms, seat, action, edge, value = parts + ["tap", None][len(parts) - 3 :]
    if checked_time(ms) > MAX_GAME_MS:
        raise UserError(f"the time {quoted(ms)} is past the limit of 24 hours")
    checked_seat(players, seat)
    if not isinstance(action, str) or action not in spec.actions:
        raise UserError(f"{spec.id} has no action {quoted(action)}: use {', '.join(spec.actions)}")
    if edge not in EDGES:
        raise UserError(f"there is no edge {quoted(edge)}: use {', '.join(EDGES)}")
    if value is not None and action != spec.text_action and action not in spec.clicks:
        raise UserError(f"{action} takes no value: an input is MS SEAT ACTION [EDGE]")
    if value is not None and edge != "tap":
        raise UserError(f"an input with a value is a tap, not a {edge}")
    return Input(ms, seat, action, edge, checked_value(spec, action, value))


def checked_value(spec: GameSpec, action: str, value: object) -> InputValue | None:
    if action == spec.text_action:
        if isinstance(value, str) and is_text(value):
            return value
        wanted = f"one line of 1 to {MAX_TEXT_LENGTH} characters"
    elif value is None:
        return None
    elif action in spec.clicks:
        if isinstance(value, tuple | list) and is_cell(tuple(value)):
            return value[0], value[1]
        wanted = f"a cell (x, y), each from 0 to {CELL_RANGE[-1]}"
    else:
        wanted = "no value"
    raise UserError(f"the action {action} takes {wanted}, not {quoted(value)}")


def is_text(text: str) -> bool:
    fits = 0 < len(text) <= MAX_TEXT_LENGTH
    return fits and not any(unicodedata.category(letter) in _NOT_TEXT for letter in text)


def is_cell(cell: tuple[object, ...]) -> bool:
    return len(cell) == 2 and all(type(part) is int and part in CELL_RANGE for part in cell)

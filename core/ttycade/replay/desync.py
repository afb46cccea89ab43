"""Saying where a game parts from its record.

A check is a hash, which says only that something differs. So a game that is being written also
records its facts as they change, and then the first one that differs can be named.
"""

import json
import os
from collections.abc import Sequence

from ttycade.engine import catalog
from ttycade.engine.game import Facts, Input
from ttycade.engine.spec import GameSpec
from ttycade.errors import quoted
from ttycade.graphics.text import duration
from ttycade.replay.records import Mark, Replay

_ABSENT = object()


def records_facts(spec: GameSpec) -> bool:
    return catalog.is_from_file(spec) or bool(os.environ.get("TTYCADE_DEBUG"))


def changed(before: Sequence[Facts], after: Sequence[Facts]) -> list[Facts]:
    """For each seat, the facts that are new or have a new value."""
    return [
        {name: value for name, value in new.items() if old.get(name, _ABSENT) != value}
        for old, new in zip(before, after, strict=False)
    ]


def first_difference(wanted: Sequence[Facts], found: Sequence[Facts]) -> str | None:
    """The first of the wanted facts that has another value, with both values."""
    for seat, names in enumerate(changed(found, wanted)):
        for name, value in names.items():
            label, other = name, found[seat].get(name)
            while (key := _differing_key(value, other)) is not None:
                label, value, other = f"{label}[{key!r}]", value[key], other[key]  # type: ignore[index]
            return f"seat {seat}'s {label} is {quoted(other, 60)}, not {quoted(value, 60)}"
    return None


def recorded_difference(mark: Mark, found: Sequence[Facts]) -> str | None:
    """How the game differs from a `facts` mark."""
    try:
        return first_difference(json.loads(mark.text), found)
    except (ValueError, TypeError, AttributeError, RecursionError):
        return "its recorded facts are unreadable"


def since_last_check(replay: Replay, mark: Mark) -> str:
    """All that a hash can tell: the stretch of the game in which the difference arose."""
    earlier = replay.marks[: replay.marks.index(mark)]
    checks = (each for each in reversed(earlier) if each.name == "check")
    last = next(checks, Mark(0, 0, "", ""))
    if last.inputs == mark.inputs:
        return f"the difference arose after {duration(last.ms)}, with no input since"
    stretch = f"inputs {last.inputs + 1} to {mark.inputs}"
    return f"the difference arose after {duration(last.ms)}, among {stretch}"


def after_input(number: int, item: Input | None) -> str:
    if item is None:
        return "before any input"
    return f"after input {number} ({' '.join(map(str, item.row()))})"


def _differing_key(one: object, other: object) -> str | int | None:
    """Where two lists of one length, or two dicts with the same keys, first differ."""
    if isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        return next((index for index, item in enumerate(one) if item != other[index]), None)
    if isinstance(one, dict) and isinstance(other, dict) and one.keys() == other.keys():
        return next((key for key in one if one[key] != other[key]), None)
    return None

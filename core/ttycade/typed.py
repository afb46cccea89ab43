"""Checking a value from outside against a type annotation."""

from collections.abc import Callable
from types import UnionType
from typing import Any, Literal, get_args, get_origin


def is_of_type(value: Any, kind: Any, is_plain: Callable[[Any, Any], bool]) -> bool:
    """`is_plain` judges what has no parts, such as a number, so that it can limit it too."""

    def holds(value: Any, kind: Any) -> bool:
        if isinstance(kind, type):
            if not (fields := getattr(kind, "__match_args__", ())):  # of a tuple or a dataclass
                return is_plain(value, kind)
            kinds = kind.__annotations__
            return type(value) is kind and all(holds(getattr(value, f), kinds[f]) for f in fields)
        outer, inner = get_origin(kind), get_args(kind)
        if outer is Literal:
            return value in inner
        if outer is UnionType:
            return any(holds(value, each) for each in inner)
        if not isinstance(value, outer):
            return False
        if isinstance(value, dict):
            return all(holds(key, inner[0]) and holds(v, inner[1]) for key, v in value.items())
        each_kind = inner[:1] * len(value) if outer is list or inner[-1] is ... else inner
        return len(value) == len(each_kind) and all(map(holds, value, each_kind))

    return holds(value, kind)

"""Sending games to worker processes, and messages that mention them.

A message names an installed game by its id, and any other by a number. A worker is sent each
numbered game once: as its file's path, or else by value, because a script cannot be run again.
"""

import copyreg
import functools
import io
import pickle
import sys
from collections.abc import Callable
from types import FunctionType
from typing import Any

from ttycade.engine import catalog
from ttycade.engine.spec import GameSpec
from ttycade.errors import BrokenGameError, described

_CACHED: Any = type(functools.cache(len))
_numbers: dict[GameSpec, int] = {}
_games: dict[int, GameSpec] = {}


def dumps(message: object) -> tuple[bytes, set[int]]:
    """A pickle, and the numbers of the games that its reader must have been sent."""
    needed = set()

    def reduce(spec: GameSpec) -> tuple[Callable[[Any], object], tuple[object]]:
        if spec not in _numbers:
            if catalog.is_installed(spec):
                return catalog.installed, (spec.id,)
            _remember(len(_numbers), spec)
        needed.add(_numbers[spec])
        return _numbered, (_numbers[spec],)

    pickler = pickle.Pickler(file := io.BytesIO())
    pickler.dispatch_table = {**copyreg.dispatch_table, GameSpec: reduce}
    pickler.dump(message)
    return file.getvalue(), needed


@functools.cache
def packed(number: int) -> bytes:
    """What `unpack` makes a game of, in a worker."""
    spec = _games[number]
    if path := catalog.file_of(spec):
        return pickle.dumps(path) + pickle.dumps([])
    try:
        return _by_value(spec)
    except Exception as error:
        cause = f"{spec.id} cannot be sent to a worker process ({described(error)})"
        raise BrokenGameError(f"{cause}: move the game to a module of its own") from error


def unpack(number: int, data: bytes) -> None:
    unpickler = pickle.Unpickler(io.BytesIO(data))
    game = unpickler.load()
    _remember(number, game if isinstance(game, GameSpec) else catalog.from_file(game))
    # Snapshots are plain pickles, which look classes and functions up by name.
    for name, definition in unpickler.load():
        setattr(sys.modules["__main__"], name, definition)


def _by_value(spec: GameSpec) -> bytes:
    """Two pickles: the game, then what it uses of the script's classes and functions."""
    import cloudpickle  # type: ignore[import-untyped]

    script, used = vars(sys.modules["__main__"]), []

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, item: Any) -> Any:
            if type(item) is _CACHED or isinstance(item, type | FunctionType):
                name = item.__name__
                if item.__module__ == "__main__" and script.get(name) is item:
                    used.append((name, item))
                if item.__module__ == "__main__" and type(item) is _CACHED:
                    # cloudpickle would send only its name.
                    return _cached, (item.__wrapped__, item.cache_parameters())
            return super().reducer_override(item)

    pickler = Pickler(file := io.BytesIO())
    pickler.dump(spec)
    pickler.dump(list(used))
    return file.getvalue()


def _cached(function: Any, parameters: dict[str, Any]) -> object:
    return functools.lru_cache(**parameters)(function)


def _remember(number: int, spec: GameSpec) -> None:
    _numbers[spec], _games[number] = number, spec


def _numbered(number: int) -> GameSpec:
    return _games[number]

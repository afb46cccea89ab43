"""The games on offer: those installed as `ttycade.games` entry points, and any that were added."""

import contextlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ttycade.engine import game_files
from ttycade.engine.spec import GameSpec
from ttycade.engine.spec_faults import fault_of, simulation_fault
from ttycade.errors import UserError, described, quoted

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

GROUP = "ttycade.games"
FIRST_IN_MENUS = ("tetris", "snake", "2048")


class Selection(NamedTuple):
    """An added game hides an installed one with the same id."""

    added: tuple[GameSpec, ...] = ()
    installed_too: bool = True


_selection = Selection()
_files: dict[GameSpec, Path] = {}


def find(game: object) -> GameSpec:
    """The game with that id; a GameSpec is returned as it is. No file is ever read."""
    if isinstance(game, GameSpec):
        if fault := simulation_fault(game):
            raise UserError(f"the game cannot be played: {fault}")
        return game
    name = str(game).lower()
    if name not in _ids():
        known = ", ".join(_ids())
        raise UserError(f"the game {quoted(game)} is not installed: there are {known}")
    if isinstance(spec := _named(name), str):
        raise UserError(spec)
    return spec


def for_replay(game: str) -> GameSpec:
    """The game that a replay's header names."""
    try:
        return find(game)
    except UserError as error:
        raise UserError(f"it needs the game {quoted(game)}, but {error}") from None


def games() -> list[GameSpec]:
    return [spec for spec in map(_named, _ids()) if isinstance(spec, GameSpec)]


def problems() -> list[str]:
    return [line for line in map(_named, _ids()) if isinstance(line, str)]


def from_command_line(word: str) -> GameSpec:
    """An id, or a path whose game is then on offer too. Never give it a client's word."""
    if not is_path(word):
        return find(word)
    try:
        spec = from_file(Path(word).resolve())
    except UserError as error:
        raise UserError(f"{word}: {error}") from error.__cause__
    select(_with(spec))
    return spec


def is_path(word: str) -> bool:
    """An installed game's id wins over a folder of that name."""
    if word.lower().endswith(".py") or "/" in word:
        return True
    return 0 < len(word) < 256 and word.lower() not in _ids() and Path(word).is_dir()


def reloaded(word: str) -> GameSpec:
    """`from_command_line`, with the game's files as they are now."""
    game_files.forget(Path(word).resolve())
    from_file.cache_clear()
    return from_command_line(word)


@cache
def from_file(path: Path) -> GameSpec:
    spec = checked(game_files.load_spec(path))
    _files[spec] = path
    return spec


def file_of(spec: GameSpec) -> Path | None:
    return _files.get(spec)


def is_from_file(spec: GameSpec) -> bool:
    return spec in _files


def is_installed(spec: GameSpec) -> bool:
    return spec.id in _entry_points() and installed(spec.id) is spec


def selection() -> Selection:
    return _selection


def select(chosen: Selection) -> None:
    global _selection
    _selection = chosen


@contextlib.contextmanager
def selected(chosen: Selection) -> Iterator[None]:
    before = _selection
    select(chosen)
    try:
        yield
    finally:
        select(before)


def including(spec: GameSpec) -> contextlib.AbstractContextManager[None]:
    """Offer one more game meanwhile."""
    return selected(_with(checked(spec)))


def checked(spec: object) -> GameSpec:
    if fault := fault_of(spec):
        raise UserError(f"the game cannot be played: {fault}")
    assert isinstance(spec, GameSpec)
    return spec


@cache
def installed(name: str) -> GameSpec | str:
    """The game, or one line on what is wrong with it."""
    try:
        spec = _entry_points()[name].load()
        fault = fault_of(spec) or (spec.id != name and "its id is not its entry point's name")
    except (Exception, SystemExit) as error:  # a plugin may do anything as it is imported
        fault = described(error)
    return f"the game {name} is broken ({fault}): fix, update or uninstall it" if fault else spec


def _with(spec: GameSpec) -> Selection:
    others = (other for other in _selection.added if other.id != spec.id)
    return _selection._replace(added=(*others, spec))


def _ids() -> list[str]:
    installed_ids = _entry_points() if _selection.installed_too else ()
    return list(dict.fromkeys([*installed_ids, *(spec.id for spec in _selection.added)]))


def _named(name: str) -> GameSpec | str:
    return next((spec for spec in _selection.added if spec.id == name), None) or installed(name)


@cache
def _entry_points() -> dict[str, "EntryPoint"]:
    from importlib.metadata import entry_points

    found = {entry.name: entry for entry in entry_points(group=GROUP)}
    order = [name for name in FIRST_IN_MENUS if name in found] + sorted(found)
    return {name: found[name] for name in order}

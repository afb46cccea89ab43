"""The installed games, found through the `ttycade.games` entry points."""

import re
from functools import cache
from typing import TYPE_CHECKING

from ttycade.engine import keymaps
from ttycade.engine.resolve import player_counts
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError, quoted

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

GROUP = "ttycade.games"
GAME_ID = re.compile(r"[a-z0-9][a-z0-9_-]{0,31}")  # ids go into file names
FIRST_IN_MENUS = ("tetris", "snake", "2048")


@cache
def _entry_points() -> dict[str, "EntryPoint"]:
    from importlib.metadata import entry_points

    found = {entry.name: entry for entry in entry_points(group=GROUP)}
    order = [name for name in FIRST_IN_MENUS if name in found] + sorted(found)
    return {name: found[name] for name in order}


@cache
def _load(name: str) -> GameSpec | str:
    """The game, or one line on what is wrong with it."""
    try:
        spec = _entry_points()[name].load()
        fault = fault_of(spec) or (spec.id != name and "its id is not its entry point's name")
    except (Exception, SystemExit) as error:  # a plugin may do anything as it is imported
        fault = " ".join(f"{type(error).__name__}: {error}".split())
    return f"the game {name} is broken ({fault}): update or uninstall it" if fault else spec


def fault_of(spec: object) -> str | None:
    """What would stop the arcade from offering a game."""
    if not isinstance(spec, GameSpec) or not spec.modes:
        return "it is not a GameSpec with a mode"
    if not GAME_ID.fullmatch(spec.id):
        return "its id is not made of small letters and digits"
    if not all(player_counts(spec, mode) for mode in spec.modes):
        return "a mode for two players needs versus_keys"
    layouts = keymaps.default_layouts(spec)
    known = {*spec.actions, *keymaps.COMMANDS}
    if unknown := {action for layout in layouts.values() for action in layout} - known:
        return f"it has a key for {quoted(min(unknown))}, which is not an action"
    clash = keymaps.clash(layouts)
    return clash[1] if clash else None


def find(game: object) -> GameSpec:
    name = str(game).lower()
    if name not in _entry_points():
        installed = ", ".join(_entry_points())
        raise UserError(f"the game {quoted(game)} is not installed: there are {installed}")
    if isinstance(spec := _load(name), str):
        raise UserError(spec)
    return spec


def games() -> list[GameSpec]:
    return [spec for spec in map(_load, _entry_points()) if isinstance(spec, GameSpec)]


def problems() -> list[str]:
    return [line for line in map(_load, _entry_points()) if isinstance(line, str)]

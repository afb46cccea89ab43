"""What can be wrong with a GameSpec. Each fault is one line, which starts with the author's."""

import inspect
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from itertools import chain
from typing import Any

from ttycade.engine import keymaps
from ttycade.engine.contract import takes
from ttycade.engine.options import Option, parse
from ttycade.engine.resolve import player_counts
from ttycade.engine.spec import GAME_ID, MOUSE_BUTTONS, GameSpec, Mode, Ranking
from ttycade.engine.tune import Tune, bad_note
from ttycade.errors import Declaration, UserError, quoted

_PARAMETERS = {
    "create": "setup",
    "draw": "pane, canvas, view",
    "size": "pane",
    "bot": "game, seat, level, now_ms, generator",
    "sizes": "pane",
    "unused_actions": "setup",
    "fault": "game",
    "irreversible": "game",
    "is_out": "game, seat",
}
_OPTIONAL = ("bot", "sizes", "fault", "irreversible")
_SIMULATED = ("create", "held", "modes", "players", "options", "accepts")
_KEYS = 'like {"left": "left a"}, with spaces between the keys'


def fault_of(spec: object) -> str | None:
    """What would stop the arcade from offering a game."""
    if not isinstance(spec, GameSpec):
        return "it is not a GameSpec"
    return next(chain(_type_faults(spec).values(), _other_faults(spec)), None)


def simulation_fault(spec: GameSpec) -> str | None:
    """What would stop even a game that is never drawn and takes no keys."""
    return next((fault for name, fault in _type_faults(spec).items() if name in _SIMULATED), None)


@lru_cache(maxsize=64)
def _type_faults(spec: GameSpec) -> dict[str, str]:
    """By field, those that hold the wrong kind of thing."""
    faults = {
        name: f"{owner.place(name)}{name} cannot be {quoted(getattr(owner, name))}: use {wanted}"
        for owner, name, holds, wanted in _types(spec)
        if not holds
    }
    for name, parameters in _PARAMETERS.items():
        function = getattr(spec, name)
        if not (function is None and name in _OPTIONAL) and not takes(function, parameters):
            faults[name] = f"{spec.place(name)}{name} must be a function that takes ({parameters})"
    if inspect.isabstract(create := spec.create):
        missing = " and ".join(sorted(getattr(create, "__abstractmethods__", ())))
        faults["create"] = f"{spec.place('create')}the game's class lacks {missing}"
    return faults


def _types(spec: GameSpec) -> Iterator[tuple[Declaration, str, bool, str]]:
    """Each field, whether it is good, and what it should be."""
    for name in ("id", "title", "help"):
        yield spec, name, isinstance(getattr(spec, name), str), "a string"
    yield spec, "actions", _maps_text(spec.actions), 'names and labels, like {"left": "move"}'
    yield spec, "keys", _maps_text(spec.keys), f"a map {_KEYS}"
    sides = _all(spec.versus_keys or (), Mapping) and all(map(_maps_text, spec.versus_keys or ()))
    yield spec, "versus_keys", sides, f"a list of two maps {_KEYS}"
    yield spec, "held", _all(spec.held, str), 'a list of actions, like ["left"]'
    yield spec, "clicks", _maps_text(spec.clicks), 'actions and buttons, like {"open": "left"}'
    yield spec, "sounds", isinstance(spec.sounds, Mapping), "a map from moments to Tunes"
    yield spec, "rules_version", isinstance(spec.rules_version, int), "a whole number"
    yield spec, "new_leaderboards", _all(spec.new_leaderboards, int), "rules versions, like [2]"
    yield spec, "modes", _all(spec.modes, Mode), 'a list of modes, like [Mode("standard")]'
    for mode in spec.modes if _all(spec.modes, Mode) else ():
        yield mode, "about", isinstance(mode.about, str), "a string"
        yield mode, "players", _all(mode.players, int), "a list of counts, like [2]"
        yield mode, "rankings", _all(mode.rankings, str | Ranking), 'a list, like ["score"]'
        yield mode, "keys", mode.keys is None or _maps_text(mode.keys), f"a map {_KEYS}"
        yield mode, "options", _all(mode.options, Option), "a list of Options"
        for option in mode.options if _all(mode.options, Option) else ():
            accepts = option.accepts
            good = isinstance(accepts, range | str) or _all(
                accepts, str if isinstance(accepts, tuple) else int
            )
            yield option, "accepts", good, "a range, a tuple of words, or a description"


def _all(items: object, kind: Any) -> bool:
    is_list = isinstance(items, Collection) and not isinstance(items, str)
    return is_list and all(isinstance(item, kind) for item in items)  # type: ignore[attr-defined]


def _maps_text(items: object) -> bool:
    return isinstance(items, Mapping) and _all([*items, *items.values()], str)


def _other_faults(spec: GameSpec) -> Iterator[str]:
    if not spec.modes:
        yield f"{spec.place('modes')}it is not a GameSpec with a mode"
    if not GAME_ID.fullmatch(spec.id):
        yield f"{spec.place('id')}its id is not made of small letters and digits"
    for mode in spec.modes:
        if not player_counts(spec, mode):
            need = "several need versus_keys or separate_screens"
            yield f"{mode.place()}a mode is for 1 to 6 players, and {need}"
        for option in mode.options:
            try:
                parse(option, option.default, str(option.default).count(",") + 1)
            except UserError as error:
                yield f"{option.place()}its default is refused: {error}"
    named = {"held": spec.held, "clicks": spec.clicks, "text_action": [spec.text_action]}
    for name, actions in named.items():
        for unknown in sorted(set(filter(None, actions)) - set(spec.actions)):
            yield f"{spec.place(name)}{name} has {quoted(unknown)}, which is not an action"
    if not set(spec.clicks.values()) <= set(MOUSE_BUTTONS):
        buttons = ", ".join(MOUSE_BUTTONS)
        yield f"{spec.place('clicks')}the buttons of its clicks are not among {buttons}"
    for name, tune in [("music", spec.music), *(("sounds", each) for each in spec.sounds.values())]:
        if tune and not isinstance(tune, Tune):
            yield f"{spec.place(name)}its music and sounds must be Tunes, not {quoted(tune)}"
        elif tune and (note := bad_note(tune)):
            advice = "write notes as A4, C#5:3 or -"
            yield f"{spec.place(name)}a tune has the note {quoted(note)}: {advice}"
    yield from _key_faults(spec)


def _key_faults(spec: GameSpec) -> Iterator[str]:
    bound: list[tuple[Declaration, str, Mapping[str, str]]] = [(spec, "keys", spec.keys)]
    bound += [(spec, "versus_keys", keymap) for keymap in spec.versus_keys[:2]]
    bound += [(mode, "keys", mode.keys or {}) for mode in spec.modes]
    for owner, name, keymap in bound:
        for unknown in sorted(set(keymap) - {*spec.actions, *keymaps.COMMANDS}):
            yield f"{owner.place(name)}it has a key for {quoted(unknown)}, which is not an action"
        try:
            for key in " ".join(keymap.values()).split():
                keymaps.key_named(key)
        except UserError as error:
            yield f"{owner.place(name)}{error}"
    if clash := keymaps.clash(keymaps.default_layouts(spec)):
        yield spec.place("versus_keys" if "player)" in clash[1] else "keys") + clash[1]

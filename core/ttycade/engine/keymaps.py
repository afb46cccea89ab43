"""Which key does what. A game has a layout for playing alone, one for each side of a shared
keyboard, and one for each mode with keys of its own. Players may change any of them."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from ttycade.engine.options import Setup
from ttycade.engine.spec import GameSpec, Keymap, Mode
from ttycade.errors import UserError, blaming, quoted
from ttycade.graphics.view import Hints

Layout = dict[str, tuple[str, ...]]
"""From an action or a command to its keys."""

SIDES = ("left", "right")
SHARED_COMMANDS = {"pause": "p escape", "mute": "f2"}
SOLO_COMMANDS = {**SHARED_COMMANDS, "restart": "r", "leave": "q"}
COMMANDS = (*SOLO_COMMANDS, "hint", "save")  # what a keymap may bind besides actions
ARROWS = {"left": "←", "right": "→", "up": "↑", "down": "↓"}
MODIFIER_KEYS = ("shift", "left_shift", "right_shift", "ctrl", "left_ctrl", "right_ctrl")
NAMED_KEYS = (
    *ARROWS,
    *("space", "enter", "escape", "tab", "backspace", "insert", "delete"),
    *("home", "end", "pageup", "pagedown", *(f"f{number}" for number in range(1, 13))),
    *MODIFIER_KEYS,
)
PRESETS = {"default": "", "WASD": "adws", "HJKL": "hlkj"}  # what changes places with the arrows
_QWERTY = "qwertyuiop[]asdfghjkl;'zxcvbnm,./-=:!"
# What other keyboards have in the places of _QWERTY. Each has the same characters, once each.
_KEYBOARDS = {
    "AZERTY": "azertyuiop[]qsdfghjklm'wxcvbn,;:!-=./",
    "QWERTZ": "qwertzuiop[]asdfghjkl;'yxcvbnm,.-/=:!",
    "Dvorak": "',.pyfgcrl/=aoeuidhtns-;qjkxbmwvz[]:!",
}
_SPELLINGS = {"control": "ctrl", "esc": "escape", "return": "enter", " ": "space"}


@lru_cache(maxsize=256)
def key_named(text: str) -> str:
    name = _SPELLINGS.get(text.lower(), text.lower())
    if name in NAMED_KEYS or (len(name) == 1 and name.isprintable()):
        return name
    raise UserError(
        f"there is no key {quoted(text)}: use a character, or {', '.join(NAMED_KEYS[:8])}"
    )


def key_label(name: str) -> str:
    side, _, modifier = name.partition("_")
    if modifier and side:
        return side[0].upper() + modifier.capitalize()
    return ARROWS.get(name) or ("Esc" if name == "escape" else name.capitalize())


def action_label(spec: GameSpec, action: str) -> str:
    """Its label, and its name too where that is needed to tell it from others: "turn ccw"."""
    name, label = action.replace("_", " "), spec.actions.get(action)
    if not label or label in name:
        return name
    return f"{label} {name}" if list(spec.actions.values()).count(label) > 1 else label


def control_labels(spec: GameSpec, layout: Layout, action: str) -> list[str]:
    """What to press for an action in this layout: its keys, and then its mouse button."""
    labels = [key_label(key) for key in layout.get(action, ())]
    if action in layout and (button := spec.clicks.get(action)):
        labels.append("Click" if button == "left" else f"{button.capitalize()}-click")
    return labels


def default_layouts(spec: GameSpec) -> dict[str, Layout]:
    return {name: dict(layout) for name, layout in _default_layouts(spec).items()}


@lru_cache(maxsize=64)  # every game that starts needs them several times
def _default_layouts(spec: GameSpec) -> dict[str, Layout]:
    layouts = {"solo": _layout(spec, spec.keys, SOLO_COMMANDS)}
    for mode in spec.modes:
        if mode.keys is not None:
            layouts[mode.name] = _layout(spec, mode.keys, SOLO_COMMANDS)
    taken = {key for keymap in spec.versus_keys for keys in keymap.values() for key in keys.split()}
    for side, keymap in zip(SIDES, spec.versus_keys, strict=False):
        layouts[side] = _layout(spec, keymap, SHARED_COMMANDS if side == "left" else {}, taken)
    return layouts


def layout_names(mode: Mode, seats_here: int) -> Sequence[str]:
    """The layout of each seat that is played on one keyboard."""
    return SIDES if seats_here > 1 else ["solo" if mode.keys is None else mode.name]


def without_unused(spec: GameSpec, setup: Setup, layout: Layout) -> Layout:
    """The layout without the actions that do nothing in this setup."""
    with blaming(spec.id):
        unused = spec.unused_actions(setup)
    return {action: keys for action, keys in layout.items() if action not in unused}


def clash(layouts: Mapping[str, Layout]) -> tuple[str, str] | None:
    """The first key with two meanings on one keyboard, and a sentence that says so."""
    meanings: dict[tuple[str, str], str] = {}
    for name, layout in layouts.items():
        for action, keys in layout.items():
            meaning = f"{action} ({name} player)" if name in SIDES else action
            for key in keys:
                first = meanings.setdefault(("shared" if name in SIDES else name, key), meaning)
                if first != meaning:
                    return key, f"the key {key} cannot be both {first} and {meaning}"
    return None


def with_preset(layout: Layout, preset: str) -> Layout:
    """Keys only change places, so a preset cannot make a clash."""
    pairs = list(zip(ARROWS, PRESETS[preset], strict=False))
    return _with_keys(layout, dict(pairs) | {letter: arrow for arrow, letter in pairs})


def presets(spec: GameSpec, name: str) -> dict[str, dict[str, Layout]]:
    """The presets for one layout. One for a shared keyboard sets the layouts of both sides."""
    defaults = default_layouts(spec)
    if name in SIDES:
        default = {side: defaults[side] for side in SIDES}
        swapped = {
            side: defaults[side] | {action: defaults[other][action] for action in spec.actions}
            for side, other in zip(SIDES, reversed(SIDES), strict=True)
        }
        found = {"default": default, "swapped": swapped}
        extra = {"AZERTY swapped": _on_keyboard(swapped, "AZERTY")}
    else:
        found = {preset: {name: with_preset(defaults[name], preset)} for preset in PRESETS}
        extra = {"ZQSD": _on_keyboard(found["WASD"], "AZERTY")}
    found |= {keyboard: _on_keyboard(found["default"], keyboard) for keyboard in _KEYBOARDS}
    distinct: dict[str, dict[str, Layout]] = {}
    for preset, layouts in (found | extra).items():
        if layouts not in distinct.values():
            distinct[preset] = layouts
    return distinct


def _on_keyboard(layouts: Mapping[str, Layout], keyboard: str) -> dict[str, Layout]:
    """The keys that another keyboard has in the same places."""
    places = dict(zip(_QWERTY, _KEYBOARDS[keyboard], strict=True))
    return {name: _with_keys(layout, places) for name, layout in layouts.items()}


def _with_keys(layout: Layout, new: Mapping[str, str]) -> Layout:
    return {action: tuple(new.get(key, key) for key in keys) for action, keys in layout.items()}


def hints(spec: GameSpec, layout: Layout) -> Hints:
    """The first key or button of each action, with actions that share a label on one row."""
    rows: dict[str, list[str]] = {}
    for action, label in (
        *spec.actions.items(),
        *((name, name) for name in ("hint", "save", "pause")),
    ):
        if labels := control_labels(spec, layout, action):
            rows.setdefault(label, []).append(labels[0])
    return tuple((label, _compact(keys)) for label, keys in rows.items())


def default_hints(spec: GameSpec, mode: Mode, setup: Setup, people: int) -> list[Hints]:
    """For each of so many people at one keyboard, if none has changed a key."""
    layouts, names = default_layouts(spec), layout_names(mode, people)[:people]
    return [hints(spec, without_unused(spec, setup, layouts[name])) for name in names]


def _compact(keys: list[str]) -> str:
    together = "".join(keys)
    for cluster in ("WASD", "ZQSD", "HJKL", "←↑↓→"):
        if sorted(together) == sorted(cluster):
            return cluster
    return " ".join(keys)


def _layout(
    spec: GameSpec, keymap: Keymap, commands: Keymap, taken: set[str] | None = None
) -> Layout:
    layout: Layout = dict.fromkeys(spec.actions, ())
    layout |= {action: tuple(map(key_named, keys.split())) for action, keys in keymap.items()}
    taken = (taken or set()).union(*layout.values())  # a game's own keys come first
    for command, keys in commands.items():
        free = (key for key in keys.split() if key not in taken)
        layout[command] = (*layout.get(command, ()), *free)
    return layout

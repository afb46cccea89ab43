"""Naming keys, which takes some memory: of the layout in use, and of the keys that are down."""

from functools import lru_cache
from typing import NamedTuple

from ttycade.terminal import layouts
from ttycade.terminal.keys import Key, KeyEdge

MAX_KEYS_DOWN = 32
SHIFT, ALT, CTRL, SUPER, CAPS_LOCK = 1, 2, 4, 8, 64
CONTROLS = {8: "backspace", 9: "tab", 10: "enter", 13: "enter", 27: "escape", 127: "backspace"}

_MODIFIERS = {57441: "left_shift", 57442: "left_ctrl", 57447: "right_shift", 57448: "right_ctrl"}
_KEYPAD = dict(
    enumerate(
        (
            *"0123456789./*-+",
            *("enter", "=", ",", "left", "right", "up", "down", "pageup", "pagedown"),
            *("home", "end", "insert", "delete", "5"),
        ),
        57399,
    )
)
# Shift or Num Lock may change a keypad key's code, from "left" to "4", while it is down.
_KEYPAD_TWINS = dict(enumerate((57399 + "0123456789.".index(c) for c in "468293710.5"), 57417))
_PRIVATE = range(57344, 63744)  # the keypad, modifiers, media keys and the like


class KittyKey(NamedTuple):
    """The fields of the kitty protocol's `CSI u`. A code that was not sent is 0."""

    code: int
    shifted: int
    base: int
    """The US key in the same place."""
    modifiers: int
    edge: KeyEdge
    text: str


class Keyboard:
    def __init__(self) -> None:
        self._layout: layouts.Places = {}
        self._down: dict[int, Key] = {}

    def typed(self, char: str) -> Key | None:
        """The key behind a character that came as plain text."""
        code = ord(char)
        if code in CONTROLS:
            return Key(CONTROLS[code])
        if 1 <= code <= 26:
            return Key(f"ctrl+{chr(code + 96)}")
        return _character(self._guess_place(char.lower()), char) if is_text(code) else None

    def reported(self, report: KittyKey) -> list[Key]:
        if not report.code:  # text from an input method, which is never released
            return list(filter(None, map(self.typed, report.text)))
        physical = report.base or _KEYPAD_TWINS.get(report.code, report.code)
        pressed = self._down.pop(physical, None)
        # The modifiers or the layout may have changed since the press.
        key = pressed if pressed and report.edge != "press" else self._named(report)
        if key is None:
            return []
        if report.edge != "release" and len(self._down) < MAX_KEYS_DOWN:
            self._down[physical] = key
        return [with_edge(key, report.edge)]

    def release_all(self) -> None:
        self._down.clear()

    def _guess_place(self, char: str) -> str:
        """Only the letters typed so far can tell Hebrew's "/" from anyone else's."""
        if char not in self._layout:
            if not layouts.is_latin(char):
                self._layout = layouts.layout_with(char) or self._layout
            elif char.isalpha():
                self._layout = {}
        return self._layout.get(char, char)

    def _named(self, report: KittyKey) -> Key | None:
        code, shifted, base, modifiers, _, text = report
        if code in _MODIFIERS:
            return Key(_MODIFIERS[code], alias=_MODIFIERS[code].partition("_")[2])
        if code in _PRIVATE:
            return named(_KEYPAD.get(code))
        if code == 9 and modifiers & SHIFT:
            return Key("shift+tab", unmodified=Key("tab"))
        if not is_text(code):
            return with_modifiers(named(CONTROLS.get(code)), modifiers)
        key = plain = self._unmodified(chr(code), chr(base) if is_text(base) else "")
        if modifiers & SHIFT and is_text(shifted) and chr(shifted).lower() != chr(code):
            symbol = chr(shifted)
            name = symbol.lower() if layouts.is_latin(symbol) else plain.name
            key = Key(name, symbol, unmodified=plain)
        if modifiers & CTRL and not text:
            return Key(f"ctrl+{key.name}", unmodified=plain)
        if modifiers & (ALT | SUPER) and not text:
            return Key(f"alt+{key.name}")
        capital = bool(modifiers & SHIFT) != bool(modifiers & CAPS_LOCK)
        text = text or (key.text.upper() if capital else key.text)
        return key if text == key.text else key._replace(text=text)

    def _unmodified(self, char: str, place: str) -> Key:
        if not place:  # it is the same, unless the terminal leaves places out
            return _character(char.lower() if char.isascii() else self._guess_place(char), char)
        if layouts.goes_by_place(char, place):
            return _character(place, char)
        # Turkish has letters of its own in the places of "," and ".".
        spare = not char.isascii() and not place.isalpha()
        return _character(char.lower(), char)._replace(alias=place if spare else "")


@lru_cache(maxsize=512)
def with_edge(key: Key, edge: KeyEdge) -> Key:
    return key._replace(edge=edge)


def named(name: str | None) -> Key | None:
    return Key(name, name if len(name) == 1 else "") if name else None


def with_modifiers(key: Key | None, modifiers: int) -> Key | None:
    """With Ctrl or Alt, some keys edit by words. They keep their names, for games."""
    if key and key.name in ("left", "right", "backspace", "delete") and modifiers & (CTRL | ALT):
        return key._replace(alias=f"{'ctrl' if modifiers & CTRL else 'alt'}+{key.name}")
    return key


def is_text(point: int) -> bool:
    return 32 <= point < 0x110000 and not 127 <= point < 160 and not 0xD800 <= point < 0xE000


@lru_cache(maxsize=512)
def _character(name: str, text: str) -> Key:
    return Key("space" if name == " " else name, text)

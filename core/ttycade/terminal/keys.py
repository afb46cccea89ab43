"""What a terminal's escape sequences mean, once the decoder has found where they end."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple


class Key(NamedTuple):
    """`name` is "a", "?", "up", "space", "ctrl+c" and so on; `text` is what it would type.

    Letters are named in lower case, and the keypad as the keys that it duplicates. The edge is
    always "tap" on a terminal that reports no releases.
    """

    name: str
    text: str = ""
    edge: Literal["tap", "press", "repeat", "release"] = "tap"


class Paste(NamedTuple):
    text: str


class Report(NamedTuple):
    """Something that the terminal says about itself."""

    subject: Literal["keyboard_flags", "focus", "light_background"]
    value: int


Event = Key | Paste | Report

_CONTROLS = {8: "backspace", 9: "tab", 10: "enter", 13: "enter", 27: "escape", 127: "backspace"}
_BY_LETTER = dict(
    zip("ABCDEGHFPQS", "up down right left 5 5 home end f1 f2 f4".split(), strict=True)  # noqa: SIM905
)
_SS3_ONLY = {
    "R": "f3",
    "M": "enter",
    **dict(zip("jklmnopqrstuvwxy", "*+,-./0123456789", strict=True)),
}
_BY_NUMBER = {
    **dict(enumerate(("home", "insert", "delete", "end", "pageup", "pagedown", "home", "end"), 1)),
    **{code: f"f{n}" for n, code in enumerate((11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24), 1)},
}
_KITTY_KEYPAD = dict(
    enumerate(
        (
            *"0123456789./*-+",
            *("enter", "=", ",", "left", "right", "up", "down", "pageup", "pagedown"),
            *("home", "end", "insert", "delete", "5"),
        ),
        57399,
    )
)
_KITTY_PRIVATE = range(57344, 63744)  # modifiers, media keys and the like
_SHIFT, _ALT, _CTRL, _SUPER, _CAPS_LOCK = 1, 2, 4, 8, 64
_EDGES: dict[int, Literal["press", "repeat", "release"]] = {1: "press", 2: "repeat", 3: "release"}
_PARAMETERS = re.compile(r"[0-9]{0,7}([;:][0-9]{0,7})*")
_BACKGROUND = re.compile(rb"11;rgba?:" + rb"/".join([rb"([0-9a-fA-F]{2})[0-9a-fA-F]*"] * 3))


@lru_cache(maxsize=512)
def plain_key(char: str) -> Key | None:
    code = ord(char)
    if code in _CONTROLS:
        return Key(_CONTROLS[code])
    if 1 <= code <= 26:
        return Key(f"ctrl+{chr(code + 96)}")
    if char == " ":
        return Key("space", char)
    return Key(char.lower(), char) if code > 32 and not 127 < code < 160 else None


def ss3_key(final: str) -> Key | None:
    return _named(_SS3_ONLY.get(final) or _BY_LETTER.get(final))


@lru_cache(maxsize=512)
def csi_event(parameters: str, final: str) -> Event | None:
    """A key from here is a "press"; the decoder knows whether a release will follow."""
    if final == "u" and re.fullmatch(r"\?[0-9]{1,3}", parameters):
        return Report("keyboard_flags", int(parameters[1:]))
    if final in "IO" and not parameters:
        return Report("focus", final == "I")
    if not _PARAMETERS.fullmatch(parameters):
        return None
    fields = [[int(part or 0) for part in field.split(":")] for field in parameters.split(";")]
    codes, (modifiers, event, *_), typed = fields[0], [*fields[1:], [1]][0] + [1], fields[2:3]
    if final == "u":
        key = _kitty_key(codes, max(0, modifiers - 1), typed[0] if typed else [])
    elif final == "~":
        key = _named(_BY_NUMBER.get(codes[0]))
    else:
        # F3 is left out: CSI R is also how a terminal reports the cursor's position.
        name = "shift+tab" if final == "Z" else _BY_LETTER.get(final)
        key = _named(name) if codes[0] <= 1 else None
    return key and key._replace(edge=_EDGES.get(event, "press"))


def string_report(body: bytes) -> Report | None:
    if not (match := _BACKGROUND.match(body)):
        return None
    red, green, blue = (int(part, 16) for part in match.groups())
    return Report("light_background", 2 * red + 7 * green + blue > 10 * 128)


def _named(name: str | None) -> Key | None:
    return Key(name, name if len(name) == 1 else "") if name else None


def _kitty_key(codes: list[int], modifiers: int, typed: list[int]) -> Key | None:
    code, shifted, base = [*codes, 0, 0][:3]
    if code in _KITTY_PRIVATE:
        return _named(_KITTY_KEYPAD.get(code))
    text = "".join(chr(point) for point in typed if _is_text(point))
    if not _is_text(code):
        name = "shift+tab" if code == 9 and modifiers & _SHIFT else _CONTROLS.get(code)
        return _named(name) or (Key(text, text) if text else None)  # text from an input method
    char = chr(shifted if modifiers & _SHIFT and _is_text(shifted) else code)
    # On a Cyrillic or Greek layout, keys are known by their place.
    name = chr(base) if code > 0x24F and _is_text(base) else char.lower()
    if modifiers & (_CTRL | _ALT | _SUPER) and not text:
        return Key(f"{'ctrl' if modifiers & _CTRL else 'alt'}+{name}")
    capital = bool(modifiers & _SHIFT) != bool(modifiers & _CAPS_LOCK)
    return Key("space" if name == " " else name, text or (char.upper() if capital else char))


def _is_text(point: int) -> bool:
    return 32 <= point < 0x110000 and not 127 <= point < 160 and not 0xD800 <= point < 0xE000

"""What a terminal's escape sequences mean, once the decoder has found where they end."""

import re
from functools import lru_cache

from ttycade.terminal.keyboard import CTRL, KittyKey, is_text, named, with_modifiers
from ttycade.terminal.keys import Button, Key, KeyEdge, Mouse, Report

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
_EDGES: dict[int, KeyEdge] = {1: "press", 2: "repeat", 3: "release"}
_BUTTONS: dict[int, Button] = {0: "left", 1: "middle", 2: "right", 64: "wheel_up", 65: "wheel_down"}
_MOUSE_MODIFIERS = 4 | 8 | 16
_MOUSE = re.compile(r"<([0-9]{1,3});([0-9]{1,5});([0-9]{1,5})M")
_PARAMETERS = re.compile(r"[0-9]{0,7}([;:][0-9]{0,7})*")
_BACKGROUND = re.compile(rb"11;rgba?:" + rb"/".join([rb"([0-9a-fA-F]{2})[0-9a-fA-F]*"] * 3))


def ss3_key(final: str) -> Key | None:
    if final in "cd":  # rxvt
        return with_modifiers(named(_BY_LETTER[final.upper()]), CTRL)
    return named(_SS3_ONLY.get(final) or _BY_LETTER.get(final))


@lru_cache(maxsize=512)
def csi_meaning(sequence: str) -> Key | KittyKey | Mouse | Report | None:
    """A key from here may be a "press"; the decoder knows whether a release will follow."""
    if match := _MOUSE.fullmatch(sequence):
        return mouse_event(*map(int, match.groups()))
    return _csi_report(sequence) or _csi_key(sequence[:-1], sequence[-1])


def mouse_event(code: int, column: int, row: int) -> Mouse | None:
    """The old form of report sends a zero byte for a place that it cannot name."""
    button = _BUTTONS.get(code & ~_MOUSE_MODIFIERS)
    return Mouse(button, column - 1, row - 1) if button and min(column, row) > 0 else None


def string_report(body: bytes) -> Report | None:
    if not (match := _BACKGROUND.match(body)):
        return None
    red, green, blue = (int(part, 16) for part in match.groups())
    return Report("light_background", 2 * red + 7 * green + blue > 10 * 128)


def _csi_report(sequence: str) -> Report | None:
    if sequence in ("I", "O"):
        return Report("focus", sequence == "I")
    if sequence == "0n":
        return Report("status", 0)
    if match := re.fullmatch(r"\?([0-9]{1,3})u", sequence):
        return Report("keyboard_flags", int(match[1]))
    if match := re.fullmatch(r"[0-9]+;([0-9]+)R", sequence):  # so F3 is never read from CSI R
        return Report("cursor_column", int(match[1]))
    if match := re.fullmatch(r"\?1007;([0-4])\$y", sequence):
        return Report("wheel_arrows", int(match[1]))
    return None


def _csi_key(parameters: str, final: str) -> Key | KittyKey | None:
    if not _PARAMETERS.fullmatch(parameters):
        return None
    fields = [[int(part or 0) for part in field.split(":")] for field in parameters.split(";")]
    codes, state, typed = [*fields, [], []][:3]
    code, shifted, base = [*codes, 0, 0][:3]
    modifiers, event = [*state, 1, 1][:2]
    edge = _EDGES.get(event, "press")
    if final == "u":
        text = "".join(chr(point) for point in typed if is_text(point))
        return KittyKey(code, shifted, base, max(0, modifiers - 1), edge, text)
    if final == "~":
        key = named(_BY_NUMBER.get(code))
    else:
        key = named("shift+tab" if final == "Z" else _BY_LETTER.get(final)) if code <= 1 else None
    return with_modifiers(key and key._replace(edge=edge), max(0, modifiers - 1))

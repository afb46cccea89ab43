"""What arrives from a terminal: keys, clicks, pastes and reports."""

from collections.abc import Container, Mapping
from typing import Literal, NamedTuple, TypeVar

from ttycade.engine.keymaps import MODIFIER_KEYS

T = TypeVar("T")
KeyEdge = Literal["tap", "press", "repeat", "release"]
Button = Literal["left", "middle", "right", "wheel_up", "wheel_down"]


class Key(NamedTuple):
    """`name` is "a", "?", "up", "space", "ctrl+c" and so on; `text` is what it would type.

    Letters are named in lower case, and the keypad as the keys that it duplicates. A key of a
    non-Latin layout is named after the US key in its place. A repeat or a release has the name of
    its press. The edge is "tap" if no release will follow.
    """

    name: str
    text: str = ""
    edge: KeyEdge = "tap"
    alias: str = ""
    """A second name, such as "shift" for "left_shift", or "ctrl+left" for "left" with Ctrl."""
    unmodified: "Key | None" = None
    """The same key without the Shift or Ctrl that is held."""

    def meaning(self, mapping: Mapping[str, T], own: Container[str] = ()) -> T | None:
        """Look this key up by name. `own` are the names that the player has bound."""
        # A modifier that is bound is just another key, and changes no others.
        if self.unmodified and any(name in mapping for name in MODIFIER_KEYS):
            meaning = self.unmodified.meaning(mapping, own)
            if meaning is not None:
                return meaning
        typed = self.text.lower()
        if typed in mapping and (typed in own or not typed.isascii()):
            return mapping[typed]
        for name in (self.name, typed, self.alias):
            if name in mapping:
                return mapping[name]
        return None

    @property
    def binding(self) -> str:
        """The name to bind it by. A character of its own is the same in every terminal."""
        typed = self.text.lower()
        return typed if len(typed) == 1 and typed.isalpha() and not typed.isascii() else self.name


class Mouse(NamedTuple):
    """A button going down, or a notch of the wheel, over a cell counted from (0, 0)."""

    button: Button
    x: int
    y: int


class Paste(NamedTuple):
    text: str


class Report(NamedTuple):
    """Something that the terminal says about itself."""

    subject: Literal[
        "keyboard_flags", "focus", "light_background", "cursor_column", "wheel_arrows", "status"
    ]
    value: int


Event = Key | Mouse | Paste | Report

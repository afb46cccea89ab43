"""One line of text, as it is typed and pasted, with a shell's editing keys."""

from collections.abc import Callable
from itertools import takewhile

from wcwidth import grapheme_boundary_before, iter_graphemes, iter_graphemes_reverse

from ttycade.graphics.canvas import Canvas
from ttycade.graphics.style import Style
from ttycade.graphics.text import MAX_GLYPH, glyphs, printable, without_shaping
from ttycade.terminal.keys import Key

Motion = Callable[[str, int], int]
"""From a text and the cursor's place in it, another place."""


def _back(text: str, at: int) -> int:
    return grapheme_boundary_before(text, at) if at else 0


def _forward(text: str, at: int) -> int:
    return at + len(next(iter_graphemes(text, at), ""))


def _start(text: str, at: int) -> int:
    return 0


def _end(text: str, at: int) -> int:
    return len(text)


def _word_back(text: str, at: int) -> int:
    while at and not text[_back(text, at)].isalnum():
        at = _back(text, at)
    return at - sum(map(len, takewhile(_is_letter, iter_graphemes_reverse(text, 0, at))))


def _word_forward(text: str, at: int) -> int:
    while at < len(text) and not text[at].isalnum():
        at = _forward(text, at)
    return at + sum(map(len, takewhile(_is_letter, iter_graphemes(text, at))))


def _is_letter(glyph: str) -> bool:
    return glyph[0].isalnum()


def _space_back(text: str, at: int) -> int:
    return text[:at].rstrip().rfind(" ") + 1


MOVES: dict[str, Motion] = {
    **dict.fromkeys(("left", "ctrl+b"), _back),
    **dict.fromkeys(("right", "ctrl+f"), _forward),
    **dict.fromkeys(("home", "ctrl+a"), _start),
    **dict.fromkeys(("end", "ctrl+e"), _end),
    **dict.fromkeys(("ctrl+left", "alt+left", "alt+b"), _word_back),
    **dict.fromkeys(("ctrl+right", "alt+right", "alt+f"), _word_forward),
}
ERASURES: dict[str, Motion] = {
    **dict.fromkeys(("backspace", "ctrl+h"), _back),
    **dict.fromkeys(("delete", "ctrl+d"), _forward),
}
CUTS: dict[str, Motion] = {
    "ctrl+u": _start,
    "ctrl+k": _end,
    "ctrl+w": _space_back,
    **dict.fromkeys(("alt+backspace", "ctrl+backspace"), _word_back),
    **dict.fromkeys(("alt+d", "alt+delete", "ctrl+delete"), _word_forward),
}
PUT_BACK = "ctrl+y"
EDITING_KEYS = frozenset((*MOVES, *ERASURES, *CUTS, PUT_BACK))


class LineEditor:
    """The cursor moves by whole glyphs, in the order that they were typed, in every script."""

    def __init__(self, limit: int, suggestion: str = "") -> None:
        """The first thing typed replaces a suggestion."""
        self.text, self.cursor, self.suggested = suggestion, len(suggestion), bool(suggestion)
        self.limit, self._cut = limit, ""
        self.warning = ""
        """For the user, if the last key or paste did not fit."""

    def press(self, key: Key) -> None:
        name = key.alias if key.alias in EDITING_KEYS else key.name
        if name == PUT_BACK or key.text:
            self.paste(key.text or self._cut)
        elif name in EDITING_KEYS:
            motion = MOVES.get(name) or ERASURES.get(name) or CUTS[name]
            self.suggested, self.warning = False, ""
            to = motion(self._shown(), self.cursor)
            if name not in MOVES:
                to, end = sorted((to, self.cursor))
                if name in CUTS and to < end:
                    self._cut = self.text[to:end]
                self.text = self.text[:to] + self.text[end:]
            self.cursor = to

    def paste(self, text: str) -> None:
        if self.suggested:
            self.set("")
        before, after = self.text[: self.cursor], self.text[self.cursor :]
        text, room = self._allowed(before[-MAX_GLYPH:], text), max(0, self.limit - len(self.text))
        self.warning = ""
        if len(text) > room:
            text = text[: _back(text, room + 1)]
            self.warning = f"Cut short: the limit is {self.limit} characters"
        self.text, self.cursor = before + text + after, len(before + text)

    def set(self, text: str) -> None:
        """Replace the whole line, and put the cursor at its end."""
        self.text, self.cursor, self.suggested, self.warning = text, len(text), False, ""

    def draw(self, canvas: Canvas, style: Style) -> None:
        """On the first row. A long line scrolls, so that the cursor always shows."""
        text, at, reach = self._shown(), self.cursor, canvas.width * MAX_GLYPH
        end = _forward(text, at)
        under, after = glyphs(text[at:end] or "_"), glyphs(text[end : end + reach])
        room = max(0, canvas.width - len(under) - min(len(after), canvas.width // 3))
        before = glyphs(text[max(0, at - reach) : at])
        before = before[max(0, len(before) - room) :]
        before = before[before[:1] == ("",) :]  # not half of a wide glyph
        canvas.text(0, 0, "".join(before), style)
        canvas.text(len(before), 0, "".join(under), style._replace(reverse=at < end))
        x = len(before) + len(under)
        after = after[: max(0, canvas.width - x) + 1]
        if x + len(after) > canvas.width:
            after = after[: -2 if after[-1:] == ("",) else -1]
        canvas.text(x, 0, "".join(after), style)

    def _shown(self) -> str:
        return self.text

    def _allowed(self, before: str, text: str) -> str:
        """What may follow `before`, of that text."""
        checked = printable(before + text)[len(before) :]
        return "".join(char for char, same in zip(text, checked, strict=True) if char == same)


class SecretEditor(LineEditor):
    """It shows a star for each character, and its keys give away no words."""

    def _shown(self) -> str:
        return "*" * len(self.text)

    def _allowed(self, before: str, text: str) -> str:
        """Passwords have always been stored without shaping characters."""
        return super()._allowed("", without_shaping(text))

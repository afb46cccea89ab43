"""One line of text to type or paste."""

from collections.abc import Sequence

from wcwidth import iter_graphemes

from ttycade.graphics.canvas import Canvas
from ttycade.graphics.text import glyphs, printable
from ttycade.runtime.scene import Frame, Scene
from ttycade.terminal.keys import Key
from ttycade.widgets.choices import Backdrop
from ttycade.widgets.page import box, key_line, wrapped

COLUMNS = 44


class Prompt(Scene[str | None]):
    """Finishes with the text, or with None on Esc."""

    def __init__(
        self,
        title: str,
        text: Sequence[str],
        *,
        typed: str = "",
        secret: bool = False,
        limit: int = 200,
        backdrop: Backdrop | None = None,
    ) -> None:
        super().__init__()
        self._title, self._text, self._typed = title, text, typed
        self.secret, self._limit, self._backdrop = secret, limit, backdrop
        self._suggested = bool(typed)

    def size(self) -> tuple[int, int]:
        return self._backdrop.size() if self._backdrop else super().size()

    def press(self, key: Key) -> None:
        if key.name in ("enter", "escape"):
            if key.edge != "repeat":
                self.finish(self._typed if key.name == "enter" else None)
        elif key.name == "backspace":
            self._typed = self._typed[:-1] if self.secret else _without_last_glyph(self._typed)
            self._suggested = False
        elif key.name == "ctrl+u":
            self._typed = ""
        elif key.text:
            self._add(key.text)

    def paste(self, text: str) -> None:
        self._add(text.strip("\r\n"))

    def _add(self, text: str) -> None:
        """The first thing typed replaces a suggestion."""
        kept = "" if self._suggested else self._typed
        text = "".join(char for char in text if printable(char) == char)
        self._typed, self._suggested = (kept + text)[: self._limit], False

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        theme = frame.theme
        if self._backdrop:
            self._backdrop.draw(canvas, frame)
        lines = wrapped(self._text, min(COLUMNS, canvas.width - 6))
        inside = box(canvas, COLUMNS, len(lines) + 4, self._title, theme)
        for y, line in enumerate(lines):
            inside.text(0, y, line)
        shown = glyphs("*" * len(self._typed) if self.secret else self._typed[-200:])
        typed = "".join(shown[-(inside.width - 3) :])
        inside.text(0, len(lines) + 1, "▸", theme.accent)
        inside.text(
            2, len(lines) + 1, f"{typed}_", theme.muted if self._suggested else theme.strong
        )
        key_line(inside, len(lines) + 3, (("done", "Enter"), ("cancel", "Esc")), theme)


def _without_last_glyph(text: str) -> str:
    """An accented letter or an emoji may be several characters."""
    return "".join(list(iter_graphemes(text))[:-1])

"""One line of text to type or paste."""

from collections.abc import Sequence

from ttycade.graphics.canvas import Canvas
from ttycade.graphics.text import glyphs
from ttycade.runtime.scene import Frame, Scene
from ttycade.terminal.keys import Key
from ttycade.widgets.choices import Backdrop
from ttycade.widgets.line_editor import LineEditor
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
        self._title, self._text, self.secret, self._backdrop = title, text, secret, backdrop
        self._line = LineEditor(limit, typed, secret=secret)

    def size(self) -> tuple[int, int]:
        return self._backdrop.size() if self._backdrop else super().size()

    def is_input(self, key: Key) -> bool:
        return bool(key.text) or key.name == "enter"

    def press(self, key: Key) -> None:
        if key.name not in ("enter", "escape"):
            self._line.press(key)
        elif key.edge != "repeat":
            self.finish(self._line.text if key.name == "enter" else None)

    def paste(self, text: str) -> None:
        self._line.paste(text)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        theme = frame.theme
        if self._backdrop:
            self._backdrop.draw(canvas, frame)
        lines = wrapped(self._text, min(COLUMNS, canvas.width - 6))
        inside = box(canvas, COLUMNS, len(lines) + 4, self._title, theme)
        for y, line in enumerate(lines):
            inside.text(0, y, line)
        shown = glyphs("*" * len(self._line.text) if self.secret else self._line.text[-200:])
        typed = "".join(shown[-(inside.width - 3) :])
        inside.text(0, len(lines) + 1, "▸", theme.accent)
        inside.text(
            2, len(lines) + 1, f"{typed}_", theme.muted if self._line.suggested else theme.strong
        )
        key_line(inside, len(lines) + 3, (("done", "Enter"), ("cancel", "Esc")), theme)

"""One line of text to type or paste."""

from collections.abc import Sequence

from ttycade.graphics.canvas import Canvas
from ttycade.runtime.scene import Frame, Scene
from ttycade.terminal.keys import Key
from ttycade.widgets.choices import Backdrop
from ttycade.widgets.line_editor import LineEditor, SecretEditor
from ttycade.widgets.page import box, key_line, wrapped

COLUMNS = 44


class Prompt(Scene[str | None]):
    """Finishes with the text, or with None on Esc."""

    edits_text = True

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
        self._line = (SecretEditor if secret else LineEditor)(limit, typed)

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
        inside.text(0, len(lines) + 1, "▸", theme.accent)
        style = theme.muted if self._line.suggested else theme.strong
        self._line.draw(inside.region(2, len(lines) + 1, inside.width - 2, 1), style)
        inside.text(0, len(lines) + 2, self._line.warning, theme.ink("yellow"))
        key_line(inside, len(lines) + 3, (("done", "Enter"), ("cancel", "Esc")), theme)

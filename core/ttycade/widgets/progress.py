"""A progress bar in a box, for work that can be cancelled."""

from typing import TypeVar

from ttycade.graphics.canvas import Canvas
from ttycade.runtime.scene import Frame, Scene
from ttycade.terminal.keys import Key
from ttycade.widgets.choices import move_of
from ttycade.widgets.page import box, key_line

T = TypeVar("T")
BAR_COLUMNS = 30


class ProgressBox(Scene[T | None]):
    """Finishes with None if it is cancelled."""

    def __init__(self, doing: str) -> None:
        super().__init__()
        self._doing, self.fraction = doing, 0.0

    def size(self) -> tuple[int, int]:
        return BAR_COLUMNS, 7

    def press(self, key: Key) -> None:
        if move_of(key) == "back":
            self.finish(None)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        theme = frame.theme
        inside = box(canvas, BAR_COLUMNS, 3, f"{self._doing}: {self.fraction:.0%}", theme)
        inside.text(0, 0, "─" * inside.width, theme.border)
        inside.text(0, 0, "━" * int(self.fraction * inside.width), theme.ink("cyan"))
        key_line(inside, 2, (("cancel", "Esc"),), theme, clickable=True)

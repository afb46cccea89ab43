"""A few words and a few choices, in a box."""

from collections.abc import Sequence
from typing import Any

import trio

from ttycade.arcade.choices import Backdrop, Choices, Item, Pick
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.text import width
from ttycade.graphics.widgets import box, wrapped
from ttycade.runtime.scene import Scene
from ttycade.runtime.session import Session
from ttycade.terminal.keys import Key

TEXT_COLUMNS = 52


class Dialog(Scene[Pick]):
    def __init__(
        self,
        session: Session,
        title: str,
        items: Sequence[Item],
        text: Sequence[str] = (),
        backdrop: Backdrop | None = None,
        start: Any = None,
        *,
        deaf_seconds: float = 0.0,
    ) -> None:
        super().__init__(session)
        self._title, self._text, self._backdrop = title, text, backdrop
        self.choices = Choices(items, start)
        self._hears_from = trio.current_time() + deaf_seconds

    def size(self) -> tuple[int, int]:
        return self._backdrop.size() if self._backdrop else super().size()

    def press(self, key: Key) -> None:
        if trio.current_time() >= self._hears_from and (pick := self.choices.press(key)):
            self.finish(pick)

    def draw(self, canvas: Canvas) -> None:
        theme = self.session.theme
        if self._backdrop:
            self._backdrop.draw(canvas)
        lines = wrapped(self._text, min(TEXT_COLUMNS, canvas.width - 6))
        columns = max(self.choices.columns, width(self._title), *map(width, lines))
        top = len(lines) + bool(lines)
        inside = box(canvas, columns, top + len(self.choices.items), self._title, theme)
        top = min(top, max(0, inside.height - len(self.choices.items)))
        for y, line in enumerate(lines[:top]):
            inside.text(0, y, line)
        self.choices.draw(inside.region(0, top, inside.width, inside.height - top), theme)

"""A full-screen menu, under a title or a banner, perhaps with keys listed beside it."""

from collections.abc import Mapping, Sequence
from typing import Any

from ttycade.graphics import dot_matrix
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.text import shortened
from ttycade.graphics.view import Hints
from ttycade.runtime.scene import Frame, Scene
from ttycade.terminal.keys import Key
from ttycade.widgets.banner import Banner
from ttycade.widgets.choices import Choices, Item, Pick
from ttycade.widgets.page import page

LIST_COLUMNS, ASIDE_COLUMNS = 38, 14


class Menu(Scene[Pick]):
    def __init__(
        self,
        title: str | Banner,
        items: Sequence[Item],
        start: Any = None,
        *,
        aside: Mapping[str, Hints] | None = None,
        back: tuple[str, str] = ("back", "Esc"),
    ) -> None:
        super().__init__()
        self._title, self._aside, self._back = title, aside or {}, back
        self.choices = Choices(items, start)

    def press(self, key: Key) -> None:
        if isinstance(self._title, Banner):
            self._title.skip()
        if pick := self.choices.press(key):
            self.finish(pick)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        theme, selected = frame.theme, self.choices.selected
        action = ("change", "← →") if selected.adjustable else ("choose", "Enter")
        hints = (("move", "↑ ↓"), action, self._back)
        if isinstance(self._title, Banner):
            body, top = page(canvas, "", hints, theme), dot_matrix.HEIGHT + 2
            self._title.draw(body, 0, frame)
        else:
            body, top = page(canvas, self._title, hints, theme), 1
        about = shortened(selected.about, body.width)
        body.text(body.width // 2, body.height - 2, about, theme.muted, "centre")
        rows = body.height - top - 3
        aside = (
            self._aside
            if body.width >= LIST_COLUMNS + len(self._aside) * (ASIDE_COLUMNS + 4)
            else {}
        )
        x = (body.width - LIST_COLUMNS - len(aside) * (ASIDE_COLUMNS + 4)) // 2
        self.choices.draw(body.region(x, top, LIST_COLUMNS, rows), theme)
        for index, (heading, keys) in enumerate(aside.items()):
            left = x + LIST_COLUMNS + 4 + index * (ASIDE_COLUMNS + 4)
            body.text(left, top, shortened(heading, ASIDE_COLUMNS), theme.strong)
            body.region(left, top + 1, ASIDE_COLUMNS, rows - 1).table(keys, theme)

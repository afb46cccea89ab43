"""A full-screen menu, under a title or a banner, perhaps with keys listed beside it."""

from collections.abc import Mapping, Sequence
from typing import Any

from ttycade.graphics import dot_matrix
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.text import shortened
from ttycade.graphics.theme import Theme
from ttycade.graphics.view import Hints
from ttycade.runtime.scene import Frame
from ttycade.terminal.keys import Key
from ttycade.widgets.banner import Banner
from ttycade.widgets.choices import ChoiceScene, Item
from ttycade.widgets.page import PAGE_WIDTH, page, wrapped

LIST_COLUMNS, ASIDE_COLUMNS = 38, 14
BANNER_ROWS = dot_matrix.HEIGHT + 6  # with the margins, the words about an item, and the keys


class Menu(ChoiceScene):
    banner_rows = BANNER_ROWS

    def __init__(
        self,
        title: str | Banner,
        items: Sequence[Item],
        start: Any = None,
        *,
        aside: Mapping[str, Hints] | None = None,
        back: tuple[str, str] = ("back", "Esc"),
    ) -> None:
        super().__init__(items, start)
        self._title, self._aside, self._back = title, aside or {}, back

    def press(self, key: Key) -> None:
        if isinstance(self._title, Banner):
            self._title.skip()
        super().press(key)

    def hints(self) -> Hints:
        action = ("change", "← →") if self.choices.selected.adjustable else ("choose", "Enter")
        return ("move", "↑ ↓"), action, self._back

    def about(self) -> str:
        return self.choices.selected.about

    def rows_wanted(self) -> int:
        return len(self.choices.items)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        theme, hints = frame.theme, self.hints()
        title, top = self._title, 1
        tall = canvas.height >= self.banner_rows + len(self.choices.items)
        if isinstance(title, Banner) and tall and title.fits(min(canvas.width - 2, PAGE_WIDTH)):
            body, top = page(canvas, "", hints, theme, clickable=True), dot_matrix.HEIGHT + 2
            title.draw(body, 0, frame)
        else:
            title = title.text if isinstance(title, Banner) else title
            body = page(canvas, title, hints, theme, clickable=True)
        rows = body.height - top - 3
        if rows < self.rows_wanted():  # the blank rows give way
            top, rows = top - 1, rows + 2
        about = wrapped([self.about()], body.width)
        about[1:] = [shortened(" ".join(about[1:]), body.width)]
        if top > 1 and rows < len(self.choices.items):  # under a banner, so does a row of these
            about, rows = ["", shortened(self.about(), body.width)], rows + 1
        for y, line in enumerate(about, body.height - 2):
            body.text(body.width // 2, y, line, theme.muted, "centre")
        self.draw_list(body, top, rows, theme)

    def draw_list(self, body: Canvas, top: int, rows: int, theme: Theme) -> None:
        spare, each = body.width - LIST_COLUMNS, ASIDE_COLUMNS + 4
        aside = self._aside if spare >= len(self._aside) * each else {}
        x = (spare - len(aside) * each) // 2
        self.choices.draw(body.region(x, top, LIST_COLUMNS, rows), theme)
        for index, (heading, keys) in enumerate(aside.items()):
            left = x + LIST_COLUMNS + 4 + index * each
            body.text(left, top, shortened(heading, ASIDE_COLUMNS), theme.strong)
            body.region(left, top + 1, ASIDE_COLUMNS, rows - 1).table(keys, theme)

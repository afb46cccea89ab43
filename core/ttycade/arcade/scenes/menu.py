"""A full-screen menu, under a title or a banner, perhaps with keys listed beside it."""

from collections.abc import Mapping, Sequence
from typing import Any

from ttycade.arcade.banner import Banner
from ttycade.arcade.choices import Choices, Item, Pick
from ttycade.graphics import dot_matrix
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.text import shortened
from ttycade.graphics.view import Hints
from ttycade.graphics.widgets import page
from ttycade.runtime.scene import Scene
from ttycade.runtime.session import Session
from ttycade.terminal.keys import Key

IDLE = "idle"
LIST_COLUMNS, ASIDE_COLUMNS = 38, 14


class Menu(Scene[Pick]):
    def __init__(
        self,
        session: Session,
        title: str | Banner,
        items: Sequence[Item],
        start: Any = None,
        *,
        aside: Mapping[str, Hints] | None = None,
        back: tuple[str, str] = ("back", "Esc"),
        idle_seconds: float | None = None,
    ) -> None:
        """After `idle_seconds` without a key, it finishes with IDLE."""
        super().__init__(session)
        self._title, self._aside, self._back = title, aside or {}, back
        self._idle_seconds = idle_seconds
        self.choices = Choices(items, start)

    async def accompany(self) -> None:
        if self._idle_seconds is not None:
            await self.session.idle_for(self._idle_seconds)
            self.finish(Pick(IDLE))

    def press(self, key: Key) -> None:
        if isinstance(self._title, Banner):
            self._title.skip()
        if pick := self.choices.press(key):
            self.finish(pick)

    def draw(self, canvas: Canvas) -> None:
        theme, selected = self.session.theme, self.choices.selected
        action = ("change", "← →") if selected.adjustable else ("choose", "Enter")
        hints = (("move", "↑ ↓"), action, self._back)
        if isinstance(self._title, Banner):
            body, top = page(canvas, "", hints, theme), dot_matrix.HEIGHT + 2
            self._title.draw(body, 0)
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

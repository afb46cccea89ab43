"""How the main menu is drawn: with the news beside it, or in a narrow window with their count."""

from collections.abc import Sequence
from typing import Any

from ttycade.arcade.menus.home_news import HomeNews
from ttycade.graphics.canvas import Canvas, mark_clickable
from ttycade.graphics.text import width
from ttycade.graphics.theme import Theme
from ttycade.graphics.view import Hints
from ttycade.runtime.scene import Frame
from ttycade.terminal.keys import Key, Mouse
from ttycade.widgets.banner import Banner
from ttycade.widgets.choices import Item, Pick, move_of
from ttycade.widgets.feed import NEW_MARK
from ttycade.widgets.menu import BANNER_ROWS, Menu
from ttycade.widgets.page import PAGE_HEIGHT

MENU_COLUMNS, GAP, WIDE_ENOUGH = 27, 2, 72
NEWS_ROWS = 12
ACCEPT_KEY, NEWS_KEY = "c", "n"


class HomeScreen(Menu):
    """Finishes with an item's id, or with the screen that a line of news leads to."""

    banner_rows = BANNER_ROWS - 1  # so that Continue does not cost it the banner at 80x24

    def __init__(self, banner: Banner, items: Sequence[Item], start: Any, news: HomeNews) -> None:
        super().__init__(banner, items, start, back=("quit", "Q"))
        self._news, self._feed, self._wide = news, news.feed, False

    def update(self, now: float, size: tuple[int, int]) -> None:
        self._wide = size[0] >= WIDE_ENOUGH
        if self._wide:
            self._news.mark_seen()
        else:
            self._feed.selected = None

    def press(self, key: Key) -> None:
        news, feed, move = self._news, self._feed, move_of(key)
        shortcuts = {ACCEPT_KEY: news.accept, NEWS_KEY: news.show if news.wanted else None}
        if key.edge != "repeat" and (screen := key.meaning(shortcuts)):
            self.finish(Pick(screen))
        elif move == "right" and feed.lines and not feed.selected:
            if self._wide:
                feed.selected = feed.lines[0]
            else:
                self.finish(Pick(news.show))
        elif not feed.selected or key.name == "q":
            super().press(key)
        elif move in ("left", "back"):
            feed.selected = None
        elif pick := feed.press(key):
            self.finish(pick)

    def click(self, mouse: Mouse, drawn: Canvas) -> None:
        if pick := self._feed.click(mouse, drawn):
            self.finish(pick)
        else:
            self._feed.selected = None
            super().click(mouse, drawn)

    def hints(self) -> Hints:
        move, choose, leave = super().hints()
        accept = [("accept", ACCEPT_KEY.upper())] if self._news.accept else []
        if not self._news.wanted:
            return move, choose, leave
        if not self._wide:
            return choose, *accept, ("news", NEWS_KEY.upper()), leave
        across = ("menu", "←") if self._feed.selected else ("news", "→")
        return move, across, choose, *accept, ("all news", NEWS_KEY.upper()), leave

    def about(self) -> str:
        line = self._feed.selected
        return (line.about or line.text) if line else super().about()

    def rows_wanted(self) -> int:
        return max(super().rows_wanted(), NEWS_ROWS if self._wide and self._news.wanted else 0)

    def draw_list(self, body: Canvas, top: int, rows: int, theme: Theme) -> None:
        if self._wide and self._news.wanted:
            area, left = body.region(0, top, MENU_COLUMNS, rows), MENU_COLUMNS + GAP
            self.choices.draw(area, theme, marked=not self._feed.selected)
            self._feed.draw(body.region(left, top, body.width - left, rows - 1), theme)
            return
        super().draw_list(body, top, rows, theme)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        super().draw(canvas, frame)
        if not self._wide and (count := sum(line.new for line in self._feed.lines)):
            text, y = f"{NEW_MARK} {count} new", max(0, canvas.height - PAGE_HEIGHT) // 2 + 1
            corner = canvas.region(canvas.width - width(text) - 1, y, width(text), 1)
            corner.text(0, 0, text, frame.theme.ink("yellow"))
            mark_clickable(corner, Key(NEWS_KEY))

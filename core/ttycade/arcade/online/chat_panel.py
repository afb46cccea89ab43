"""Chat, in rows of its own at the foot of the window. So it never covers a field."""

import contextlib
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, Literal

import trio

from ttycade.arcade.online.chat_lines import MARGIN, Row, Shown, as_shown, draw_row, rows_of
from ttycade.engine.keymaps import ARROWS
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.theme import Theme
from ttycade.rooms.chat import Line
from ttycade.runtime.scene import Frame, Scene
from ttycade.runtime.session import Session
from ttycade.terminal.keys import Key, Paste
from ttycade.widgets.choices import ROW_STEPS
from ttycade.widgets.line_editor import LineEditor
from ttycade.widgets.page import PAGE_HEIGHT, PAGE_WIDTH

Beneath = Literal["page", "watching", "playing"]
PAGE_ROWS, TYPING_ROWS, GAME_ROWS = 7, 4, 3
FULL_HEIGHT = 24  # up to here a game gets every row
REST_SECONDS = 3.0  # without a key, after which a game takes the keys from an open line
MAX_UNSENT = 4000  # characters of refused lines


class ChatPanel:
    """A session's footer. `lines` gives what this person may see, oldest first."""

    def __init__(
        self,
        session: Session,
        limits: Mapping[str, int],
        lines: Callable[[], Sequence[Line]],
        send: Callable[[str], None],
    ) -> None:
        self._session, self._limits, self._lines, self._send = session, limits, lines, send
        self.is_unread: Callable[[Line], bool] = lambda line: False
        self._beneath: Beneath = "page"
        self._editor = LineEditor(limits["chat_length"])
        self._open, self._last_key_at = False, 0.0
        self._scrolled: Sequence[Line] = ()
        """While it is scrolled back: the lines, up to the last that shows."""
        self._chatting = False  # a watcher who has spoken keeps the rows, for the answers

    @property
    def edits_text(self) -> bool:
        """A line that is open as a game starts takes the rest of its sentence."""
        rested = trio.current_time() >= self._last_key_at + REST_SECONDS
        return self._open and not (self._beneath == "playing" and rested)

    @contextlib.contextmanager
    def beneath(self, what: Beneath) -> Iterator[None]:
        """Show it under the scenes of this block."""
        self._open, self._last_key_at = self.edits_text, trio.current_time()
        self._beneath, self._chatting = what, False
        if what == "playing" or not self._open:
            self._scrolled = ()
        if what == "playing" and self._open:
            self._session.announce("You are still typing: Enter sends, Tab plays", REST_SECONDS)
        self._session.footer = self if self._limits["chat"] else None
        try:
            yield
        finally:
            self._session.footer = None

    def give_back(self, text: str) -> None:
        """A line that was not sent, to send later or to change."""
        line = f"{text} {self._editor.text}" if self._editor.text else text
        self._editor.set(line[:MAX_UNSENT])
        self._open = self._beneath != "playing"
        self._session.redraw()

    def rows(self, scene: Scene[Any], height: int) -> int:
        if self._beneath == "page":
            wanted = min(3 * PAGE_ROWS, max(PAGE_ROWS, height - PAGE_HEIGHT))
        else:
            least = TYPING_ROWS if self.edits_text or self._chatting else 0
            wanted = max(least, min(GAME_ROWS, (height - FULL_HEIGHT) // 8))
        return max(0, min(wanted, height - scene.size()[1]))

    def take(self, event: Key | Paste) -> bool:
        scene, height = self._session.scene, self._session.connection.size[1]
        if self._beneath == "playing" and isinstance(event, Key) and event.name in ARROWS:
            self._open = False  # they have seen the game, and the line waits for a Tab after it
        if scene is None or (self._beneath == "playing" and not self.edits_text):
            return False
        self._last_key_at = trio.current_time()
        if not self._open:
            if not (isinstance(event, Key) and event.name == "tab"):
                return False
            self._open = height > scene.size()[1]
            if not self._open:
                self._session.announce("The window has no spare row for chat")
            return True
        self._editor.limit, self._editor.warning = self._limits["chat_length"], ""
        if isinstance(event, Paste):
            self._editor.paste(re.sub(r"\s+", " ", event.text.strip("\r\n")))
        else:
            self._press(event)
        if self._editor.warning:
            self._session.announce(self._editor.warning, 4)
        return True

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        area = canvas.centred(min(canvas.width - 2, PAGE_WIDTH), canvas.height)
        lines = islice(reversed(self._scrolled or self._lines()), area.height)
        newest = tuple(as_shown(line, self.is_unread(line)) for line in lines)
        typing, hint = self.edits_text, self._beneath != "playing"
        area.stamp(0, 0, area.width, area.height, _draw, newest, typing, hint, frame.theme)
        if typing:
            area.text(MARGIN, area.height - 1, "Say:", frame.theme.accent)
            line = area.region(MARGIN + 5, area.height - 1, area.width - MARGIN - 6, 1)
            self._editor.draw(line, frame.theme.strong)
            if self._beneath == "playing":
                frame.redraw_at(self._last_key_at + REST_SECONDS)

    def _press(self, key: Key) -> None:
        if key.name in ("enter", "escape", "tab"):
            if key.edge == "repeat":
                return
            self._open, self._scrolled, text = False, (), self._editor.text
            self._chatting = key.name == "enter" and self._beneath != "playing"
            if key.name != "tab":
                self._editor.set("")
            if key.name == "enter" and text.strip():
                self._send(text)
        elif step := ROW_STEPS.get(key.name):
            self._scroll(step)
        else:
            self._editor.press(key)

    def _scroll(self, step: int) -> None:
        lines = list(self._lines())
        end = len(lines)
        if self._scrolled:
            end = next((n for n, line in enumerate(lines, 1) if line is self._scrolled[-1]), 0)
        end = max(1, end + step)
        self._scrolled = lines[:end] if end < len(lines) else ()


def _draw(
    canvas: Canvas, newest: tuple[Shown, ...], typing: bool, hint: bool, theme: Theme
) -> None:
    top = int(canvas.height > GAME_ROWS)
    if top:
        canvas.text(0, 0, "─" * canvas.width, theme.border)
    if hint and (top or (not newest and not typing)):
        keys = "Enter send  ↑ ↓ scroll  Esc cancel" if typing else "Tab chat"
        canvas.text(canvas.width - 2, 0, f" {keys} ", theme.muted, "right")
    rows: list[Row] = []
    for each in newest:
        spare = canvas.height - top - typing - len(rows)
        rows[:0] = rows_of(each, canvas.width)[:spare]
    for y, row in enumerate(rows, top):
        draw_row(canvas, y, row, theme)

"""Chat, in rows of its own at the foot of the window. So it never covers a field."""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, Literal

from ttycade.graphics.canvas import Canvas
from ttycade.graphics.text import glyphs, width
from ttycade.graphics.theme import COLOURS, Theme
from ttycade.rooms.chat import Line
from ttycade.runtime.scene import Frame, Scene
from ttycade.runtime.session import Session
from ttycade.terminal.keys import Key, Paste
from ttycade.widgets.choices import ROW_STEPS
from ttycade.widgets.line_editor import LineEditor
from ttycade.widgets.page import PAGE_HEIGHT, PAGE_WIDTH, wrapped

Beneath = Literal["page", "watching", "playing"]
PAGE_ROWS, TYPING_ROWS, GAME_ROWS = 7, 4, 3
FULL_HEIGHT = 24  # up to here a game gets every row
# The owner's rows are reversed, and marked in a margin that no name or text can reach.
OWNER_MARK, MARGIN = "!", 2
NAME_COLOURS = [colour for colour in COLOURS if colour not in ("cyan", "grey")]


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
        self._beneath: Beneath = "page"
        self._editor = LineEditor(limits["chat_length"])
        self._typing, self._scrolled = False, 0
        self._chatting = False  # a watcher who has spoken keeps the rows, for the answers

    @contextlib.contextmanager
    def beneath(self, what: Beneath) -> Iterator[None]:
        """Show it under the scenes of this block. A half-typed line waits for the next Tab."""
        self._beneath, self._typing = what, self._typing and what != "playing"
        self._chatting = False
        self._session.footer = self if self._limits["chat"] else None
        try:
            yield
        finally:
            self._session.footer = None

    def rows(self, scene: Scene[Any], height: int) -> int:
        if self._beneath == "page":
            wanted = min(3 * PAGE_ROWS, max(PAGE_ROWS, height - PAGE_HEIGHT))
        else:
            least = TYPING_ROWS if self._typing or self._chatting else 0
            wanted = max(least, min(GAME_ROWS, (height - FULL_HEIGHT) // 8))
        return max(0, min(wanted, height - scene.size()[1]))

    def take(self, event: Key | Paste) -> bool:
        scene, height = self._session.scene, self._session.connection.size[1]
        if self._beneath == "playing" or scene is None:
            return False
        if not self._typing:
            if not (isinstance(event, Key) and event.name == "tab"):
                return False
            self._typing, self._scrolled = height > scene.size()[1], 0
            if not self._typing:
                self._session.announce("The window has no spare row for chat")
        elif isinstance(event, Paste):
            self._editor.paste(" ".join(event.text.split()))
        else:
            self._press(event)
        return True

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        area = canvas.centred(min(canvas.width - 2, PAGE_WIDTH), canvas.height)
        newest = islice(reversed(self._lines()), self._scrolled, self._scrolled + area.height)
        typed = self._editor.text if self._typing else None
        hint = self._beneath != "playing"
        area.stamp(0, 0, area.width, area.height, _draw, tuple(newest), typed, hint, frame.theme)

    def _press(self, key: Key) -> None:
        if key.name in ("enter", "escape", "tab"):
            if key.edge == "repeat":
                return
            self._typing, self._scrolled, self._chatting = False, 0, key.name == "enter"
            if key.name == "enter":
                self._send(self._editor.text)
            if key.name != "tab":
                self._editor = LineEditor(self._limits["chat_length"])
        elif step := ROW_STEPS.get(key.name):
            self._scrolled = max(0, min(len(self._lines()) - 1, self._scrolled - step))
        else:
            self._editor.press(key)


def _draw(
    canvas: Canvas, newest: tuple[Line, ...], typed: str | None, hint: bool, theme: Theme
) -> None:
    top = int(canvas.height > GAME_ROWS)
    if top:
        canvas.text(0, 0, "─" * canvas.width, theme.border)
    if hint and (top or (not newest and typed is None)):
        keys = "Tab chat" if typed is None else "Enter send  ↑ ↓ scroll  Esc cancel"
        canvas.text(canvas.width - 2, 0, f" {keys} ", theme.muted, "right")
    rows: list[tuple[Line, int, str]] = []
    for line in newest:
        parts = wrapped([line.text], canvas.width - MARGIN - width(line.name) - 2)
        spare = canvas.height - top - (typed is not None) - len(rows)
        rows[:0] = [(line, number, part) for number, part in enumerate(parts[:spare])]
    for y, (line, number, part) in enumerate(rows, top):
        label, text_style = f"{line.name}:" if number == 0 else "", theme.text
        if line.who is None:
            name_style = text_style = theme.accent._replace(reverse=True)
            canvas.text(0, y, OWNER_MARK.ljust(canvas.width), text_style)
        else:
            name_style = theme.ink(NAME_COLOURS[sum(map(ord, line.name)) % len(NAME_COLOURS)])
        canvas.text(MARGIN, y, label, name_style)
        canvas.text(MARGIN + width(line.name) + 2, y, part, text_style)
    if typed is not None:
        y = top + len(rows)
        shown = "".join(glyphs(typed)[-(canvas.width - MARGIN - 7) :])
        canvas.text(MARGIN, y, "Say:", theme.accent)
        canvas.text(MARGIN + 5, y, shown + "_", theme.strong)

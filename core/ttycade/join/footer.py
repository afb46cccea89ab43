"""A session's footer, such as the chat: drawn by the host, and shown under the client's game."""

from itertools import groupby
from typing import Any

import trio

from ttycade.graphics.canvas import Canvas, cells_of
from ttycade.graphics.style import PLAIN, Style
from ttycade.join import messages
from ttycade.runtime.scene import Frame, Scene
from ttycade.runtime.session import Session
from ttycade.terminal.keys import Key, Paste

NO_FOOTER = messages.Footer(0, 0, ())
MAX_COLUMNS, MAX_ROWS = 1000, 50


def footer_of(session: Session) -> messages.Footer:
    width, height = session.connection.size
    footer, scene = session.footer, session.scene
    if not (footer and scene and (rows := footer.rows(scene, height))):
        return NO_FOOTER
    footer.draw(canvas := Canvas(width, rows), Frame(session.painter.theme, trio.current_time()))
    texts = []
    for y, row in enumerate(cells_of(canvas)):
        x = 0
        for style, run in groupby(row, lambda cell: cell.style):
            glyphs = [cell.glyph for cell in run]
            if style != PLAIN or "".join(glyphs).strip():
                texts.append((x, y, "".join(glyphs), style[:]))
            x += len(glyphs)
    return messages.Footer(width, rows, tuple(texts))


class HostsFooter:
    """The client's footer. The host has a watcher's keys, so they do nothing more here."""

    edits_text = False

    def __init__(self, *, watching: bool) -> None:
        self._watching, self._shown = watching, NO_FOOTER

    def show(self, footer: messages.Footer) -> None:
        """Raises ValueError if the host has sent nonsense."""
        colours = [colour or 0 for *_, style in footer.texts for colour in style[:2]]
        if footer.width > MAX_COLUMNS or footer.height > MAX_ROWS or max(colours, default=0) > 255:
            raise ValueError(footer)
        self._shown = footer

    def rows(self, scene: Scene[Any], height: int) -> int:
        return max(0, min(self._shown.height, height - scene.size()[1]))

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        width = self._shown.width
        canvas.stamp((canvas.width - width) // 2, 0, width, canvas.height, _draw, self._shown)

    def take(self, event: Key | Paste) -> bool:
        return self._watching


def _draw(canvas: Canvas, footer: messages.Footer) -> None:
    for x, y, text, style in footer.texts:
        canvas.text(x, y, text, Style(*style))

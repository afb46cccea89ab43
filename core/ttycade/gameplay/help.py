"""A game's rules, and the keys in force."""

from collections.abc import Mapping

from ttycade.engine.keymaps import Layout, action_label, control_labels
from ttycade.engine.spec import GameSpec, Mode
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.style import Style
from ttycade.graphics.text import padded, width
from ttycade.graphics.theme import Theme, theme_for
from ttycade.runtime.scene import Frame, Scene
from ttycade.terminal.keys import Key
from ttycade.widgets.choices import ROW_STEPS, move_of
from ttycade.widgets.page import page, wrapped


class Help(Scene[None]):
    def __init__(self, spec: GameSpec, mode: Mode, layouts: Mapping[str, Layout]) -> None:
        super().__init__()
        self._spec, self._mode, self._layouts = spec, mode, layouts
        self._top = 0

    def size(self) -> tuple[int, int]:
        return 30, 10

    def press(self, key: Key) -> None:
        move = move_of(key)
        if move in ROW_STEPS:
            self._top = max(0, self._top + ROW_STEPS[move])
        elif move in ("choose", "back"):
            self.finish(None)

    def update(self, now: float, size: tuple[int, int]) -> None:
        body = self._page(Canvas(*size), theme := theme_for())
        self._top = min(self._top, max(0, len(self._lines(body.width, theme)) - body.height + 1))

    def _page(self, canvas: Canvas, theme: Theme) -> Canvas:
        return page(canvas, f"{self._spec.title} help", (("scroll", "↑ ↓"), ("back", "Esc")), theme)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        theme = frame.theme
        body = self._page(canvas, theme)
        lines, rows = self._lines(body.width, theme), body.height - 1
        for y, (text, style) in enumerate(lines[self._top : self._top + rows]):
            body.text(0, y, text, style)
        if self._top + rows < len(lines):
            body.text(body.width, rows, "↓ more", theme.muted, "right")

    def _lines(self, columns: int, theme: Theme) -> list[tuple[str, Style]]:
        mode, lines = self._mode, []
        for heading, layout in self._layouts.items():
            keys = [
                f"{action_label(self._spec, action):11} {' '.join(labels)}"
                for action in layout
                if (labels := control_labels(self._spec, layout, action))
            ]
            each = max(map(width, keys), default=0) + 4
            rows = -(-len(keys) // max(1, columns // each))
            lines += [(heading, theme.strong)]
            lines += [
                ("".join(padded(k, each) for k in keys[y::rows]), theme.text) for y in range(rows)
            ]
        fixed = "Ctrl-C saves and exits. Ctrl-L redraws."
        lines += [(line, theme.muted) for line in wrapped([fixed], columns)]
        about = [f"{mode.name.capitalize()}: {mode.about}."] if mode.about else []
        lines += [("", theme.text), ("Rules", theme.strong)]
        paragraphs = "\n\n".join([*about, *self._spec.help.splitlines()])
        rules = wrapped(paragraphs.splitlines(), columns)
        return lines + [(line, theme.text) for line in rules]

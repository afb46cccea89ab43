"""A title whose dot-matrix letters appear in random order and colours."""

import random

import trio

from ttycade.graphics import dot_matrix
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.theme import COLOURS
from ttycade.runtime.scene import Frame

REVEAL_SECONDS = 0.9


class Banner:
    def __init__(self, text: str, *, animated: bool) -> None:
        self.text = text
        self._letters = [dot_matrix.LETTERS.get(letter, ()) for letter in text.upper()]
        self._columns = sum(dot_matrix.columns(dots) + 2 for dots in self._letters if dots) - 2
        count, now = len(text), trio.current_time()
        colours = random.sample(COLOURS[:-1], len(COLOURS) - 1)
        self._colours = [colours[at % len(colours)] for at in range(count)]
        turns = random.sample(range(count), count)
        seconds = REVEAL_SECONDS if animated else 0.0
        self._appears = [now + seconds * turn / count for turn in turns]

    def skip(self) -> None:
        self._appears = [0.0] * len(self.text)

    def fits(self, columns: int) -> bool:
        """Whether it has dot-matrix letters, and room for them."""
        return all(self._letters) and self._columns <= columns

    def draw(self, canvas: Canvas, y: int, frame: Frame) -> None:
        theme, now = frame.theme, frame.now
        if not self.fits(canvas.width):
            canvas.text(canvas.width // 2, y + 2, self.text.upper(), theme.accent, "centre")
            return
        x = (canvas.width - self._columns) // 2
        for dots, colour, appears in zip(self._letters, self._colours, self._appears, strict=False):
            if appears <= now:
                dot_matrix.draw_dots(canvas, x, y, dots, colour, theme)
            else:
                frame.redraw_at(appears)
            x += dot_matrix.columns(dots) + 2

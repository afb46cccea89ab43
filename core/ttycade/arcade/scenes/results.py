"""The end of a game: a picture, the figures, its place on the board, and what to do next."""

import random
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import NamedTuple

import trio

from ttycade.arcade.choices import Backdrop
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.dot_matrix import draw_dots, side_by_side
from ttycade.graphics.text import padded
from ttycade.graphics.theme import COLOURS, Theme
from ttycade.graphics.view import Hints
from ttycade.graphics.widgets import box, key_line, wrapped
from ttycade.runtime.scene import Scene
from ttycade.runtime.session import Session
from ttycade.terminal.keys import Key

DEAF_SECONDS = 0.5  # so that a last hard drop cannot dismiss it
CONFETTI_FRAMES, CONFETTI_SECONDS, CONFETTI_PIECES = 30, 0.08, 50
ANSWERS = {"y": "again", "enter": "again", "n": "leave", "escape": "leave", "q": "leave"}
TROPHY, SKULL, LEVEL = side_by_side("""
    ####### .#####. .......
    #.###.# ####### .#####.
    .#####. #..#..# .......
    ..###.. ####### .#####.
    ...#... .##.##. .......
    .ooooo. .#.#.#. .......
""")
PICTURES = {"won": (TROPHY, "yellow"), "lost": (SKULL, "grey"), "drawn": (LEVEL, "cyan")}
PICTURE_COLUMNS, COLUMNS = 17, 52


class Verdict(NamedTuple):
    text: str
    record: bool = False


class Results(Scene[str]):
    """Finishes with "again", "leave", or one of `extras`, which go by key."""

    def __init__(
        self,
        session: Session,
        backdrop: Backdrop,
        headline: str,
        picture: str,
        figures: Sequence[tuple[str, ...]],
        extras: Mapping[str, tuple[str, str]],
        judge: Callable[[], Awaitable[Verdict]],
        *,
        animated: bool,
    ) -> None:
        super().__init__(session)
        self._backdrop, self._headline, self._picture = backdrop, headline, picture
        self._figures, self._extras = tuple(figures), extras
        self._judge, self._animated = judge, animated
        self._hears_from = trio.current_time() + DEAF_SECONDS
        self._verdict: Verdict | None = None
        self._judged_at = 0.0
        self._hidden = False

    async def accompany(self) -> None:
        if self._verdict is None:
            self._verdict = await self._judge()
            self._judged_at = trio.current_time()
            self.session.redraw()

    def size(self) -> tuple[int, int]:
        return self._backdrop.size()

    def press(self, key: Key) -> None:
        if key.edge == "repeat" or trio.current_time() < self._hears_from:
            return
        if key.name == "tab":
            self._hidden = not self._hidden
        elif key.name in self._extras:
            self.finish(self._extras[key.name][0])
        elif key.name in ANSWERS:
            self.finish(ANSWERS[key.name])

    def draw(self, canvas: Canvas) -> None:
        self._backdrop.draw(canvas)
        if self._hidden:
            return
        verdict = self._verdict or Verdict("")
        if verdict.record and self._animated:
            self._draw_confetti(canvas)
        extras = tuple((label, key.upper()) for key, (_, label) in self._extras.items())
        picture = "won" if verdict.record else self._picture
        contents = self._headline, picture, self._figures, verdict, extras, self.session.theme
        canvas.stamp(0, 0, canvas.width, canvas.height, _draw_box, *contents)

    def _draw_confetti(self, canvas: Canvas) -> None:
        frame = int((trio.current_time() - self._judged_at) / CONFETTI_SECONDS + 1e-6)
        if frame >= CONFETTI_FRAMES:
            return
        self.session.redraw_at(self._judged_at + (frame + 1) * CONFETTI_SECONDS)
        canvas.stamp(0, 0, canvas.width, canvas.height, _draw_confetti, frame, self.session.theme)


def _draw_confetti(canvas: Canvas, frame: int, theme: Theme) -> None:
    scatter = random.Random(0)  # the same pieces in every frame
    for _ in range(CONFETTI_PIECES):
        x, y = scatter.randrange(canvas.width), scatter.randrange(-CONFETTI_FRAMES, 0)
        y += frame * (canvas.height + CONFETTI_FRAMES) // CONFETTI_FRAMES
        glyph, colour = scatter.choice("*+•◆"), scatter.choice(COLOURS[:-1])
        if 0 <= y < canvas.height:
            canvas.text(x, y, glyph, theme.ink(colour))


def _draw_box(
    canvas: Canvas,
    headline: str,
    picture: str,
    figures: tuple[tuple[str, ...], ...],
    verdict: Verdict,
    extras: Hints,
    theme: Theme,
) -> None:
    inside = box(canvas, COLUMNS, max(len(TROPHY), len(figures)) + 7, headline, theme)
    left = PICTURE_COLUMNS if inside.width >= COLUMNS else 0
    if left:
        draw_dots(inside, 0, 0, *PICTURES[picture], theme)
    for y, (label, *values) in enumerate(figures):
        inside.text(left, y, label, theme.muted)
        each = 9 if len(values) > 1 else 12
        text = " ".join(padded(value, each, right=True) for value in values)
        inside.text(inside.width, y, text, theme.strong if y == 0 else theme.text, "right")
    style = theme.ink("yellow")._replace(bold=True) if verdict.record else theme.text
    middle, bottom = inside.width // 2, inside.height - 1
    for y, line in enumerate(wrapped([verdict.text], inside.width)[:2], bottom - 5):
        inside.text(middle, y, line, style, "centre")
    inside.text(middle, bottom - 2, "Play again?  Y / N", theme.accent, "centre")
    key_line(inside, bottom, (*extras, ("hide", "Tab")), theme)

"""A stretch of a replay, as the frames that are exported."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ttycade.config.settings import Settings
from ttycade.engine.layout import size_needed
from ttycade.export.cells import PAPER, colours
from ttycade.gameplay.drawing import base_view
from ttycade.graphics.canvas import Box, Canvas
from ttycade.graphics.diff import Screen
from ttycade.graphics.style import Style
from ttycade.graphics.theme import theme_for
from ttycade.replay.timeline import Timeline
from ttycade.viewer.replay_view import ReplayView

LEAST_SIZE = 80, 24
PANE_GAP = 4
MEASURING_SHARE = 0.3  # of the progress
Progress = Callable[[float], None]
"""It is told what fraction is done."""


def size_for(timeline: Timeline) -> tuple[int, int]:
    """A window that is large enough for no seat to be left out."""
    spec, game = timeline.spec, timeline.simulation.game
    (width, height), panes = size_needed(spec, game), game.panes()
    if len(panes) > 2:
        width, height = (width + PANE_GAP) * -(-len(panes) // 2), 2 * height + 1
    return max(LEAST_SIZE[0], width), max(LEAST_SIZE[1], height)


@dataclass(frozen=True)
class Clip:
    timeline: Timeline
    start_ms: int
    end_ms: int
    names: Sequence[str]

    @property
    def length_ms(self) -> int:
        return self.end_ms - self.start_ms

    def frames(
        self, draw: Callable[[Canvas], int | None], least_gap_ms: int, progress: Progress
    ) -> Iterator[tuple[int, Canvas]]:
        """Each with its time in the clip. `draw` returns when the picture next changes."""
        self.timeline.seek(0)
        size, ms = size_for(self.timeline), self.start_ms
        while True:
            self.timeline.seek(ms)
            progress((ms - self.start_ms) / max(1, self.length_ms))
            again_ms = draw(canvas := Canvas(*size))
            yield ms - self.start_ms, canvas
            if again_ms is None or ms >= self.end_ms:
                return
            ms = min(self.end_ms, max(again_ms, ms + least_gap_ms))


class Patch(NamedTuple):
    """A glyph to paint, over one column or two."""

    x: int
    y: int
    glyph: str
    style: Style
    columns: int


class Film:
    """The game alone, with no keys or timeline, cropped to the cells that the clip ever uses."""

    def __init__(self, clip: Clip, least_gap_ms: int, progress: Progress) -> None:
        self._clip, self._least_gap_ms, self._progress = clip, least_gap_ms, progress
        used = {
            (x, patch.y)
            for _, patches in self._changes(0, 0, lambda done: progress(done * MEASURING_SHARE))
            for patch in patches
            if patch.glyph != " " or colours(patch.style)[1] != PAPER
            for x in range(patch.x, patch.x + patch.columns)
        }
        xs, ys = zip(*used or [(0, 0)], strict=True)
        self._box = Box(min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1)
        self.columns, self.rows = self._box.width, self._box.height

    def changes(self) -> Iterator[tuple[int, list[Patch]]]:
        """What to paint at each time in the clip, starting from blank paper at time 0."""
        return self._changes(
            self._box.x,
            self._box.y,
            lambda done: self._progress(MEASURING_SHARE + done * (1 - MEASURING_SHARE)),
        )

    def _changes(
        self, left: int, top: int, progress: Progress
    ) -> Iterator[tuple[int, list[Patch]]]:
        view, screen = ReplayView(self._clip.timeline, Settings()), None
        view.base = base_view(Settings(), self._clip.names, [])

        def draw(canvas: Canvas) -> int | None:
            return view.draw_game(canvas, theme_for(), running=True)

        for ms, canvas in self._clip.frames(draw, self._least_gap_ms, progress):
            screen = screen or Screen(canvas.width, canvas.height)
            patches = [
                Patch(x - left, y - top, *cell, 1 if screen.rows[y][x + 1].glyph else 2)
                for y, start, cells in screen.update(canvas)
                for x, cell in enumerate(cells, start)
                if cell.glyph
            ]
            if patches or not ms:
                yield ms, patches

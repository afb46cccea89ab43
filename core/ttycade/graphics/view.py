"""All that a drawing may depend on, besides the state of the game."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from ttycade.graphics.canvas import Box
from ttycade.graphics.theme import Theme, theme_for

Hints = tuple[tuple[str, str], ...]
"""Rows of what a key does and which key it is, such as ("move", "← →")."""


@dataclass(slots=True, kw_only=True)
class View:
    """One frame, for one viewer. `names` and `keys` go by seat; `seat` is the pane being drawn.

    `viewers` are the seats that are played at this screen: none for a watcher or in a replay.
    """

    now_ms: int = 0
    theme: Theme = field(default_factory=theme_for)
    seat: int = 0
    names: tuple[str, ...] = tuple(f"Player {number}" for number in range(1, 7))
    keys: tuple[Hints, ...] = ((),) * 6
    best: str = "-"
    effects: bool = True
    ghost: bool = True
    running: bool = True
    viewers: tuple[int, ...] = ()
    typing: str = ""
    typing_cursor: int = 0
    best_figures: Mapping[str, str] = field(default_factory=dict)
    started: datetime = datetime(2000, 1, 1)
    redraw_ms: int | None = None
    """When what was drawn with this view goes out of date by itself."""
    pane_boxes: dict[object, dict[int, Box]] = field(
        default_factory=dict, compare=False, repr=False
    )

    @property
    def clock(self) -> datetime:
        """The time of day at which this instant was played. Its seconds turn on `beat(1000)`."""
        return self.started.replace(microsecond=0) + timedelta(milliseconds=self.now_ms)

    def beat(self, period_ms: int) -> int:
        """How many periods have passed. The screen is drawn again when the next one has."""
        count = self.now_ms // period_ms
        self._redraw_at((count + 1) * period_ms)
        return count

    def animate(self, start_ms: int, length_ms: int, frames: int = 1) -> int | None:
        """Which frame of an effect to draw: None outside it, in a pause, or with effects off."""
        elapsed_ms = self.now_ms - start_ms
        if not (self.effects and self.running and 0 <= elapsed_ms < length_ms):
            return None
        frame = elapsed_ms * frames // length_ms
        self._redraw_at(start_ms - (-(frame + 1) * length_ms // frames))
        return frame

    def _redraw_at(self, ms: int) -> None:
        if self.running and (self.redraw_ms is None or ms < self.redraw_ms):
            self.redraw_ms = ms

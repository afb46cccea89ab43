"""Watching a replay. What is shown is a function of the time, so there is no ticker."""

from collections.abc import Awaitable, Callable
from typing import Literal, TypeVar

import trio

from ttycade.config.settings import Settings
from ttycade.engine.game import Moment
from ttycade.graphics.canvas import Canvas, hit_test
from ttycade.match.clock import GameClock
from ttycade.replay.resuming import Place
from ttycade.replay.timeline import Survey, Timeline
from ttycade.runtime.scene import Frame, Scene
from ttycade.runtime.session import Session
from ttycade.terminal.keys import Key, Mouse
from ttycade.viewer.keys import KeysHelp
from ttycade.viewer.replay_view import ReplayView
from ttycade.widgets.choices import WHEEL_STEPS

T = TypeVar("T")
SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)
SEEK_MS = {
    "left": -5000,
    "right": 5000,
    "h": -1000,
    "l": 1000,
    "pageup": -60_000,
    "pagedown": 60_000,
}
SPEED_STEPS = {"up": 1, "+": 1, "=": 1, "k": 1, "down": -1, "-": -1, "j": -1}
PUNCTUATION = {mark: mark for mark in ",.[]?"}  # some layouts have these only as second names
WHEEL_MS = 1000
LEAD_IN_MS = 1000  # a jump to a highlight or a fault lands a little before it
BAR_SECONDS = 2.5
FRAME_SECONDS = 1 / 60


async def view_replay(
    session: Session,
    survey: Survey,
    settings: Settings,
    review: Callable[[], Awaitable[T | None]],
    export: Callable[[int], Awaitable[None]],
) -> Place | T | None:
    """Returns the place at which the viewer took over, or what they chose in the review."""
    timeline = Timeline(survey)
    viewer = Viewer(ReplayView(timeline, settings, session.connection.profile.zone))
    while answer := await session.show(viewer):
        if answer == "help":
            await session.show(KeysHelp(timeline))
        elif answer == "export":
            await export(timeline.now_ms)
        elif answer == "review":
            if chosen := await review():
                return chosen
        elif timeline.simulation.outcome is None:
            return answer
        else:
            session.announce("The game is over here: go back a little first")
    return None


class Viewer(Scene[Place | Literal["help", "export", "review"] | None]):
    """Finishes with a place to take over from, a screen to show meanwhile, or None."""

    def __init__(self, view: ReplayView) -> None:
        super().__init__()
        self._view, self._timeline = view, view.timeline
        self._clock, self._playing = GameClock(), True
        self._restart_clock()

    def size(self) -> tuple[int, int]:
        return self._view.size

    def interrupt(self) -> None:
        self._follow_clock(trio.current_time())
        self._playing = False

    def press(self, key: Key) -> None:
        timeline, name = self._timeline, key.meaning(PUNCTUATION) or key.name
        self._follow_clock(trio.current_time())
        if name in ("q", "escape", "t"):
            self._playing = False
            self.finish(Place(timeline.now_ms, timeline.inputs) if name == "t" else None)
        elif key.edge != "repeat" and (name == "?" or (name == "m" and timeline.spec.review)):
            self._playing = False
            self.finish("help" if name == "?" else "review")
        elif name == "e" and key.edge != "repeat":
            self._playing = False
            self.finish("export")
        elif name in ("space", "p") and key.edge != "repeat":
            self._playing = not self._playing or timeline.at_end
            if timeline.at_end:
                timeline.step(-timeline.inputs)
        elif name == "tab" and key.edge != "repeat":
            self._view.figures_toggled = not self._view.figures_toggled
        elif name in SPEED_STEPS:
            index = SPEEDS.index(self._clock.speed) + SPEED_STEPS[name]
            self._clock.speed = SPEEDS[max(0, min(index, len(SPEEDS) - 1))]
        elif name in (",", "."):
            self._playing = False
            timeline.step(1 if name == "." else -1)
        elif (ms := self._target_ms(name)) is not None:
            timeline.seek(ms)
        self._restart_clock()

    def click(self, mouse: Mouse, drawn: Canvas) -> None:
        self._follow_clock(trio.current_time())
        hit = hit_test(drawn, mouse.x, mouse.y)
        if mouse.button in WHEEL_STEPS:
            self._timeline.seek(self._timeline.now_ms + WHEEL_STEPS[mouse.button] * WHEEL_MS)
        elif mouse.button == "left" and hit and (ms := self._view.ms_of(hit)) is not None:
            self._timeline.seek(ms)
        self._restart_clock()

    def _target_ms(self, name: str) -> int | None:
        timeline, now_ms = self._timeline, self._timeline.now_ms
        if name in SEEK_MS:
            return now_ms + SEEK_MS[name]
        if name in tuple("0123456789"):
            return timeline.end_ms * int(name) // 10
        if name in ("[", "]") or (name in ("b", "n") and timeline.faults):
            moments = timeline.highlights if name in ("[", "]") else timeline.faults
            previous_ms, next_ms = self._neighbours_ms(moments)
            return next_ms if name in ("]", "n") else previous_ms
        return {"home": 0, "end": timeline.end_ms}.get(name)

    def _neighbours_ms(self, moments: list[Moment]) -> tuple[int, int]:
        """Where a jump back lands, and where a jump on does."""
        now_ms, lead_ms = self._timeline.now_ms, LEAD_IN_MS if self._playing else 0
        marks = [moment.at_ms - lead_ms for moment in moments]
        previous_ms = max((ms for ms in marks if ms < now_ms - 2 * lead_ms), default=0)
        return previous_ms, next((ms for ms in marks if ms > now_ms), self._timeline.end_ms)

    def update(self, now: float, size: tuple[int, int]) -> None:
        self._follow_clock(now)

    def _follow_clock(self, now: float) -> None:
        if self._playing:
            self._timeline.seek(self._clock.ms_at(now))

    def _restart_clock(self) -> None:
        self._clock.set(self._timeline.now_ms, trio.current_time())

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        now, bar_until = frame.now, self._clock.starts_at + BAR_SECONDS
        speed = self._clock.speed if self._playing else None
        again_ms = self._view.draw(canvas, frame.theme, speed, touched=now < bar_until)
        if again_ms is not None:
            frame.redraw_at(max(now + FRAME_SECONDS, self._clock.time_of(again_ms)))
            if now < bar_until:
                frame.redraw_at(bar_until)

"""Two replays of one seed, played side by side."""

from dataclasses import replace

from ttycade.config.settings import Settings
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.theme import Theme
from ttycade.replay.timeline import Survey, Timeline
from ttycade.runtime.session import Session
from ttycade.viewer.replay_view import ReplayView
from ttycade.viewer.viewer import Viewer

HINTS = (("pause", "P"), ("seek", "← →"), ("speed", "↑ ↓"), ("quit", "Q"))


async def view_pair(session: Session, left: Survey, right: Survey, settings: Settings) -> None:
    zone = session.connection.profile.zone
    viewer = Viewer(PairView([Timeline(left), Timeline(right)], settings, zone))
    while await session.show(viewer):
        session.announce("That key works in one game: leave this, and watch it alone")


class PairView(ReplayView):
    """The longer game keeps the time."""

    def __init__(self, timelines: list[Timeline], settings: Settings, zone: str) -> None:
        super().__init__(max(timelines, key=lambda each: each.end_ms), settings)
        self._halves = [ReplayView(each, settings, zone) for each in timelines]
        for half in self._halves:
            half.base = replace(half.base, keys=(HINTS,))
        self.size = 2 * self.size[0], self.size[1]

    def draw_game(self, canvas: Canvas, theme: Theme, *, running: bool) -> int | None:
        columns, changes = canvas.width // 2, []
        for number, half in enumerate(self._halves):
            if half.timeline is not self.timeline:
                half.timeline.seek(self.timeline.now_ms)
            area = canvas.region(number * columns, 0, columns, canvas.height)
            changes.append(half.draw_game(area, theme, running=running))
        return min((ms for ms in changes if ms is not None), default=None)

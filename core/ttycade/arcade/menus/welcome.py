"""The first thing that a visitor sees. Any key skips it, and goes on to the next scene."""

import trio

from ttycade.arcade.user import User
from ttycade.engine import program
from ttycade.graphics.canvas import Canvas
from ttycade.runtime.scene import Frame, Scene
from ttycade.terminal.keys import Key
from ttycade.widgets import face
from ttycade.widgets.banner import Banner

FRAME_SECONDS = 0.3


async def show(user: User) -> None:
    welcome = Welcome(user)
    with trio.move_on_at(welcome.since + FRAME_SECONDS * len(face.FACES)):
        user.session.unread(await user.show(welcome))


class Welcome(Scene[Key]):
    def __init__(self, user: User) -> None:
        super().__init__()
        self._name, self._animated = user.name, user.preferences.animated
        self.since = trio.current_time() - min(user.session.head_start(), FRAME_SECONDS)
        self._banner = Banner("WELCOME", animated=self._animated)

    def press(self, key: Key) -> None:
        self.finish(key)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        theme, step = frame.theme, 0
        if self._animated:
            step = int((frame.now - self.since) / FRAME_SECONDS + 1e-6)
            frame.redraw_at(self.since + (step + 1) * FRAME_SECONDS)
        area = face.draw(canvas, step, theme)
        self._banner.draw(area, 11, frame)
        area.text(
            area.width // 2, 18, f"WELCOME to {program.name()}, {self._name}", theme.muted, "centre"
        )

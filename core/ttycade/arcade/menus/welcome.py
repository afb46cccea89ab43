"""The first thing that a visitor sees. Any key skips it, and goes on to the next scene."""

import trio

from ttycade.arcade.user import User
from ttycade.engine import program
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.dot_matrix import columns, draw_dots, side_by_side
from ttycade.runtime.scene import Frame, Scene
from ttycade.terminal.keys import Key
from ttycade.widgets.banner import Banner

FRAME_SECONDS = 0.3
_ART = """
    ...#####... ...#####... ...#####...
    .#########. .#########. .#########.
    .##.###.##. .##.###.##. .##.######.
    ###.###.### ###.###.### ###.##...##
    ########### ########### ###########
    ##.#####.## ##.......## ##.......##
    .##.....##. .##.....##. .##.....##.
    .#########. .#########. .#########.
    ...#####... ...#####... ...#####...
"""
SMILE, GRIN, WINK = side_by_side(_ART)
FACES = (SMILE, SMILE, GRIN, WINK, WINK, SMILE)


async def show(user: User) -> None:
    with trio.move_on_after(FRAME_SECONDS * len(FACES)):
        user.session.unread(await user.show(Welcome(user)))


class Welcome(Scene[Key]):
    def __init__(self, user: User) -> None:
        super().__init__()
        self._name, self._animated = user.name, user.preferences.animated
        self._since = trio.current_time()
        self._banner = Banner("WELCOME", animated=self._animated)

    def press(self, key: Key) -> None:
        self.finish(key)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        theme, area = frame.theme, canvas.centred(canvas.width, 19)
        step = 0
        if self._animated:
            step = int((frame.now - self._since) / FRAME_SECONDS + 1e-6)
            frame.redraw_at(self._since + (step + 1) * FRAME_SECONDS)
        face = FACES[step % len(FACES)]
        draw_dots(area, (area.width - columns(face)) // 2, 0, face, "yellow", theme)
        self._banner.draw(area, 11, frame)
        area.text(
            area.width // 2, 18, f"WELCOME to {program.name()}, {self._name}", theme.muted, "centre"
        )

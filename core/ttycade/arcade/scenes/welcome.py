"""The first thing that a visitor sees. Any key skips it, and goes on to the next scene."""

import trio

from ttycade.arcade.banner import Banner
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.dot_matrix import columns, draw_dots, side_by_side
from ttycade.runtime.scene import Scene
from ttycade.runtime.session import Session
from ttycade.terminal.keys import Key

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


class Welcome(Scene[None]):
    def __init__(self, session: Session, name: str, *, animated: bool) -> None:
        super().__init__(session)
        self._name, self._animated, self._since = name, animated, trio.current_time()
        self._banner = Banner(session, "WELCOME", animated=animated)

    async def accompany(self) -> None:
        await trio.sleep_until(self._since + FRAME_SECONDS * len(FACES))
        self.finish(None)

    def press(self, key: Key) -> None:
        self.session.unread(key)
        self.finish(None)

    def draw(self, canvas: Canvas) -> None:
        theme, area = self.session.theme, canvas.centred(canvas.width, 19)
        frame = int((trio.current_time() - self._since) / FRAME_SECONDS + 1e-6) * self._animated
        if self._animated:
            self.session.redraw_at(self._since + (frame + 1) * FRAME_SECONDS)
        face = FACES[frame % len(FACES)]
        draw_dots(area, (area.width - columns(face)) // 2, 0, face, "yellow", theme)
        self._banner.draw(area, 11)
        area.text(area.width // 2, 18, f"WELCOME to ttycade, {self._name}", theme.muted, "centre")

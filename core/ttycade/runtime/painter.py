"""The task that draws a session's window, and decides when to."""

import math
from collections.abc import Callable
from typing import Any, Protocol

import trio

from ttycade.errors import BrokenGameError
from ttycade.graphics.canvas import Canvas, has_clickable
from ttycade.runtime.notices import Notices
from ttycade.runtime.scene import Footer, Frame, Scene
from ttycade.runtime.turns import one_at_a_time, take_turn
from ttycade.runtime.waking import Alarm, Wakeup
from ttycade.runtime.window import draw_window, room_for
from ttycade.terminal.connection import Connection
from ttycade.terminal.display import Display

BUSY_SECONDS = 0.005  # a timer this late means a crowded host, where animations skip frames
GIVE_WAY, GIVE_WAY_SECONDS = 30, 0.4  # they wait for so many times that lateness, and at most


class Painted(Protocol):
    """What a painter needs of its session."""

    connection: Connection
    display: Display
    footer: Footer | None
    drawn_elsewhere: Callable[[str | None], None] | None

    @property
    def open_scene(self) -> Scene[Any] | None: ...

    def fail_scene(self, error: BrokenGameError) -> None: ...


class Painter:
    """Draws the newest state whenever it can write. It skips frames, and nothing waits for it."""

    def __init__(self, session: Painted) -> None:
        self._session = session
        self._connection, self._display = session.connection, session.display
        self.notices = Notices()
        self.drawn = Canvas(0, 0)
        """The scene's latest frame. It is empty until the first."""
        self.bell_due = False
        self._stale, self._animation = Wakeup(), Alarm()
        self._redraw_at, self._turn = math.inf, -math.inf
        self._frame_seconds = 0.0
        self.set_look("auto", ascii=False)

    def set_look(self, theme: str, *, ascii: bool) -> None:
        self.look = theme, ascii
        self.theme = self._display.theme(theme, ascii=ascii)
        self.redraw()

    def redraw(self) -> None:
        self._stale.wake()

    def redraw_in_turn(self) -> None:
        now = trio.current_time()
        if self._turn <= now and not self._stale.woken:
            self._turn = take_turn(self._frame_seconds)
        if self._turn <= now:
            self.redraw()
        elif self._turn < self._redraw_at:
            self._redraw_at = self._turn
            self._animation.set(self._turn)

    def repaint(self) -> None:
        """Start again from a cleared screen."""
        self._display.forget()
        self.redraw()

    def draw(self, scene: Scene[Any], now: float) -> tuple[Canvas, Frame]:
        """The whole screen as it should be. Changes no state."""
        canvas = Canvas(*self._connection.size)
        frame = Frame(self.theme, now, self._connection.profile.zone)
        draw_window(canvas, frame, scene, self._session.footer, self.notices.current)
        return canvas, frame

    async def paint(self) -> None:
        """Sends a frame after each call for one, until it is cancelled."""
        while True:
            await self._stale.wait()
            if self._connection.congested:
                await self._connection.drain()
            if self.drawn.width or self._session.drawn_elsewhere:
                self._paint_now()
            else:  # the end of a match brings a new scene to a whole room at once
                async with one_at_a_time():
                    self._paint_now()
            if self._connection.congested:
                await self._connection.drain()

    async def animate(self) -> None:
        """Calls for frames at set times. As a task of its own, it is not set up for every key."""
        while True:
            await self._animation.wait()
            now = trio.current_time()
            if (late := now - self._redraw_at) > BUSY_SECONDS:  # everybody's keys come first
                self._animation.set(now + min(late * GIVE_WAY, GIVE_WAY_SECONDS))
                await self._animation.wait()
            self._animation.set(math.inf)
            self.redraw()

    def _paint_now(self) -> None:
        self._redraw_at = math.inf
        if scene := self._session.open_scene:
            try:
                self._paint_scene(scene, trio.current_time())
            except BrokenGameError as error:
                self._session.fail_scene(error)
        self._animation.set(self._redraw_at)

    def _paint_scene(self, scene: Scene[Any], now: float) -> None:
        self.notices.update(now)
        if self._session.drawn_elsewhere:
            self._session.drawn_elsewhere(self.notices.current)
            return
        scene.update(now, room_for(scene, self._connection.size, self._session.footer))
        self.drawn, frame = self.draw(scene, now)
        if scene.notices_go_on_time:
            frame.redraw_at(self.notices.until)
        mouse = has_clickable(self.drawn) or (scene.in_play and self._display.wheel_sends_arrows)
        self._display.paint(self.drawn, self.theme, bell=self.bell_due, mouse=mouse)
        self.bell_due, self._redraw_at = False, frame.out_of_date_at
        self._frame_seconds = trio.current_time() - now

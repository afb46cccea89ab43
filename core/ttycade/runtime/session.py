"""One person at one terminal: a reader task, a painter task, and the scene between them."""

import math
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

import trio

from ttycade.graphics.canvas import Canvas
from ttycade.graphics.text import shortened
from ttycade.graphics.theme import Theme, theme_for
from ttycade.runtime.scene import Frame, Scene
from ttycade.runtime.waking import Alarm, Wakeup
from ttycade.terminal.connection import Connection
from ttycade.terminal.decoder import KeyDecoder
from ttycade.terminal.display import Display
from ttycade.terminal.keys import Event, Key, Paste, Report
from ttycade.terminal.link import ClientLink

T = TypeVar("T")
Task = Callable[[], Awaitable[object]]
MAX_TYPED_AHEAD = 4096
NOTICE_SECONDS = 4.0
BUSY_SECONDS = 0.005  # a timer this late means a crowded host, where animations skip frames
GIVE_WAY, GIVE_WAY_SECONDS = 30, 0.4  # times that lateness, and at most
QUIT_SECONDS = 0.3  # the most that Ctrl-C waits for the keys before it to be played


class Session:
    def __init__(self, connection: Connection) -> None:
        self.connection, self.display = connection, Display(connection)
        self.link = ClientLink(connection.write)
        self.hotkeys: dict[str, Callable[[], None]] = {}
        """Keys that work in every scene."""
        self.on_suspend: Callable[[bool], None] = lambda suspended: None
        self.last_key_at = trio.current_time()
        self.last_received = b""
        self.left_on_purpose = False
        self.scene: Scene[Any] | None = None
        self.theme: Theme
        self._decoder, self._scope = KeyDecoder(), trio.CancelScope()
        self._stale, self._animation = Wakeup(), Alarm()
        self._typed_ahead: deque[Key | Paste] = deque()
        self._notices: deque[tuple[str, float]] = deque(maxlen=4)
        self._notice_until: float | None = None
        self._redraw_at = math.inf
        self._bell = False
        self._said: set[str] = set()
        self.set_look("auto", ascii=False)

    async def run(self, program: Task, *beside: Task) -> None:
        """Run until the program returns, the player presses Ctrl-C, or the terminal goes away.

        The tasks `beside` it are cancelled then.
        """
        self.connection.on_resize = self._resized
        self.display.enter()
        try:
            with self._scope:
                async with trio.open_nursery() as nursery:
                    for task in (self._read, self._paint, self._animate, *beside):
                        nursery.start_soon(task)
                    await program()
                    self.quit()
        finally:
            self.display.leave()

    def quit(self) -> None:
        self._scope.cancel()

    async def show(self, scene: Scene[T], *beside: Task) -> T:
        """Wait for a scene's result. The tasks `beside` it are cancelled when it finishes.

        Keys typed between two scenes are kept for the second.
        """
        self.scene, scene.finished = scene, trio.Event()
        try:
            async with trio.open_nursery() as nursery:
                for task in beside:
                    nursery.start_soon(task)
                if self._too_small(scene):
                    scene.interrupt()
                self.redraw()
                while self._typed_ahead and not scene.finished.is_set():
                    self._deliver(scene, self._typed_ahead.popleft())
                await scene.finished.wait()
                nursery.cancel_scope.cancel()
        finally:
            scene.finished.set()
        return scene.result

    async def idle_for(self, seconds: float) -> None:
        """Wait until so long has passed, from now, without a key."""
        until = trio.current_time() + seconds
        while until > trio.current_time():
            await trio.sleep_until(until)
            until = self.last_key_at + seconds

    def unread(self, key: Key) -> None:
        """Leave a key for the next scene."""
        self._typed_ahead.appendleft(key)

    def set_look(self, theme: str, *, ascii: bool) -> None:
        profile = self.connection.profile
        self._look = theme, ascii
        ascii = ascii or not profile.unicode
        self.theme = theme_for(
            theme, profile.colours, ascii=ascii, light_terminal=self.display.light
        )
        self.redraw()

    def notify(self, text: str, seconds: float = NOTICE_SECONDS) -> None:
        """One line over the scene. It goes with the first frame after its time: no timer wakes."""
        if all(text != waiting for waiting, _ in self._notices):
            self._notices.append((text, seconds))
            self.redraw()

    def notify_once(self, text: str, seconds: float = 6.0) -> None:
        if text not in self._said:
            self._said.add(text)
            self.notify(text, seconds)

    def announce(self, text: str, seconds: float = 2.0) -> None:
        """A notice that answers a key, and so replaces any others."""
        self._notices.clear()
        self._notice_until = None
        self.notify(text, seconds)

    def bell(self) -> None:
        self._bell = True
        self.redraw()

    def redraw(self) -> None:
        self._stale.wake()

    def repaint(self) -> None:
        """Start again from a cleared screen."""
        self.display.forget()
        self.redraw()

    def interrupt(self) -> None:
        if self.scene and not self.scene.finished.is_set():
            self.scene.interrupt()

    def suspend(self) -> None:
        if self.connection.suspend:
            self.interrupt()
            self.display.leave()
            self.on_suspend(True)
            self.connection.suspend()
            self.on_suspend(False)
            self.display.enter()
            self._decoder.releases = False
            self.redraw()

    def _resized(self) -> None:
        if self.scene and self._too_small(self.scene):
            self.interrupt()
        self.repaint()

    async def _read(self) -> None:
        while True:
            data = None
            if (patience := self._decoder.patience) is None:
                data = await self.connection.receive()
            else:
                with trio.move_on_after(patience):
                    data = await self.connection.receive()
            if data == b"":
                self.quit()
                return
            if data and not (data := self.link.keys_in(data, trio.current_time())):
                continue
            self.last_received = data or self.last_received
            for event in self._decoder.give_up() if data is None else self._decoder.feed(data):
                self._dispatch(event)

    def _dispatch(self, event: Event) -> None:
        scene = self.scene
        if isinstance(event, Report):
            self.display.hear(event)
            self._decoder.releases = self.display.releases
            if event == ("focus", False) and scene:
                scene.release(None)
            self.set_look(self._look[0], ascii=self._look[1])
            return
        self.last_key_at = trio.current_time()
        if scene and not scene.finished.is_set():
            self._deliver(scene, event)
        elif len(self._typed_ahead) < MAX_TYPED_AHEAD:
            self._typed_ahead.append(event)
        if event[0] == "ctrl+c" and isinstance(event, Key) and event.edge != "release":
            self._scope.deadline = min(self._scope.deadline, self.last_key_at + QUIT_SECONDS)

    def _deliver(self, scene: Scene[Any], event: Key | Paste) -> None:
        if self._scope.cancel_called:
            return
        if isinstance(event, Paste):
            scene.paste(event.text)
        elif event.edge == "release":
            scene.release(event)
        elif event.name == "ctrl+c":
            self.left_on_purpose = True
            self.quit()
        elif event.name == "ctrl+z":
            self.suspend()
        elif event.name == "ctrl+l":
            self.repaint()
        elif self._too_small(scene):
            scene.interrupt()
        elif event.name in self.hotkeys and not scene.takes_every_key:
            self.hotkeys[event.name]()
        else:
            scene.press(event)
        self.redraw()

    def _too_small(self, scene: Scene[Any]) -> bool:
        (width, height), (least_width, least_height) = self.connection.size, scene.size()
        return width < least_width or height < least_height

    async def _paint(self) -> None:
        """Draws the newest state whenever it can write. It skips frames, never changes."""
        while True:
            await self._stale.wait()
            if self.connection.congested:
                await self.connection.drain()
            self._redraw_at = math.inf
            if self.scene and not self.scene.finished.is_set():
                now = trio.current_time()
                self.scene.update(now, self.connection.size)
                self._expire_notice(now)
                canvas, frame = self.draw(self.scene, now)
                self.display.paint(canvas, self.theme, bell=self._bell)
                self._bell, self._redraw_at = False, frame.out_of_date_at
            self._animation.set(self._redraw_at)
            if self.connection.congested:
                await self.connection.drain()

    async def _animate(self) -> None:
        """The painter's timer. As a task of its own, it is not set up afresh for every key."""
        while True:
            await self._animation.wait()
            now = trio.current_time()
            if (late := now - self._redraw_at) > BUSY_SECONDS:  # everybody's keys come first
                self._animation.set(now + min(late * GIVE_WAY, GIVE_WAY_SECONDS))
                await self._animation.wait()
            self._animation.set(math.inf)
            self.redraw()

    def draw(self, scene: Scene[Any], now: float) -> tuple[Canvas, Frame]:
        """The whole screen as it should be. Changes no state."""
        canvas, frame = Canvas(*self.connection.size), Frame(self.theme, now)
        if self._too_small(scene):
            lines = ("Window too small", "Needs {}x{}".format(*scene.size()))
            for y, line in enumerate(lines, max(0, canvas.height // 2 - 1)):
                line = line if len(line) <= canvas.width else line.partition(" ")[2]
                canvas.text(canvas.width // 2, y, line, self.theme.strong, "centre")
            return canvas, frame
        scene.draw(canvas, frame)
        if self._notices:
            text = f" {shortened(self._notices[0][0], canvas.width - 2)} "
            row = scene.notice_row(canvas.height)
            canvas.text(canvas.width // 2, row, text, self.theme.fill("yellow"), "centre")
        return canvas, frame

    def _expire_notice(self, now: float) -> None:
        if self._notice_until is not None and now >= self._notice_until:
            self._notices.popleft()
            self._notice_until = None
        if self._notices and self._notice_until is None:
            self._notice_until = now + self._notices[0][1]

"""One person at one terminal: a reader task, a painter task, and the scene between them."""

import math
import time
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

import trio

from ttycade.engine.keymaps import MODIFIER_KEYS
from ttycade.errors import BrokenGameError
from ttycade.graphics.canvas import Canvas, hit_test
from ttycade.runtime.fresh_press import REST_SECONDS, FreshPressFilter
from ttycade.runtime.painter import Painter
from ttycade.runtime.scene import Footer, Scene
from ttycade.runtime.window import fits
from ttycade.terminal.connection import Connection
from ttycade.terminal.decoder import KeyDecoder
from ttycade.terminal.display import Display
from ttycade.terminal.keys import Event, Key, Mouse, Paste, Report
from ttycade.terminal.layouts import is_latin

T = TypeVar("T")
Task = Callable[[], Awaitable[object]]
MAX_TYPED_AHEAD = 4096
NOTICE_SECONDS = 4.0
QUIT_SECONDS = 0.3  # the most that Ctrl-C waits for the keys before it to be played
OPENING_SECONDS = 3.0  # the most that quitting waits for the scene whose frame was painted early
UNKNOWN_LAYOUT = "Unknown keyboard layout or input method: switch to a Latin layout"


class Session:
    """Reads keys, and gives each to the scene that is shown. Its `painter` draws that scene."""

    def __init__(self, connection: Connection, display: Display | None = None) -> None:
        self.connection, self.display = connection, display or Display(connection)
        self.keys_in: Callable[[bytes], bytes] = lambda data: data
        """Takes out of what is read anything that is meant for another reader."""
        self.hotkeys: dict[str, Callable[[], None]] = {}
        """Keys that work in every scene."""
        self.on_suspend: Callable[[bool], None] = lambda suspended: None
        self.last_key_at = trio.current_time()
        self.last_received = b""
        self.left_on_purpose = False
        self.scene: Scene[Any] | None = None
        self.footer: Footer | None = None
        self.drawn_elsewhere: Callable[[str | None], None] | None = None
        """While set, it is told the notice in place of each frame."""
        self._failure: BrokenGameError | None = None
        self._decoder, self._scope = KeyDecoder(), trio.CancelScope()
        self._decoder.releases = self.display.releases
        self._until_suspended = trio.CancelScope()
        self._last_key: Key | None = None
        self._fresh_press: FreshPressFilter | None = None
        self._typed_ahead: deque[Key | Paste] = deque()
        self._said: set[str] = set()
        self.painter = Painter(self)

    @property
    def open_scene(self) -> Scene[Any] | None:
        """None between two scenes."""
        return self.scene if self.scene and not self.scene.finished.is_set() else None

    async def run(self, program: Task, *beside: Task) -> None:
        """Run until the program returns, the player presses Ctrl-C, or the terminal goes away.

        The tasks `beside` it are cancelled then.
        """
        self.connection.on_resize = self._resized
        self.display.enter()
        try:
            with self._scope:
                async with trio.open_nursery() as nursery:
                    for task in (self._read, self.painter.paint, self.painter.animate, *beside):
                        nursery.start_soon(task)
                    await program()
                    self._scope.cancel()
        finally:
            self.display.leave()
            await self.display.discard_input()

    def quit(self, within: float = 0.0) -> None:
        """If a frame was painted early, the keys typed at it still reach its scene."""
        if within := OPENING_SECONDS if self.display.painted_early_at else within:
            self._scope.deadline = min(self._scope.deadline, trio.current_time() + within)
        else:
            self._scope.cancel()

    def head_start(self) -> float:
        """For how many seconds the next scene's first frame has been on the screen already."""
        return time.monotonic() - since if (since := self.display.painted_early_at) else 0.0

    async def show(self, scene: Scene[T], *beside: Task) -> T:
        """Wait for a scene's result. The tasks `beside` it are cancelled when it finishes.

        Keys typed between two scenes are kept for the second. Raises BrokenGameError if a game
        fails as the scene is drawn or takes a key.
        """
        self.display.painted_early_at = None
        if self._scope.deadline < math.inf:
            self.quit(within=QUIT_SECONDS)
        self._fresh_press = self._filter_for(scene) if scene.unasked else None
        self.scene, scene.finished, self.painter.drawn = scene, trio.Event(), Canvas(0, 0)
        try:
            async with trio.open_nursery() as nursery:
                for task in beside:
                    nursery.start_soon(task)
                if self._too_small(scene):
                    scene.interrupt()
                self.painter.redraw()
                while self._typed_ahead and not scene.finished.is_set():
                    self._deliver(scene, self._typed_ahead.popleft())
                await scene.finished.wait()
                nursery.cancel_scope.cancel()
        finally:
            scene.finished.set()
            failure, self._failure = self._failure, None
        if failure:
            raise failure
        return scene.result

    def fail_scene(self, error: BrokenGameError) -> None:
        """A game's failure ends its scene, and not the session."""
        assert self.scene
        self._failure = error
        self.scene.finished.set()

    def _filter_for(self, dialog: Scene[Any]) -> FreshPressFilter:
        now, before = trio.current_time(), self.scene
        held = self._last_key if now - self.last_key_at < REST_SECONDS else None

        def in_use(key: Key) -> bool:
            return bool((held and key.name == held.name) or (before and before.is_input(key)))

        return FreshPressFilter(now, in_use, self.last_key_at, dialog.heard_at_once)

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
        self.painter.set_look(theme, ascii=ascii)

    def notify(self, text: str, seconds: float = NOTICE_SECONDS) -> None:
        """One line over the scene, after any that are waiting."""
        self.painter.notices.add(text, seconds)
        self.painter.redraw()

    def notify_once(self, text: str, seconds: float = 6.0) -> None:
        if text not in self._said:
            self._said.add(text)
            self.notify(text, seconds)

    def announce(self, text: str, seconds: float = 2.0) -> None:
        """A notice that answers a key, and so replaces any others."""
        self.painter.notices.clear()
        self.notify(text, seconds)

    def bell(self) -> None:
        self.painter.bell_due = True
        self.painter.redraw()

    def redraw(self) -> None:
        self.painter.redraw()

    def redraw_in_turn(self) -> None:
        """For a change that can wait while the host is crowded, such as another player's move."""
        self.painter.redraw_in_turn()

    def interrupt(self) -> None:
        if scene := self.open_scene:
            scene.interrupt()

    def suspend(self) -> None:
        if self.connection.suspend:
            self.interrupt()
            self._until_suspended.cancel()

    def _resized(self) -> None:
        if self.scene and self._too_small(self.scene):
            self.interrupt()
        self.painter.repaint()

    async def _read(self) -> None:
        while True:
            with self._until_suspended:
                await self._read_until_closed()
                return
            await self._yield_to_shell()
            self._until_suspended = trio.CancelScope()

    async def _yield_to_shell(self) -> None:
        assert self.connection.suspend
        self.display.leave()
        await self.display.discard_input()
        await trio.lowlevel.checkpoint_if_cancelled()
        self.on_suspend(True)
        self.connection.suspend()
        self.on_suspend(False)
        self.display.enter()
        self._decoder = KeyDecoder()
        self._resized()

    async def _read_until_closed(self) -> None:
        while True:
            data: bytes | None
            if (patience := self._decoder.patience) is None:
                data = await self.connection.receive()
            else:
                data = await self.connection.receive_within(patience)
            if data == b"":
                self.quit()
                return
            if data and not (data := self.keys_in(data)):
                continue
            self.last_received = data or self.last_received
            self._decoder.alt_keys = any(on and on.edits_text for on in (self.scene, self.footer))
            for event in self._decoder.give_up() if data is None else self._decoder.feed(data):
                try:
                    self._dispatch(event)
                except BrokenGameError as error:
                    self.fail_scene(error)

    def _dispatch(self, event: Event) -> None:
        if isinstance(event, Report):
            self._take_report(event)
            return
        self.last_key_at = trio.current_time()
        scene = self.open_scene
        if isinstance(event, Key) and event.edge != "release":
            self._last_key = event
            if event.name == "ctrl+c":
                self.left_on_purpose = True
                self.quit(within=QUIT_SECONDS)
        if isinstance(event, Mouse):
            if scene:  # a click is on what was drawn, so it is never kept for the next scene
                self._click(scene, event)
        elif scene:
            self._deliver(scene, event)
        elif len(self._typed_ahead) < MAX_TYPED_AHEAD:
            self._typed_ahead.append(event)

    def _take_report(self, report: Report) -> None:
        self.display.hear(report)
        if report == ("focus", False) and self.scene:
            self.scene.release(None)
        if report.subject != "status":
            self.set_look(self.painter.look[0], ascii=self.painter.look[1])

    def _click(self, scene: Scene[Any], mouse: Mouse) -> None:
        if self._too_small(scene) or not self._is_fresh(mouse):
            return
        hit = hit_test(self.painter.drawn, mouse.x, mouse.y)
        if hit and isinstance(hit.target, Key) and mouse.button == "left":
            scene.press(hit.target)
        else:
            scene.click(mouse, self.painter.drawn)
        self.painter.redraw()

    def _deliver(self, scene: Scene[Any], event: Key | Paste) -> None:
        if self._scope.cancel_called:
            return
        if isinstance(event, Paste):
            if not (self.footer and self.footer.take(event)):
                scene.paste(event.text)
        elif event.edge == "release":
            scene.release(event)
        elif event.name == "ctrl+c":
            self.quit()
        elif event.name == "ctrl+z":
            self.suspend()
        elif event.name == "ctrl+l":
            self.painter.repaint()
        elif self._too_small(scene):
            if event.name not in ("q", "escape") or event.edge == "repeat":
                scene.interrupt()
            elif not scene.leave():
                self.quit()
        elif not (self.footer and self.footer.take(event)):
            self._press(scene, event)
        self.painter.redraw()

    def _press(self, scene: Scene[Any], key: Key) -> None:
        if not is_latin(key.name) and not scene.is_input(key):
            self.notify_once(UNKNOWN_LAYOUT)
        if not scene.takes_every_key and key.name in self.hotkeys:
            self.hotkeys[key.name]()
        elif (scene.takes_every_key or key.name not in MODIFIER_KEYS) and self._is_fresh(key):
            scene.press(key)

    def _is_fresh(self, event: Key | Mouse) -> bool:
        return not self._fresh_press or self._fresh_press.admits(event, trio.current_time())

    def _too_small(self, scene: Scene[Any]) -> bool:
        return not fits(scene, self.connection.size)

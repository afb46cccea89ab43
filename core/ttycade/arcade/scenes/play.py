"""A game being played: keys become inputs of the match."""

from collections.abc import Callable, Mapping

import trio

from ttycade.arcade.live_view import LiveView
from ttycade.arcade.seat import Seat
from ttycade.engine.keymaps import Layout
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.widgets import box
from ttycade.runtime.scene import Scene
from ttycade.runtime.session import Session
from ttycade.terminal.keys import Key

STOPPING_COMMANDS = ("pause", "restart", "leave", "save")


class Play(Scene[str]):
    """Finishes, already paused, with one of STOPPING_COMMANDS. Others go to `handlers`."""

    def __init__(
        self,
        session: Session,
        seat: Seat,
        view: LiveView,
        layouts: Mapping[int, Layout],
        handlers: Mapping[str, Callable[[], None]],
    ) -> None:
        super().__init__(session)
        self._seat, self._match, self._view, self._handlers = seat, seat.match, view, handlers
        self._meanings = {
            key: (number, action)
            for number, layout in layouts.items()
            for action, keys in layout.items()
            for key in keys
        }
        self._down: dict[str, tuple[int, str]] = {}

    def size(self) -> tuple[int, int]:
        return self._view.size()

    def notice_row(self, height: int) -> int:
        return self._view.notice_row(height)

    def press(self, key: Key) -> None:
        if key.name not in self._meanings:
            return
        (seat, action), spec = self._meanings[key.name], self._match.spec
        if action not in spec.actions:
            if key.edge != "repeat":
                self._command(action)
        elif seat not in self._seat.seats:
            return  # a bot's
        elif action in spec.held and key.edge != "tap":
            # A repeat of a key that is not down has been held through a pause.
            if key.edge == "press" or key.name not in self._down:
                self._down[key.name] = seat, action
                self._match.submit(seat, action, "press")
        elif key.edge != "repeat" or not spec.held:
            # A game with no repeat of its own gets the keyboard's.
            self._match.submit(seat, action)

    def release(self, key: Key | None) -> None:
        for name in [key.name] if key else list(self._down):
            if name in self._down:
                self._match.submit(*self._down.pop(name), "release")

    def interrupt(self) -> None:
        if self._seat.can_pause and not self.finished.is_set():
            self.stop("pause")

    def _command(self, command: str) -> None:
        if command in self._handlers:
            self._handlers[command]()
        elif command in STOPPING_COMMANDS:
            # Leaving a remote match is a forfeit, so it is only ever chosen from the menu.
            self.stop("pause" if self._seat.remote else command)

    def stop(self, command: str) -> None:
        self.finish(command)  # first, or the pause itself would be taken for the reason
        self.release(None)
        self._seat.pause()

    def draw(self, canvas: Canvas) -> None:
        self._view.draw(canvas)
        if self._match.paused_by:
            self._down.clear()
            if reason := self._seat.waiting_for():
                inside = box(canvas, len(reason) + 8, 1, "Waiting", self.session.theme)
                inside.text(inside.width // 2, 0, reason, align="centre")
                self.session.redraw_at(trio.current_time() + 0.5)

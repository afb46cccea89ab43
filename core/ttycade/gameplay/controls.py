"""The screen on which a game is played: keys become commands for the match."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, cast, get_args

from ttycade.config.settings import Settings
from ttycade.engine import keymaps
from ttycade.engine.inputs import MAX_TEXT_LENGTH
from ttycade.engine.keymaps import Layout
from ttycade.engine.layout import clicked, seat_in_turn
from ttycade.engine.resolve import mode_named
from ttycade.engine.spec import GameSpec, Mode
from ttycade.gameplay.match_view import MatchView
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.view import Hints
from ttycade.match.match import Match
from ttycade.match.messages import Act, Command, Pause, PauseCause, State
from ttycade.match.shown import ShownMatch
from ttycade.runtime.scene import Frame, Scene
from ttycade.terminal.keys import Key, Mouse
from ttycade.widgets.line_editor import EDITING_KEYS, LineEditor
from ttycade.widgets.page import box

Request = Literal["pause", "restart", "leave", "save"]
"""A command of the keymap that stops play."""

SOLO_ONLY = ("hint", "save")
LINE_KEYS = ("enter", "backspace")  # other editing keys give way to the game's own


def keyboard_layouts(
    spec: GameSpec, mode: Mode, settings: Settings, own: Sequence[Settings | None]
) -> list[Layout]:
    """The keys of each person at a keyboard, from the left.

    `own` has the settings of any who brought theirs. If two people's keys clash, `settings` decide.
    """
    names = keymaps.layout_names(mode, len(own))
    layouts = {n: (each or settings).layouts(spec)[n] for n, each in zip(names, own, strict=True)}
    if any(own) and keymaps.clash(layouts):
        layouts = settings.layouts(spec)
    return [layouts[name] for name in names]


def layouts_of(
    match: Match, seats: Sequence[int], settings: Settings, own: Mapping[int, Settings] = {}
) -> dict[int, Layout]:
    """The keys of each seat at this keyboard. Somebody who only watches a bot has the first's."""
    spec, setup, seats = match.spec, match.header.setup, seats or [0]
    mode = mode_named(spec, setup.mode)
    bound = keyboard_layouts(spec, mode, settings, [own.get(seat) for seat in seats])
    return {
        number: {
            action: tuple(key for key in keys if not (spec.text_action and _types_text(key)))
            for action, keys in keymaps.without_unused(spec, setup, layout).items()
            if setup.players == 1 or action not in SOLO_ONLY
        }
        for number, layout in zip(seats, bound, strict=True)
    }


def _types_text(name: str) -> bool:
    return len(name) == 1 or name == "space"


def _own_keys(spec: GameSpec, layouts: Mapping[int, Layout]) -> set[str]:
    """Those that the player has bound, and the game has not."""
    defaults = keymaps.default_layouts(spec).values()
    return {
        key
        for layout in layouts.values()
        for action, keys in layout.items()
        for key in keys
        if not any(key in default.get(action, ()) for default in defaults)
    }


def key_hints(match: Match, seats: Sequence[int], layouts: Mapping[int, Layout]) -> list[Hints]:
    keys: list[Hints] = [()] * len(match.seats)
    for number, layout in layouts.items():
        keys[number] = keymaps.hints(match.spec, layout if seats else {"pause": layout["pause"]})
    return keys


class Controls(Scene[Request]):
    """It has paused the match when it finishes. Other commands go to `handlers`."""

    takes_every_key = in_play = True

    def __init__(
        self,
        match: ShownMatch,
        send: Callable[[Command], None],
        seats: Sequence[int],
        view: MatchView,
        layouts: Mapping[int, Layout],
        handlers: Mapping[str, Callable[[], None]],
    ) -> None:
        super().__init__()
        self.match, self._send, self._seats = match, send, seats
        self._view, self._handlers = view, handlers
        self._pausing_seat = min(layouts)
        self.bindings = {
            key: (seat, action)
            for seat, layout in layouts.items()
            for action, keys in layout.items()
            for key in keys
        }
        self._own = _own_keys(self.match.spec, layouts)
        self._text_action = self.match.spec.text_action if seats else None
        self._line = LineEditor(MAX_TEXT_LENGTH)
        self._line.text, self._line.cursor = view.base.typing, view.base.typing_cursor
        self.edits_text = bool(self._text_action)
        self._down: dict[str, tuple[int, str]] = {}

    def size(self) -> tuple[int, int]:
        return self._view.size()

    def update(self, now: float, size: tuple[int, int]) -> None:
        self._view.update(now)

    def is_input(self, key: Key) -> bool:
        binding = key.meaning(self.bindings, self._own)
        return self._is_typing(key) or bool(binding and binding[1] in self.match.spec.actions)

    def leave(self) -> bool:
        return False

    def press(self, key: Key) -> None:
        if self._is_typing(key):
            self._type(key)
        elif binding := key.meaning(self.bindings, self._own):
            self._play(key, *binding)

    def click(self, mouse: Mouse, drawn: Canvas) -> None:
        if found := clicked(self.match.spec, drawn, mouse.x, mouse.y, mouse.button):
            seat, action, cell = found
            self._send(Act(self._in_turn(seat), action, "tap", cell))

    def _in_turn(self, otherwise: int) -> int:
        return seat_in_turn(self.match.spec, self.match.shown(), self._seats, otherwise)

    def paste(self, text: str) -> None:
        if self._text_action:
            self._line.paste(text)
            self._show_line()

    def _is_typing(self, key: Key) -> bool:
        edits = key.name in EDITING_KEYS and key.name not in self.bindings
        return self.edits_text and bool(key.text or key.name in LINE_KEYS or edits)

    def _type(self, key: Key) -> None:
        if key.name != "enter":
            self._line.press(key)
        elif self._text_action and self._line.text and self.match.state is State.RUNNING:
            seat = self._in_turn(self._seats[0])
            self._send(Act(seat, self._text_action, "tap", self._line.text))
            self._line.set("")
        self._show_line()

    def _show_line(self) -> None:
        self._view.base.typing, self._view.base.typing_cursor = self._line.text, self._line.cursor

    def _play(self, key: Key, seat: int, action: str) -> None:
        spec = self.match.spec
        if action not in spec.actions:
            if key.edge != "repeat":
                self.command(action)
        elif seat not in self._seats:
            return  # a bot's
        elif action in spec.held and key.edge != "tap":
            # A repeat of a key that is not down has been held through a pause.
            if key.edge == "press" or (seat, action) not in self.match.held:
                self._down[key.name] = seat, action
                self._send(Act(seat, action, "press"))
        elif key.edge != "repeat" or not spec.held:
            # A game with no repeat of its own gets the keyboard's.
            self._send(Act(seat, action))

    def release(self, key: Key | None) -> None:
        for name in [key.name] if key else list(self._down):
            if name in self._down:
                self._send(Act(*self._down.pop(name), "release"))

    def interrupt(self) -> None:
        if self.match.may_pause(self._pausing_seat):
            self._stop("pause", "interruption")

    def command(self, command: str) -> None:
        if command in self._handlers:
            self._handlers[command]()
        elif command in get_args(Request):
            self._stop(cast(Request, command), "choice")

    def _stop(self, request: Request, cause: PauseCause) -> None:
        self.finish(request)
        self.release(None)
        self._send(Pause(self._pausing_seat, cause))

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        self._view.draw(canvas, frame)
        if warning := self._line.warning:
            canvas.text(canvas.width // 2, 0, f" {warning} ", frame.theme.fill("yellow"), "centre")
        if self.match.state is State.PAUSED and (reason := self._waiting_for(frame.now)):
            inside = box(canvas, len(reason) + 8, 1, "Waiting", frame.theme)
            inside.text(inside.width // 2, 0, reason, align="centre")
            frame.redraw_at(frame.now + 0.5)

    def _waiting_for(self, now: float) -> str | None:
        """Why the game is standing still, if that is somebody else's doing."""
        for number, seat in enumerate(self.match.seats):
            name = self.match.header.names[number]
            if number != self._pausing_seat and not seat.connected:
                seconds = seat.grace_time.ends - now
                return f"{name} has lost the connection: forfeit in {seconds:.0f} s"
            if number != self._pausing_seat and seat.paused:
                return f"{name} has paused: at most {seat.pause_time.ends - now:.0f} s more"
        return None

"""A game's own screen and controls, with no terminal and no clock."""

from collections.abc import Mapping, Sequence
from typing import Any

from ttycade import lazy
from ttycade.engine import catalog, keymaps
from ttycade.engine.inputs import checked_time
from ttycade.engine.resolve import keyboard_seats, mode_named, resolve
from ttycade.engine.spec import MOUSE_BUTTONS, GameSpec
from ttycade.errors import UserError, quoted, with_games_own_errors
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.text import width
from ttycade.graphics.theme import theme_for
from ttycade.match.match import Match
from ttycade.match.messages import Command, Resume, Start, Tick
from ttycade.replay.recorder import Recorder
from ttycade.replay.records import SIMULATED, Header
from ttycade.terminal.keys import Button, Key, KeyEdge, Mouse

with lazy.imports():  # they load trio, which `check_game`'s other processes do not need
    from ttycade.config import settings
    from ttycade.gameplay import controls, drawing, match_view, results
    from ttycade.runtime import scene, window


class Terminal:
    """A game as the people at one keyboard meet it. Time passes only in `advance`."""

    @with_games_own_errors
    def __init__(
        self,
        game: str | GameSpec,
        *,
        seed: int = 0,
        players: int = 1,
        options: Mapping[str, object] | None = None,
        size: tuple[int, int] = (80, 24),
    ) -> None:
        spec = catalog.checked(catalog.find(game))
        setup, defaults = resolve(spec, seed, players, options), settings.Settings()
        recorder = Recorder.start(Header.new(spec, setup, unranked=SIMULATED), spec, len)
        self._match = match = Match(recorder, countdown_seconds=0.0)
        self._size, self._now = checked_size(size), 0.0
        self._seats = range(min(players, keyboard_seats(spec, mode_named(spec, setup.mode))))
        layouts = controls.layouts_of(match, self._seats, defaults)
        base = drawing.base_view(
            defaults, match.header.names, controls.key_hints(match, self._seats, layouts)
        )
        base.viewers = tuple(self._seats)
        ignored = dict.fromkeys(keymaps.COMMANDS, lambda: None)
        view = match_view.MatchView(match, base)
        self._controls = controls.Controls(match, self._send, self._seats, view, layouts, ignored)
        self._send(Start())

    def press(self, *keys: str) -> None:
        """Tap each key, by its name."""
        for key in keys:
            self._key(_key_named(key, "tap"))

    def hold(self, key: str) -> None:
        self._key(_key_named(key, "press"))

    @with_games_own_errors
    def release(self, key: str) -> None:
        self._controls.release(_key_named(key, "release"))

    def type(self, text: str) -> None:
        """Tap the key of each character. A line break is Enter."""
        for letter in _checked_text(text):
            name = {"\n": "enter", " ": "space"}.get(letter, letter.lower())
            self._key(Key(name, letter.strip("\n")))

    @with_games_own_errors
    def click(self, column: int, row: int, button: Button = "left") -> None:
        if button not in MOUSE_BUTTONS or type(column) is not int or type(row) is not int:
            raise UserError(f"a click is a column, a row and one of {', '.join(MOUSE_BUTTONS)}")
        canvas = drawn(self._controls, self._size, self._now)
        self._controls.click(Mouse(button, column, row), canvas)

    def find(self, text: str) -> tuple[int, int]:
        """The column and row at which this first stands on the screen."""
        for row, line in enumerate((screen := self.text()).split("\n")):
            if _checked_text(text) in line:
                return width(line[: line.index(text)]), row
        raise UserError(f"{quoted(text)} is not on the screen:\n{screen}")

    @with_games_own_errors
    def advance(self, ms: int) -> None:
        match = self._match
        until_ms = match.now_ms + checked_time(ms)
        while match.live and match.now_ms < until_ms:  # a late timer would be taken for a stall
            self._now = match.clock.time_of(min(match.due_ms, until_ms))
            self._send(Tick())

    @with_games_own_errors
    def text(self) -> str:
        """What a monochrome terminal shows: the game, or its results."""
        shown = results_of(self._match, self._seats) if self._match.over else self._controls
        return "\n".join(drawn(shown, self._size, self._now).lines())

    def result(self) -> dict[str, Any]:
        return self._match.simulation.result()

    @with_games_own_errors
    def _key(self, key: Key) -> None:
        self._controls.press(key)

    def _send(self, command: Command) -> None:
        self._match.update(command, self._now)
        if self._match.seats[0].paused:  # at a milestone
            self._match.update(Resume(0), self._now)
        self._match.take_events()


def results_of(match: Match, seats: Sequence[int]) -> "results.Results":
    base = drawing.base_view(settings.Settings(), match.header.names, ())
    base.viewers = tuple(seats)
    return results.Results(match, seats, match_view.MatchView(match, base), {})


def drawn(shown: "scene.Scene[Any]", size: tuple[int, int], now: float) -> Canvas:
    window.draw_window(
        canvas := Canvas(*size), scene.Frame(theme_for(colours=0), now), shown, None, None
    )
    return canvas


def checked_size(size: Any) -> tuple[int, int]:
    if not isinstance(size, Sequence) or [type(n) is int and n > 0 for n in size] != [True, True]:
        raise UserError(f"the size cannot be {quoted(size)}: use (columns, rows)")
    return size[0], size[1]


def _checked_text(text: object) -> str:
    if not isinstance(text, str):
        raise UserError(f"{quoted(text)} is no text: use a string")
    return text


def _key_named(text: str, edge: KeyEdge) -> Key:
    name = keymaps.key_named(_checked_text(text))
    return Key(name, " " if name == "space" else text if len(name) == 1 else "", edge)

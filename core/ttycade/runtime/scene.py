"""One screen of the program."""

import math
from abc import ABC, abstractmethod
from collections.abc import Container
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

import trio

from ttycade.graphics.canvas import Canvas
from ttycade.graphics.theme import Theme
from ttycade.terminal.keys import Key, Mouse, Paste

T = TypeVar("T")


@dataclass(slots=True)
class Frame:
    """What a scene is drawn with, besides its own state."""

    theme: Theme
    now: float
    zone: str = ""
    out_of_date_at: float = math.inf

    def redraw_at(self, deadline: float) -> None:
        """For a picture that will change by itself."""
        self.out_of_date_at = min(self.out_of_date_at, deadline)


class Scene(ABC, Generic[T]):
    """Takes keys until it calls `finish`; `Session.show` then returns that result.

    A scene never opens another, and never waits: whoever shows it does both.
    """

    takes_every_key = False
    """Whether it has its own meaning for the session's hotkeys, and for Shift and Ctrl."""
    unasked = False
    """Whether it interrupts the player, so that only a fresh press may answer it."""
    heard_at_once: Container[str] = ()
    """Keys that need not wait for an unasked scene to be read."""
    in_play = False
    """Whether arrow keys make moves, so that the wheel must not pass for them."""
    notices_go_on_time = False
    """Whether it is still and has no row to spare, so that a notice must not wait for a frame."""
    edits_text = False
    """Whether a line is being typed, so that Esc with a letter can be Alt, as in a shell."""

    def __init__(self) -> None:
        self.finished = trio.Event()
        self.result: T

    def finish(self, result: T) -> None:
        if not self.finished.is_set():
            self.result = result
            self.finished.set()

    @abstractmethod
    def draw(self, canvas: Canvas, frame: Frame) -> None:
        """Changes no state."""

    @abstractmethod
    def press(self, key: Key) -> None:
        """A tap, a press or a repeat."""

    def click(self, mouse: Mouse, drawn: Canvas) -> None:
        """`drawn` is its latest frame, to hit-test. A target that is a Key comes to `press`."""

    def is_input(self, key: Key) -> bool:
        """Whether this key makes a move or types text here."""
        return False

    def leave(self) -> bool:
        """The player wants out of a window that is too small. False ends the session instead."""
        self.press(Key("escape"))
        return True

    def update(self, now: float, size: tuple[int, int]) -> None:
        """Called before each frame, for state that follows the time or the window."""

    def size(self) -> tuple[int, int]:
        """The smallest window that will do."""
        return 46, 19

    def release(self, key: Key | None) -> None:
        """None releases every key: the window has lost the focus."""

    def paste(self, text: str) -> None:
        """Only text fields want this."""

    def interrupt(self) -> None:
        """The player cannot see the screen: it is too small, or the program is being suspended."""


class Footer(Protocol):
    """Rows under every scene, such as a chat line."""

    @property
    def edits_text(self) -> bool:
        """As for a scene."""

    def rows(self, scene: Scene[Any], height: int) -> int:
        """How many to take from the bottom of the window."""

    def draw(self, canvas: Canvas, frame: Frame) -> None: ...

    def take(self, event: Key | Paste) -> bool:
        """Offered each press, repeat and paste before the scene. Returns whether it used it."""

"""One screen of the program."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Generic, TypeVar

import trio

from ttycade.graphics.canvas import Canvas
from ttycade.graphics.theme import Theme
from ttycade.terminal.keys import Key

T = TypeVar("T")


@dataclass(slots=True)
class Frame:
    """What a scene is drawn with, besides its own state."""

    theme: Theme
    now: float
    out_of_date_at: float = math.inf

    def redraw_at(self, deadline: float) -> None:
        """For a picture that will change by itself."""
        self.out_of_date_at = min(self.out_of_date_at, deadline)


class Scene(ABC, Generic[T]):
    """Takes keys until it calls `finish`; `Session.show` then returns that result.

    A scene never opens another, and never waits: whoever shows it does both.
    """

    takes_every_key = False
    """Whether it has its own meaning for the session's hotkeys."""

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

    def update(self, now: float, size: tuple[int, int]) -> None:
        """Called before each frame, for state that follows the time or the window."""

    def size(self) -> tuple[int, int]:
        """The smallest window that will do."""
        return 60, 20

    def notice_row(self, height: int) -> int:
        return height - 1

    def release(self, key: Key | None) -> None:
        """None releases every key: the window has lost the focus."""

    def paste(self, text: str) -> None:
        """Only text fields want this."""

    def interrupt(self) -> None:
        """The player cannot see the screen: it is too small, or the program is being suspended."""

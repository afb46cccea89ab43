"""One screen of the program."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Generic, TypeVar

import trio

from ttycade.graphics.canvas import Canvas
from ttycade.terminal.keys import Key

if TYPE_CHECKING:
    from ttycade.runtime.session import Session

T = TypeVar("T")


class Scene(ABC, Generic[T]):
    """Takes keys until it calls `finish`; `Session.show` then returns that result.

    A scene never opens another, and never waits: whoever shows it does both.
    """

    def __init__(self, session: "Session") -> None:
        self.session = session
        self.finished = trio.Event()
        self.result: T

    def finish(self, result: T) -> None:
        if not self.finished.is_set():
            self.result = result
            self.finished.set()

    @abstractmethod
    def draw(self, canvas: Canvas) -> None: ...

    @abstractmethod
    def press(self, key: Key) -> None:
        """A tap, a press or a repeat."""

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

    async def accompany(self) -> None:
        """Runs while the scene is shown, and is cancelled when it finishes."""

"""Lines of chat, and how fast they may come. They are kept only in memory."""

from collections import deque
from typing import NamedTuple

from ttycade.graphics.text import printable
from ttycade.rooms.members import Who

KEPT_LINES = 50
RATE_SECONDS = 10


class Line(NamedTuple):
    who: Who | None
    """None is the host's owner."""
    name: str
    text: str


def new_chat() -> deque[Line]:
    return deque(maxlen=KEPT_LINES)


def as_one_line(text: str) -> str:
    return printable(" ".join(text.split()))


class RateLimit:
    """So many times for each person in any RATE_SECONDS."""

    def __init__(self) -> None:
        self._recent: deque[tuple[float, Who]] = deque()

    def allows(self, who: Who, now: float, most: int) -> bool:
        """If so, this time is counted."""
        while self._recent and self._recent[0][0] <= now - RATE_SECONDS:
            self._recent.popleft()
        if allowed := sum(each == who for _, each in self._recent) < most:
            self._recent.append((now, who))
        return allowed

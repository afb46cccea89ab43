"""Lines of chat. They are kept only in memory."""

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

"""Lines of chat. A room's are only in memory. The lobby's are also the notice board."""

import contextlib
import time
from collections import deque
from collections.abc import Callable, Mapping
from typing import NamedTuple

import trio

from ttycade.errors import UserError
from ttycade.graphics.text import printable
from ttycade.rooms.members import Who
from ttycade.store.notice_board import NoticeBoard
from ttycade.store.players import Players

KEPT_LINES = 50
RATE_SECONDS = 10


class Line(NamedTuple):
    who: Who | None
    """None is the host's owner."""
    name: str
    text: str
    at: float = 0
    """The time of day, which only the notice board has."""


def new_chat() -> deque[Line]:
    return deque(maxlen=KEPT_LINES)


def as_one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def checked_line(
    text: str, limits: Mapping[str, int], has_sent_under: Callable[[int], bool]
) -> str:
    """The text as it is to be shown, which may be empty. Raises UserError."""
    if not limits["chat"]:
        raise UserError("chat is turned off on this host")
    if len(text) > (most := limits["chat_length"]):
        raise UserError(f"a line has at most {most} characters")
    if (text := as_one_line(text)) and not has_sent_under(most := limits["chat_lines"]):
        raise UserError(f"not sent: the limit is {most} lines in {RATE_SECONDS} s")
    return text


async def require_unsilenced(players: Players, account: str | None) -> None:
    if account and account in await players.silenced():
        raise UserError("the host has silenced you, so that was not sent")


class LobbyChat:
    """The stored notice board, among the lines that are not stored: guests' and the owner's.

    A member's line shows at once, so nobody waits for the disk, and chat goes on if it is full.
    """

    def __init__(self, notice_board: NoticeBoard) -> None:
        self._notice_board, self._unstored, self._stored = notice_board, new_chat(), list[Line]()
        self.lines: list[Line] = []
        """Oldest first."""
        self._reading = trio.Lock()  # an older answer that came last would lose the newest line

    def add(self, who: Who | None, name: str, text: str) -> Line:
        self._unstored.append(line := Line(who, name, text, time.time()))
        self._merge()
        return line

    async def store(self, line: Line) -> None:
        """A member's line, after `add`."""
        assert isinstance(line.who, str)
        await self._notice_board.add(line.who, line.at, line.text)
        await self.read()

    async def read(self) -> None:
        """Take in what other processes have written, and what the owner has removed."""
        with contextlib.suppress(UserError):
            async with self._reading:
                rows = await self._notice_board.lines()
            known = {line: line for line in self.lines}  # a panel that is scrolled back holds them
            lines = (Line(row.account, row.name, row.text, row.at) for row in rows)
            self._stored = [known.get(line, line) for line in lines]
            stored = {(line.who, line.at) for line in self._stored}
            for line in [each for each in self._unstored if (each.who, each.at) in stored]:
                self._unstored.remove(line)
            self._merge()

    def _merge(self) -> None:
        self.lines = sorted((*self._stored, *self._unstored), key=lambda line: line.at)

import trio

from ttycade.rooms.chat import LobbyChat
from ttycade.store.notice_board import BoardLine


class SlowFirstAnswer:
    """A notice board whose first reader is answered after the second, as threads may be."""

    def __init__(self):
        self._rows, self._delays = [], [5, 1]

    async def add(self, account, at, text):
        self._rows.append(BoardLine(1, account, "ann", at, text))

    async def lines(self):
        rows = list(self._rows)
        await trio.sleep(self._delays.pop(0))
        return rows


async def test_a_line_stays_when_an_older_read_is_answered_late(autojump_clock):
    chat = LobbyChat(SlowFirstAnswer())
    async with trio.open_nursery() as nursery:
        nursery.start_soon(chat.read)
        await trio.sleep(1)
        await chat.store(chat.add("account", "ann", "hello"))
    assert [line.text for line in chat.lines] == ["hello"]

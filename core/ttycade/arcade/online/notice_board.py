"""The notice board on a screen of its own, which needs no host, and what each has read of it."""

import contextlib
import time
from collections.abc import Callable, Sequence
from itertools import accumulate, takewhile

import trio

from ttycade.arcade.online import chat_lines
from ttycade.arcade.online.online_user import OnlineUser
from ttycade.arcade.user import User
from ttycade.errors import UserError
from ttycade.graphics.canvas import Canvas
from ttycade.rooms.chat import RATE_SECONDS, Line, checked_line, require_unsilenced
from ttycade.runtime.scene import Frame, Scene
from ttycade.terminal.keys import Key, Mouse
from ttycade.widgets.choices import ROW_STEPS, WHEEL_STEPS, move_of
from ttycade.widgets.dialog import explained
from ttycade.widgets.page import PAGE_HEIGHT, PAGE_WIDTH, page, wrapped
from ttycade.widgets.prompt import Prompt

READ_NOTE = "notice board read"
LOOK_SECONDS = 2.0  # other processes write to it too
JUMPS = {"pageup": -10, "pagedown": 10, "home": -1000, "end": 1000}
HINTS = (("scroll", "↑ ↓"), ("write", "Enter"), ("back", "Esc"))


async def lines(user: User) -> list[Line]:
    """Those that this person may see, oldest first."""
    if isinstance(user, OnlineUser):
        await user.lobby.chat.read()
        return [line for line in user.lobby.chat.lines if line.who not in user.member.blocked]
    blocked = await user.store.players.blocked(user.account or "")
    rows = await user.store.notice_board.lines()
    return [Line(r.account, r.name, r.text, r.at) for r in rows if r.account not in blocked]


def is_unread(user: User) -> Callable[[Line], bool]:
    """By what they had read when this was called."""
    read_to = float(user.notes.get(READ_NOTE, 0))
    own = user.member.who if isinstance(user, OnlineUser) else user.account or ""
    return lambda line: line.at > read_to and line.who != own


def mark_read(user: User, shown: Sequence[Line]) -> None:
    if shown:
        user.remember(READ_NOTE, repr(shown[-1].at))


async def show(user: User) -> None:
    scene, limits, draft = NoticeBoardScreen(is_unread(user)), user.store.limits, ""

    async def read() -> None:
        if (latest := await lines(user)) != scene.lines:
            scene.lines = latest
            mark_read(user, latest)
            user.session.redraw_in_turn()

    async def keep_up() -> None:
        while True:
            await trio.sleep(LOOK_SECONDS)
            with contextlib.suppress(UserError):
                await read()

    await read()
    while await user.show(scene, keep_up):
        most = limits["chat_length"]
        prompt = Prompt("Notice board", ["For everybody"], typed=draft, limit=most, backdrop=scene)
        typed = await user.show(prompt)
        if draft := typed or "":
            async with explained(user.session):
                await _post(user, draft)
                draft, scene.last = "", None
                await read()


async def _post(user: User, text: str) -> None:
    store, account, now = user.store, user.account, time.time()
    await require_unsilenced(store.players, account)
    if isinstance(user, OnlineUser):
        user.lobby.say(user.member, None, text)
    elif not account:
        raise UserError("guests' lines are not kept: register under Player")
    else:
        recent = (line for line in await store.notice_board.lines() if now - line.at < RATE_SECONDS)
        sent = sum(line.account == account for line in recent)
        if text := checked_line(text, store.limits, lambda most: sent < most):
            await store.notice_board.add(account, now, text)


class NoticeBoardScreen(Scene[bool]):
    """Finishes with whether they want to write."""

    def __init__(self, unread: Callable[[Line], bool]) -> None:
        super().__init__()
        self._unread, self.lines = unread, list[Line]()
        self.last: Line | None = None
        """The lowest line that shows, while it is scrolled back."""
        self._least = 1
        """How many lines show when it is scrolled to the top."""

    def update(self, now: float, size: tuple[int, int]) -> None:
        height = min(size[1], PAGE_HEIGHT) - 6
        used = accumulate(
            len(self._rows_of(line, min(size[0] - 2, PAGE_WIDTH))) for line in self.lines
        )
        self._least = max(1, sum(1 for _ in takewhile(lambda rows: rows <= height, used)))

    def press(self, key: Key) -> None:
        move = move_of(key)
        if move in ("choose", "back"):
            self.finish(move == "choose")
        else:
            self._scroll(JUMPS.get(key.name) or ROW_STEPS.get(move or "", 0))

    def click(self, mouse: Mouse, drawn: Canvas) -> None:
        self._scroll(WHEEL_STEPS.get(mouse.button, 0))

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        theme = frame.theme
        body = page(canvas, "Notice board", HINTS, theme, clickable=True)
        height, end = body.height - 1, self._end()
        lines = self.lines[max(0, end - height) : end]
        rows = [row for line in lines for row in self._rows_of(line, body.width)]
        for y, row in enumerate(rows[-height:]):
            chat_lines.draw_row(body, y, row, theme)
        if not rows:
            text = "Nothing here yet. Leave a line for whoever comes next."
            for y, part in enumerate(wrapped([text], body.width), height // 2):
                body.text(body.width // 2, y, part, theme.muted, "centre")

    def _rows_of(self, line: Line, columns: int) -> list[chat_lines.Row]:
        return chat_lines.rows_of(chat_lines.as_shown(line, self._unread(line)), columns)

    def _end(self) -> int:
        return self.lines.index(self.last) + 1 if self.last in self.lines else len(self.lines)

    def _scroll(self, step: int) -> None:
        end = max(self._least, self._end() + step)
        self.last = self.lines[end - 1] if end < len(self.lines) else None

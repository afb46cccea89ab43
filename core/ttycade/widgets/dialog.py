"""A few words and a few choices, in a box."""

import contextlib
from collections.abc import AsyncIterator, Sequence
from typing import Any

from ttycade.errors import UserError, leaves
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.text import width
from ttycade.runtime.scene import Frame
from ttycade.runtime.session import Session
from ttycade.widgets.choices import Backdrop, ChoiceScene, Item, Pick
from ttycade.widgets.page import box, sentence, wrapped

TEXT_COLUMNS = 52


class Dialog(ChoiceScene):
    def __init__(
        self,
        title: str,
        items: Sequence[Item],
        text: Sequence[str] = (),
        backdrop: Backdrop | None = None,
        start: Any = None,
        *,
        unasked: bool = False,
    ) -> None:
        super().__init__(items, start)
        self._title, self._text, self._backdrop = title, text, backdrop
        self.unasked = unasked

    def size(self) -> tuple[int, int]:
        return self._backdrop.size() if self._backdrop else super().size()

    def leave(self) -> bool:
        """Going back to a backdrop that does not fit either would lead nowhere."""
        if any(item.id == "leave" for item in self.choices.items):
            self.finish(Pick("leave"))
            return True
        return not self._backdrop and super().leave()

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        theme = frame.theme
        if self._backdrop:
            self._backdrop.draw(canvas, frame)
        lines = wrapped(self._text, min(TEXT_COLUMNS, canvas.width - 6))
        columns = max(self.choices.columns, width(self._title), *map(width, lines))
        top = len(lines) + bool(lines)
        inside = box(canvas, columns, top + len(self.choices.items), self._title, theme)
        top = min(top, max(0, inside.height - len(self.choices.items)))
        for y, line in enumerate(lines[:top]):
            inside.text(0, y, line)
        self.choices.draw(inside.region(0, top, inside.width, inside.height - top), theme)


async def tell(session: Session, title: str, *text: str, backdrop: Backdrop | None = None) -> None:
    await session.show(Dialog(title, [Item("ok", "OK")], text, backdrop))


async def confirm(
    session: Session, title: str, text: str, yes: str, no: str, *, safe: bool
) -> bool:
    """The marker starts on yes only if that is `safe`."""
    items = [Item("yes", yes, keys=["y"]), Item("no", no, keys=["n"])]
    pick = await session.show(Dialog(title, items, [text], start="yes" if safe else "no"))
    return bool(pick.id == "yes")


@contextlib.asynccontextmanager
async def explained(session: Session, backdrop: Backdrop | None = None) -> AsyncIterator[None]:
    """What the user can put right is shown to them, and the program goes on after the block."""
    try:
        yield
    except (UserError, ExceptionGroup) as raised:
        errors = leaves(raised)
        if not all(isinstance(error, UserError) for error in errors):
            raise
        await tell(session, "Sorry", sentence(errors[0]), backdrop=backdrop)

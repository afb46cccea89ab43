"""Waiting for the key that an action is to have."""

from ttycade.graphics.canvas import Canvas
from ttycade.graphics.widgets import box, key_line
from ttycade.runtime.scene import Scene
from ttycade.runtime.session import Session
from ttycade.terminal.keys import Key


class KeyCapture(Scene[str | None]):
    def __init__(self, session: Session, action: str) -> None:
        super().__init__(session)
        self._question = f"Press the new key for {action}"

    def press(self, key: Key) -> None:
        if key.edge != "repeat":
            self.finish(None if key.name == "escape" else key.name)

    def draw(self, canvas: Canvas) -> None:
        inside = box(canvas, len(self._question), 3, "Keys", self.session.theme)
        inside.text(0, 0, self._question)
        key_line(inside, 2, (("cancel", "Esc"),), self.session.theme)

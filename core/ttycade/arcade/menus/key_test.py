"""What this terminal sends, and whether two held keys work."""

from collections import deque

from ttycade.arcade.user import User
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.text import padded
from ttycade.runtime.scene import Frame, Scene
from ttycade.runtime.session import Session
from ttycade.terminal.keys import Key
from ttycade.widgets.page import page, wrapped

WITH_RELEASES = "This terminal reports key releases, so two held keys work. Try it."
WITHOUT_RELEASES = (
    "This terminal does not report key releases, so two held keys do not work: every key is a "
    "tap, and only the last one pressed repeats. Terminals with the kitty keyboard protocol do."
)


async def show(user: User) -> None:
    await user.show(KeyTest(user.session))


class KeyTest(Scene[None]):
    takes_every_key = True

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._seen: deque[tuple[Key, bytes]] = deque(maxlen=40)
        self._held: list[str] = []

    def size(self) -> tuple[int, int]:
        return 40, 14

    def press(self, key: Key) -> None:
        self._seen.append((key, self._session.last_received))
        if key.edge == "press" and key.name not in self._held:
            self._held = [*self._held[-15:], key.name]
        if key.name == "q":
            self.finish(None)

    def release(self, key: Key | None) -> None:
        self._held = [name for name in self._held if key and name != key.name]
        if key:
            self._seen.append((key, self._session.last_received))

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        theme, releases = frame.theme, self._session.display.releases
        body = page(canvas, "Keys", (("quit", "Q"),), theme)
        lines = wrapped([WITH_RELEASES if releases else WITHOUT_RELEASES], body.width)
        if releases:
            lines.append(f"Held now: {' + '.join(self._held)}")
        for y, line in enumerate(lines):
            body.text(0, y, line)
        top = len(lines) + 1
        body.text(0, top, f"{'Key':14}{'Event':10}Bytes", theme.muted)
        latest = list(self._seen)[-max(1, body.height - top - 2) :]
        for y, (key, data) in enumerate(latest, top + 1):
            sent = repr(data[:40])[2:-1].replace("\\x1b", "ESC ")
            body.text(0, y, f"{padded(key.name, 14)}{key.edge:10}{sent}")

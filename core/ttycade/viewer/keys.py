"""The viewer's keys, as a page of help."""

from ttycade.graphics.canvas import Canvas
from ttycade.replay.timeline import Timeline
from ttycade.runtime.scene import Frame, Scene
from ttycade.terminal.keys import Key
from ttycade.widgets.choices import move_of
from ttycade.widgets.page import box

KEYS = {
    "Space": "pause, or start again",
    "↑ ↓": "faster, slower",
    "← →": "back or on 5 s",
    "H L": "back or on 1 s",
    "PgUp PgDn": "back or on a minute",
    ", .": "back or on one input",
    "[ ]": "to a highlight",
    "B N": "to a fault",
    "0-9": "jump by tenths",
    "Home End": "to either end",
    "Tab": "show or hide figures",
    "M": "review the mistakes",
    "E": "export, to share it",
    "T": "take over here",
    "Q": "quit",
}
KEY_COLUMNS = max(map(len, KEYS)) + 2
COLUMNS = KEY_COLUMNS + max(map(len, KEYS.values()))


class KeysHelp(Scene[None]):
    def __init__(self, timeline: Timeline) -> None:
        super().__init__()
        self._title = timeline.replay.header.id
        has = {"B N": timeline.faults, "M": timeline.spec.review}
        self._rows = [row for row in KEYS.items() if has.get(row[0], True)]

    def size(self) -> tuple[int, int]:
        return COLUMNS + 6, len(self._rows) + 4

    def press(self, key: Key) -> None:
        if move_of(key) in ("choose", "back") or (key.text == "?" and key.edge != "repeat"):
            self.finish(None)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        inside = box(canvas, COLUMNS, len(self._rows), self._title, frame.theme)
        for y, (keys, action) in enumerate(self._rows):
            inside.text(0, y, keys, frame.theme.strong)
            inside.text(KEY_COLUMNS, y, action, frame.theme.text)

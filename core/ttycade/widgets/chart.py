"""A player's results on one board over time."""

from collections.abc import Sequence
from datetime import datetime

from ttycade.graphics.canvas import Canvas
from ttycade.graphics.style import Style
from ttycade.ranking import Leaderboard
from ttycade.runtime.scene import Frame, Scene
from ttycade.terminal.keys import Key
from ttycade.widgets.choices import move_of
from ttycade.widgets.page import page

AXIS_COLUMNS = 10


class Chart(Scene[str]):
    """Finishes with "left", "right" or "back"."""

    def __init__(
        self, title: str, board: Leaderboard, results: Sequence[tuple[float, int]]
    ) -> None:
        super().__init__()
        self._title, self._board, self._results = title, board, results

    def press(self, key: Key) -> None:
        if (move := move_of(key)) in ("left", "right", "back"):
            self.finish(str(move))

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        theme, board = frame.theme, self._board
        body = page(canvas, self._title, (("board", "← →"), ("back", "Esc")), theme)
        columns, rows = body.width - AXIS_COLUMNS - 1, body.height - 6
        shown = self._results[-columns:]
        values = [value for _, value in shown]
        best, highest = max(values, key=board.merit), max(1, *values)
        average = board.text(sum(values) / len(values))
        games = f"Last {len(values)} games" if len(values) > 1 else "One game"
        figures = f"best {board.text(best)}   average {average}   latest {board.text(values[-1])}"
        body.text(0, 0, f"{games}   {figures}")
        for y in range(rows):
            body.text(AXIS_COLUMNS - 1, 2 + y, "│", theme.border)
        body.text(AXIS_COLUMNS - 1, 2 + rows, "└" + "─" * columns, theme.border)
        for y, value in ((2, highest), (2 + rows // 2, highest / 2), (2 + rows, 0)):
            body.text(AXIS_COLUMNS - 2, y, board.text(value), theme.muted, "right")
        step = min(5, columns // len(values))
        for index, value in enumerate(values):
            paper, bar = theme.fill("yellow" if value == best else "cyan"), max(1, step - 1)
            whole, half = divmod(max(1, max(0, value) * rows * 2 // highest), 2)
            body.fill(AXIS_COLUMNS + index * step, 2 + rows - whole, bar, whole, paper)
            body.text(
                AXIS_COLUMNS + index * step, 1 + rows - whole, "▄" * bar * half, Style(paper.bg)
            )
        first, last = (f"{datetime.fromtimestamp(at):%Y-%m-%d}" for at, _ in (shown[0], shown[-1]))
        body.text(AXIS_COLUMNS, 3 + rows, first, theme.muted)
        right = max(AXIS_COLUMNS + len(values) * step, AXIS_COLUMNS + 2 * len(last) + 2)
        body.text(right, 3 + rows, last * (first != last), theme.muted, "right")

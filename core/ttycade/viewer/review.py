"""A review on the screen: its progress, and then each mistake beside the better choice."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from ttycade.config.settings import Settings
from ttycade.engine.simulation import Simulation
from ttycade.engine.spec import Choice
from ttycade.errors import blaming
from ttycade.gameplay.drawing import base_view
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.text import duration
from ttycade.replay.timeline import Survey
from ttycade.runtime.scene import Frame, Scene
from ttycade.runtime.session import Session
from ttycade.terminal.keys import Key
from ttycade.terminal.zones import in_zone
from ttycade.viewer.mistakes import Finder, Mistake, records_of
from ttycade.widgets.choices import ROW_STEPS, SIDE_STEPS, move_of
from ttycade.widgets.dialog import tell
from ttycade.widgets.page import key_line, wrapped
from ttycade.widgets.progress import ProgressBox

Compute = Callable[[Callable[[Finder], Finder], Finder], Awaitable[Finder]]
GAP = 2


async def show_review(
    session: Session,
    survey: Survey,
    settings: Settings,
    seats: Sequence[int],
    own_name: str,
    compute: Compute,
) -> Mistake | None:
    """Returns the mistake from which to try again, if they chose one."""
    progress = ProgressBox[list[Mistake]]("Reviewing")

    async def find() -> None:
        finder, records = Finder(survey, seats), records_of(survey)
        while finder.take(records):
            finder = await compute(Finder.after_a_slice, finder)
            progress.fraction = finder.fraction_done
            session.redraw_in_turn()
        progress.finish(finder.mistakes)

    mistakes = await session.show(progress, find)
    if mistakes:
        return await session.show(_Mistakes(survey, settings, mistakes, own_name))
    if mistakes is not None:
        await tell(session, "Review", "No clear mistakes in this game.")
    return None


class _Mistakes(Scene[Mistake | None]):
    """A window that is too narrow for both choices shows one, and Tab swaps them."""

    notices_go_on_time = True

    def __init__(
        self, survey: Survey, settings: Settings, mistakes: Sequence[Mistake], own_name: str
    ) -> None:
        super().__init__()
        self._spec, self._header, self._mistakes = survey.spec, survey.replay.header, mistakes
        self._base, self._own_name = base_view(settings, self._header.names, []), own_name
        self._index, self._swapped = 0, False
        with blaming(self._spec.id):
            self._pane_size = self._spec.size(mistakes[0].played.pane)
            game = Simulation(survey.spec, survey.setup, survey.snapshots[0].state).game
            self._has_own_panes = len(game.panes()) > 1

    def size(self) -> tuple[int, int]:
        return self._pane_size

    def press(self, key: Key) -> None:
        move = move_of(key) or ""
        if key.name == "tab":
            self._swapped = not self._swapped
        elif key.name == "t":
            self.finish(self._mistakes[self._index])
        elif move == "back":
            self.finish(None)
        elif step := (ROW_STEPS | SIDE_STEPS | {"choose": 1}).get(move):
            self._index, self._swapped = (self._index + step) % len(self._mistakes), False

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        theme, mistake = frame.theme, self._mistakes[self._index]
        name, bot = self._base.names[mistake.seat], self._header.bots[mistake.seat]
        is_own = self._header.names[mistake.seat] == self._own_name and not bot
        sides = [
            ("You" if is_own else name, mistake.played, "red"),
            ("Better", mistake.better, "green"),
        ]
        if canvas.width < 2 * self._pane_size[0] + GAP:
            sides = [sides[self._swapped]]
        columns = (canvas.width + GAP) // len(sides) - GAP
        captions = [wrapped([f"{who}: {choice.text}"], columns) for who, choice, _ in sides]
        hints = (
            (f"{self._index + 1} of {len(self._mistakes)}, at {duration(mistake.ms)}", "← →"),
            *([("swap", "Tab")] if len(sides) == 1 else []),
            ("try again", "T"),
            ("back", "Q"),
        )
        below = max(map(len, captions)) + key_line(Canvas(canvas.width, 1), 0, hints, theme)
        rows = max(self._pane_size[1], canvas.height - below)  # in a low window, words cover some
        for at, (_, choice, _) in enumerate(sides):
            self._draw_pane(canvas.region(at * (columns + GAP), 0, columns, rows), choice, frame)
        canvas.fill(0, canvas.height - below, canvas.width, below)
        for at, (_, _, colour) in enumerate(sides):
            middle, style = at * (columns + GAP) + columns // 2, theme.ink(colour)
            for y, line in enumerate(captions[at], canvas.height - below):
                canvas.text(middle, y, line, style._replace(bold=True), "centre")
        key_line(canvas, canvas.height - 1, hints, theme, clickable=True)

    def _draw_pane(self, canvas: Canvas, choice: Choice, frame: Frame) -> None:
        mistake = self._mistakes[self._index]
        view = replace(
            self._base,
            now_ms=mistake.ms,
            theme=frame.theme,
            running=False,
            started=in_zone(self._header.started, frame.zone),
            seat=mistake.seat if self._has_own_panes else 0,
            viewers=(mistake.seat,),
        )
        with blaming(self._spec.id):
            self._spec.draw(choice.pane, canvas, view)

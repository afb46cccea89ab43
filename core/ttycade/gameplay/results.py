"""The end of a game: its fields, its figures, how it ranks, and what to do next."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import trio

from ttycade.gameplay.drawing import NAME_COLUMNS
from ttycade.gameplay.figures import Table, draw_table, race_table, table_of, was_cut_short
from ttycade.gameplay.ghost import RaceResult
from ttycade.gameplay.match_view import MatchView
from ttycade.gameplay.results_layout import PICTURE_ROWS, arrange
from ttycade.graphics.canvas import Canvas, mark_clickable
from ttycade.graphics.dot_matrix import columns, draw_dots, side_by_side
from ttycade.graphics.text import shortened
from ttycade.graphics.theme import COLOURS, Theme
from ttycade.graphics.view import Hints
from ttycade.match.match import Match
from ttycade.replay.describing import who_wins
from ttycade.runtime.scene import Frame, Scene
from ttycade.terminal.keys import Key, Mouse
from ttycade.widgets.choices import ROW_STEPS, SIDE_STEPS, WHEEL_STEPS, move_of
from ttycade.widgets.page import key_line, wrapped

CONFETTI_FRAMES, CONFETTI_SECONDS, CONFETTI_PIECES = 30, 0.08, 50
QUESTION = "Play again?  Y / N"
ANSWERS = {"y": "again", "enter": "again", "n": "leave", "escape": "leave", "q": "leave"}
TROPHY, SKULL, LEVEL = side_by_side("""
    ####### .#####. .......
    #.###.# ####### .#####.
    .#####. #..#..# .......
    ..###.. ####### .#####.
    ...#... .##.##. .......
    .ooooo. .#.#.#. .......
""")
PICTURES = {"won": (TROPHY, "yellow"), "lost": (SKULL, "grey"), "drawn": (LEVEL, "cyan")}
LEAST_GAME_ROWS = 6  # fewer rows of a covered game are not worth showing


class Verdict(NamedTuple):
    text: str
    record: bool = False


class Offer(NamedTuple):
    """An answer besides playing again and leaving."""

    answer: str
    label: str


class _Panel(NamedTuple):
    headline: str
    picture: str
    table: Table
    verdict: Verdict
    hints: Hints | None
    top: int = 0
    left: int = 0


class Results(Scene[str]):
    """Finishes with "again", "leave" or an offer's answer. With None for those, any key leaves."""

    unasked = True

    def __init__(
        self,
        match: Match,
        seats: Sequence[int],
        view: MatchView,
        offers: Mapping[str, Offer] | None,
        restart_keys: Sequence[str] = ("r",),
    ) -> None:
        """`offers` go by key."""
        super().__init__()
        self._view, self._offers = view, offers
        # The names in the view have the wins from before this game.
        names = tuple(shortened(name, NAME_COLUMNS) for name in match.header.names)
        table = table_of(match.simulation, match.header.names, view.base.best_figures)
        headline = _headline(match, seats)
        if view.ghost:
            race = view.ghost.result(match.simulation)
            table = race_table(match.simulation, race.ghost, (match.header.names[0], race.name))
            headline = _race_headline(race)
        hints = [(offer.label, key.upper()) for key, offer in (offers or {}).items()]
        shown = None if offers is None else (*hints, ("field", "F"))
        self._panel = _Panel(*headline, table, Verdict(""), shown)
        simulation, named = match.simulation, replace(view.base, names=names)
        self._layout = lru_cache(maxsize=1)(  # not a method, which would make a reference cycle
            lambda window, theme: arrange(simulation, replace(named, theme=theme), table, window)
        )
        self.heard_at_once = restart_keys if offers is not None else ()
        self._answers = ANSWERS | {key: offer.answer for key, offer in (offers or {}).items()}
        self._answers |= dict.fromkeys(restart_keys, "again")
        self._judged_at, self._hidden = 0.0, False

    def set_verdict(self, verdict: Verdict) -> None:
        picture = "won" if verdict.record else self._panel.picture
        self._panel = self._panel._replace(verdict=verdict, picture=picture)
        self._judged_at = trio.current_time()

    def size(self) -> tuple[int, int]:
        return self._view.size()

    def press(self, key: Key) -> None:
        if key.edge == "repeat":
            return
        if self._offers is None:
            self.finish("leave")
        elif answer := key.meaning(self._answers):
            self.finish(answer)
        elif key.name in ("tab", "f"):
            self._hidden = not self._hidden
        else:
            move = move_of(key) or ""
            self._scroll(ROW_STEPS.get(move, 0), SIDE_STEPS.get(move, 0))

    def click(self, mouse: Mouse, drawn: Canvas) -> None:
        self._scroll(WHEEL_STEPS.get(mouse.button, 0), 0)

    def _scroll(self, down: int, right: int) -> None:
        panel, rows = self._panel, self._panel.table.rows
        top, left = panel.top + down, panel.left + right
        self._panel = panel._replace(top=top % len(rows), left=left % (len(rows[0]) - 1))

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        theme = frame.theme
        box, fields, corner = self._layout((canvas.width, canvas.height), theme)
        if self._hidden or (not fields and box.y >= LEAST_GAME_ROWS):
            self._view.draw(canvas, frame)
            if self._hidden:
                return
            canvas.fill(0, box.y, canvas.width, box.height)  # whole rows, so that no word is cut
        step = int((frame.now - self._judged_at) / CONFETTI_SECONDS + 1e-6)
        if self._panel.verdict.record and self._view.base.effects and step < CONFETTI_FRAMES:
            frame.redraw_at(self._judged_at + (step + 1) * CONFETTI_SECONDS)
            canvas.stamp(0, 0, canvas.width, canvas.height, _draw_confetti, step, theme)
        if fields:
            canvas.fill(*corner, *fields.size)
            fields.draw(canvas.region(*corner, *fields.size), theme)
        canvas.fill(*box)
        canvas.stamp(*box, _draw_panel, self._panel, theme)


def _headline(match: Match, seats: Sequence[int]) -> tuple[str, str]:
    """The words, and the name of the picture."""
    simulation, names = match.simulation, match.header.names
    assert simulation.outcome
    if len(names) == 1:
        if not simulation.game.facts()[0].get("won"):
            return "Game over", "lost"
        return "You win!" if seats else f"{names[0]} wins", "won"
    if not (winners := simulation.winners()):
        if simulation.cooperative and not was_cut_short(simulation):
            return "Game over", "lost"
        return "Ended early" if was_cut_short(simulation) else "A draw", "drawn"
    losers = set(range(len(names))) - set(winners)
    how = " by forfeit" if losers and losers <= set(simulation.forfeited) else ""
    picture = "won" if set(winners) & set(seats) or not seats else "lost"
    return f"{who_wins(simulation, names)}{how}!", picture


def _race_headline(race: RaceResult) -> tuple[str, str]:
    by = f" by {race.margin}" if race.margin else ""
    if race.lead > 0:
        return f"You beat the ghost{by}!", "won"
    return (f"The ghost wins{by}", "lost") if race.lead else ("A dead heat", "drawn")


def _draw_confetti(canvas: Canvas, frame: int, theme: Theme) -> None:
    scatter = random.Random(0)  # the same pieces in every frame
    for _ in range(CONFETTI_PIECES):
        x, y = scatter.randrange(canvas.width), scatter.randrange(-CONFETTI_FRAMES, 0)
        y += frame * (canvas.height + CONFETTI_FRAMES) // CONFETTI_FRAMES
        glyph, colour = scatter.choice("*+•◆"), scatter.choice(COLOURS[:-1])
        if 0 <= y < canvas.height:
            canvas.text(x, y, glyph, theme.ink(colour))


def _draw_panel(canvas: Canvas, panel: _Panel, theme: Theme) -> None:
    """As rows run short, the picture goes first, then the gaps, and then the figures scroll."""
    middle, table = (canvas.width + 1) // 2, panel.table
    verdict = wrapped([panel.verdict.text], canvas.width)[:4] if panel.verdict.text else []
    hint_rows = key_line(Canvas(canvas.width, 1), 0, panel.hints, theme) if panel.hints else 0
    below = len(verdict) + (panel.hints is not None) + hint_rows
    spare, y = canvas.height - 1 - table.height - below, 0
    if spare >= PICTURE_ROWS + 3:
        dots, colour = PICTURES[panel.picture]
        draw_dots(canvas, middle - columns(dots) // 2, 0, dots, colour, theme)
        y += PICTURE_ROWS
    canvas.text(middle, y, shortened(panel.headline, canvas.width), theme.strong, "centre")
    if spare >= 2:
        canvas.text(0, y := y + 1, "─" * canvas.width, theme.border)
    rows = max(1, len(table.rows) + min(0, spare))
    top = min(panel.top, len(table.rows) - rows)
    left = min(panel.left, len(table.widths) - 1 - table.columns_within(canvas.width))
    count = table.columns_within(canvas.width, left)
    shown = table.part(slice(top, top + rows), slice(left, left + count))
    draw_table(canvas.region(0, y + 1, canvas.width, shown.height), shown, theme)
    more = "↑↓" if rows < len(table.rows) else ""
    more += "←→" if count < len(table.widths) - 1 else ""
    canvas.text(canvas.width, y, more, theme.accent, "right")
    y += 1 + shown.height + (spare >= 1)
    style = theme.ink("yellow")._replace(bold=True) if panel.verdict.record else theme.text
    for at, line in enumerate(verdict, y):
        canvas.text(middle, at, line, style, "centre")
    if panel.hints is not None:
        y = canvas.height - hint_rows - 1
        canvas.fill(0, y, canvas.width, canvas.height - y)
        left = middle - len(QUESTION) // 2
        canvas.text(left, y, QUESTION, theme.accent)
        mark_clickable(canvas.region(left, y, len(QUESTION) - 3, 1), Key("y"))
        mark_clickable(canvas.region(left + len(QUESTION) - 2, y, 3, 1), Key("n"))
        key_line(canvas, canvas.height - 1, panel.hints, theme, clickable=True)

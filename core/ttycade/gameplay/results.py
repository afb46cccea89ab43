"""The end of a game: a picture, the figures, its place on the board, and what to do next."""

import random
from collections.abc import Sequence
from typing import Literal, NamedTuple

import trio

from ttycade.gameplay.match_view import MatchView
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.dot_matrix import draw_dots, side_by_side
from ttycade.graphics.text import duration, padded
from ttycade.graphics.theme import COLOURS, Theme
from ttycade.graphics.view import Hints
from ttycade.match.match import Match
from ttycade.runtime.fresh_press import DEAF_SECONDS as DEAF_SECONDS
from ttycade.runtime.scene import Frame, Scene
from ttycade.terminal.keys import Key
from ttycade.widgets.page import box, key_line, wrapped

CONFETTI_FRAMES, CONFETTI_SECONDS, CONFETTI_PIECES = 30, 0.08, 50
Answer = Literal["again", "leave", "retry", "watch"]
ANSWERS: dict[str, Answer] = {"y": "again", "enter": "again", "t": "retry", "v": "watch"}
ANSWERS |= {"n": "leave", "escape": "leave", "q": "leave"}
OFFER_HINTS = {"retry": ("retry from 5 seconds before", "T"), "watch": ("watch", "V")}
TROPHY, SKULL, LEVEL = side_by_side("""
    ####### .#####. .......
    #.###.# ####### .#####.
    .#####. #..#..# .......
    ..###.. ####### .#####.
    ...#... .##.##. .......
    .ooooo. .#.#.#. .......
""")
PICTURES = {"won": (TROPHY, "yellow"), "lost": (SKULL, "grey"), "drawn": (LEVEL, "cyan")}
PICTURE_COLUMNS, COLUMNS = 17, 52


class Verdict(NamedTuple):
    text: str
    record: bool = False


class Results(Scene[Answer]):
    """`offers` are the answers besides playing again and leaving. With None, any key leaves."""

    unasked = True

    def __init__(
        self,
        match: Match,
        seats: Sequence[int],
        view: MatchView,
        offers: Sequence[Answer] | None,
        restart_keys: Sequence[str] = ("r",),
    ) -> None:
        super().__init__()
        self._view, self._offers = view, offers
        self._headline, self._picture = _headline(match, seats)
        self._figures = _figures(match)
        self.heard_at_once = restart_keys if offers is not None else ()
        self._answers: dict[str, Answer] = ANSWERS | dict.fromkeys(restart_keys, "again")
        self._verdict, self._judged_at = Verdict(""), 0.0
        self._hidden = False

    def set_verdict(self, verdict: Verdict) -> None:
        self._verdict, self._judged_at = verdict, trio.current_time()

    def size(self) -> tuple[int, int]:
        return self._view.size()

    def press(self, key: Key) -> None:
        if key.edge == "repeat":
            return
        if self._offers is None:
            self.finish("leave")
        elif key.name == "tab":
            self._hidden = not self._hidden
        elif (answer := key.meaning(self._answers)) and answer in ("again", "leave", *self._offers):
            self.finish(answer)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        self._view.draw(canvas, frame)
        if self._hidden:
            return
        verdict, offers = self._verdict, self._offers
        step = int((frame.now - self._judged_at) / CONFETTI_SECONDS + 1e-6)
        if verdict.record and self._view.base.effects and step < CONFETTI_FRAMES:
            frame.redraw_at(self._judged_at + (step + 1) * CONFETTI_SECONDS)
            canvas.stamp(0, 0, canvas.width, canvas.height, _draw_confetti, step, frame.theme)
        hints = None if offers is None else tuple(OFFER_HINTS[offer] for offer in offers)
        picture = "won" if verdict.record else self._picture
        contents = self._headline, picture, self._figures, verdict, hints, frame.theme
        canvas.stamp(0, 0, canvas.width, canvas.height, _draw_box, *contents)


def _headline(match: Match, seats: Sequence[int]) -> tuple[str, str]:
    """The words, and the name of the picture."""
    simulation, names = match.simulation, match.header.names
    assert simulation.outcome
    if len(names) == 1:
        won = simulation.game.facts()[0].get("won")
        return ("You win!", "won") if won else ("Game over", "lost")
    if (winner := simulation.outcome.winner) is None:
        return "A draw", "drawn"
    how = " by forfeit" if any(seat.forfeited for seat in match.seats) else ""
    return f"{names[winner]} wins{how}!", "won" if winner in seats else "lost"


def _figures(match: Match) -> tuple[tuple[str, ...], ...]:
    simulation, names = match.simulation, match.header.names
    columns = [
        {
            **({"": names[seat]} if len(names) > 1 else {}),
            "Score": str(facts["score"]),
            "Time": duration(simulation.now_ms, precise=True),
            **simulation.game.figures(seat, simulation.now_ms),
        }
        for seat, facts in enumerate(simulation.game.facts())
    ]
    rows = ((label, *(column.get(label, "") for column in columns)) for label in columns[0])
    return tuple(rows)[:9]


def _draw_confetti(canvas: Canvas, frame: int, theme: Theme) -> None:
    scatter = random.Random(0)  # the same pieces in every frame
    for _ in range(CONFETTI_PIECES):
        x, y = scatter.randrange(canvas.width), scatter.randrange(-CONFETTI_FRAMES, 0)
        y += frame * (canvas.height + CONFETTI_FRAMES) // CONFETTI_FRAMES
        glyph, colour = scatter.choice("*+•◆"), scatter.choice(COLOURS[:-1])
        if 0 <= y < canvas.height:
            canvas.text(x, y, glyph, theme.ink(colour))


def _draw_box(
    canvas: Canvas,
    headline: str,
    picture: str,
    figures: tuple[tuple[str, ...], ...],
    verdict: Verdict,
    hints: Hints | None,
    theme: Theme,
) -> None:
    inside = box(canvas, COLUMNS, max(len(TROPHY), len(figures)) + 7, headline, theme)
    left = PICTURE_COLUMNS if inside.width >= COLUMNS else 0
    if left:
        draw_dots(inside, 0, 0, *PICTURES[picture], theme)
    for y, (label, *values) in enumerate(figures):
        inside.text(left, y, label, theme.muted)
        each = 9 if len(values) > 1 else 12
        text = " ".join(padded(value, each, right=True) for value in values)
        inside.text(inside.width, y, text, theme.strong if y == 0 else theme.text, "right")
    style = theme.ink("yellow")._replace(bold=True) if verdict.record else theme.text
    middle, bottom = inside.width // 2, inside.height - 1
    for y, line in enumerate(wrapped([verdict.text], inside.width)[:2], bottom - 5):
        inside.text(middle, y, line, style, "centre")
    if hints is not None:
        inside.text(middle, bottom - 2, "Play again?  Y / N", theme.accent, "centre")
        key_line(inside, bottom, (*hints, ("hide", "Tab")), theme, clickable=True)

"""The step after which a snake could no longer be saved, beside the other ways."""

from copy import deepcopy
from itertools import takewhile

from ttycade import Choice, Review
from ttycade_games.snake.escape import Fate, fate
from ttycade_games.snake.field import OPPOSITE, STEPS, Field
from ttycade_games.snake.game import AnyGame, Pane, Shared, Solo, pane_and_snake
from ttycade_games.snake.levels import Levels
from ttycade_games.snake.pit import Snake

LEAD_MS = 600  # one step is too short to react in, and the fatal turn may be waiting already
STEPS_SHOWN = 3  # after the choice: one cell of a large field is hard to see


def _head(game: AnyGame, seat: int) -> object:
    _, snake = pane_and_snake(game, seat)
    return snake.body[0], snake.alive


def _choices(before: AnyGame, after: AnyGame, seat: int) -> list[Choice]:
    (_, snake), (pane, moved) = pane_and_snake(before, seat), pane_and_snake(after, seat)
    if _fate(pane, moved) != Fate.DOOMED:
        return []
    end = "and crashed" if not moved.alive else "into a trap"
    went = "went on" if moved.heading == snake.heading else f"turned {moved.heading}"
    others = []
    for way in STEPS:
        if way not in (moved.heading, OPPOSITE[snake.heading]):
            other, saved = _stepped(before, pane, seat, way)
            value = _fate(other, saved)
            going = "going on" if way == snake.heading else f"turning {way}"
            words = "was safe" if value == Fate.SAFE else "had a chance"
            if value != Fate.DOOMED:
                others.append(Choice(value, f"{going} {words}", _further_on(other)))
    return others and [
        Choice(Fate.DOOMED, f"{went}, {end}", _further_on(pane), played=True),
        *others,
    ]


def _further_on(pane: Pane) -> Pane:
    """A snake that is alone takes a few more steps, as well as it can."""
    for _ in range(STEPS_SHOWN):
        if not isinstance(pane, Solo) or pane.pit.over:
            break
        heading, futures = pane.snake.heading, []
        for way in dict.fromkeys([heading, *STEPS]):
            if way != OPPOSITE[heading]:
                futures.append(future := deepcopy(pane))
                future.snake.turns = [way]
                future.pit.step(future.pit.due_ms)
        pane = max(futures, key=lambda each: (_fate(each, each.snake), each.snake.alive))
    return pane


def _stepped(before: AnyGame, played: Pane, seat: int, way: str) -> tuple[Pane, Snake]:
    """After a step that way, in which any other snakes go as they did."""
    pane, snake = pane_and_snake(deepcopy(before), seat)
    pit, head = pane.pit, snake.body[0]
    step = pane.fire if isinstance(pane, Shared) else pit.step
    while snake.alive and snake.body[0] == head and not pit.over:  # faster snakes go first
        for each, later in zip(pit.snakes, played.pit.snakes, strict=True):
            each.turns = [way if each is snake else _way_taken(pit.field, each, later)]
        step(pit.due_ms)
    return pane, snake


def _way_taken(field: Field, snake: Snake, later: Snake) -> str:
    """Its next step, read from where its body lies later."""
    head = snake.body[0]
    ahead = list(takewhile(lambda cell: cell != head, later.body))
    return next((way for way in STEPS if field.beside(head, way) in ahead[-1:]), later.heading)


def _fate(pane: Pane, snake: Snake) -> Fate:
    pit = pane.pit
    if isinstance(pane, Levels):
        return fate(pit, snake, pane.foods_needed - snake.meals)
    return fate(pit, snake, pit.field.width * pit.field.height - len(pit.walls) - len(snake.body))


REVIEW = Review(_head, _choices, lead_ms=LEAD_MS)

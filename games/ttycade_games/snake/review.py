"""The step after which a snake could no longer be saved, beside the other ways."""

from copy import deepcopy

from ttycade import Choice, Review, SideBySide
from ttycade_games.snake.escape import Fate, fate
from ttycade_games.snake.field import OPPOSITE, STEPS
from ttycade_games.snake.game import Shared, Solo
from ttycade_games.snake.levels import Levels
from ttycade_games.snake.pit import Snake

AnyGame = Shared | SideBySide[Solo]
Pane = Shared | Solo


def _of(game: AnyGame, seat: int) -> tuple[Pane, Snake]:
    if isinstance(game, Shared):
        return game, game.pit.snakes[seat]
    return game.boards[seat], game.boards[seat].snake


def _head(game: AnyGame, seat: int) -> object:
    _, snake = _of(game, seat)
    return snake.body[0], snake.alive


def _choices(before: AnyGame, after: AnyGame, seat: int) -> list[Choice]:
    (_, snake), (pane, moved) = _of(before, seat), _of(after, seat)
    if _fate(pane, moved) != Fate.DOOMED:
        return []
    end = "and crashed" if not moved.alive else "into a trap"
    went = "went straight on" if moved.heading == snake.heading else f"turned {moved.heading}"
    choices = [Choice(Fate.DOOMED, f"{went}, {end}", pane, played=True)]
    for way in STEPS:
        if way not in (moved.heading, OPPOSITE[snake.heading]):
            other, saved = _stepped(before, pane, seat, way)
            value = _fate(other, saved)
            going = "going straight on" if way == snake.heading else f"turning {way}"
            words = "was safe" if value == Fate.SAFE else "had a chance"
            choices.append(Choice(value, f"{going} {words}", other))
    return choices


def _stepped(before: AnyGame, played: Pane, seat: int, way: str) -> tuple[Pane, Snake]:
    """After a step that way, in which any other snakes go as they did."""
    pane, snake = _of(deepcopy(before), seat)
    for each, later in zip(pane.pit.snakes, played.pit.snakes, strict=True):
        each.turns = [way if each is snake else later.heading]
    pane.pit.step(pane.pit.due_ms)
    return pane, snake


def _fate(pane: Pane, snake: Snake) -> Fate:
    pit = pane.pit
    if isinstance(pane, Levels):
        return fate(pit, snake, pane.foods_needed - snake.meals)
    return fate(pit, snake, pit.field.width * pit.field.height - len(pit.walls) - len(snake.body))


REVIEW = Review(_head, _choices)

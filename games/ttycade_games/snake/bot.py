"""A bot that chooses one step at a time.

`easy` heads for the food, wanders and now and then misses a turn. `normal` finds the way round
obstacles and keeps out of tight spots. `best` follows a cycle through every cell where there is
one, and otherwise keeps a way open to its own tail.
"""

from ttycade import Generator, Plan
from ttycade_games.snake import cycle, flood
from ttycade_games.snake.field import OPPOSITE, STEPS, Cell
from ttycade_games.snake.game import AnyGame, pane_and_snake
from ttycade_games.snake.pit import Pit, Snake

LAPSE_ODDS = {"easy": 40, "normal": 150}  # one step in so many, it does not react
WANDER_ODDS = 8
PATIENCE_LAPS = 2  # of the whole field without a meal; then it takes risks, so that games end


def plan(game: AnyGame, seat: int, level: str, now_ms: int, generator: Generator) -> Plan:
    pane, snake = pane_and_snake(game, seat)
    pit = pane.pit
    if pit.over or not snake.alive:
        return []
    if now_ms - snake.gain_ms > PATIENCE_LAPS * pit.field.width * pit.field.height * pit.step_ms:
        level = "easy"
    way = snake.heading if snake.turns else _choose(pit, snake, level, generator)
    # Turning at once leaves the whole step for the key to arrive in. It never boosts: a late
    # boost would take a step that it has not looked at.
    until_step = (pit.due_ms - now_ms, None)
    return [until_step] if way == snake.heading else [(0, way), until_step]


def _choose(pit: Pit, snake: Snake, level: str, generator: Generator) -> str:
    moves = _open_moves(pit, snake)
    if not moves or (level in LAPSE_ODDS and not generator.below(LAPSE_ODDS[level])):
        return snake.heading
    if level == "easy":
        if not generator.below(WANDER_ODDS):
            return generator.choice(list(moves))
        return min(moves, key=lambda way: (_distance(pit, moves[way]), way != snake.heading))
    if level == "best" and (way := cycle.direction(pit, snake, moves)):
        return way
    return max(
        generator.shuffled(moves),
        key=lambda way: (*_merit(pit, snake, moves[way], level), way == snake.heading),
    )


def _open_moves(pit: Pit, snake: Snake) -> dict[str, Cell]:
    ways = [way for way in STEPS if way != OPPOSITE[snake.heading]]
    cells = {way: pit.field.beside(snake.body[0], way) for way in ways}
    return {way: at for way, at in cells.items() if pit.field.is_free(at) or at == snake.body[-1]}


def _distance(pit: Pit, cell: Cell) -> int:
    """To the nearest food, as if nothing were in the way."""
    return min((abs(cell[0] - x) + abs(cell[1] - y) for x, y in _wanted(pit)), default=0)


def _wanted(pit: Pit) -> list[Cell]:
    """A bonus comes first, since it does not wait."""
    return [pit.bonus] if pit.bonus else pit.foods


def _merit(pit: Pit, snake: Snake, cell: Cell, level: str) -> tuple[int, ...]:
    """Safety first, then the shortest way to the food."""
    rivals = [other for other in pit.snakes if other is not snake and other.alive]
    threatened = {at for other in rivals for at in _open_moves(pit, other).values()}
    # The best bot does not count on a gap that a rival can close with its next step.
    avoid = threatened if level == "best" else ()
    reach = flood.reach(pit.field, cell, _wanted(pit), snake.body[-1], avoid)
    length = len(snake.body)
    escapes = level == "best" and reach.finds_tail
    room = length if escapes else min(reach.room, length)
    contested = cell in threatened
    if reach.steps_to_food is None:
        return room, not contested, escapes, False, _distance(pit, cell)
    return room, not contested, escapes, True, -reach.steps_to_food

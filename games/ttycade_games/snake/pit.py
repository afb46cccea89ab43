"""A field with its food and its snakes, which step together.

A step is judged from the position before it: a cell is open if it is free, or is a tail that is
about to leave. A snake that crashes stays where it was. Nothing depends on the order of the seats.
"""

from collections import deque

from ttycade import Facts, Generator, Moment
from ttycade_games.snake.field import BODIES, FREE, OPPOSITE, WALL, Cell, Field

WAITING_TURNS = 2
STRIPE_EVERY = 3
CLEAR_AHEAD = 10  # cells in front of a new snake that have no wall
HIGHLIGHT_LENGTHS = 25  # each multiple of this is marked on a replay's timeline


class Snake:
    def __init__(self, body: list[Cell], mark: str, field: Field) -> None:
        heading = field.direction(body[1], body[0])
        assert heading
        self.body, self.mark, self.heading = deque(body), mark, heading
        self.turns: list[str] = []
        self.score = self.meals = self.team = 0
        self.gain = self.gain_ms = 0  # the latest points, and when they came
        self.alive, self.won, self.died_ms = True, False, 0
        self._laid = 0
        for cell in reversed(body):
            self.lay(cell, field)

    def lay(self, cell: Cell, field: Field) -> None:
        """Stripes stay where they were laid, so moving redraws only the two ends."""
        field.mark(cell, self.mark.upper() if self._laid % STRIPE_EVERY == 0 else self.mark)
        self._laid += 1

    def steer(self, direction: str) -> None:
        before = self.turns[-1] if self.turns else self.heading
        if direction not in (before, OPPOSITE[before]) and len(self.turns) < WAITING_TURNS:
            self.turns.append(direction)

    def is_set_on(self, direction: str) -> bool:
        return direction == self.heading and not self.turns

    def earn(self, now_ms: int, points: int) -> None:
        self.score += points
        self.gain, self.gain_ms = points, now_ms


class Pit:
    """It has one food, and play ends at the first crash. Build any walls, then `serve_food`."""

    def __init__(
        self, field: Field, bodies: list[list[Cell]], step_ms: int, points: int, random: Generator
    ) -> None:
        self.field, self.step_ms, self.points, self._random = field, step_ms, points, random
        self.due_ms = step_ms
        self.moment: Moment | None = None
        self.snakes = [Snake(body, BODIES[seat], field) for seat, body in enumerate(bodies)]
        self.foods: list[Cell] = []
        self.walls: list[Cell] = []
        self.bonus: Cell | None = None

    @property
    def over(self) -> bool:
        return not self.foods or not all(snake.alive for snake in self.snakes)

    def kept_clear(self, ahead: int = CLEAR_AHEAD) -> set[Cell]:
        """Where no wall may be: on food, on a snake, or on so many cells in front of one."""
        cells = set(self.foods)
        for snake in self.snakes:
            cells.update(snake.body)
            cell = snake.body[0]
            for _ in range(ahead):
                cells.add(cell := self.field.beside(cell, snake.heading))
        return cells

    def build_walls(self, cells: list[Cell]) -> None:
        self.walls = cells
        for cell in cells:
            self.field.mark(cell, WALL)

    def serve_food(self, count: int = 1, *, from_right: bool = False) -> None:
        """Make the food up to so many, as far as there is room."""
        for _ in range(count - len(self.foods)):
            taken = [*self.foods, self.bonus] if self.bonus else self.foods
            if cell := self.field.random_free(self._random, taken, from_right=from_right):
                self.foods.append(cell)

    def step(self, now_ms: int, due: list[Snake] | None = None) -> None:
        """Where speeds differ, `due` has the snakes that move now."""
        self.due_ms = now_ms + self.step_ms
        field, foods = self.field, self.foods
        moves, leaving = [], []
        for snake in self.snakes if due is None else due:
            if snake.alive:
                if snake.turns:
                    snake.heading = snake.turns.pop(0)
                moves.append((snake, head := field.beside(snake.body[0], snake.heading)))
                if head not in foods:
                    leaving.append(snake.body[-1])
        heads = [head for _, head in moves]
        crashed = [
            snake
            for snake, head in moves
            if not (field.is_free(head) or head in leaving) or heads.count(head) > 1
        ]
        for snake in crashed:
            self.kill(now_ms, snake)
            self.moment = Moment(now_ms, "highlight", "CRASH")
            moves = [move for move in moves if move[0] is not snake]
        for snake, head in moves:
            if head not in foods:
                field.mark(snake.body.pop(), FREE)
        for snake, head in moves:
            snake.body.appendleft(head)
            snake.lay(head, field)
        for snake in [snake for snake, head in moves if head in foods]:
            self._feed(now_ms, snake)

    def kill(self, now_ms: int, snake: Snake) -> None:
        snake.alive, snake.died_ms = False, now_ms

    def facts(self, snake: Snake) -> Facts:
        return {
            "score": snake.score,
            "alive": snake.alive,
            "won": snake.won,
            "body": list(map(list, snake.body)),
            "food": list(self.foods[0]) if self.foods else None,
            "walls": list(map(list, self.walls)),
        }

    def figures(self, snake: Snake) -> dict[str, str]:
        room = self.field.width * self.field.height - len(self.walls)
        return {
            "Length": str(len(snake.body)),
            "Food": str(snake.meals),
            "Field filled": f"{100 * len(snake.body) // room}%",
        }

    def _feed(self, now_ms: int, snake: Snake) -> None:
        snake.earn(now_ms, self.points)
        snake.meals += 1
        self.foods.remove(snake.body[0])
        self._replace_food(snake)
        if snake.won:
            self.moment = Moment(now_ms, "highlight", "FULL FIELD")
        elif len(snake.body) % HIGHLIGHT_LENGTHS == 0:
            self.moment = Moment(now_ms, "highlight", f"LENGTH {len(snake.body)}")
        else:
            self.moment = Moment(now_ms, "score")

    def _replace_food(self, eater: Snake) -> None:
        # A duel counts cells from the eater's side, so that a mirrored game gets mirrored food.
        sides = (2 * x + 1 - self.field.width for x, _ in eater.body)
        self.serve_food(from_right=len(self.snakes) > 1 and next(filter(None, sides), 0) > 0)
        eater.won = not self.foods


class ArenaPit(Pit):
    """It has a food for each living snake. The dead vanish, and two rivals play on."""

    @property
    def over(self) -> bool:
        return len({snake.team or snake.mark for snake in self.snakes if snake.alive}) < 2

    def kill(self, now_ms: int, snake: Snake) -> None:
        super().kill(now_ms, snake)
        for cell in snake.body:
            self.field.mark(cell, FREE)

    def facts(self, snake: Snake) -> Facts:
        facts = super().facts(snake) | {"foods": list(map(list, self.foods))}
        return facts | {"won": self.over} if snake.alive else facts | {"body": []}

    def _replace_food(self, eater: Snake) -> None:
        self.serve_food(sum(snake.alive for snake in self.snakes))

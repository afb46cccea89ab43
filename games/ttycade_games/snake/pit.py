"""A field with its food and one or two snakes, which step together.

A step is judged from the position before it: a cell is open if it is free, or is a tail that is
about to leave. A snake that crashes stays where it was. Nothing depends on the order of the seats.
"""

from collections import deque
from typing import NamedTuple

from ttycade import Facts, Generator, Moment, Setup
from ttycade_games.snake import start, walls
from ttycade_games.snake.field import BODIES, FREE, OPPOSITE, WALL, Cell, Field

WAITING_TURNS = 2
STRIPE_EVERY = 3
CLEAR_AHEAD = 10  # cells in front of a new snake that have no wall
HIGHLIGHT_LENGTHS = 25  # each multiple of this is marked on a replay's timeline


class Difficulty(NamedTuple):
    step_ms: int
    points: int
    walled: bool = False


DIFFICULTIES = {
    "easy": Difficulty(135, 10),
    "normal": Difficulty(110, 20),
    "hard": Difficulty(80, 30, walled=True),
}


class Snake:
    def __init__(self, body: list[Cell], mark: str, field: Field) -> None:
        heading = field.direction(body[1], body[0])
        assert heading
        self.body, self.mark, self.heading = deque(body), mark, heading
        self.turns: list[str] = []
        self.score = self.meals = self.ate_ms = 0
        self.alive, self.won = True, False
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


class Pit:
    def __init__(self, setup: Setup, snakes: int) -> None:
        self.difficulty = setup.text("difficulty")
        self.step_ms, self.points, walled = DIFFICULTIES[self.difficulty]
        self.due_ms = self.step_ms
        self.moment: Moment | None = None
        self.field = field = start.empty_field(setup)
        bodies = start.bodies(setup, field, snakes)
        self.snakes = [Snake(body, BODIES[seat], field) for seat, body in enumerate(bodies)]
        self.food = start.food(setup, field)
        self.walls = self._build_walls(Generator(setup.seed, "walls")) if walled else []
        self._foods = Generator(setup.seed, "food")
        self.food = self.food or field.random_free(self._foods)
        for snake in self.snakes:
            snake.won = self.food is None

    @property
    def over(self) -> bool:
        return self.food is None or not all(snake.alive for snake in self.snakes)

    def step(self, now_ms: int) -> None:
        self.due_ms = now_ms + self.step_ms
        for snake in self.snakes:
            if snake.turns:
                snake.heading = snake.turns.pop(0)
        heads = [self.field.beside(snake.body[0], snake.heading) for snake in self.snakes]
        moves = list(zip(self.snakes, heads, strict=True))
        leaving = [snake.body[-1] for snake, head in moves if head != self.food]
        for snake, head in moves:
            snake.alive = (self.field.is_free(head) or head in leaving) and heads.count(head) == 1
            if not snake.alive:
                self.moment = Moment(now_ms, "highlight", "CRASH")
        moves = [(snake, head) for snake, head in moves if snake.alive]
        for snake, head in moves:
            if head != self.food:
                self.field.mark(snake.body.pop(), FREE)
        for snake, head in moves:
            snake.body.appendleft(head)
            snake.lay(head, self.field)
        for snake in [snake for snake, head in moves if head == self.food]:
            self._feed(now_ms, snake)

    def facts(self, snake: Snake) -> Facts:
        return {
            "score": snake.score,
            "alive": snake.alive,
            "won": snake.won,
            "body": list(map(list, snake.body)),
            "food": list(self.food) if self.food else None,
            "walls": list(map(list, self.walls)),
        }

    def figures(self, snake: Snake) -> dict[str, str]:
        room = self.field.width * self.field.height - len(self.walls)
        return {
            "Length": str(len(snake.body)),
            "Food": str(snake.meals),
            "Field filled": f"{100 * len(snake.body) // room}%",
        }

    def _build_walls(self, generator: Generator) -> list[Cell]:
        spared = {self.food} if self.food else set()
        for snake in self.snakes:
            spared.update(snake.body)
            cell = snake.body[0]
            for _ in range(CLEAR_AHEAD):
                spared.add(cell := self.field.beside(cell, snake.heading))
        cells = walls.scatter(self.field, spared, generator, mirror=len(self.snakes) > 1)
        for cell in cells:
            self.field.mark(cell, WALL)
        return cells

    def _feed(self, now_ms: int, snake: Snake) -> None:
        snake.score += self.points
        snake.meals, snake.ate_ms = snake.meals + 1, now_ms
        # A duel counts cells from the eater's side, so that a mirrored game gets mirrored food.
        sides = (2 * x + 1 - self.field.width for x, _ in snake.body)
        from_right = len(self.snakes) > 1 and next(filter(None, sides), 0) > 0
        self.food = self.field.random_free(self._foods, from_right=from_right)
        snake.won = self.food is None
        if snake.won:
            self.moment = Moment(now_ms, "highlight", "FULL FIELD")
        elif len(snake.body) % HIGHLIGHT_LENGTHS == 0:
            self.moment = Moment(now_ms, "highlight", f"LENGTH {len(snake.body)}")
        else:
            self.moment = Moment(now_ms, "score")

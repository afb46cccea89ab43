"""The two ways to play: a pit each, where a snake can boost, or one pit for all."""

from typing import NamedTuple

from ttycade import (
    AutoRepeat,
    Board,
    Edge,
    Facts,
    Game,
    Generator,
    Moment,
    Outcome,
    Setup,
    SideBySide,
)
from ttycade_games.snake import start, walls
from ttycade_games.snake.pit import CLEAR_AHEAD, ArenaPit, Pit, Snake

HOLD_MS = 250
BOOSTED_MS = 40  # the least time between two boosted steps
FULL_SPEED = 100  # per cent


class Difficulty(NamedTuple):
    step_ms: int
    points: int
    walled: bool = False


DIFFICULTIES = {
    "easy": Difficulty(135, 10),
    "normal": Difficulty(110, 20),
    "hard": Difficulty(80, 30, walled=True),
}


def _step_ms(setup: Setup, seat: int) -> int:
    usual_ms = DIFFICULTIES[setup.text("difficulty")].step_ms
    return usual_ms * FULL_SPEED // setup.number("speed", seat)


def new_pit(setup: Setup, snakes: int, seat: int = 0) -> Pit:
    """The pit that the options describe, at this seat's speed."""
    step_ms, points, walled = DIFFICULTIES[setup.text("difficulty")]
    if setup.mode == "solo":
        step_ms = _step_ms(setup, seat)
    field, random = start.empty_field(setup), Generator(setup.seed, "food")
    pit: Pit
    if setup.mode == "arena":
        pit = ArenaPit(field, start.arena_bodies(field, snakes), step_ms, points, random)
        foods, clear_ahead = snakes, field.width
        for number, snake in enumerate(pit.snakes):
            snake.team = setup.number("team", number)
    else:
        pit = Pit(field, start.bodies(setup, field, snakes), step_ms, points, random)
        foods, clear_ahead = 1, CLEAR_AHEAD
        if food := start.food(setup, field):
            pit.foods.append(food)
    if walled:
        spared, random = pit.kept_clear(clear_ahead), Generator(setup.seed, "walls")
        pit.build_walls(walls.scatter(field, spared, random, mirror=snakes > 1))
    pit.serve_food(foods)
    for snake in pit.snakes:
        snake.won = not pit.foods
    return pit


class Solo(Board):
    """One player's own pit, alone or in a race."""

    def __init__(self, setup: Setup, pit: Pit, title: str, seat: int = 0) -> None:
        self.pit, self.title, self.players = pit, title, setup.players
        self._can_boost = setup.text("boost", seat) == "on"
        self._held = AutoRepeat(HOLD_MS, BOOSTED_MS)
        self._boosted_ms = -BOOSTED_MS  # the latest boosted step, which may be still to come
        self._keep_up()

    @property
    def snake(self) -> Snake:
        return self.pit.snakes[0]

    def apply(self, now_ms: int, action: str, edge: Edge) -> None:
        if self._can_boost:
            self._held.update(now_ms, action, edge)
        if edge != "release":
            self._boost(now_ms, action)
            self.snake.steer(action)

    def due_ms(self) -> int:
        return min(self.pit.due_ms, self._held.due_ms or self.pit.due_ms)

    def fire(self, now_ms: int) -> None:
        if action := self._held.fire(now_ms):
            self._boost(now_ms, action)
        if self.pit.due_ms <= now_ms:
            self._step(now_ms)
            self._keep_up()

    def facts(self) -> Facts:
        return self.pit.facts(self.snake)

    def moment(self) -> Moment | None:
        return self.pit.moment

    def figures(self, now_ms: int) -> dict[str, str]:
        return self.pit.figures(self.snake)

    def _step(self, now_ms: int) -> None:
        self.pit.step(now_ms)

    def _boost(self, now_ms: int, direction: str) -> None:
        if (
            self._can_boost
            and self.snake.is_set_on(direction)
            and self._boosted_ms != self.pit.due_ms
        ):
            self._boosted_ms = self.pit.due_ms = max(now_ms, self._boosted_ms + BOOSTED_MS)

    def _keep_up(self) -> None:
        snake = self.snake
        self.score, self.won, self.over = snake.score, snake.won, self.pit.over or snake.won


class Shared(Game):
    """One pit for every seat: a duel or an arena."""

    def __init__(self, setup: Setup) -> None:
        self.pit = new_pit(setup, setup.players)
        self.title = f"{setup.text('difficulty').capitalize()} {setup.mode}"
        self._steps_ms = [_step_ms(setup, seat) for seat in range(setup.players)]
        self.pit.due_ms = min(self._steps_ms)

    def apply(self, now_ms: int, seat: int, action: str, edge: Edge) -> None:
        if edge != "release":
            self.pit.snakes[seat].steer(action)

    def forfeit(self, now_ms: int, seat: int) -> None:
        if (snake := self.pit.snakes[seat]).alive:
            self.pit.kill(now_ms, snake)

    def due_ms(self) -> int:
        return self.pit.due_ms

    def fire(self, now_ms: int) -> None:
        paces = zip(self.pit.snakes, self._steps_ms, strict=True)
        self.pit.step(now_ms, [snake for snake, step_ms in paces if now_ms % step_ms == 0])
        self.pit.due_ms = now_ms + min(each - now_ms % each for each in self._steps_ms)

    def facts(self) -> list[Facts]:
        return [self.pit.facts(snake) for snake in self.pit.snakes]

    def outcome(self) -> Outcome | None:
        if not self.pit.over:
            return None
        snakes = self.pit.snakes
        merits = [(snake.alive, snake.died_ms, snake.won) for snake in snakes]
        return Outcome.from_scores(merits, [snake.team for snake in snakes])

    def moment(self) -> Moment | None:
        return self.pit.moment

    def figures(self, seat: int, now_ms: int) -> dict[str, str]:
        return self.pit.figures(self.pit.snakes[seat])


AnyGame = Shared | SideBySide[Solo]
Pane = Shared | Solo


def pane_and_snake(game: AnyGame, seat: int) -> tuple[Pane, Snake]:
    if isinstance(game, Shared):
        return game, game.pit.snakes[seat]
    return game.boards[seat], game.boards[seat].snake

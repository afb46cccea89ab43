"""The levels mode: each level is a new pit, faster and with more walls than the last."""

from ttycade import Edge, Facts, Generator, Moment, Setup
from ttycade_games.snake import start, walls
from ttycade_games.snake.field import Field
from ttycade_games.snake.game import Solo
from ttycade_games.snake.pit import Pit

WIDTH, HEIGHT = 32, 22
LAST_LEVEL = 25  # the field has little room for more walls
FIRST_STEP_MS, FASTER_BY_MS, LEAST_STEP_MS = 135, 6, 60
BASE_FOODS = 5
WALL_CELLS, FOOD_POINTS = 6, 10  # times the level
BONUS_ONE_IN, BONUS_STEPS = 3, 40  # a chance at each meal
REST_MS = 1200  # to look at a new level
DEAF_MS = 400  # so soon after a level, a key was meant for the old one


class Levels(Solo):
    def __init__(self, setup: Setup) -> None:
        self.level, self.bonus_steps = setup.number("level"), 0
        self.began_ms = -REST_MS  # of this level; the first needs no rest
        self._seed, self._wrap = setup.seed, setup.text("wrap") == "on"
        self._bonuses = Generator(setup.seed, "bonus")
        self._earlier_meals = self._bonuses_eaten = 0
        super().__init__(setup, self._new_pit(), f"Level {self.level}")

    @property
    def foods_needed(self) -> int:
        return BASE_FOODS + self.level

    @property
    def bonus_points(self) -> int:
        return self.bonus_steps * self.level

    def is_resting(self, now_ms: int) -> bool:
        return now_ms < self.began_ms + REST_MS

    def apply(self, now_ms: int, action: str, edge: Edge) -> None:
        if edge == "release" or now_ms >= self.began_ms + DEAF_MS:
            super().apply(now_ms, action, edge)

    def facts(self) -> Facts:
        bonus = self.pit.bonus
        return super().facts() | {
            "level": self.level,
            "foods_left": self.foods_needed - self.snake.meals,
            "bonus": {"cell": list(bonus), "steps": self.bonus_steps} if bonus else None,
        }

    def figures(self, now_ms: int) -> dict[str, str]:
        return {
            "Level": str(self.level),
            "Food": str(self._earlier_meals + self.snake.meals),
            "Bonuses": str(self._bonuses_eaten),
        }

    def _new_pit(self) -> Pit:
        level, field = self.level, Field(WIDTH, HEIGHT, wrap=self._wrap)
        step_ms = max(LEAST_STEP_MS, FIRST_STEP_MS - FASTER_BY_MS * (level - 1))
        random = Generator(self._seed, f"level {level}")
        pit = Pit(field, [start.usual_body(field)], step_ms, FOOD_POINTS * level, random)
        pit.build_walls(walls.covering(WALL_CELLS * level, field, pit.kept_clear(), random))
        pit.serve_food()
        return pit

    def _step(self, now_ms: int) -> None:
        pit, snake, meals = self.pit, self.snake, self.snake.meals
        pit.step(now_ms)
        if snake.meals == self.foods_needed:
            self._finish_level(now_ms)
        elif pit.bonus:
            self._age_bonus(now_ms)
        elif snake.meals > meals and not self._bonuses.below(BONUS_ONE_IN):
            pit.bonus = pit.field.random_free(self._bonuses, pit.foods)
            self.bonus_steps = BONUS_STEPS

    def _age_bonus(self, now_ms: int) -> None:
        if eaten := self.snake.body[0] == self.pit.bonus:
            self.snake.earn(now_ms, self.bonus_points)
            self._bonuses_eaten += 1
            self.pit.moment = Moment(now_ms, "highlight", "BONUS")
        self.bonus_steps -= 1
        if eaten or not self.bonus_steps:
            self.pit.bonus = None

    def _finish_level(self, now_ms: int) -> None:
        old = self.snake
        if self.level == LAST_LEVEL:
            old.won = True
            self.pit.moment = Moment(now_ms, "highlight", "ALL LEVELS")
            return
        self.level += 1
        self.title, self.began_ms = f"Level {self.level}", now_ms
        self._earlier_meals += old.meals
        self.pit = self._new_pit()
        self.pit.due_ms = now_ms + REST_MS
        self.pit.moment = Moment(now_ms, "highlight", self.title.upper())
        self.snake.score, self.snake.gain, self.snake.gain_ms = old.score, old.gain, now_ms

    def _boost(self, now_ms: int, direction: str) -> None:
        if not self.is_resting(now_ms):
            super()._boost(now_ms, direction)

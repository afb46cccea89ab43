"""The two ways to play: a pit each, where a snake can hurry, or one pit for a duel."""

from ttycade import AutoRepeat, Board, Edge, Facts, Game, Moment, Outcome, Setup, SideBySide
from ttycade_games.snake.pit import Pit

HOLD_MS = 250
HURRIED_MS = 40  # the least time between two hurried steps


class Solo(Board):
    """One player's own pit, alone or in a race."""

    def __init__(self, setup: Setup) -> None:
        self.pit = Pit(setup, 1)
        self.snake = self.pit.snakes[0]
        self.racing = setup.players > 1
        self._boost = setup.text("boost") == "on"
        self._held = AutoRepeat(HOLD_MS, HURRIED_MS)
        self._hurried_ms = -HURRIED_MS  # the latest hurried step, which may be still to come
        self._keep_up()

    def apply(self, now_ms: int, action: str, edge: Edge) -> None:
        if self._boost:
            self._held.update(now_ms, action, edge)
        if edge != "release":
            self._hurry(now_ms, action)
            self.snake.steer(action)

    def due_ms(self) -> int:
        return min(self.pit.due_ms, self._held.due_ms or self.pit.due_ms)

    def fire(self, now_ms: int) -> None:
        if action := self._held.fire(now_ms):
            self._hurry(now_ms, action)
        if self.pit.due_ms <= now_ms:
            self.pit.step(now_ms)
            self._keep_up()

    def facts(self) -> Facts:
        return self.pit.facts(self.snake)

    def moment(self) -> Moment | None:
        return self.pit.moment

    def figures(self, now_ms: int) -> dict[str, str]:
        return self.pit.figures(self.snake)

    def _hurry(self, now_ms: int, direction: str) -> None:
        if self._boost and self.snake.is_set_on(direction) and self._hurried_ms != self.pit.due_ms:
            self._hurried_ms = self.pit.due_ms = max(now_ms, self._hurried_ms + HURRIED_MS)

    def _keep_up(self) -> None:
        self.score, self.won, self.over = self.snake.score, self.snake.won, self.pit.over


class Duel(Game):
    def __init__(self, setup: Setup) -> None:
        self.pit = Pit(setup, 2)

    def apply(self, now_ms: int, seat: int, action: str, edge: Edge) -> None:
        if edge != "release":
            self.pit.snakes[seat].steer(action)

    def due_ms(self) -> int:
        return self.pit.due_ms

    def fire(self, now_ms: int) -> None:
        self.pit.step(now_ms)

    def facts(self) -> list[Facts]:
        return [self.pit.facts(snake) for snake in self.pit.snakes]

    def outcome(self) -> Outcome | None:
        if not self.pit.over:
            return None
        left, right = ((snake.alive, snake.won) for snake in self.pit.snakes)
        return Outcome(None if left == right else int(right > left))

    def moment(self) -> Moment | None:
        return self.pit.moment

    def figures(self, seat: int, now_ms: int) -> dict[str, str]:
        return self.pit.figures(self.pit.snakes[seat])


def create(setup: Setup) -> Duel | SideBySide[Solo]:
    if setup.mode == "duel":
        return Duel(setup)
    return SideBySide([Solo(setup) for _ in range(setup.players)], by_score=True)

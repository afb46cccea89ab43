"""Write the rules for one player's board, and get the solo game and split-screen from them."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

from ttycade.engine.game import Edge, Facts, Game, Moment, Outcome, Rules


class Board(Rules):
    """One player's own game. It keeps `score`, `won` and `over` up to date."""

    score = 0
    won = False
    over = False

    @abstractmethod
    def apply(self, now_ms: int, action: str, edge: Edge) -> None: ...

    @abstractmethod
    def facts(self) -> Facts: ...

    def figures(self, now_ms: int) -> dict[str, str]:
        return {}


B = TypeVar("B", bound=Board)


class SideBySide(Game, Generic[B]):
    """A board for each seat. Alone, the game ends when the board is over.

    With two, the first to have won wins. Failing that the last one standing does, or, `by_score`,
    the higher score does, once one board is over and the other is ahead or over too.
    """

    def __init__(self, boards: Iterable[B], *, by_score: bool = False) -> None:
        self.boards = list(boards)
        self._by_score = by_score

    def apply(self, now_ms: int, seat: int, action: str, edge: Edge) -> None:
        board = self.boards[seat]
        if not board.over:
            board.apply(now_ms, action, edge)

    def due_ms(self) -> int | None:
        earliest = None
        for board in self.boards:
            due_ms = None if board.over else board.due_ms()
            if due_ms is not None and (earliest is None or due_ms < earliest):
                earliest = due_ms
        return earliest

    def fire(self, now_ms: int) -> None:
        for board in self.boards:
            if not board.over and (due_ms := board.due_ms()) is not None and due_ms <= now_ms:
                board.fire(now_ms)

    def outcome(self) -> Outcome | None:
        if len(self.boards) == 1:
            return Outcome() if self.boards[0].over else None
        left, right = self.boards
        if left.won or right.won:
            return _higher(left.won, right.won)
        if not (left.over or right.over):
            return None
        if not self._by_score:
            return _higher(not left.over, not right.over)
        decided = all(a.over or a.score > b.score for a, b in ((left, right), (right, left)))
        return _higher(left.score, right.score) if decided else None

    def facts(self) -> list[Facts]:
        return [board.facts() for board in self.boards]

    def moment(self) -> Moment | None:
        return max(filter(None, [board.moment() for board in self.boards]), default=None)

    def milestone(self) -> str | None:
        return self.boards[0].milestone()

    def figures(self, seat: int, now_ms: int) -> dict[str, str]:
        return self.boards[seat].figures(now_ms)

    def panes(self) -> Sequence[object]:
        return self.boards


def _higher(left: int, right: int) -> Outcome:
    return Outcome(None if left == right else int(right > left))

"""Write the rules for one player's board, and get the solo game and split-screen from them."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, Generic, TypeVar

from ttycade.engine.game import Edge, Facts, Game, Moment, Outcome, Rules, run_timers
from ttycade.engine.teams import Teams, sides, winners_by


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

    With more, the first to have won wins. Failing that the last one standing does, or, `by_score`,
    the highest score does, once all the others are over and it is ahead or over too. With
    `teams`, a team does as well as its best board.
    """

    def __init__(self, boards: Iterable[B], *, by_score: bool = False, teams: Teams = ()) -> None:
        if isinstance(boards, Board) and not isinstance(boards, Iterable):
            raise TypeError("SideBySide takes a list, with a board for each seat")
        self.boards = list(boards)
        self._by_score = by_score
        self.__now_ms = 0  # two underscores, as a subclass may well have a _now_ms of its own
        self.__over_ms: dict[int, int] = {}
        self.__forfeits: list[int] = []
        self.__teams = tuple(teams) if any(teams) else ()

    def apply(self, now_ms: int, seat: int, action: str, edge: Edge, *value: Any) -> None:
        if len(self.boards) > 2:
            self.__note_ended_boards(now_ms)
        board = self.boards[seat]
        if not board.over:
            board.apply(now_ms, action, edge, *value)

    def forfeit(self, now_ms: int, seat: int) -> None:
        self.__note_ended_boards(now_ms)
        if not self.boards[seat].over:
            self.boards[seat].over = True
            self.__forfeits.append(seat)

    def due_ms(self) -> int | None:
        earliest = None
        for board in self.boards:
            due_ms = None if board.over else board.due_ms()
            if due_ms is not None and (earliest is None or due_ms < earliest):
                earliest = due_ms
        return earliest

    def fire(self, now_ms: int) -> None:
        if len(self.boards) > 2:
            self.__note_ended_boards(now_ms)
        for board in self.boards:
            if not board.over and (due_ms := board.due_ms()) is not None and due_ms <= now_ms:
                run_timers(board, now_ms)

    def outcome(self) -> Outcome | None:
        if len(self.boards) == 1:
            return Outcome() if self.boards[0].over else None
        standing = [seat for seat, board in enumerate(self.boards) if not board.over]
        won = any(board.won for board in self.boards)
        if len(sides(self.__teams, standing) if self.__teams else standing) > 1 and not won:
            return None
        outcome = self._as_it_stands()
        is_decided = won or not standing or standing[0] in winners_by(outcome.places, self.__teams)
        return outcome if is_decided else None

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

    def _as_it_stands(self) -> Outcome:
        merits = [self.__merit(seat) for seat in range(len(self.boards))]
        return Outcome.from_scores(merits, self.__teams)

    def __note_ended_boards(self, now_ms: int) -> None:
        """A board that is found to be over ended at the last instant, whatever ended it."""
        if now_ms != self.__now_ms:
            for seat, board in enumerate(self.boards):
                if board.over:
                    self.__over_ms.setdefault(seat, self.__now_ms)
            self.__now_ms = now_ms

    def __merit(self, seat: int) -> tuple[int, ...]:
        board = self.boards[seat]
        if board.won:
            return (2,)
        if not board.over or (self._by_score and seat not in self.__forfeits):
            return 1, board.score
        return 0, self.__over_ms.get(seat, self.__now_ms)

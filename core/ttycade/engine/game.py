"""What the engine asks of a game's rules."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self

from ttycade.engine.teams import Teams, side_of, sides
from ttycade.errors import BrokenGameError, place_of_assignment, quoted

Edge = Literal["tap", "press", "release"]
EDGES: tuple[Edge, ...] = ("tap", "press", "release")

Facts = dict[str, Any]
"""One seat's state as JSON values, with at least an integer `score`."""


InputValue = tuple[int, int] | str
"""The cell that was clicked, or the line that was typed."""


class Input(NamedTuple):
    ms: int
    seat: int
    action: str
    edge: Edge = "tap"
    value: InputValue | None = None

    def row(self) -> tuple[Any, ...]:
        """As programs and JSON see it: with a fifth part only if it has a value."""
        return self[:4] if self.value is None else tuple(self)


class Forfeit(NamedTuple):
    ms: int
    seat: int


@dataclass(frozen=True)
class Outcome:
    """How a game ended. `winner` is a seat, or None if no one seat has won.

    `places` goes by seat, from 1, and equals share one.
    """

    winner: int | None = None
    places: Sequence[int] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "places", tuple(self.places))  # a game may give a list

    @classmethod
    def from_scores(cls, scores: Sequence[Any], teams: Teams = ()) -> Self:
        """The outcome in which higher is better. A score may be anything that compares.

        A team has the best score of its members, and they share its place.
        """
        seats = range(len(scores))
        best = {side: max(scores[seat] for seat in side) for side in sides(teams, seats)}
        places = [
            1 + sum(other > best[side_of(teams, seat)] for other in best.values()) for seat in seats
        ]
        alone_in_first = len(places) > 1 and places.count(1) == 1
        return cls(places.index(1) if alone_in_first else None, places)


class Moment(NamedTuple):
    """Something worth a sound. A highlight is also marked on a replay's timeline."""

    at_ms: int
    kind: Literal["step", "score", "highlight"]
    label: str = ""


class Rules(ABC):  # noqa: B024
    """The part that a whole game and one player's board have in common. All of it is optional.

    A steady beat is `tick_ms` and `tick(now_ms)`. Neither is declared here, and nor is
    `Game.turn`, because a game may have attributes of its own by those names.
    """

    _last_beat_ms = 0

    def due_ms(self) -> int | None:
        """When `fire` should next be called, if ever."""
        if not has_beat(self):
            return None
        tick_ms = self.tick_ms  # type: ignore[attr-defined]
        if not isinstance(tick_ms, int) or tick_ms < 0:
            code = self.tick.__code__  # type: ignore[attr-defined]
            cause = (
                f"tick_ms cannot be {quoted(tick_ms)}: use whole milliseconds, and divide with //"
            )
            raise BrokenGameError(place_of_assignment("tick_ms", code.co_filename, 1) + cause)
        return self._last_beat_ms + tick_ms

    def fire(self, now_ms: int) -> None:  # noqa: B027
        """Run the timers that are due, and move `due_ms` on."""

    def moment(self) -> Moment | None:
        """The latest thing worth a sound."""
        return None

    def milestone(self) -> str | None:
        """A headline such as "You win!". When it appears, a solo player is asked to play on."""
        return None


def has_beat(rules: Any) -> bool:
    """Whether `tick_ms` and `tick` stand in for `due_ms` and `fire`. 0 or None stops the beat."""
    if type(rules).due_ms is not Rules.due_ms:
        return False
    return bool(getattr(rules, "tick_ms", None)) and callable(getattr(rules, "tick", None))


def run_timers(rules: Any, now_ms: int) -> None:
    if type(rules).due_ms is Rules.due_ms:  # its own `fire`, if it has one, may be a gun's
        rules._last_beat_ms = now_ms
        rules.tick(now_ms)
    else:
        rules.fire(now_ms)


class Game(Rules):
    """The rules of a game. Its state must pickle, and may depend on nothing but these calls."""

    @abstractmethod
    def apply(self, now_ms: int, seat: int, action: str, edge: Edge) -> None:
        """Take one input. The edge is "tap" unless the action is in `GameSpec.held`.

        A click or a typed line comes with its cell or its text as one more argument.
        """

    @abstractmethod
    def facts(self) -> list[Facts]:
        """The state of each seat. Replays hold hashes of this, so it is part of the rules."""

    @abstractmethod
    def outcome(self) -> Outcome | None:
        """None until the game is over."""

    def forfeit(self, now_ms: int, seat: int) -> None:
        """Take out a seat whose player has left a game of more than two. The rest play on."""

    def figures(self, seat: int, now_ms: int) -> dict[str, str]:
        """Labelled figures for the game-over screen, besides score and time."""
        return {}

    def panes(self) -> Sequence[object]:
        """What is handed to `GameSpec.draw`, side by side."""
        return (self,)

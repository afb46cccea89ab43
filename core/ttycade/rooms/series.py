"""Several matches between the same seats, until one has won enough of them."""

from collections.abc import Container
from typing import NamedTuple

from ttycade.engine.teams import Teams, sides

ENDLESS = 0
LENGTHS = (1, 2, 3, 5, ENDLESS)
USUAL_LENGTH = 3
ONE_SIDED_WINS = 3  # in an endless series


def length_text(first_to: int) -> str:
    return f"first to {first_to}" if first_to else "endless"


class Series(NamedTuple):
    first_to: int
    wins: tuple[int, ...]
    """By seat. Each seat of a team has the team's wins."""

    @classmethod
    def new(cls, first_to: int, seats: int) -> "Series":
        return cls(first_to, (0,) * seats)

    @property
    def winners(self) -> tuple[int, ...]:
        """One seat, or those of one team."""
        return tuple(seat for seat, count in enumerate(self.wins) if count >= self.first_to > 0)

    def is_one_sided(self, teams: Teams = ()) -> bool:
        """Whether one side has run away with it, so that a handicap is worth offering."""
        *others, best = sorted(self.wins[side[0]] for side in sides(teams, range(len(self.wins))))
        enough = best >= max(2, self.first_to or ONE_SIDED_WINS)
        return enough and max(others, default=best) * 3 < best

    def after(self, winners: Container[int]) -> "Series":
        """A draw scores for nobody."""
        return self._replace(wins=tuple(n + (seat in winners) for seat, n in enumerate(self.wins)))

    def without(self, side: Container[int]) -> "Series":
        """Wins leave with whoever made them."""
        return self._replace(wins=tuple(0 if at in side else n for at, n in enumerate(self.wins)))

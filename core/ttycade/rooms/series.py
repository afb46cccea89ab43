"""Several matches between the same seats, until one has won enough of them."""

from typing import NamedTuple

ENDLESS = 0
LENGTHS = (1, 2, 3, 5, ENDLESS)
USUAL_LENGTH = 3
ONE_SIDED_WINS = 3  # in an endless series


def length_text(first_to: int) -> str:
    return f"first to {first_to}" if first_to else "endless"


class Series(NamedTuple):
    first_to: int
    wins: tuple[int, ...]
    """By seat."""

    @classmethod
    def new(cls, first_to: int, seats: int) -> "Series":
        return cls(first_to, (0,) * seats)

    @property
    def winner(self) -> int | None:
        best = max(self.wins)
        return self.wins.index(best) if self.first_to and best >= self.first_to else None

    @property
    def one_sided(self) -> bool:
        """Whether one seat has run away with it, so that a handicap is worth offering."""
        second, best = sorted(self.wins)[-2:]
        return best >= max(2, self.first_to or ONE_SIDED_WINS) and second * 3 < best

    def after(self, winner: int | None) -> "Series":
        """A draw scores for nobody."""
        return self._replace(wins=tuple(n + (seat == winner) for seat, n in enumerate(self.wins)))

    def without(self, seat: int) -> "Series":
        """Wins leave with whoever made them."""
        return self._replace(wins=tuple(0 if at == seat else n for at, n in enumerate(self.wins)))

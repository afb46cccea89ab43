"""How one match changes its players' ratings."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import combinations
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from openskill.models import BradleyTerryFull

FIRST_RATING, POINTS = 1000, 40  # a newcomer's rating, and its points for each of openskill's


class Skill(NamedTuple):
    """openskill's estimate and its uncertainty. The defaults are a newcomer's."""

    mu: float = 25.0
    sigma: float = 25 / 3
    matches: int = 0

    @property
    def rating(self) -> int:
        return FIRST_RATING + round(POINTS * (self.mu - 3 * self.sigma))


def after_match(
    before: Sequence[Skill], places: Sequence[int], are_rivals: Callable[[int, int], bool]
) -> list[Skill]:
    """A match is a duel between each pair of rivals, and a player gets the mean of their duels.

    A player with no rival is left as they were.
    """
    model = _model()
    duels: list[list[tuple[float, float]]] = [[] for _ in before]
    for pair in combinations(range(len(before)), 2):
        if are_rivals(*pair):
            teams = [[model.rating(*before[each][:2])] for each in pair]
            rated = model.rate(teams, ranks=[places[each] for each in pair])
            for each, (skill,) in zip(pair, rated, strict=True):
                duels[each].append((skill.mu, skill.sigma))
    after = list(before)
    for each, (old, place) in enumerate(zip(before, places, strict=True)):
        if duels[each]:
            mu, sigma = map(fmean, zip(*duels[each], strict=True))
            if place == min(places) < max(places):  # sharing a win with a weaker player is no loss
                mu = max(mu, old.mu)
            after[each] = Skill(mu, min(sigma, old.sigma), old.matches + 1)
    return after


@cache
def _model() -> "BradleyTerryFull":
    from openskill.models import BradleyTerryFull  # not loaded for a game alone

    return BradleyTerryFull()

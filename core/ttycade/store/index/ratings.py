"""How one match changes its players' ratings."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from ttycade.engine.teams import Teams, sides

if TYPE_CHECKING:
    from openskill.models import BradleyTerryFull

Side = tuple[int, ...]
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
    before: Sequence[Skill],
    places: Sequence[int],
    are_rivals: Callable[[int, int], bool],
    teams: Teams = (),
) -> list[Skill]:
    """A side has a duel with each opponent, and its players get the mean of their duels.

    Sides that are not rivals make one opponent, which is the best placed of them. Otherwise
    somebody who beat several of them could earn more than the one of them who came ahead.
    A player with no opponent is left as they were.
    """
    model, after = _model(), list(before)
    groups = _groups(sides(teams, range(len(before))), are_rivals)
    for side in (side for group in groups for side in group):
        place, duels = places[side[0]], []
        for group in (group for group in groups if side not in group):
            other = min(group, key=lambda each: (places[each[0]], -before[each[0]].mu))
            if len(other) == len(side):  # a team may have lost a player who was removed
                pair = [[model.rating(*before[at][:2]) for at in each] for each in (side, other)]
                duels.append(model.rate(pair, ranks=[place, places[other[0]]])[0])
        for at, results in zip(side, zip(*duels, strict=True), strict=False):
            old = before[at]
            mu, sigma = fmean(each.mu for each in results), fmean(each.sigma for each in results)
            if place == min(places) < max(places):  # sharing a win with a weaker player is no loss
                mu = max(mu, old.mu)
            after[at] = Skill(mu, min(sigma, old.sigma), old.matches + 1)
    return after


def _groups(all_sides: list[Side], are_rivals: Callable[[int, int], bool]) -> list[list[Side]]:
    """Sides go together if any of their players are not rivals."""
    groups: list[list[Side]] = []
    for side in all_sides:
        apart = [g for g in groups if all(are_rivals(a, b) for a in side for b in chain(*g))]
        groups = [*apart, [*chain(*(group for group in groups if group not in apart)), side]]
    return groups


@cache
def _model() -> "BradleyTerryFull":
    from openskill.models import BradleyTerryFull  # not loaded for a game alone

    return BradleyTerryFull()

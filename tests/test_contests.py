"""The rules of contests: modes, places, points and streaks."""

from dataclasses import replace

import pytest

from ttycade import contests
from ttycade.contests import Standing
from ttycade.engine import catalog


def daily(game, day=1):
    return contests.daily(catalog.find(game), f"2030-01-{day:02}")


def placed(contest, *values):
    entries = (Standing(f"p{n}", f"p{n}", "", True, value) for n, value in enumerate(values))
    return contests.placed(contest, entries)


def test_tetris_turns_through_three_modes_and_the_others_keep_one():
    assert {daily("tetris", day).mode for day in (1, 2, 3)} == {"sprint", "ultra", "dig"}
    assert {daily("snake", day).mode for day in (1, 2, 3)} == {"solo"}


def test_places_and_points():
    by_score = placed(daily("2048"), None, 50, 200, 0, 200, -5, None)
    assert [(each.value, each.place, each.points) for each in by_score] == [
        *((200, 1, 100), (200, 1, 100), (50, 3, 25), (0, 4, 0), (-5, 5, 0)),
        *((None, 6, 0), (None, 6, 0)),
    ]
    sprint = next(each for day in (1, 2, 3) if (each := daily("tetris", day)).mode == "sprint")
    assert [each.points for each in placed(sprint, 80_000, None, 60_000)] == [100, 75, 0]


def test_a_season_is_the_best_twenty_days_and_the_cups():
    games = [(daily(game, day), day) for game in ("2048", "snake") for day in range(1, 26)]
    results = [(contest, placed(contest, day, 100)) for contest, day in games]
    cup = replace(daily("2048"), kind="cup", cup="cup-1")
    tally = contests.Tally()
    for contest, standings in [*results, (cup, placed(cup, 7, 100))]:
        tally.add(contest, standings)
    totals = tally.totals()
    assert [each.points for each in totals] == [20 * 200 + 100, 2 * sum(range(6, 26)) + 7]


@pytest.mark.parametrize(
    ("days", "count"), [((), 0), ((9, 8, 7, 5), 3), ((8, 7), 2), ((7, 6), 0), ((9, 7), 1)]
)
def test_a_streak(days, count):
    assert contests.streak((f"2030-01-{day:02}" for day in days), "2030-01-09") == count

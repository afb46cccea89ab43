from itertools import pairwise

import pytest

from ttycade import simulate
from ttycade.engine import bots
from ttycade.engine.resolve import resolve
from ttycade.engine.simulation import Simulation
from ttycade_games.snake import SPEC
from ttycade_games.snake.field import STEPS
from ttycade_games.snake.levels import LAST_LEVEL


def start(seed=0, **options):
    return Simulation(SPEC, resolve(SPEC, seed, 1, {"mode": "levels", **options}))


def facts(simulation):
    return simulation.game.facts()[0]


def bot_plays(simulation, until):
    """The facts after each step, up to the one that is waited for."""
    history = [facts(simulation)]
    while not until(history[-1]):
        assert simulation.outcome is None
        for _, action in bots.think(simulation, 0, "best"):
            if action:
                simulation.apply(simulation.now_ms, 0, action)
        simulation.advance(simulation.due_ms)
        history.append(facts(simulation))
    return history


@pytest.mark.parametrize(("level", "step_ms"), [(1, 135), (2, 129), (13, 63), (14, 60), (25, 60)])
def test_each_level_has_its_speed_and_its_foods(level, step_ms):
    options = {"mode": "levels", "level": level}
    before, after = (
        simulate("snake", options=options, until_ms=ms)["seats"][0] for ms in (step_ms - 1, step_ms)
    )
    assert (before["body"][0], after["body"][0]) == ([4, 11], [5, 11])
    assert (before["level"], before["foods_left"]) == (level, 5 + level)


@pytest.mark.parametrize("seed", range(8))
def test_each_level_has_more_walls_and_none_in_front_of_the_snake(seed):
    for level in (1, 2, 12, LAST_LEVEL - 1, LAST_LEVEL):
        walls = facts(start(seed, level=level))["walls"]
        assert len(walls) == 6 * level and not [x for x, y in walls if y == 11 and 2 <= x < 15]


def test_the_next_level_starts_afresh_after_a_rest_and_keeps_the_score():
    simulation = start()
    *_, last, new = bot_plays(simulation, lambda seat: seat["level"] == 2)
    assert (last["foods_left"], len(last["body"])) == (1, 8)
    assert (new["body"], new["score"]) == ([[4, 11], [3, 11], [2, 11]], last["score"] + 10)
    began_ms = simulation.now_ms
    simulation.apply(began_ms + 100, 0, "up")  # meant for the old level
    simulation.apply(began_ms + 500, 0, "right")  # would boost
    simulation.advance(began_ms + 1199)
    assert facts(simulation) == new
    simulation.advance(began_ms + 1200)
    assert facts(simulation)["body"][0] == [5, 11]


def test_a_bonus_pays_for_the_steps_it_had_left_and_is_no_food():
    history = bot_plays(start(level=3), lambda seat: seat["level"] == 6)
    eaten = [
        (a, b) for a, b in pairwise(history) if a["bonus"] and b["body"][0] == a["bonus"]["cell"]
    ]
    assert len({before["bonus"]["steps"] for before, _ in eaten}) > 1
    for before, after in eaten:
        assert after["score"] - before["score"] == before["level"] * before["bonus"]["steps"]
        assert (after["bonus"], len(after["body"])) == (None, len(before["body"]))


def test_a_bonus_goes_after_forty_steps():
    simulation = start(wrap="on", boost="off")
    bot_plays(simulation, lambda seat: seat["bonus"])
    there, pit = [], simulation.game.boards[0].pit
    bonus = pit.bonus
    for _ in range(41):
        there.append(bool(facts(simulation)["bonus"]))
        cells = {way: pit.field.beside(pit.snakes[0].body[0], way) for way in STEPS}
        idle = [
            way
            for way, at in cells.items()
            if pit.field.is_free(at) and at not in (bonus, *pit.foods)
        ]
        simulation.apply(simulation.now_ms, 0, idle[0])
        simulation.advance(simulation.due_ms)
    assert there == [True] * 40 + [False]


def test_the_last_level_wins():
    simulation = start(level=LAST_LEVEL)
    bot_plays(simulation, lambda seat: seat["won"])
    assert simulation.outcome and facts(simulation)["foods_left"] == 0

from itertools import islice

import pytest

from ttycade.engine import bots
from ttycade.engine.resolve import resolve
from ttycade.engine.simulation import Simulation
from ttycade.engine.spec import BOT_LEVELS
from ttycade_games.twenty48 import SPEC


def started(seed=0, **options):
    return Simulation(SPEC, resolve(SPEC, seed, 1, options))


def played(level, moves, **options):
    simulation = started(**options)
    for step in islice(bots.steps(simulation, 0, level), moves):
        simulation.apply(*step)
    return simulation


@pytest.mark.parametrize("level", BOT_LEVELS)
@pytest.mark.parametrize("size", [3, 4, 5, 8])
def test_every_step_is_a_real_move_and_thinking_changes_nothing(level, size):
    simulation = played(level, 12, size=size)
    assert simulation.game.facts()[0]["moves"] == 12
    before = simulation.snapshot()
    plan = bots.think(simulation, 0, level)
    assert simulation.snapshot() == before
    assert bots.think_from("2048", simulation.setup, before, 0, level) == plan


def test_easy_and_normal_play_at_a_human_pace_and_normal_plays_better():
    scores = {}
    for level in ("easy", "normal"):
        games = [played(level, None, seed=seed) for seed in range(6)]
        assert all(game.now_ms >= 400 * game.game.facts()[0]["moves"] for game in games)
        scores[level] = sum(game.game.facts()[0]["score"] for game in games)
    assert scores["easy"] < scores["normal"]


def test_best_avoids_the_move_that_loses():
    [(_, action)] = bots.think(started(board="8,32,0/64,16,128/8,64,16"), 0, "best")
    assert action == "up"


def test_it_reads_its_own_seat():
    simulation = Simulation(SPEC, resolve(SPEC, 0, 2, {"board": "8,32,0/64,16,128/8,64,16"}))
    simulation.apply(0, 0, "right")
    assert [bots.think(simulation, seat, "best")[0][1] for seat in (0, 1)] == [None, "up"]

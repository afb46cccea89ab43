import pytest

from ttycade.engine import bots
from ttycade.engine.resolve import resolve
from ttycade.engine.simulation import Simulation
from ttycade_games.snake import SPEC


def play(*levels, seed=0, late_ms=0, until_ms=10**7, **options):
    """Every plan ends at the next step, so the bots can take turns to think."""
    simulation = Simulation(SPEC, resolve(SPEC, seed, len(levels), options))
    while simulation.outcome is None and (now_ms := simulation.now_ms) < until_ms:
        plans = [bots.think(simulation, seat, level) for seat, level in enumerate(levels)]
        for seat, plan in enumerate(plans):
            for wait_ms, action in plan:
                if action:
                    simulation.apply(now_ms + wait_ms + late_ms, seat, action)
        simulation.advance(simulation.due_ms)
    return simulation.result()


@pytest.mark.parametrize("size", ["6x2", "8x8", "8x6", "7x6", "8x7", "12x3"])
@pytest.mark.parametrize("wrap", ["off", "on"])
def test_best_fills_an_open_field_though_its_keys_arrive_late(size, wrap):
    assert play("best", size=size, wrap=wrap, late_ms=40)["seats"][0]["won"]


@pytest.mark.parametrize("level", ["easy", "normal", "best"])
@pytest.mark.parametrize(
    "options",
    [{"size": "7x7"}, {"size": "7x5", "wrap": "on"}, {"size": "10x8", "difficulty": "hard"}],
)
def test_every_level_eats_and_its_game_ends_where_there_is_no_cycle(level, options):
    result = play(level, **options)
    assert result["over"] and len(result["seats"][0]["body"]) > 5


@pytest.mark.parametrize("mode", ["solo", "duel"])
def test_best_usually_beats_easy(mode):
    winners = [play("easy", "best", seed=n, mode=mode, size="12x10")["winner"] for n in range(6)]
    assert winners.count(1) >= 5


@pytest.mark.parametrize("level", ["easy", "normal", "best"])
def test_thinking_changes_nothing(level):
    simulation = Simulation(SPEC, resolve(SPEC, 3, 2, {"mode": "duel"}))
    before = simulation.snapshot()
    assert bots.think(simulation, 1, level) == bots.think(simulation, 1, level)
    assert simulation.snapshot() == before

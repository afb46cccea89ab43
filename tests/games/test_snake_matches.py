"""The arena, and races of more than two."""

import pytest

from tests.games.test_snake_bot import play
from ttycade import simulate
from ttycade.engine.resolve import leaderboard_mode, resolve
from ttycade.engine.simulation import Simulation
from ttycade_games.snake import SPEC

STEP = 110


def arena(players, inputs=(), until_ms=0, seed=0, **options):
    options = {"mode": "arena", **options}
    return simulate(
        "snake", seed=seed, players=players, options=options, inputs=inputs, until_ms=until_ms
    )


@pytest.mark.parametrize("difficulty", ["normal", "hard"])
@pytest.mark.parametrize("players", range(2, 7))
def test_everyone_has_a_row_and_a_food_and_survives_two_seconds(players, difficulty):
    for seed in range(3):
        seats = arena(players, until_ms=2000, seed=seed, difficulty=difficulty)["seats"]
        assert all(seat["alive"] for seat in seats)
        assert len({seat["body"][0][1] for seat in seats}) == players
        assert len(set(map(tuple, seats[0]["foods"]))) == players


def test_a_field_with_too_few_rows_is_refused():
    with pytest.raises(ValueError, match=r"option size .*6 snakes need at least 6x6"):
        arena(6, size="20x5")


def test_a_dead_snake_vanishes_and_the_rest_play_on():
    # The first hits the top at step 4. The third then crosses where it lay.
    turns = [(0, 0, "up"), (0, 2, "up")]
    result = arena(3, turns, 10 * STEP, size="32x14")
    first, _, third = result["seats"]
    assert (result["over"], first["alive"], first["body"]) == (False, False, [])
    assert (third["alive"], third["body"][0]) == (True, [4, 0])


def test_places_are_the_reverse_order_of_dying_and_one_step_shares_a_place():
    result = arena(4, [(0, 0, "up"), (0, 3, "down"), (0, 1, "up")], 9999)
    assert (result["winner"], list(result["places"]), result["ms"]) == (2, [3, 2, 1, 3], 9 * STEP)
    assert [seat["won"] for seat in result["seats"]] == [False, False, True, False]


def test_the_last_two_dying_together_is_a_draw():
    result = arena(2, until_ms=9999)
    assert (result["over"], result["winner"]) == (True, None)


@pytest.mark.parametrize("mode", ["arena", "solo"])
def test_a_seat_that_forfeits_is_out_while_the_rest_play_on(mode):
    simulation = Simulation(SPEC, resolve(SPEC, 0, 3, {"mode": mode}))
    simulation.forfeit(1)
    before = simulation.game.facts()
    simulation.advance(3 * STEP)
    moved = [a["body"] != b["body"] for a, b in zip(before, simulation.game.facts(), strict=True)]
    assert simulation.outcome is None and moved == [True, False, True]


def test_a_death_cannot_be_taken_back_and_a_step_can():
    simulation = Simulation(SPEC, resolve(SPEC, 0, 3, {"mode": "arena"}))
    simulation.apply(0, 0, "up")
    at_first = simulation.irreversible()
    simulation.advance(5 * STEP)
    assert simulation.irreversible() == at_first
    simulation.advance(6 * STEP)
    assert simulation.irreversible() != at_first and simulation.outcome is None


def test_speed_is_a_handicap_for_each_seat_of_a_race():
    result = simulate("snake", players=3, options={"speed": "50,100,200"}, until_ms=4 * STEP)
    assert [seat["body"][0][0] - 3 for seat in result["seats"]] == [2, 4, 8]


def test_wrapping_has_leaderboards_of_its_own():
    setups = [resolve(SPEC, 0, 1, {"wrap": wrap}) for wrap in ("off", "on")]
    assert [leaderboard_mode(SPEC, setup) for setup in setups] == ["solo", "solo-wrap"]


def test_bots_finish_an_arena_and_the_best_usually_wins():
    levels = "easy", "easy", "best", "easy"
    winners = [play(*levels, seed=n, mode="arena", size="14x10")["winner"] for n in range(6)]
    assert winners.count(2) >= 4

"""Battles of more than two, and handicaps."""

import pytest

from ttycade import simulate
from ttycade.engine.resolve import resolve
from ttycade.engine.simulation import Simulation
from ttycade_games.tetris import SPEC

FOUR = "cw wall_left hard "
TOP_OUT = "hard " * 40
READY = {"queue": "IIII", "board": "/".join([".#########"] * 16 + ["#.#.#.#.#."])}


def play(players, *turns, **options):
    """Each turn is a time, a seat and its keys."""
    inputs = [(ms, seat, key) for ms, seat, keys in turns for key in keys.split()]
    return simulate("tetris", players=players, options=options, inputs=inputs)


def waiting(result):
    return [facts["garbage"] for facts in result["seats"]]


@pytest.mark.parametrize(
    ("fours", "rows"), [(1, [0, 0, 4, 0]), (2, [0, 0, 4, 5]), (3, [6, 0, 4, 5]), (4, [6, 0, 10, 5])]
)
def test_attacks_go_to_each_opponent_in_turn(fours, rows):
    assert waiting(play(4, (0, 1, FOUR * fours), **READY)) == rows


def test_attacks_pass_over_a_player_who_is_out():
    assert waiting(play(3, (0, 1, TOP_OUT), (1, 0, FOUR * 2), **READY)) == [0, 0, 9]


def test_attacks_pass_over_a_player_who_has_left():
    simulation = Simulation(SPEC, resolve(SPEC, 0, 3, READY))
    simulation.forfeit(1)
    for key in FOUR.split():
        simulation.apply(1, 0, key)
    assert (waiting(simulation.result()), simulation.outcome) == ([0, 0, 4], None)


@pytest.mark.parametrize("mode", ["marathon", "classic", "survival"])
def test_places_are_the_reverse_of_topping_out_and_an_instant_is_shared(mode):
    outs = (5, 2, TOP_OUT), (9, 0, TOP_OUT), (9, 4, TOP_OUT), (20, 1, TOP_OUT)
    result = play(5, *outs, mode=mode)
    assert (result["winner"], result["places"]) == (3, [3, 2, 5, 1, 3])


@pytest.mark.parametrize(("percent", "rows"), [(25, 3), (50, 7), (100, 15), (200, 30)])
def test_a_share_of_attack_is_sent_and_parts_of_a_row_add_up(percent, rows):
    assert waiting(play(2, (0, 0, FOUR * 3), attack=f"{percent},100", **READY)) == [0, rows]


def test_a_small_share_still_cancels_in_full():
    assert waiting(play(2, (0, 1, FOUR), (1, 0, FOUR), attack="25,100", **READY)) == [0, 0]


@pytest.mark.parametrize("mode", ["marathon", "sprint", "classic"])
def test_garbage_at_the_start_goes_by_seat(mode):
    seats = play(3, mode=mode, garbage="0,3,10")["seats"]
    assert [[row.count(".") for row in facts["board"]] for facts in seats] == [
        [],
        [1] * 3,
        [1] * 10,
    ]


def test_in_dig_the_garbage_handicap_lengthens_the_race():
    wells = SPEC.create(resolve(SPEC, 0, 2, {"mode": "dig", "garbage": "0,4"})).boards
    assert [(well.goal, len(well.stack.rows)) for well in wells] == [(10, 10), (14, 10)]

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ttycade import simulate
from ttycade.testing import check_game
from ttycade_games.snake import SPEC

STEP = 110
WIDE = {"size": "100x9", "body": "2,4/1,4/0,4", "food": "0,0"}


def play(inputs=(), until_ms=None, *, seed=0, players=1, **options):
    return simulate(
        "snake", seed=seed, players=players, options=options, inputs=inputs, until_ms=until_ms
    )


def seat(*arguments, **options):
    return play(*arguments, **options)["seats"][0]


def step_times(inputs, until_ms, **options):
    xs = [seat(inputs, ms, **WIDE, **options)["body"][0][0] for ms in range(until_ms + 1)]
    return [ms for ms, x in enumerate(xs) if x != (xs[ms - 1] if ms else 2)]


def test_every_mode_replays_and_draws_inside_its_size():
    check_game(SPEC, seeds=1, inputs=30)


@pytest.mark.parametrize("mode", ["solo", "duel"])
@pytest.mark.parametrize(
    "options", [{"difficulty": "hard"}, {"size": "6x2", "wrap": "on"}, {"size": "9x30"}]
)
def test_it_replays_and_draws_inside_its_size(mode, options):
    check_game(SPEC, seeds=1, inputs=30, options={"mode": mode, **options})


def test_the_start():
    facts = seat()
    assert facts["body"] == [[4, 11], [3, 11], [2, 11]]
    assert (facts["score"], facts["alive"], facts["won"], facts["walls"]) == (0, True, False, [])
    assert facts["food"] not in facts["body"]


@pytest.mark.parametrize(
    ("difficulty", "step_ms", "points"), [("easy", 135, 10), ("normal", 110, 20), ("hard", 80, 30)]
)
def test_speed_and_points(difficulty, step_ms, points):
    options = {"difficulty": difficulty, "food": "6,11"}
    assert seat((), 2 * step_ms - 1, **options)["body"] == [[5, 11], [4, 11], [3, 11]]
    fed = seat((), 2 * step_ms, **options)
    assert fed["body"] == [[6, 11], [5, 11], [4, 11], [3, 11]]
    assert fed["score"] == points


@pytest.mark.parametrize(
    ("keys", "path"),
    [
        ("up left", [[4, 10], [3, 10], [2, 10]]),
        ("up left down", [[4, 10], [3, 10], [2, 10]]),
        ("up down", [[4, 10], [4, 9], [4, 8]]),
        ("up up right", [[4, 10], [5, 10], [6, 10]]),
        ("down right", [[4, 12], [5, 12], [6, 12]]),
        ("left", [[5, 11], [6, 11], [7, 11]]),
    ],
)
def test_two_turns_wait_and_each_is_judged_against_the_one_before(keys, path):
    inputs = [(5, 0, key) for key in keys.split()]
    assert seat(inputs, 3 * STEP, food="0,0")["body"] == path[::-1]


@pytest.mark.parametrize(
    ("body", "across"),
    [("7,2/6,2", [0, 2]), ("0,2/1,2", [7, 2]), ("3,0/3,1", [3, 4]), ("3,4/3,3", [3, 0])],
)
def test_the_border_kills_unless_it_wraps(body, across):
    result = play((), 5000, size="8x5", body=body)
    assert (result["over"], result["ms"], result["seats"][0]["alive"]) == (True, STEP, False)
    assert seat((), STEP, size="8x5", body=body, wrap="on")["body"][0] == across


def test_a_body_may_start_across_a_wrapped_edge():
    assert seat((), STEP, size="8x5", body="0,2/7,2", wrap="on")["body"][0] == [1, 2]


def test_the_tail_makes_way_but_the_rest_of_the_body_does_not():
    ring = "4,4/5,4/5,5/4,5"
    assert seat([(0, 0, "down")], STEP, body=ring)["alive"]
    assert not seat([(0, 0, "down")], STEP, body=ring + "/3,5")["alive"]


def test_filling_the_field_wins():
    result = play((), 999, size="3x2", body="1,0/0,0/0,1/1,1/2,1")
    [facts] = result["seats"]
    assert (result["over"], result["ms"]) == (True, STEP)
    assert (facts["won"], facts["alive"], facts["food"]) == (True, True, None)


def test_food_falls_evenly_on_the_free_cells():
    body = "0,0/1,0/2,0/3,0/3,1"
    foods = [tuple(seat(seed=seed, size="4x2", body=body)["food"]) for seed in range(600)]
    assert set(foods) == {(0, 1), (1, 1), (2, 1)}
    assert all(160 < foods.count(cell) < 240 for cell in set(foods))


def test_a_boost_steps_at_once_and_restarts_the_rhythm():
    assert step_times([(30, 0, "right")], 260) == [30, 140, 250]


def test_key_repeat_gives_no_edge():
    taps = [(ms, 0, "right") for ms in range(0, 170, 7)]
    assert step_times(taps, 170) == [0, 40, 80, 120, 160]


def test_a_held_key_boosts_until_it_is_released():
    held = [(10, 0, "right", "press"), (350, 0, "right", "release")]
    assert step_times(held, 460) == [10, 120, 230, 260, 300, 340, 450]


def test_a_held_turn_boosts_once_it_is_the_heading():
    assert seat([(0, 0, "up", "press")], 330, food="0,0")["body"][0] == [4, 6]


def test_boost_off():
    assert step_times([(10, 0, "right", "press")], 340, boost="off") == [110, 220, 330]


@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(st.integers(0, 2**32), st.integers(6, 40), st.integers(2, 25), st.booleans())
def test_walls_leave_the_field_connected_and_the_way_ahead_clear(seed, width, height, duel):
    mode = {"mode": "duel", "players": 2} if duel else {}
    facts = seat(seed=seed, size=f"{width}x{height}", difficulty="hard", **mode)
    walls = set(map(tuple, facts["walls"]))
    head_x, row = facts["body"][0]
    assert walls.isdisjoint((x, row) for x in range(head_x - 2, head_x + 8))
    assert facts["food"] not in facts["walls"]
    if duel:
        assert walls == {(width - 1 - x, y) for x, y in walls}
    unreached = {(x, y) for x in range(width) for y in range(height)} - walls
    edge = {(head_x, row)}
    while edge:
        unreached -= edge
        near = ((x + d, y + e) for x, y in edge for d, e in ((0, 1), (1, 0), (0, -1), (-1, 0)))
        edge = unreached.intersection(near)
    assert not unreached


def test_walls_are_new_each_game_and_kill():
    walls = [seat(seed=seed, difficulty="hard")["walls"] for seed in range(20)]
    assert all(walls) and len(set(map(str, walls))) == 20
    seed, x = next((seed, x) for seed in range(20) for x, y in walls[seed] if y == 11 and x > 4)
    result = play((), 9999, seed=seed, difficulty="hard")
    assert result["over"] and result["seats"][0]["body"][0] == [x - 1, 11]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("size", "1"),
        ("size", "1x9"),
        ("size", "101x20"),
        ("size", "20x61"),
        ("size", "5x5"),
        ("body", "3,3"),
        ("body", "3,3/5,3"),
        ("body", "3,3/4,3/3,3"),
        ("body", "32,3/31,3"),
        ("body", "0,0/-1,0"),
        ("body", "0,3/31,3"),
        ("body", "snake"),
        ("food", "4,11"),
        ("food", "4,22"),
        ("food", "4"),
        ("difficulty", "brutal"),
        ("wrap", "maybe"),
    ],
)
def test_a_bad_option_is_named_with_what_it_accepts(name, value):
    with pytest.raises(ValueError, match=f"option {name} cannot be .*: use "):
        play(**{name: value})


def test_a_race_gives_both_the_same_small_field():
    result = play(players=2, seed=4, difficulty="hard")
    assert result["options"]["size"] == "18x20"
    assert result["seats"][0] == result["seats"][1]


@pytest.mark.parametrize(
    ("food", "winner", "steps"), [("4,10", 1, 11), ("3,9", 0, 15), ("0,0", None, 15)]
)
def test_a_race_ends_once_one_is_out_and_the_other_is_ahead_or_out(food, winner, steps):
    result = play([(0, 0, "up")], 9999, players=2, food=food)
    assert (result["over"], result["winner"], result["ms"]) == (True, winner, steps * STEP)

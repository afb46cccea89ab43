import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ttycade import simulate

STEP = 110
MIRROR = {"left": "right", "right": "left", "up": "up", "down": "down"}
INPUTS = st.lists(
    st.tuples(st.integers(0, 1500), st.integers(0, 1), st.sampled_from(list(MIRROR))), max_size=25
)


def duel(inputs=(), until_ms=STEP, seed=0, **options):
    options = {"mode": "duel", **options}
    return simulate(
        "snake", seed=seed, players=2, options=options, inputs=inputs, until_ms=until_ms
    )


def alive(result):
    return [seat["alive"] for seat in result["seats"]]


def test_it_needs_two_players():
    with pytest.raises(ValueError, match="players"):
        simulate("snake", options={"mode": "duel"})


def test_the_second_snake_mirrors_the_first():
    assert duel(until_ms=0)["seats"][1]["body"] == [[27, 11], [28, 11], [29, 11]]


def test_overlapping_snakes_are_refused():
    with pytest.raises(ValueError, match="option body2"):
        duel(body="1,1/2,1", body2="2,1/2,2")


@pytest.mark.parametrize("size", ["12x4", "13x4"], ids=["swap cells", "meet in a cell"])
def test_head_on_is_a_draw(size):
    result = duel(until_ms=9999, size=size, food="6,2")
    assert (result["over"], result["winner"], alive(result)) == (True, None, [False, False])


@pytest.mark.parametrize("loser", [0, 1])
def test_the_survivor_wins(loser):
    result = duel([(0, loser, "down")], 9999)
    assert (result["winner"], result["ms"]) == (1 - loser, 11 * STEP)


@pytest.mark.parametrize(("food", "survivors"), [("0,0", [True, True]), ("8,5", [False, True])])
def test_the_other_tail_makes_way_unless_that_snake_eats(food, survivors):
    assert alive(duel(body="5,4/5,3", body2="7,5/6,5/5,5", food=food)) == survivors


def test_whoever_fills_the_field_wins():
    turns = [(0, 0, "down"), (0, 1, "down")]
    result = duel(turns, size="4x2", body="0,0/1,0/1,1/0,1", body2="3,0/2,0/2,1")
    assert (result["over"], result["winner"], alive(result)) == (True, 1, [True, True])


def test_nobody_boosts():
    assert duel([(0, 0, "right", "press")], 4 * STEP)["seats"][0]["body"][0] == [8, 11]


@settings(derandomize=True, deadline=None, max_examples=50, database=None)
@given(st.integers(0, 99), INPUTS, st.sampled_from(["normal", "hard"]))
def test_swapping_the_snakes_swaps_the_result(seed, inputs, difficulty):
    options = {"size": "12x9", "wrap": "on", "difficulty": difficulty}
    one, other = "2,1/1,1/0,1", "8,6/8,7"
    first = duel(inputs, 3000, seed, body=one, body2=other, **options)
    swapped = [(ms, 1 - seat, key) for ms, seat, key in inputs]
    second = duel(swapped, 3000, seed, body=other, body2=one, **options)
    assert second["seats"] == first["seats"][::-1]
    assert second["winner"] == {0: 1, 1: 0, None: None}[first["winner"]]


@settings(derandomize=True, deadline=None, max_examples=50, database=None)
@given(st.integers(0, 99), INPUTS, st.sampled_from([14, 15]))
def test_mirrored_play_gets_mirrored_food_and_result(seed, inputs, width):
    options = {"size": f"{width}x7", "wrap": "on", "difficulty": "hard"}
    first = duel(inputs, 3000, seed, food="4,3", **options)
    swapped = [(ms, 1 - seat, MIRROR[key]) for ms, seat, key in inputs]
    second = duel(swapped, 3000, seed, food=f"{width - 5},3", **options)
    for seat, twin in zip(first["seats"], second["seats"][::-1], strict=True):
        cells = [seat["food"], *seat["body"]]
        assert [twin["food"], *twin["body"]] == [[width - 1 - x, y] for x, y in cells]
        assert (twin["alive"], twin["score"]) == (seat["alive"], seat["score"])

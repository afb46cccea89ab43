"""Points and garbage. The rows of a board are given top first."""

from itertools import pairwise

import pytest

from ttycade import simulate

SHAFT = ".#########"
SPARE = "#.#.#.#.#."  # a row that stays, so that a clear is not perfect
I_DOWN_THE_SHAFT = "cw wall_left hard "
T_SLOT = "..#......./##...#####/###.######"
T_READY = {"queue": "T", "place": "1,3,0"}


def play(keys, players=1, more=(), until_ms=None, **options):
    inputs = [*((0, 0, key) for key in keys.split()), *more]
    return simulate("tetris", players=players, options=options, inputs=inputs, until_ms=until_ms)


def points(keys, **options):
    """The part of the score that the level multiplies, which leaves out drops."""
    low, high = (play(keys, level=level, **options)["seats"][0]["score"] for level in (5, 6))
    return high - low


def sent(keys, **options):
    return play(keys, 2, **options)["seats"][1]["garbage"]


def rows(*parts):
    return "/".join(row for row, count in parts for _ in range(count))


@pytest.mark.parametrize(
    ("lines", "paid", "garbage"), [(1, 100, 0), (2, 300, 1), (3, 500, 2), (4, 800, 4)]
)
def test_plain_clears(lines, paid, garbage):
    options = {"queue": "I", "board": rows((SHAFT, lines), (SPARE, 1))}
    assert points(I_DOWN_THE_SHAFT, **options) == paid
    assert sent(I_DOWN_THE_SHAFT, **options) == garbage


@pytest.mark.parametrize(
    ("queue", "keys", "board", "paid"),
    [
        ("I", "hard", "###....###", 100 + 800),
        ("O", "hard", "####..####/####..####", 300 + 1200),
        ("J", "cw wall_left hard", "..########/.#########/.#########", 500 + 1800),
        ("I", I_DOWN_THE_SHAFT, rows((SHAFT, 4)), 800 + 2000),
    ],
)
def test_perfect_clears(queue, keys, board, paid):
    assert points(keys, queue=queue, board=board) == paid
    assert sent(keys, queue=queue, board=board) == 10


def test_a_back_to_back_perfect_four():
    paid = points(I_DOWN_THE_SHAFT * 2, queue="II", board=rows((SHAFT, 8)))
    assert paid == 800 + 1200 + 50 + 3200


@pytest.mark.parametrize(
    ("board", "place", "turn", "paid", "garbage"),
    [
        (T_SLOT, "1,3,0", "cw", 1200, 4),
        ("..#......./.#...#####/###.######", "1,3,0", "cw", 800, 2),
        ("..#......./.#...#####/.##.######", "1,3,0", "cw", 400, 0),
        ("........../##...#####/###.######/" + SPARE, "1,3,1", "cw", 300, 1),
        (".#########", "0,0,1", "cw", 200, 0),
        (".########.", "0,0,1", "cw", 100, 0),
        ("##......../#........./#.########/#..#######/#.########", "0,1,3", "cw", 1600, 6),
        ("##......../#........./#.######../#..#####../#..#####..", "0,1,3", "cw", 400, 0),
    ],
    ids=["double", "single", "zero", "two corners", "mini", "mini zero", "triple", "last kick"],
)
def test_t_spins(board, place, turn, paid, garbage):
    options = {"queue": "T", "board": board, "place": place}
    assert points(f"{turn} hard", **options) == paid
    assert sent(f"{turn} hard", **options) == garbage


def test_a_movement_that_fails_keeps_a_t_spin():
    assert points("cw left soft wall_right hard", board=T_SLOT, **T_READY) == 1200


@pytest.mark.parametrize("fall", ["hard", "soft soft soft hard"])
def test_a_fall_after_the_turn_is_no_spin(fall):
    # The T turns above the ledge on its left, then falls to lie between three corners.
    options = {"queue": "T", "board": "..#......./..#......./###.######", "place": "3,2,3"}
    assert points(f"flip {fall}", **options) == 100


def test_a_slide_after_the_turn_is_no_spin():
    assert points("cw left hard", queue="T", board="#........./..........", place="3,1,0") == 0


def test_back_to_back_outlasts_a_lock_that_clears_nothing_and_a_combo_does_not():
    options = {"board": rows((SHAFT, 8), (SPARE, 1))}
    assert points(I_DOWN_THE_SHAFT * 2, queue="II", **options) == 800 + 1200 + 50
    keys = f"{I_DOWN_THE_SHAFT} hard {I_DOWN_THE_SHAFT}"
    assert points(keys, queue="IOI", **options) == 800 + 1200
    assert sent(keys, queue="IOI", **options) == 4 + 5


def test_a_plain_clear_ends_back_to_back():
    # The second I finds two rows left in its shaft. The third has another shaft, on the right.
    board = rows((SHAFT, 6), ("#########.", 4), (SPARE[::-1], 1))
    keys = I_DOWN_THE_SHAFT * 2 + "cw wall_right hard"
    assert points(keys, queue="III", board=board) == 800 + (300 + 50) + (800 + 100)


def test_a_combo_pays_and_sends_more_each_time():
    options = {"queue": "I" * 13, "board": rows(("###....###", 13), (SPARE, 1))}
    assert points("hard " * 4, **options) == 4 * 100 + 50 * (1 + 2 + 3)
    totals = [sent("hard " * count, **options) for count in range(14)]
    each = [after - before for before, after in pairwise(totals)]
    assert each == [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5, 5]


def test_a_clear_is_paid_at_the_level_before_it():
    options = {"queue": "III", "board": rows((SHAFT, 12), (SPARE, 1))}
    [facts] = play(I_DOWN_THE_SHAFT * 3, **options)["seats"]
    drops = 3 * 2 * 16
    assert (facts["level"], facts["score"]) == (2, 800 + 1250 + 1300 + drops)


def attacked(fours, *inputs):
    """The second seat, after the first has cleared some fours at time 0."""
    options = {"queue": "IIII", "board": rows((SHAFT, 4 * fours), (SPARE, 1))}
    more = [(ms, 1, key) for ms, keys in inputs for key in keys.split()]
    return play(I_DOWN_THE_SHAFT * fours, 2, more, **options)["seats"]


def risen(facts):
    return facts["board"][facts["board"].index(SPARE) + 1 :]


def test_garbage_waits_500_ms_and_then_for_a_lock():
    early, late = (attacked(1, (ms, "hard"))[1] for ms in (499, 500))
    assert (early["garbage"], risen(early)) == (4, [])
    assert (late["garbage"], len(risen(late))) == (0, 4)
    [row] = set(risen(late))
    assert sorted(row) == [*"#########."]
    assert attacked(1, (900, "left"))[1]["garbage"] == 4


def test_at_most_eight_rows_rise_at_once():
    facts = attacked(2, (600, "hard"))[1]
    assert (facts["garbage"], len(risen(facts))) == (1, 8)


def test_an_attack_first_cancels_and_a_clear_holds_garbage_back():
    first, second = attacked(2, (600, I_DOWN_THE_SHAFT))
    assert (first["garbage"], second["garbage"], risen(second)) == (0, 5, [])


def test_what_is_left_after_cancelling_is_sent():
    options = {"queue": "II", "board": rows((SHAFT, 8), (SPARE, 1))}
    more = [(10, 1, key) for key in (I_DOWN_THE_SHAFT * 2).split()]
    seats = play(I_DOWN_THE_SHAFT, 2, more, **options)["seats"]
    assert [facts["garbage"] for facts in seats] == [5, 0]

"""How each mode starts, pays and ends, alone and for two."""

from itertools import product

import pytest

from ttycade import simulate
from ttycade.testing import check_game, screen_text
from ttycade_games.tetris import SPEC

MODES = [mode.name for mode in SPEC.modes]
MATCH_MODES = [mode.name for mode in SPEC.modes if 2 in mode.players]
DOWN_THE_SHAFT = "cw wall_left hard "
TOP_OUT = "hard " * 40


def play(keys="", until_ms=None, *, seed=0, players=1, seat=0, at_ms=0, **options):
    inputs = [(at_ms, seat, key) for key in keys.split()]
    return simulate(
        "tetris", seed=seed, players=players, options=options, inputs=inputs, until_ms=until_ms
    )


def first(*arguments, **options):
    return play(*arguments, **options)["seats"][0]


def shaft(rows, width=10):
    return "/".join(["." + "#" * (width - 1)] * rows)


def lowest(facts):
    return min(y for _, y in facts["piece"]["cells"])


def test_it_replays_and_draws_inside_its_size():
    check_game(SPEC, seeds=1, inputs=40)


@pytest.mark.parametrize(("mode", "players"), [*product(MODES, [1]), *product(MATCH_MODES, [2])])
def test_every_mode_shows_its_scores_on_80x24(mode, players):
    assert screen_text("tetris", players=players, options={"mode": mode}).count("Score") == players


@pytest.mark.parametrize(("mode", "goal"), [("marathon", 150), ("sprint", 40)])
def test_reaching_the_goal_wins(mode, goal):
    assert play(mode=mode)["options"]["goal"] == goal
    options = {"mode": mode, "queue": "I", "board": shaft(3), "at_ms": 70}
    result = play(DOWN_THE_SHAFT, 999, goal=2, **options)
    assert (result["over"], result["ms"], result["seats"][0]["won"]) == (True, 70, True)
    assert not play(DOWN_THE_SHAFT, goal=4, **options)["over"]
    assert not play(DOWN_THE_SHAFT, goal=0, **options)["over"]


@pytest.mark.parametrize(
    ("options", "level"),
    [
        ({}, 2),
        ({"level": 2}, 2),
        ({"level": 7}, 7),
        ({"mode": "sprint"}, 1),
        ({"mode": "ultra"}, 1),
    ],
)
def test_the_level_after_twelve_lines(options, level):
    assert first(DOWN_THE_SHAFT * 3, queue="III", board=shaft(12), **options)["level"] == level


def test_ultra_ends_after_two_minutes():
    result = play("hold", 200_000, at_ms=15_000, mode="ultra")
    assert (result["over"], result["ms"]) == (True, 120_000)


def test_dig_starts_with_ten_rows_each_with_its_own_hole():
    board = first(mode="dig", seed=5)["board"]
    assert [sorted(row) for row in board] == [[*"#########."]] * 10
    assert all(board[y] != board[y + 1] for y in range(9))
    assert board != first(mode="dig", seed=6)["board"]


def test_dig_counts_only_rows_of_garbage():
    options = {
        "mode": "dig",
        "queue": "II",
        "board": "/".join([".JJJJJJJJJ"] * 4 + ["#########."] * 2),
    }
    assert not play(DOWN_THE_SHAFT, **options)["over"]
    assert first(DOWN_THE_SHAFT + "cw wall_right hard", **options)["won"]


@pytest.mark.parametrize(
    ("mode", "difficulty", "row_ms"),
    [
        ("classic", "easy", 800),
        ("classic", "normal", 600),
        ("classic", "hard", 400),
        ("ladder", "novice", 700),
        ("ladder", "expert", 400),
        ("ladder", "master", 200),
    ],
)
def test_vintage_pieces_lock_on_the_first_tick_at_which_they_cannot_fall(mode, difficulty, row_ms):
    options = {"mode": mode, "difficulty": difficulty, "queue": "O", "place": "0,4,1"}
    assert [lowest(first("", ms, **options)) for ms in (row_ms - 1, row_ms)] == [1, 0]
    late = 2 * row_ms - 1
    assert first("left", late, at_ms=late, **options)["board"] == []
    assert len(first("left", late + 1, at_ms=late, **options)["board"]) == 2


@pytest.mark.parametrize(("mode", "height"), [("classic", 24), ("ladder", 20)])
def test_vintage_pieces_appear_inside_the_top_with_one_preview_and_no_hold(mode, height):
    starts = [first("hold", mode=mode, seed=seed) for seed in range(40)]
    assert {max(y for _, y in facts["piece"]["cells"]) for facts in starts} == {height - 1}
    assert {(len(facts["next"]), facts["hold"]) for facts in starts} == {(1, None)}
    assert any(facts["piece"]["kind"] == facts["next"] for facts in starts)
    assert len({facts["piece"]["facing"] for facts in starts}) == (4 if mode == "classic" else 1)


@pytest.mark.parametrize(("mode", "width", "height"), [("classic", 12, 24), ("ladder", 10, 20)])
def test_a_block_that_stays_in_the_top_row_ends_a_vintage_game(mode, width, height):
    def over(rows):
        board = "/".join(["#" + "." * (width - 1)] * rows)
        return play("hard", mode=mode, queue="OO", board=board, place=f"0,0,{rows}")["over"]

    assert (over(height - 3), over(height - 2)) == (False, True)


@pytest.mark.parametrize(
    ("lines", "classic", "ladder"), [(1, 10, 1), (2, 30, 3), (3, 60, 6), (4, 100, 10)]
)
def test_vintage_points(lines, classic, ladder):
    keys, start = "soft hard", {"queue": "I", "place": "1,0,9"}
    assert first(keys, mode="classic", board=shaft(lines, 12), **start)["score"] == classic
    for weight, difficulty in enumerate(("novice", "expert", "master"), 1):
        facts = first(keys, mode="ladder", difficulty=difficulty, board=shaft(lines), **start)
        assert facts["score"] == ladder * weight


def test_classic_levels_follow_the_score():
    options = {"mode": "classic", "difficulty": "normal", "queue": "II", "board": shaft(8, 12)}
    assert [first(DOWN_THE_SHAFT * n, **options)["level"] for n in range(3)] == [5, 5, 6]


@pytest.mark.parametrize(("mode", "width"), [("classic", 12), ("ladder", 10)])
def test_vintage_battles_send_plain_garbage_only(mode, width):
    result = play(DOWN_THE_SHAFT * 2, players=2, mode=mode, queue="II", board=shaft(8, width))
    assert result["seats"][1]["garbage"] == 8


@pytest.mark.parametrize("mode", MATCH_MODES)
def test_both_get_the_same_pieces(mode):
    left, right = (play("hard " * 3, players=2, seat=seat, mode=mode, seed=9) for seat in (0, 1))
    assert left["seats"] == right["seats"][::-1]


@pytest.mark.parametrize("mode", ["marathon", "sprint", "dig", "classic", "ladder"])
@pytest.mark.parametrize("seat", [0, 1])
def test_topping_out_loses(mode, seat):
    assert play(TOP_OUT, players=2, seat=seat, mode=mode)["winner"] == 1 - seat


def test_topping_out_together_draws():
    result = play("", 10**6, players=2)
    assert (result["over"], result["winner"]) == (True, None)


@pytest.mark.parametrize("options", [{"mode": "sprint", "goal": 4}, {"mode": "dig"}])
def test_the_first_to_finish_wins_a_race_and_sends_nothing(options):
    result = play(DOWN_THE_SHAFT, players=2, seat=1, queue="I", board=shaft(4), **options)
    assert (result["winner"], result["seats"][0]["garbage"]) == (1, 0)


def test_ultra_goes_to_the_higher_score_even_after_topping_out():
    def end(*inputs):
        inputs = [*[(0, 0, "hard")] * 40, *inputs]
        options = {"mode": "ultra", "queue": "O" * 12, "board": "####..####/####..###."}
        result = simulate("tetris", players=2, options=options, inputs=inputs, until_ms=10**6)
        return result["winner"], result["ms"]

    assert end((15_000, 1, "hold")) == (0, 120_000)
    spread = "hard wall_left hard wall_right hard " * 6
    assert end(*[(50, 1, key) for key in spread.split()]) == (1, 50)


def test_a_battle_has_no_goal_and_levels_up_by_the_clock():
    options = {"players": 2, "queue": "III", "board": shaft(12), "goal": 4}
    result = play(DOWN_THE_SHAFT * 3, **options)
    assert (result["over"], result["seats"][0]["level"]) == (False, 1)
    assert [first("", ms, players=2)["level"] for ms in (29_999, 30_000, 60_000)] == [1, 2, 3]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("mode", "zen"),
        ("level", 0),
        ("level", 16),
        ("goal", -1),
        ("das", "soon"),
        ("sdf", 0),
        ("queue", "TXI"),
        ("board", "###"),
        ("board", "##########"),
        ("board", "####?...##"),
        ("place", "4,0,0"),
        ("place", "0,9,0"),
    ],
)
def test_a_bad_option_is_named_with_what_it_accepts(name, value):
    with pytest.raises(ValueError, match=f"option {name} cannot be .*: use "):
        play(**{name: value})

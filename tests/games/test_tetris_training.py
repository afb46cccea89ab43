"""Finesse and the other figures, `floor`, and the modes for getting better."""

from itertools import pairwise

import pytest

import ttycade
from ttycade_games.tetris import SPEC

DOWN_THE_SHAFT = "cw wall_left hard "


def play(keys="", **options):
    run = ttycade.start("tetris", options=options)
    press(run, keys)
    return run


def press(run, keys):
    for key in keys.split():
        run.apply(key)


def shaft(rows):
    return "/".join([".#########"] * rows)


def lowest(run):
    return min(y for _, y in run.facts()[0]["piece"]["cells"])


def faults(run):
    return int(run.figures()["Finesse faults"])


@pytest.mark.parametrize(
    ("piece", "keys", "count"),
    [
        ("T", "left left left", 2),
        ("O", "left right", 2),
        ("S", "cw cw", 2),
        ("I", "wall_left right", 0),
        ("T", "flip", 0),
        ("T", "cw cw cw", 2),
        ("O", "cw", 1),
        ("S", "cw left", 1),  # ccw reaches the same cells
        ("I", "wall_left ccw", 0),
        ("T", "wall_left left", 1),  # a key that moves nothing still costs
        ("T", "left left left soft", 2),
        ("T", "floor left right", 2),
        ("T", "left right hold", 0),
    ],
)
def test_finesse_faults(piece, keys, count):
    assert faults(play(f"{keys} hard", queue=piece)) == count


def test_a_held_key_costs_one_and_can_be_carried_to_the_next_piece():
    run = play(queue="TT")
    run.apply("left", edge="press")
    for _ in range(2):
        run.advance(400)
        run.apply("hard")
    run.apply("left", edge="release")
    assert (faults(run), run.figures()["Keys a piece"]) == (0, "1.50")


def test_a_piece_that_locks_by_itself_is_judged():
    run = play("left right", queue="O")
    run.advance(20_000)
    assert faults(run) == 2


@pytest.mark.parametrize("lowered_by", ["gravity", "floor"])
def test_a_tuck_is_no_fault_however_the_piece_came_down(lowered_by):
    run = play("wall_left right right", queue="OO", board="##......../........../..........")
    run.advance(19_100) if lowered_by == "gravity" else run.apply("floor")
    press(run, "left left hard")
    assert (run.facts()[0]["board"][1:], faults(run)) == (["OO........"] * 2, 0)


def test_a_t_spin_is_no_fault_where_a_drop_would_fill_the_same_cells():
    run = play("right floor cw hard", queue="T", board="####....../####....../####.#####")
    assert (run.figures()["T-spins"], faults(run)) == ("1", 0)


@pytest.mark.parametrize(("rules_version", "pieces", "count"), [(1, 1, 0), (2, 0, 4)])
def test_a_soft_drop_in_open_air_excuses_nothing_but_in_old_games(rules_version, pieces, count):
    options = play(mode="practice", finesse="strict", queue="O").result()["options"]
    game = SPEC.create(ttycade.Setup(0, 1, options, rules_version))
    for key in ["left", "right", "left", "right", "soft", "hard"]:
        game.apply(0, 0, key, "tap")
    assert (game.facts()[0]["pieces"], game.figures(0, 0)["Finesse faults"]) == (pieces, str(count))


def test_finesse_in_the_wider_classic_well():
    assert faults(play("right " * 5 + "hard", mode="classic", queue="O")) == 4


def test_attack_is_counted_alone():
    run = play(DOWN_THE_SHAFT * 2, queue="II", board=shaft(9))
    run.advance(10_000)
    assert (run.figures()["Attack"], run.figures()["Attack a minute"]) == ("9", "54.0")


def test_a_sprint_has_a_split_at_every_tenth_line():
    run = play(mode="sprint", queue="IIIII", board=shaft(20), place="1,0,20")
    for _ in range(5):
        run.advance(250)
        press(run, DOWN_THE_SHAFT if run.now_ms > 250 else "hard")
    splits = {label: text for label, text in run.figures().items() if label.endswith(" lines")}
    assert splits == {"10 lines": "0.75", "20 lines": "1.25"}


@pytest.mark.parametrize(("mode", "paid"), [("marathon", 19), ("classic", 0), ("ladder", 0)])
def test_floor_falls_all_the_way_without_locking(mode, paid):
    run = play("floor floor", mode=mode, queue="O")
    run.advance(499)
    [facts] = run.facts()
    assert (lowest(run), facts["pieces"], facts["score"]) == (0, 0, paid)


def test_floor_has_a_key_in_every_layout():
    layouts = [SPEC.keys, *SPEC.versus_keys, *(mode.keys for mode in SPEC.modes if mode.keys)]
    assert all("floor" in layout for layout in layouts)


def test_undo_does_nothing_outside_practice():
    assert play("hard undo").facts() == play("hard").facts()


def test_practice_has_no_gravity_unless_a_level_is_set():
    still, falling = play(mode="practice"), play(mode="practice", level=1)
    for run in (still, falling):
        run.advance(5000)
    assert (lowest(still), lowest(falling)) == (19, 14)


def test_a_held_soft_drop_works_without_gravity_and_never_locks():
    run = play(mode="practice")
    run.apply("soft", edge="press")
    run.advance(60_000)
    assert (lowest(run), run.facts()[0]["pieces"]) == (0, 0)


def test_undo_takes_back_one_piece_at_a_time_and_deals_the_same_again():
    run = play(mode="practice", queue="II", board=shaft(9))
    turns = [
        DOWN_THE_SHAFT,
        DOWN_THE_SHAFT,
        "hold hard",
        *["wall_left hard", "wall_right hard"] * 4,
    ]
    history = [run.facts()]
    for keys in turns:
        press(run, keys)
        history.append(run.facts())
    for expected in [*reversed(history[:-1]), history[0]]:
        run.apply("undo")
        assert run.facts() == expected
    press(run, " ".join(turns))
    assert run.facts() == history[-1]


def test_strict_finesse_sends_a_faulty_piece_back_to_the_top():
    options = {"mode": "practice", "finesse": "strict", "queue": "T"}
    run = play("left left left hard", **options)
    assert (run.facts(), faults(run)) == (play(**options).facts(), 2)
    press(run, "wall_left hard")
    assert (run.facts()[0]["pieces"], faults(run)) == (1, 2)


def test_master_pieces_fall_at_once_and_into_any_gap():
    run = play(mode="master", queue="O", board="#..######.")
    assert lowest(run) == 1
    run.apply("wall_left")
    assert run.facts()[0]["piece"]["cells"][0] == [1, 0]


@pytest.mark.parametrize(("fours", "delay_ms"), [(0, 500), (2, 500), (3, 485), (5, 470)])
def test_the_master_lock_delay_shrinks_every_ten_lines(fours, delay_ms):
    board = "/".join(["#####.####"] * 4 * fours)
    run = play("cw hard " * fours, mode="master", queue="I" * fours, board=board)
    run.advance(delay_ms - 1)
    assert (run.facts()[0]["lines"], run.facts()[0]["pieces"]) == (4 * fours, fours)
    run.advance(1)
    assert run.facts()[0]["pieces"] == fours + 1


def test_survival_rows_rise_ever_sooner_down_to_one_a_second():
    well = SPEC.create(ttycade.Setup(0, 1, play(mode="survival").result()["options"], 1)).boards[0]
    rises = [0]
    while len(rises) < 40:
        well.stack.rows, well.stack.bits = [], 0
        well.fire(now_ms := well.due_ms())
        if any("#" in row.kinds for row in well.stack.rows):
            rises.append(now_ms)
    gaps = [later - earlier for earlier, later in pairwise(rises)]
    assert (gaps[:3], gaps[-5:]) == ([4000, 3800, 3610], [1000] * 5)


def test_a_rising_row_lifts_a_resting_piece():
    run = play(mode="survival", queue="O")
    run.advance(3900)
    run.apply("floor")
    run.advance(100)
    assert (lowest(run), len(run.facts()[0]["board"])) == (1, 1)
    run.advance(400)
    assert run.facts()[0]["pieces"] == 1

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ttycade.engine import bots, catalog
from ttycade.engine.resolve import resolve
from ttycade.engine.simulation import Simulation
from ttycade.replay.headless import play_script
from ttycade_games.tetris import SPEC
from ttycade_games.tetris.evaluation import ATTACKING, DIGGING, Judge
from ttycade_games.tetris.pieces import KINDS, SHAPES
from ttycade_games.tetris.stack import Stack


def played(level, players=1, until_ms=10**7, late_ms=0, start_level=None, **options):
    options |= {"level": start_level} if start_level else {}
    simulation = Simulation(SPEC, resolve(SPEC, 1, players, options))
    for step in bots.steps(simulation, players - 1, level):
        if isinstance(step, int):
            simulation.advance(step)
        else:
            simulation.apply(step.ms + late_ms, step.seat, step.action)
        if simulation.now_ms >= until_ms:
            break
    return simulation


def play(*arguments, **options):
    return played(*arguments, **options).result()


@pytest.mark.parametrize("level", ["easy", "normal", "best"])
@pytest.mark.parametrize("mode", [mode.name for mode in SPEC.modes if 2 in mode.players])
def test_every_level_clears_lines_in_every_two_player_mode(level, mode):
    result = play(level, 2, 30_000, mode=mode)
    assert result["seats"][1]["lines"] > 0 and result["winner"] != 0


@pytest.mark.parametrize("late_ms", [0, 15])
def test_best_finishes_a_marathon_at_the_highest_start_level(late_ms):
    assert play("best", start_level=15, late_ms=late_ms)["seats"][0]["won"]


@pytest.mark.parametrize(
    ("level", "slowest", "fastest"), [("easy", 0.4, 0.9), ("normal", 1, 1.7), ("best", 2.5, 5)]
)
def test_pieces_a_second(level, slowest, fastest):
    pieces = play(level, until_ms=20_000, mode="ultra")["seats"][0]["pieces"]
    assert slowest <= pieces / 20 <= fastest


@pytest.mark.parametrize("level", ["easy", "best"])
@pytest.mark.parametrize("speed", [0.3, 1.5, 5])
def test_it_plays_at_the_speed_asked_for(level, speed):
    result = play(bots.with_speed(level, speed), until_ms=19_990, mode="ultra")
    assert result["seats"][0]["pieces"] * 1000 / result["ms"] == pytest.approx(speed, rel=0.01)


def test_best_holds_attacks_and_wastes_no_keys():
    simulation = played("best", until_ms=100_000, mode="ultra")
    [facts], figures = simulation.game.facts(), simulation.game.figures(0, simulation.now_ms)
    assert facts["hold"] and int(figures["Attack"]) >= 0.35 * facts["pieces"]
    assert figures["Finesse faults"] == "0"


def test_best_plays_on_at_the_fastest_gravity():
    assert play("best", start_level=15, goal=300)["seats"][0]["won"]


def test_master_ends_at_200_lines():
    [facts] = play("best", mode="master")["seats"]
    assert facts["won"] and 200 <= facts["lines"] < 204


@pytest.mark.parametrize("goal", [4, 18, 100])
def test_dig_keeps_ten_rows_of_garbage_until_the_rest_is_in(goal):
    simulation = Simulation(SPEC, resolve(SPEC, 1, 1, {"mode": "dig", "goal": goal}))
    for step in bots.steps(simulation, 0, "best"):
        simulation.advance(step) if isinstance(step, int) else simulation.apply(*step)
        [facts] = simulation.game.facts()
        assert sum("#" in row for row in facts["board"]) == min(10, goal - facts["dug"])
    assert (facts["won"], facts["dug"]) == (True, goal)


@pytest.mark.parametrize("level", ["easy", "normal"])
def test_the_human_levels_top_out_in_the_end(level):
    assert play(level, until_ms=10**6, goal=0, start_level=12)["over"]


@pytest.mark.parametrize("level", ["easy", "normal", "best"])
def test_thinking_changes_nothing(level):
    simulation = Simulation(SPEC, resolve(SPEC, 3, 2, {"mode": "dig"}))
    before = simulation.snapshot()
    assert bots.think(simulation, 1, level) == bots.think(simulation, 1, level)
    assert simulation.snapshot() == before


def rated_cell_by_cell(stack, shape, x, y, weights):
    height = len(stack.rows) + 5
    lines = len(stack.place(shape, x, y, shape.kind))
    rows = [[stack.blocked(i, j) for i in range(-1, 11)] for j in range(height)]
    columns = [[stack.blocked(i, j) for j in range(-1, height + 1)] for i in range(10)]
    tops = [max(j for j, at in enumerate(column) if at) for column in columns]
    shaft = tops.index(min(tops))
    holes = {(i, j) for i in range(10) for j in range(tops[i]) if not stack.blocked(i, j)}
    lids = {(i, j + up) for i, j in holes for up in (1, 2, 3) if stack.blocked(i, j + up)}
    pits = shaft_depth = 0
    for i in range(10):
        depth = 0
        for row in rows:
            depth = depth + 1 if row[i : i + 3] == [True, False, True] else 0
            pits += depth * (i != shaft)
            shaft_depth += depth > 0 and i == shaft
    counts = {
        "landing": 2 * y + shape.height - 1,
        "row_edges": sum(a != b for line in rows for a, b in pairwise(line)),
        "column_edges": sum(a != b for line in columns for a, b in pairwise(line)),
        "holes": len(holes),
        "rows_with_holes": len({j for _, j in holes}),
        "lids": len(lids),
        "pits": pits,
        "shaft_depth": shaft_depth,
        "ready_rows": min(4, sum(row.count(False) == 1 for row in rows[tops[shaft] :])),
        "shaft_at_wall": shaft in (0, 9),
        "excess_height": max(0, max(tops) - 8) ** 2,
    }
    return weights.clears[lines] + sum(getattr(weights, name) * n for name, n in counts.items())


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(
    st.lists(st.sampled_from([".#########", "..########", ".##.##..#.", "....#....#"]), max_size=9),
    st.sampled_from(KINDS),
    st.integers(0, 3),
    st.sampled_from([0, 0, 3, 6]),
    st.sampled_from([ATTACKING, DIGGING]),
)
def test_the_features_agree_with_counting_cell_by_cell(rows, kind, facing, x, weights):
    stack, shape = Stack(10), SHAPES[kind][facing]
    for row in rows:
        stack.push_up(row)
    y = stack.landing(shape, x, 20)
    rating = Judge(stack, weights).rate(shape, x, y)
    assert rating == rated_cell_by_cell(stack, shape, x, y, weights)


def test_several_best_bots_do_not_all_build_the_same_stack():
    spec = catalog.find("tetris")
    simulation = play_script(spec, resolve(spec, 1, 4), [], 8000, "best", len)
    assert len({str(seat["board"]) for seat in simulation.facts()[1:]}) > 1

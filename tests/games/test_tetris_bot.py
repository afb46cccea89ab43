from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ttycade.engine import bots
from ttycade.engine.resolve import resolve
from ttycade.engine.simulation import Simulation
from ttycade_games.tetris import SPEC
from ttycade_games.tetris.evaluation import Judge
from ttycade_games.tetris.pieces import KINDS, SHAPES
from ttycade_games.tetris.stack import Stack


def play(level, players=1, until_ms=10**7, late_ms=0, start_level=None, **options):
    options |= {"level": start_level} if start_level else {}
    simulation = Simulation(SPEC, resolve(SPEC, 1, players, options))
    for step in bots.steps(simulation, players - 1, level):
        if isinstance(step, int):
            simulation.advance(step)
        else:
            simulation.apply(step.ms + late_ms, step.seat, step.action)
        if simulation.now_ms >= until_ms:
            break
    return simulation.result()


@pytest.mark.parametrize("level", ["easy", "normal", "best"])
@pytest.mark.parametrize("mode", [mode.name for mode in SPEC.modes])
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


@pytest.mark.parametrize("level", ["easy", "normal"])
def test_the_human_levels_top_out_in_the_end(level):
    assert play(level, until_ms=10**6, goal=0, start_level=12)["over"]


@pytest.mark.parametrize("level", ["easy", "normal", "best"])
def test_thinking_changes_nothing(level):
    simulation = Simulation(SPEC, resolve(SPEC, 3, 2, {"mode": "dig"}))
    before = simulation.snapshot()
    assert bots.think(simulation, 1, level) == bots.think(simulation, 1, level)
    assert simulation.snapshot() == before


def rated_cell_by_cell(stack, shape, x, y):
    height = len(stack.rows) + 4
    cleared = stack.place(shape, x, y, shape.kind)
    eroded = len(cleared) * sum(y + dy in cleared for _, dy in shape.cells)
    rows = [[stack.blocked(i, j) for i in range(-1, 11)] for j in range(height)]
    columns = [[stack.blocked(i, j) for j in range(-1, height + 1)] for i in range(10)]
    transitions = sum(a != b for line in rows + columns for a, b in pairwise(line))
    holes = sum(not at and any(line[j:]) for line in columns for j, at in enumerate(line))
    wells = 0
    for i in range(10):
        depth = 0
        for row in rows:
            depth = depth + 1 if row[i : i + 3] == [True, False, True] else 0
            wells += depth
    return eroded - transitions - 4 * holes - wells - (y + (shape.height - 1) / 2)


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(
    st.lists(st.sampled_from([".#########", "..########", ".##.##..#.", "....#....#"]), max_size=9),
    st.sampled_from(KINDS),
    st.integers(0, 3),
    st.sampled_from([0, 0, 3, 6]),
)
def test_the_six_features_agree_with_counting_cell_by_cell(rows, kind, facing, x):
    stack, shape = Stack(10), SHAPES[kind][facing]
    for row in rows:
        stack.push_up(row)
    y = stack.landing(shape, x, 20)
    assert Judge(stack).rate(shape, x, y) == 2 * rated_cell_by_cell(stack, shape, x, y)

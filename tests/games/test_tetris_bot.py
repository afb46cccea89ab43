from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.games.tetris_solver import STEPS, reachable
from ttycade.engine import bots, catalog
from ttycade.engine.resolve import resolve
from ttycade.engine.simulation import Simulation
from ttycade.replay.headless import play_script
from ttycade_games.tetris import SPEC, bot
from ttycade_games.tetris.evaluation import ATTACKING, DIGGING, Judge
from ttycade_games.tetris.hand import INSTANT
from ttycade_games.tetris.pieces import KINDS, QUARTERS, SHAPES
from ttycade_games.tetris.puzzles import PUZZLES
from ttycade_games.tetris.search import rate
from ttycade_games.tetris.stack import Stack

FULL_WORK = bot.WORK["best"]
T_SLOT = "####....../###...####/####.#####"
ROWS = [
    ".#########",
    "..########",
    ".##.##..#.",
    "....#....#",
    "###...####",
    "##....#...",
    "####.#####",
]
BOARDS = st.lists(st.sampled_from(ROWS), max_size=9)
examples = settings(derandomize=True, deadline=None, max_examples=40, database=None)


@pytest.fixture(autouse=True)
def little_work(monkeypatch):
    """Long games test the bot's hands, and need not think as hard."""
    monkeypatch.setitem(bot.WORK, "best", 30)


@pytest.fixture
def full_work(little_work, monkeypatch):
    monkeypatch.setitem(bot.WORK, "best", FULL_WORK)


def started(seed=1, **options):
    return Simulation(SPEC, resolve(SPEC, seed, 1, options))


def rated(simulation, work=0, *more, **keywords):
    return rate(simulation.game.boards[0], simulation.now_ms, work, *more, **keywords)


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


def test_best_holds_spins_and_wastes_no_keys(full_work):
    simulation = played("best", until_ms=25_000, mode="ultra")
    [facts], figures = simulation.game.facts(), simulation.game.figures(0, simulation.now_ms)
    assert facts["hold"] and int(figures["Attack"]) >= 0.6 * facts["pieces"]
    assert figures["Finesse faults"] == "0" and int(figures["T-spins"]) >= 8


@pytest.mark.parametrize("name", PUZZLES)
def test_following_the_hints_key_by_key_solves_a_puzzle(name, full_work):
    simulation = started(mode="puzzle", puzzle=name)
    while simulation.outcome is None and simulation.now_ms < 100:
        hint = next(key for _, key in bots.think(simulation, 0, "best") if key)
        simulation.apply(simulation.now_ms + 1, 0, hint)
    assert simulation.facts()[0]["won"]


@pytest.mark.parametrize("speed", [0.3, 5])
def test_a_spin_takes_as_long_as_any_piece(speed):
    simulation = played(
        bots.with_speed("best", speed), mode="sprint", goal=2, board=T_SLOT, queue="TO"
    )
    assert (simulation.now_ms, simulation.facts()[0]["pieces"]) == (round(1000 / speed), 1)


@examples
@given(BOARDS, st.sampled_from(KINDS))
def test_every_place_that_keys_can_reach_is_rated(rows, kind):
    simulation = started(mode="practice", board="/".join(rows), queue=kind * 2)
    stack = simulation.game.boards[0].stack
    expected = {
        frozenset((x + dx, y + dy) for dx, dy in SHAPES[kind][facing].cells)
        for facing, x, y, _ in reachable(stack, kind, (*QUARTERS, *STEPS))
        if not stack.fits(SHAPES[kind][facing], x, y - 1)
    }
    assert {each.cells for each in rated(simulation)} == expected


@examples
@given(
    BOARDS,
    st.sampled_from(["TI", "TS", "LZ", "JO"]),
    st.sampled_from(
        [
            {"level": 1},
            {"level": 11},
            {"level": 15},
            {"mode": "master"},
            {"mode": "ladder", "difficulty": "master"},
        ]
    ),
    st.sampled_from([INSTANT, bot.PACES["best"], bot.PACES["best"].at_speed(1), bot.PACES["easy"]]),
    st.sampled_from([0, 15]),
)
def test_the_inputs_do_what_the_rating_says(rows, queue, options, pace, late_ms):
    start = started(board="/".join(rows), queue=queue, **options)
    for placement in rated(start, 0, pace):
        simulation, at_ms = Simulation(SPEC, start.setup, start.snapshot()), late_ms
        for wait_ms, key in placement.plan():
            at_ms += wait_ms
            simulation.apply(at_ms, 0, key) if key else simulation.advance(at_ms)
        well = simulation.game.boards[0]
        while not well.pieces:
            simulation.advance(well.due_ms())
        blocks = [list(row) for row in [*reversed(rows), *["." * 10] * 4]]
        for x, y in placement.cells:
            blocks[y][x] = placement.kind
        left = [
            "".join(row) for row in reversed(blocks) if len(set(row) | {"."}) > 1 and "." in row
        ]
        assert well.facts()["board"] == left
        assert (well.lines, well.t_spins) == (placement.clear.lines, bool(placement.clear.spin))


def test_a_rating_tells_of_spins_and_holes():
    simulation = started(board=f"{T_SLOT}/#########.", queue="TO")
    best, *others = rated(simulation, 300)
    assert (best.clear.spin, best.clear.lines, best.holes) == ("full", 2, -2)
    lid = frozenset({(3, 4), (4, 4), (3, 5), (4, 5)})
    [blunder] = [each for each in others if each.cells == lid]
    [closer] = rated(simulation, 300, only=[lid])
    assert blunder.holes == 3 and max(blunder.value, closer.value) < best.value - 300


def test_it_knows_no_piece_beyond_the_previews():
    def values(later):
        return [each.value for each in rated(started(queue=f"SZLJOS{later}"), 300)]

    assert values("TTTT") == values("IIII")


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


def rated_cell_by_cell(stack, weights):
    height = len(stack.rows) + 5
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
        "row_edges": sum(a != b for line in rows for a, b in pairwise(line)) - 2 * height,
        "column_edges": sum(a != b for line in columns for a, b in pairwise(line)),
        "holes": len(holes),
        "rows_with_holes": len({j for _, j in holes}),
        "lids": len(lids),
        "pits": pits,
        "shaft_depth": shaft_depth,
        "ready_rows": min(4, sum(row.count(False) == 1 for row in rows[tops[shaft] :])),
        "height": max(tops),
        "cliffs": sum(
            max(0, abs(tops[i] - tops[i + 1]) - 1) for i in range(9) if shaft not in (i, i + 1)
        ),
        "excess_height": max(0, max(tops) - 8) ** 2,
    }
    return weights.shaft_from_wall[min(3, shaft, 9 - shaft)] + sum(
        getattr(weights, name) * n for name, n in counts.items()
    )


@examples
@given(BOARDS, st.sampled_from([ATTACKING._replace(slot=0), DIGGING]))
def test_the_features_agree_with_counting_cell_by_cell(rows, weights):
    stack = Stack(10)
    for row in rows:
        stack.push_up(row)
    assert Judge(weights, 10, 20).rate(stack.bits) == rated_cell_by_cell(stack, weights)


def test_several_best_bots_do_not_all_build_the_same_stack():
    spec = catalog.find("tetris")
    simulation = play_script(spec, resolve(spec, 1, 4), [], 8000, "best", len)
    assert len({str(seat["board"]) for seat in simulation.facts()[1:]}) > 1

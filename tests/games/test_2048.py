from collections import Counter
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ttycade import Moment, simulate
from ttycade.engine.resolve import leaderboard_modes, resolve
from ttycade.engine.simulate import run
from ttycade.testing import check_game
from ttycade_games.twenty48 import SPEC, grid, puzzle

ROUND = ["left", "down", "right", "up"]
# Moving right leaves one gap, where neither a 2 nor a 4 has a partner.
LAST_MOVE = "8,16,0/32,64,128/8,16,32"


def played(actions=(), seed=0, players=1, **options):
    """Actions are names for the first seat, or (seat, name)."""
    rows = [(0, action) if isinstance(action, str) else action for action in actions]
    return run(SPEC, seed, players, options, [(ms, *row) for ms, row in enumerate(rows)], None)


def facts(actions=(), **options):
    return played(actions, **options).game.facts()[0]


def before_the_new_tile(seat):
    row, column = seat["spawned"]
    seat["board"][row][column] = 0
    return seat["board"]


@pytest.mark.parametrize(
    ("row", "after", "score"),
    [
        ("0,8,0,0,16", [8, 16, 0, 0, 0], 0),
        ("8,0,0,0,8", [16, 0, 0, 0, 0], 16),
        ("8,8,8,0,0", [16, 8, 0, 0, 0], 16),
        ("8,8,16,32,0", [16, 16, 32, 0, 0], 16),
        ("4,4,4,4,4", [8, 8, 4, 0, 0], 16),
        ("8,16,8,65536,65536", [8, 16, 8, 131072, 0], 131072),
    ],
)
def test_tiles_merge_once_from_the_side_moved_towards(row, after, score):
    seat = facts(["left"], board=row + "/0,0,0,0,0" * 4)
    assert (before_the_new_tile(seat)[0], seat["score"], seat["moves"]) == (after, score, 1)


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(st.data(), st.integers(3, 8))
def test_every_direction_is_left_on_a_turned_grid(data, size):
    cells = data.draw(st.lists(st.integers(0, 3), min_size=size**2, max_size=size**2).map(bytes))

    def clockwise(cells):
        return bytes(cells[(size - 1 - x) * size + y] for y in range(size) for x in range(size))

    expected, points, _ = grid.moved(cells, size, "left")
    assert sum(map(grid.tile, expected)) == sum(map(grid.tile, cells))
    for direction in ("up", "right", "down"):
        cells, expected = clockwise(cells), clockwise(expected)
        assert grid.moved(cells, size, direction)[:2] == (expected, points)


@pytest.mark.parametrize(
    ("mode", "openings"),
    [
        ("standard", {(2, 2), (2, 4), (4, 4)}),
        ("classic", {(2, 2)}),
        ("endless", {(2, 2), (2, 4)}),
    ],
)
def test_the_first_two_tiles(mode, openings):
    boards = [facts(seed=seed, mode=mode)["board"] for seed in range(600)]
    seen = {tuple(sorted(tile for row in board for tile in row if tile)) for board in boards}
    assert seen == openings


@pytest.mark.parametrize(
    ("mode", "odds"), [("standard", 0.1), ("classic", 0.5), ("endless", 1 / 3)]
)
def test_the_odds_of_a_four_and_of_each_cell(mode, odds):
    games, fours, cells = 2000, 0, Counter()
    for seed in range(games):
        seat = facts(["left"], seed=seed, mode=mode, board="0,0,8/0,0,0/0,0,0")
        row, column = seat["spawned"]
        fours += seat["board"][row][column] == 4
        cells[row, column] += 1
    assert fours / games == pytest.approx(odds, abs=0.03)
    assert list(cells.values()) == pytest.approx([games / 8] * 8, rel=0.25)


def test_a_blocked_move_draws_no_random_number():
    board = "2,4,8/0,0,0/0,0,0"
    assert facts(["up", "left", "right"], board=board) == facts(board=board)
    then = ["down", *ROUND * 3]
    assert facts(["up", "left", *then], board=board) == facts(then, board=board)


def test_undo_restores_everything_including_the_generator():
    start, detour, then = ROUND * 5, ["up", "right", "down"], ROUND * 5
    assert facts(start + detour, undo="on")["moves"] == facts(start)["moves"] + 3
    assert facts(start + detour + ["undo"] * 3, undo="on") == facts(start)
    assert facts(start + detour + ["undo"] * 3 + then, undo="on") == facts(start + then)


def test_undo_does_nothing_at_the_start_when_off_or_in_a_race():
    assert facts(["undo"], undo="on") == facts()
    assert facts([*ROUND, "undo"]) == facts(ROUND)
    assert facts([*ROUND, "undo"], undo="on", players=2) == facts(ROUND)


def test_undo_history_is_bounded_and_small():
    simulation = played(ROUND * puzzle.UNDO_DEPTH, undo="on", size=8)
    moves = simulation.game.facts()[0]["moves"]
    assert len(simulation.snapshot()) < 100 * puzzle.UNDO_DEPTH
    for _ in range(moves):
        simulation.apply(simulation.now_ms, 0, "undo")
    assert simulation.game.facts()[0]["moves"] == moves - puzzle.UNDO_DEPTH > 0


def test_no_move_left_ends_the_game_or_waits_for_an_undo():
    ended, waiting = (played(["right"], board=LAST_MOVE, undo=undo) for undo in ("off", "on"))
    assert ended.outcome is not None and ended.game.facts()[0]["stuck"]
    assert waiting.outcome is None and waiting.game.facts()[0]["stuck"]
    assert facts(["right", "undo"], board=LAST_MOVE, undo="on") == facts(board=LAST_MOVE)


@pytest.mark.parametrize(
    ("mode", "won", "over", "milestone"),
    [
        ("standard", True, False, "You win!"),
        ("classic", True, True, None),
        ("endless", False, False, None),
    ],
)
def test_making_the_goal(mode, won, over, milestone):
    simulation = played(["left"], mode=mode, goal=64, board="32,32,0/0,0,0/0,0,0")
    assert simulation.game.facts()[0]["won"] == won
    assert (simulation.outcome is not None, simulation.game.milestone()) == (over, milestone)


def test_a_goal_that_was_only_set_up_is_not_a_win():
    assert not facts(["down"], board="2048,0,0/0,0,0/0,0,0")["won"]


def test_a_race_starts_alike_and_the_boards_are_independent():
    both = [(seat, action) for action in ROUND * 4 for seat in (0, 1)]
    assert played(both, seed=5, players=2).game.facts() == [facts(ROUND * 4, seed=5)] * 2
    assert played(ROUND, seed=5, players=2).game.facts()[1] == facts(seed=5)


@pytest.mark.parametrize("seat", [0, 1])
def test_the_first_to_512_wins_a_race_except_in_endless(seat):
    options = {"players": 2, "board": "256,256,0/0,0,0/0,0,0"}
    assert played([(seat, "left")], **options).outcome.winner == seat
    assert played([(seat, "left")], mode="endless", **options).outcome is None


def test_a_race_with_one_player_stuck_goes_on_until_the_other_is_ahead_or_stuck():
    # Right is a dead end; up brings the 16s together, for left to merge.
    options = {"players": 2, "board": "8,32,0/64,16,128/8,64,16"}
    waiting = played([(0, "right"), (1, "up")], **options)
    assert waiting.game.facts()[0]["stuck"] and waiting.outcome is None
    assert played([(0, "right"), (1, "up"), (1, "left")], **options).outcome.winner == 1
    assert played([(0, "right"), (1, "right")], **options).outcome.winner is None


def test_moments_and_figures():
    def moment(row):
        return played(["left"], board=f"{row}/0,0,0/0,0,0").game.moment()

    assert played().game.moment() is None
    assert moment("0,2,4") == Moment(0, "step")
    assert moment("0,4,4") == Moment(0, "score")
    assert moment("0,512,512") == Moment(0, "highlight", "1024")
    game = played(["left"], board="0,64,64/0,0,0/0,0,0").game
    assert game.figures(0, 0) == {"Moves": "1", "Best tile": "128"}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("size", 2),
        ("size", 9),
        ("goal", 1000),
        ("goal", 2),
        ("undo", "maybe"),
        ("board", "2,2/2,2"),
        ("board", "2,2,2/2,2/2,2,2"),
        ("board", "2,2,3/0,0,0/0,0,0"),
        ("board", "1,0,0/0,0,0/0,0,0"),
        ("board", "x,-2,/0,0,0/0,0,0"),
        ("board", "0,0,0/0,0,0/0,0,0"),
    ],
)
def test_a_bad_option_is_named_with_what_it_accepts(name, value):
    with pytest.raises(ValueError, match=rf"option {name} cannot be .*: use "):
        simulate("2048", options={name: value})


@pytest.mark.parametrize("options", [{}, {"undo": "on", "size": 3}, {"mode": "endless", "size": 8}])
def test_it_passes_the_checks_for_any_game(options):
    check_game(SPEC, seeds=1, inputs=60, options=options)


def test_tiles_are_drawn_sliding_to_where_the_rules_put_them():
    for line in map(bytes, product(range(4), repeat=5)):
        drawn = bytearray(len(line))
        for start, stop, merges in grid.journeys(line):
            drawn[stop] = line[start] + merges
        assert drawn == grid.slid(line)[0]


def test_each_seat_of_a_race_can_have_its_own_goal():
    options = {"goal": "16,16,8", "board": "4,4,0/0,0,0/0,0,0"}
    inputs = [(seat, seat, "left") for seat in range(3)]
    result = simulate("2048", players=3, options=options, inputs=inputs)
    assert (result["winner"], [seat["won"] for seat in result["seats"]]) == (
        2,
        [False, False, True],
    )


@pytest.mark.parametrize(
    ("players", "undo", "unused"), [(1, "off", ["undo"]), (1, "on", []), (2, "on", ["undo"])]
)
def test_undo_is_offered_only_where_it_works(players, undo, unused):
    assert list(SPEC.unused_actions(resolve(SPEC, 0, players, {"undo": undo}))) == unused


def test_sizes_3_5_and_6_have_leaderboards_of_their_own():
    assert set(leaderboard_modes(SPEC.modes[0])) == {
        "standard",
        "standard-3",
        "standard-5",
        "standard-6",
    }

"""Every puzzle can be solved, and only with the move that it teaches."""

import pytest

from tests.games.tetris_solver import solve
from tests.support.programs import ROOT
from ttycade import read_replay, simulate
from ttycade_games.tetris.puzzles import PUZZLES

NEEDS = {
    **{f"{kind.lower()}-tuck": {f"{kind} tuck 0"} for kind in "OLJTI"},
    **{f"{kind.lower()}-spin": {f"{kind} spin 1"} for kind in "SZLJI"},
    **{f"{kind.lower()}-spin-double": {f"{kind} spin 2"} for kind in "SZLJ"},
    **{f"{kind.lower()}-spin-triple": {f"{kind} spin 3"} for kind in "SZ"},
    "t-spin-mini": {"T mini 1"},
    "t-spin-single": {"T full 1"},
    "t-spin-double": {"T full 2"},
    "t-spin-triple": {"T full 3"},
    "two-spins": {"L spin 2", "J spin 2"},
    "triple-and-spin": {"T full 3", "S spin 2"},
    "three-spins": {"I spin 1", "J spin 1", "Z spin 2"},
    "perfect-clear": set(),
    "perfect-four": set(),
}


def techniques(solution):
    """The piece, how it got there, and the lines that it cleared."""
    return {
        f"{move.kind} {move.t_spin or move.needs} {move.lines}"
        for move in solution
        if move.needs != "drop"
    }


def play(keys, puzzle="t-spin-double"):
    inputs = [(0, 0, key) for key in keys.split()]
    options = {"mode": "puzzle", "puzzle": puzzle}
    return simulate("tetris", options=options, inputs=inputs, until_ms=600_000)


@pytest.mark.parametrize("name", PUZZLES)
def test_every_solution_uses_the_technique(name):
    found = solve(PUZZLES[name].board, PUZZLES[name].queue)
    assert set.intersection(*map(techniques, found)) == NEEDS[name]
    assert NEEDS[name] or len(found) == 1


@pytest.mark.parametrize("name", PUZZLES)
def test_its_replay_solves_it(name):
    result = read_replay(ROOT / "replays/tetris/puzzles" / f"{name}.replay").result()
    [facts] = result["seats"]
    assert (result["options"]["puzzle"], facts["won"], facts["board"]) == (name, True, [])


def test_it_waits_for_ever_and_has_no_hold():
    result = play("hold floor")
    [facts] = result["seats"]
    assert (result["over"], facts["piece"]["kind"], facts["next"]) == (False, "T", "I")


def test_it_is_lost_when_the_pieces_run_out():
    result = play("hard hard")
    assert (result["over"], result["seats"][0]["won"]) == (True, False)


def test_a_piece_can_be_taken_back():
    assert play("hard undo")["seats"] == play("")["seats"]

"""Byte counts are deterministic, so they are tests and not benchmarks."""

import pytest

from tests.support.frames import SCRIPTS, played
from tests.support.ncurses import draw_with_ncurses


@pytest.mark.parametrize(("game", "most"), [("tetris", 0.60), ("snake", 0.75), ("2048", 0.45)])
def test_bytes_over_ncurses_for_the_same_screens(game, most):
    pytest.importorskip("curses")
    frames = played(game, *SCRIPTS[game])
    reference, _ = draw_with_ncurses([frame.canvas for frame in frames])
    assert len(frames) > 30
    assert sum(frame.sent for frame in frames[1:]) <= most * reference


def test_a_sideways_move_costs_no_more_than_in_the_best_c_game():
    frames = played("tetris", 0.04, ["left", "right"] * 40)
    assert 0 < sum(frame.sent for frame in frames[1:]) / 80 <= 96


def test_a_move_costs_about_the_same_in_a_huge_window():
    small, huge = (
        played("tetris", 0.04, ["left", "right"] * 5, size) for size in ((120, 70), (400, 150))
    )
    assert sum(frame.sent for frame in huge[1:]) <= 1.2 * sum(frame.sent for frame in small[1:])

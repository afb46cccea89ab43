"""What the viewer shows besides the game."""

import pytest

from tests.support.recordings import record
from ttycade.config.settings import Settings
from ttycade.engine import catalog
from ttycade.graphics.canvas import Canvas, fields_of, hit_test
from ttycade.graphics.theme import theme_for
from ttycade.replay.codec import decode
from ttycade.replay.timeline import Timeline, survey
from ttycade.viewer.replay_view import ReplayView

WASTEFUL = [(100, 0, "left"), (200, 0, "right"), (2000, 0, "hard")]


def view_of(game, inputs=(), **choices):
    replay = decode(record(game, inputs, **choices))
    return ReplayView(Timeline(survey(replay, catalog.find(game))), Settings())


def drawn(view, size=(80, 24)):
    view.draw(canvas := Canvas(*size), theme_for(), None, touched=True)
    return canvas


def test_a_fault_is_counted_marked_and_found_by_a_click():
    view = view_of("tetris", WASTEFUL, until_ms=4000)
    canvas = drawn(view)
    view.timeline.seek(view.ms_of(hit_test(canvas, canvas.lines()[-1].index("×") + 1, 23)))
    (line,) = [line for line in drawn(view).lines() if "Finesse faults" in line]
    assert line.endswith(" 2") and view.timeline.now_ms < 2200


def test_figures_wait_to_be_asked_for_where_they_would_hide_the_game():
    view = view_of("tetris", WASTEFUL)
    assert fields_of(drawn(view, (46, 19)))
    view.figures_toggled = True
    assert any("Finesse faults" in line for line in drawn(view, (46, 19)).lines())


def test_the_timeline_does_not_shrink_a_field():
    (field,) = fields_of(drawn(view_of("snake", until_ms=500)))
    assert field.width == 64


@pytest.mark.parametrize("game", ["tetris", "snake", "2048"])
def test_six_seats_show_in_a_default_window(game):
    assert len(fields_of(drawn(view_of(game, players=6, until_ms=500)))) == 6


@pytest.mark.parametrize("size", [(80, 24), (46, 19)])
def test_advice_is_shown_whole(size):
    keys = ["cw"] * 3 + ["left"] * 6 + ["hard"]
    view = view_of("tetris", [(100, 0, key) for key in keys], queue="J", until_ms=500)
    view.timeline.seek(200)
    assert "Finesse: try ccw, wall left" in "\n".join(drawn(view, size).lines())

"""What the screen shows, at every size."""

import re

import pytest

from ttycade import Canvas, View
from ttycade.engine.layout import draw_game, size_needed
from ttycade.engine.resolve import resolve
from ttycade.engine.simulation import Simulation
from ttycade.graphics.canvas import fields_of
from ttycade.graphics.theme import theme_for
from ttycade.testing import screen_text
from ttycade_games.tetris import SPEC

MODES = [mode.name for mode in SPEC.modes]
MATCH_MODES = [mode.name for mode in SPEC.modes if 6 in mode.players]
KEYS = ((("move", "← →"), ("turn", "↑ Z"), ("wall", ", .")),) * 6
MONOCHROME = theme_for(colours=0)
SPREAD = "wall_left hard wall_right hard hard "


def game(keys="", players=1, at_ms=0, **options):
    simulation = Simulation(SPEC, resolve(SPEC, 1, players, options))
    for key in keys.split():
        simulation.apply(at_ms, 0, key)
    return simulation


def drawn(simulation, size=(80, 24), **shown):
    canvas, view = Canvas(*size), View(now_ms=simulation.now_ms, theme=MONOCHROME, **shown)
    draw_game(SPEC, simulation.game, canvas, view)
    return canvas, view


def text(*arguments, **shown):
    return "\n".join(drawn(*arguments, **shown)[0].lines())


def widths(*arguments, **shown):
    return [field.width for field in fields_of(drawn(*arguments, **shown)[0])]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("size", [(46, 19), (80, 22), (200, 55)])
def test_every_mode_plays_alone_from_a_phone_to_a_full_screen(mode, size):
    simulation = game("hard hold", mode=mode)
    width, height = size_needed(SPEC, simulation.game, (0,))
    assert width <= size[0] and height <= size[1]
    assert all(word in text(simulation, size, keys=KEYS) for word in ("Score", "Next", "move"))


@pytest.mark.parametrize("mode", MATCH_MODES)
def test_split_screen_fits_80x22(mode):
    assert text(game(players=2, mode=mode), (80, 22), viewers=(0, 1)).count("Score") == 2


@pytest.mark.parametrize("mode", ["marathon", "classic", "ladder"])
def test_nothing_is_cut_off_at_any_size_that_it_offers(mode):
    [well, _] = game("hold " + SPREAD, players=2, mode=mode).game.boards
    for size in SPEC.sizes(well):
        SPEC.draw(well, canvas := Canvas(*size), View(keys=KEYS))
        assert not canvas.sheet.clipped, size


@pytest.mark.parametrize(
    ("size", "width"), [((46, 19), 10), ((80, 22), 20), ((200, 55), 40), ((200, 70), 60)]
)
def test_the_well_grows_with_the_window(size, width):
    assert widths(game(), size) == [width]


@pytest.mark.parametrize(
    ("mode", "size", "own", "other"),
    [
        ("marathon", (80, 24), 20, 10),
        ("classic", (80, 24), 24, 12),
        ("marathon", (200, 55), 40, 20),
    ],
)
def test_among_six_your_own_well_is_the_large_one(mode, size, own, other):
    simulation = game(players=6, mode=mode)
    assert sorted(widths(simulation, size, viewers=(3,))) == [other] * 5 + [own]
    assert all(f"Player {n}" in text(simulation, size, viewers=(3,)) for n in range(1, 7))


def test_a_player_who_is_out_is_marked():
    assert text(game("hard " * 40, players=3), viewers=(1,)).count("OUT") == 1


def test_in_split_screen_the_queue_is_one_column_with_hold_well_below_it():
    lines = text(game("hold", players=2, queue="OIIIIII"), viewers=(0, 1)).splitlines()
    [(top, x)] = [(y, line.index("Next")) for y, line in enumerate(lines) if "Next" in line]
    column = [line[x : x + 4].strip() for line in lines[top:]]
    assert column[:16] == ["Next", *["▄▄▄▄", ""] * 5, "", "", "", "Hold", "██"]


@pytest.mark.parametrize(("mode", "first"), [("marathon", "Score"), ("sprint", "Time")])
def test_the_deciding_figure_comes_first(mode, first):
    assert re.search("Score|Time|Lines", text(game(mode=mode)))[0] == first


def test_undo_is_hinted_only_where_it_works():
    assert "undo" not in screen_text(SPEC, viewers=[0], size=(200, 55))
    assert "undo" in screen_text(SPEC, options={"mode": "practice"}, viewers=[0], size=(200, 55))


def test_key_hints_give_way_to_live_figures():
    start, later = game(), game(SPREAD * 4, at_ms=6000)
    assert "move" in text(start, keys=KEYS)
    assert "move" not in text(start, keys=KEYS, best_figures={"Lines": "1"})
    assert "move" in text(later, keys=KEYS, running=False)
    assert re.search(r"(?s)Pieces/s +2.00.*Keys/piece +1.67", text(later, keys=KEYS))


def test_a_watcher_keeps_the_way_out_and_sees_the_live_figures_too():
    screen = text(game(SPREAD * 4), keys=((("watching", ""), ("leave", "Esc")),))
    assert re.search(r"(?s)leave +Esc.*Pieces/s", screen)


def test_a_split_is_compared_with_the_best():
    board = "/".join([".#########"] * 13)
    simulation = game("cw wall_left hard " * 3, at_ms=900, mode="sprint", queue="III", board=board)
    assert re.search(r"10 +0.90 +-0.35", text(simulation, best_figures={"10 lines": "1.25"}))


def test_strict_practice_shows_the_right_keys():
    simulation = game("cw cw cw left left left hard", mode="practice", finesse="strict", queue="T")
    assert re.search(r"(?s)Try:.*wall left  ,", text(simulation, keys=KEYS))
    assert "turn ccw  Z" in text(simulation, keys=KEYS)


@pytest.mark.parametrize(("mode", "due_ms"), [("marathon", None), ("sprint", 1000)])
def test_only_a_clock_that_matters_asks_for_frames(mode, due_ms):
    assert drawn(game(mode=mode))[1].redraw_ms == due_ms


def test_the_monochrome_well_has_a_ghost_and_dots_in_every_other_column():
    assert "│   ·   ·::::   ·   ·│" in text(game(queue="O"))


def test_the_viewer_is_told_of_each_fault_and_the_input_window_of_each_lock():
    clean, faulty = game("hard", queue="T"), game("left left left hard", at_ms=70, queue="T")
    assert SPEC.fault(clean.game) is None
    assert SPEC.fault(faulty.game) == (70, "step", "Finesse: try wall left")
    assert game("left").irreversible() == game().irreversible() != clean.irreversible()

import re

import pytest

from ttycade import Canvas, View
from ttycade.engine.layout import draw_game, size_needed
from ttycade.engine.simulate import run
from ttycade.graphics.canvas import cells_of, fields_of
from ttycade.graphics.style import contrast, reduced
from ttycade.graphics.text import NARROW, in_ascii
from ttycade.graphics.theme import theme_for
from ttycade.testing import screen_text
from ttycade_games.twenty48 import SPEC, field, tiles

RANKS = range(1, 18)
HINTS = (("move", "WASD"), ("undo", "F1"), ("pause", "F2"))
THEMES = [
    theme_for(),
    theme_for("light"),
    theme_for(colours=8),
    theme_for(colours=0),
    theme_for(colours=0, ascii=True),
]


def every_tile(size):
    values = [str(2 ** (17 - index % 17)) for index in range(size * size)]
    values[1] = values[2]
    return "/".join(",".join(values[row * size :][:size]) for row in range(size))


def drawn(game, size=(80, 24), **view):
    canvas, view = Canvas(*size), View(keys=(HINTS,) * 6, **view)
    draw_game(SPEC, game, canvas, view)
    return canvas, view


def test_a_narrow_pane():
    options = {"board": "0,2,2/0,128,0/0,0,131072"}
    assert screen_text(SPEC, options=options, size=(32, 20)).strip("\n").splitlines() == [
        " Player 1             Goal 2048",
        " Score 0        Moves 0  Best -",
        "",
        "            ┌─────┐  ┌─────┐",
        "     ·      │  2  │  │  2  │",
        "            └─────┘  └─────┘",
        "",
        "",
        "     ·        128      ·",
        "",
        "",
        "",
        "     ·        ·      131072",
    ]


@pytest.mark.parametrize("players", [1, 2])
@pytest.mark.parametrize("size", range(3, 9))
def test_every_size_fits_at_every_instant_of_a_move(size, players):
    game = run(SPEC, 0, players, {"board": every_tile(size)}, [(0, 0, "left")], None).game
    width, height = size_needed(SPEC, game, viewers := tuple(range(players)))
    assert width <= 40 * players and height <= 24
    for window in ((width, height), (80, 24), (160, 48)):
        for now_ms, theme in zip((0, 40, 80, 500, 80), THEMES, strict=True):
            canvas, _ = drawn(game, window, now_ms=now_ms, theme=theme, viewers=viewers)
            text = "".join(canvas.lines())
            assert not canvas.sheet.clipped
            assert text.count("Score") == len(fields_of(canvas)) == players
            assert all(text.count(key) == players for _, key in HINTS)
            assert NARROW.fullmatch(text) and "?" not in map(in_ascii, set(text))


@pytest.mark.parametrize("size", range(3, 9))
def test_every_tile_is_written_in_full_alone_at_80_by_24(size):
    board = every_tile(size)
    words = screen_text(SPEC, options={"board": board}).replace("│", " ").split()
    assert set(re.split("[,/]", board)) <= set(words)


def test_tiles_too_narrow_for_their_number_shorten_it():
    assert [tiles.label_of(rank, 4) for rank in (13, 14, 17, 20)] == ["8192", "16k", "131k", "1M"]


@pytest.mark.parametrize("theme", THEMES[:3])
def test_numbers_are_legible_and_tiles_that_follow_each_other_differ(theme):
    styles = [reduced(tiles.style_of(rank, theme), theme.colours) for rank in RANKS]
    assert min(contrast(style.fg, style.bg) for style in styles) >= 4.5
    distinct = len(RANKS) if theme.colours == 256 else len(tiles.BASIC_COLOURS)
    assert len({style.bg for style in styles[:distinct]}) == distinct


def test_a_move_slides_pops_and_then_rests():
    game = run(
        SPEC, 0, 1, {"board": "0,0,0,0/0,8,0,8/0,0,0,0/0,0,0,0"}, [(0, 0, "left")], None
    ).game
    frames, now_ms = [], 0
    while now_ms is not None:
        canvas, view = drawn(game, now_ms=now_ms)
        assert cells_of(canvas) not in frames
        frames.append(cells_of(canvas))
        now_ms = view.redraw_ms
    assert len(frames) == field.SLIDE_FRAMES + 2
    canvas, view = drawn(game, effects=False)
    assert (cells_of(canvas), view.redraw_ms) == (frames[-1], None)


def test_with_undo_on_a_dead_end_says_so():
    options = {"board": "8,16,0/32,64,128/8,16,32", "undo": "on"}
    assert "No moves" not in screen_text(SPEC, options=options)
    for size in ((80, 24), (40, 24)):
        text = screen_text(SPEC, options=options, inputs=[(0, 0, "right")], size=size)
        assert "No moves: undo?" in text


def test_two_grids_stay_level_when_only_one_seat_has_keys():
    canvas = Canvas(160, 48)
    draw_game(SPEC, run(SPEC, 0, 2, {}, [], None).game, canvas, View(keys=(HINTS, ())))
    assert [line.count("Score") for line in canvas.lines() if "Score" in line] == [2]


def test_a_number_is_large_on_a_large_tile():
    game = run(SPEC, 0, 1, {"board": "0,0,0,0/0,2048,0,0/0,0,0,0/0,0,0,0"}, [], None).game
    at_80, at_200 = (
        [line.strip() for line in fields_of(drawn(game, size)[0])[0].lines() if line]
        for size in ((80, 24), (200, 55))
    )
    assert at_80 == ["▝▜▐▜▐▐▐▜", "▐▀▐▐▝▜▐▜", "▝▀▝▀ ▝▝▀"]
    assert at_200 == [
        "███ ███ █ █ ███",
        "  █ █ █ █ █ █ █".strip(),
        "███ █ █ ███ ███",
        "█   █ █   █ █ █",
        "███ ███   █ ███",
    ]


@pytest.mark.parametrize(("size", "tile"), [((46, 19), 7), ((80, 22), 10), ((200, 55), 23)])
def test_the_tiles_grow_with_the_window(size, tile):
    canvas, _ = drawn(run(SPEC, 0, 1, {}, [], None).game, size)
    assert fields_of(canvas)[0].width == 4 * tile + 6 and not canvas.sheet.clipped


@pytest.mark.parametrize("size", [3, 4, 5])
def test_a_race_of_six_fits_80x24_with_the_own_grid_large(size):
    canvas, _ = drawn(run(SPEC, 0, 6, {"size": size}, [], None).game, viewers=(4,))
    *others, own = sorted(field.width * field.height for field in fields_of(canvas))
    assert len(others) == 5 and own > 2 * max(others)

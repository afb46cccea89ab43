from datetime import datetime

import pytest

from ttycade import Canvas, View
from ttycade.engine.layout import draw_game, size_needed
from ttycade.engine.simulate import run
from ttycade.graphics.canvas import cells_of, fields_of, sheet_of
from ttycade.graphics.style import reduced
from ttycade.graphics.theme import theme_for
from ttycade.testing import screen_text
from ttycade_games.snake import SPEC

SET_UPS = [(1, "solo"), (2, "solo"), (2, "duel")]


def drawn(players=1, mode="solo", options=None, size=(80, 24), **view):
    game = run(SPEC, 1, players, {"mode": mode, **(options or {})}, (), 0).game
    canvas = Canvas(*size)
    draw_game(SPEC, game, canvas, View(**view))
    return game, canvas


@pytest.mark.parametrize(("players", "mode"), SET_UPS)
def test_every_default_fits_80x24_with_long_names_and_many_keys(players, mode):
    keys = (("move", "W A S D"), ("pause", "Space")) * 4
    names = ("Wolfeschlegelsteinhausen", "山田太郎山田太郎山田太郎")
    game, canvas = drawn(players, mode, names=names, keys=(keys, keys))
    width, height = size_needed(SPEC, game)
    assert width <= 80 and height <= 24
    text = "\n".join(canvas.lines())
    for word in ("Score", "Length", "Normal", "W A S D", "Wolfesc"):
        assert word in text
    assert text.count("Score") == players


def test_the_field_in_monochrome():
    options = {"mode": "duel", "size": "6x3", "body": "1,1/1,0/0,0", "body2": "4,2/5,2"}
    lines = screen_text("snake", players=2, options={**options, "food": "3,0"}).splitlines()
    top = next(y for y, line in enumerate(lines) if "┌" in line)
    left = lines[top].index("┌")
    assert [line[left : left + 14] for line in lines[top : top + 5]] == [
        "┌────────────┐",
        "│[][]  @@    │",
        "│  \\/        │",
        "│        <:()│",
        "└────────────┘",
    ]


@pytest.mark.parametrize(("players", "mode"), SET_UPS)
def test_the_clock_and_the_ornament_go_with_the_effects(players, mode):
    def lines(now_ms, effects):
        return drawn(players, mode, now_ms=now_ms, effects=effects)[1].lines()

    text = "\n".join(lines(61_000, True))
    assert "00:01:01" in text and "2000-01-01" in text
    assert lines(0, True) != lines(500, True)
    assert lines(0, False) == lines(61_500, False)


def test_the_clock_turns_only_when_a_frame_is_due():
    after_a_pause = datetime(2000, 1, 1, microsecond=700_000)
    seconds = [View(now_ms=ms, _started=after_a_pause).clock.second for ms in (0, 999, 1000)]
    assert seconds == [0, 0, 1]


@pytest.mark.parametrize("colours", [256, 8, 0])
def test_everything_on_the_field_has_its_own_look(colours):
    game, canvas = drawn(2, "duel", {"difficulty": "hard"}, theme=theme_for(colours=colours))
    left, right = game.facts()
    places = [*left["body"][:2], *right["body"][:2], left["food"], left["walls"][0], [0, 11]]
    rows = cells_of(fields_of(canvas)[0])
    looks = {
        tuple((glyph, reduced(style, colours)) for glyph, style in rows[y][2 * x : 2 * x + 2])
        for x, y in places
    }
    assert len(looks) == len(places)


def test_a_long_snake_takes_no_more_drawing_than_a_short_one():
    path = [f"{31 - x if y % 2 else x},{y}" for y in range(20) for x in range(32)]
    short, long = (drawn(options={"body": "/".join(path[:n])})[1] for n in (3, 640))
    assert len(sheet_of(long).layers) == len(sheet_of(short).layers)

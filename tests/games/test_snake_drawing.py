from datetime import UTC, datetime

import pytest

from ttycade import Canvas, View
from ttycade.engine.layout import draw_game, size_needed
from ttycade.engine.simulate import run
from ttycade.graphics.canvas import cells_of, fields_of
from ttycade.graphics.style import reduced
from ttycade.graphics.theme import theme_for
from ttycade.testing import screen_text
from ttycade_games.snake import SPEC

SET_UPS = [(1, "solo"), (2, "solo"), (2, "duel")]
NEW_SET_UPS = [(1, "levels"), (2, "arena"), (6, "arena"), (6, "solo")]
THEMES = [theme_for(), theme_for(colours=8), theme_for(colours=0), theme_for(colours=0, ascii=True)]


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
    for word in ("Score", "Length", "W A S D", "Wolfesc"):
        assert word in text
    assert text.count("Score") == players


def test_the_field_in_monochrome():
    options = {"mode": "duel", "size": "16x3", "body": "1,1/1,0/0,0", "body2": "4,2/5,2"}
    lines = screen_text(
        "snake", players=2, options={**options, "food": "3,0"}, size=(48, 24)
    ).splitlines()
    top = next(y for y, line in enumerate(lines) if "┌" in line)
    left = lines[top].index("┌")
    assert [line[left : left + 34] for line in lines[top : top + 5]] == [
        "┌────────────────────────────────┐",
        "│[][]  @@                        │",
        "│  \\/                            │",
        "│        <:()                    │",
        "└────────────────────────────────┘",
    ]


@pytest.mark.parametrize(("players", "mode"), [(1, "solo"), (2, "duel"), (6, "arena")])
def test_the_clock_and_the_ornament_go_with_the_effects(players, mode):
    def lines(now_ms, effects):
        return drawn(players, mode, now_ms=now_ms, effects=effects)[1].lines()

    text = "\n".join(lines(61_000, True))
    assert "00:01:01" in text and "2000-01-01" in text
    assert lines(0, True) != lines(500, True)
    assert lines(0, False) == lines(61_500, False)


def test_the_clock_names_a_zone_that_may_not_be_the_viewers():
    _, canvas = drawn(started=datetime(2030, 5, 6, 7, 8, 9, tzinfo=UTC))
    time, date = (line.rstrip() for line in canvas.lines()[21:23])
    assert time.endswith(" 07:08:09 UTC") and date.endswith(" 2030-05-06")


def test_the_clock_turns_only_when_a_frame_is_due():
    after_a_pause = datetime(2000, 1, 1, microsecond=700_000)
    seconds = [View(now_ms=ms, started=after_a_pause).clock.second for ms in (0, 999, 1000)]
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
    assert len(long.sheet.layers) == len(short.sheet.layers)


@pytest.mark.parametrize(("players", "mode"), SET_UPS + NEW_SET_UPS)
def test_no_frame_is_asked_for_between_steps(players, mode):
    view = View(now_ms=5050)
    draw_game(SPEC, drawn(players, mode)[0], Canvas(80, 24), view)
    assert view.redraw_ms is None


@pytest.mark.parametrize(("players", "mode"), [(1, "solo"), (1, "levels"), (6, "arena")])
@pytest.mark.parametrize(
    ("size", "cell"), [((46, 19), 1), ((80, 22), 2), ((80, 23), 2), ((80, 24), 2), ((200, 55), 4)]
)
def test_the_field_is_as_large_as_the_window_allows(players, mode, size, cell):
    for theme in THEMES:
        game, canvas = drawn(players, mode, size=size, theme=theme, viewers=(0,))
        (field,) = fields_of(canvas)
        assert (field.width, field.height) == (32 * cell, 11 * cell)
        assert "Score" in "".join(canvas.lines()) and canvas.sheet.overflow is None
    width, height = size_needed(SPEC, game)
    assert width <= 46 and height <= 19


def test_a_race_of_six_fits_80x24_with_the_own_field_large():
    _, canvas = drawn(6, viewers=(2,))
    widths = [field.width for field in fields_of(canvas)]
    assert len(widths) == 6 and max(widths) == 36 and widths.count(36) == 1
    assert all(f"Player {seat}" in "".join(canvas.lines()) for seat in range(1, 7))


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize("size", [(46, 19), (80, 24)])
def test_in_an_arena_a_snake_looks_different_to_its_own_player(theme, size):
    def snakes(viewer):
        game, canvas = drawn(6, "arena", size=size, theme=theme, viewers=(viewer,), now_ms=5000)
        rows = cells_of(fields_of(canvas)[0])
        cell = len(rows[0]) // 32
        bodies = [[rows[y * cell // 2][x * cell] for x, y in s["body"]] for s in game.facts()]
        return [tuple((glyph, reduced(style, theme.colours)) for glyph, style in b) for b in bodies]

    first, fourth = snakes(0), snakes(3)
    assert [seat for seat in range(6) if first[seat] != fourth[seat]] == [0, 3]
    assert len(set(first)) == 6


def test_an_arena_starts_with_a_tag_on_the_own_snake():
    lines = drawn(3, "arena", viewers=(1,), theme=theme_for(colours=0))[1].lines()
    (y,) = [y for y, line in enumerate(lines) if "YOU" in line]
    assert lines[y + 1].index("<:2222") < lines[y].index("YOU") < 64
    assert "YOU" not in "".join(drawn(3, "arena", viewers=(1,), now_ms=2000)[1].lines())


@pytest.mark.parametrize("field", ["6x2", "9x30", "18x20", "33x21", "100x60"])
@pytest.mark.parametrize(("players", "mode"), [(1, "solo"), (3, "solo"), (2, "arena")])
def test_a_pane_stays_inside_every_size_that_it_declares(players, mode, field):
    pane = run(SPEC, 1, players, {"mode": mode, "size": field}, (), 0).game.panes()[0]
    least = SPEC.size(pane)
    sizes = SPEC.sizes(pane) if players == 3 else [(least[0] + n, least[1] + n) for n in range(40)]
    for size in sizes:
        canvas = Canvas(*size)
        SPEC.draw(pane, canvas, View())
        assert canvas.sheet.overflow is None, size


def test_a_racer_who_forfeited_is_shown_to_have_left():
    game, canvas = drawn(3)[0], Canvas(200, 55)
    game.forfeit(0, 1)
    draw_game(SPEC, game, canvas, View())
    assert "".join(canvas.lines()).count("Left the race") == 1

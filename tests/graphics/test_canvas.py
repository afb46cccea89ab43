import pytest

from ttycade import Canvas, Style
from ttycade.graphics import text
from ttycade.graphics.canvas import fields_of, has_clickable, hit_test, mark_clickable
from ttycade.graphics.style import BLACK, WHITE, contrast, reduced
from ttycade.graphics.theme import COLOURS, theme_for
from ttycade.graphics.view import View
from ttycade.widgets.page import wrapped


def test_frames_alignment_and_tables():
    canvas = Canvas(14, 5)
    canvas.frame(0, 0, 14, 5)
    canvas.text(7, 0, "Hi", align="centre")
    canvas.region(1, 1, 12, 2).table(
        [("Score", "12"), ("A long label", "3456"), ("x", "y")], theme_for()
    )
    canvas.text(13, 3, "end", align="right")
    assert canvas.lines() == [
        "┌─────Hi─────┐",
        "│Score     12│",
        "│A long… 3456│",
        "│         end│",
        "└────────────┘",
    ]
    assert not canvas.sheet.clipped


def test_a_region_cuts_off_what_leaves_it_even_half_a_wide_glyph():
    canvas = Canvas(8, 1)
    canvas.text(0, 0, "........")
    canvas.region(2, 0, 4, 1).text(-1, 0, "漢字文")
    assert canvas.lines() == [".. 字 .."] and canvas.sheet.clipped


@pytest.mark.parametrize("part", [Canvas.region, Canvas.field])
def test_a_region_that_sticks_out_is_cut_and_not_moved(part):
    canvas = Canvas(6, 3)
    part(canvas, -2, 0, 10, 1).text(0, 0, "0123456789")
    part(canvas.region(1, 1, 4, 1).region(-1, -1, 9, 2), -1, 1, 10, 1).text(0, 0, "0123456789")
    wide = part(canvas, 2, 2, 6, 5)
    wide.text(wide.width, 0, "abcd", align="right")
    assert canvas.lines() == ["234567", " 2345", "  abcd"]
    shown = [field.lines() for field in fields_of(canvas)]
    assert shown == ([["234567"], ["2345"], ["abcd"]] if part is Canvas.field else [])


@pytest.mark.parametrize(("x", "line"), [(0, "01234"), (5, "34567"), (9, "56789"), (99, "56789")])
def test_a_camera_follows_a_point_as_far_as_the_edge_of_the_world(x, line):
    canvas = Canvas(5, 3)
    canvas.camera(10, 1, x, 0).text(0, 0, "0123456789")
    assert canvas.lines() == ["", line, ""] and canvas.sheet.overflow is None


def test_only_what_leaves_the_whole_canvas_is_an_overflow():
    canvas = Canvas(6, 2)
    canvas.region(0, 0, 6, 1).text(0, 0, "a long name")
    assert canvas.sheet.overflow is None
    canvas.centred(6, 2).text(4, 1, "Score")
    canvas.region(0, 2, 1, 1)
    assert canvas.sheet.overflow == (4, 1, 5, 1)


def test_a_click_finds_the_topmost_mark_also_in_a_stamp_that_is_reused():
    def rows(canvas):
        for y in range(2):
            mark_clickable(canvas.region(0, y, 4, 1), f"row {y}")

    for _ in range(2):
        canvas = Canvas(8, 4)
        assert not has_clickable(canvas)
        canvas.region(0, 0, 5, 4).stamp(2, 1, 4, 2, rows)
        mark_clickable(canvas.region(0, 1, 3, 1), None)
        hits = [hit_test(canvas, x, y) for x, y in ((3, 1), (4, 2), (2, 1), (5, 2))]
        assert has_clickable(canvas) and hits == [("row 0", 1, 0), ("row 1", 2, 0), None, None]


def test_covering_half_of_a_wide_glyph_wipes_out_the_other_half():
    canvas = Canvas(6, 1)
    canvas.text(0, 0, "漢字文")
    canvas.text(1, 0, "ab")
    assert canvas.lines() == [" ab 文"]


def test_a_stamp_is_drawn_once_for_equal_arguments_and_is_transparent():
    calls = []

    def dot(canvas, x):
        calls.append(x)
        canvas.text(x, 0, "o")

    canvas = Canvas(4, 3)
    canvas.text(0, 0, "....")
    for y, x in enumerate((1, 1, 2)):
        canvas.stamp(0, y, 4, 1, dot, x)
    assert (canvas.lines(), calls) == ([".o..", " o", "  o"], [1, 2])


@pytest.mark.parametrize(
    "hostile", ["\x1b[2J", "\x07", "\r\n", "\x9b31m", "\u202e", "\u0301", "\ud800"]
)
def test_control_characters_never_reach_a_cell(hostile):
    canvas = Canvas(20, 1)
    canvas.text(0, 0, hostile)
    assert (
        canvas.lines()[0].startswith("?")
        and canvas.lines()[0].isascii()
        and canvas.lines()[0].isprintable()
    )


@pytest.mark.parametrize("name", ["Zoë", "Zoe\u0308", "王小明", "👩‍🚀 ace", "🇳🇿", "王" * 9])
def test_any_name_fills_exactly_its_columns(name):
    assert [text.width(text.padded(name, columns)) for columns in range(12)] == list(range(12))


def test_wrapping_counts_columns_and_breaks_long_words():
    assert wrapped(["one two three", "漢字漢字漢"], 7) == [
        "one two",
        "three",
        "漢字漢",
        "字漢",
    ]


def test_text_on_any_colour_is_legible():
    assert min(contrast(Style.on(colour).fg, colour) for colour in range(256)) >= 4.5


@pytest.mark.parametrize("name", ["auto", "colour-blind"])
@pytest.mark.parametrize(("light", "paper"), [(False, BLACK), (True, WHITE)])
def test_coloured_text_is_legible_on_its_background(name, light, paper):
    theme = theme_for(name, light_terminal=light)
    assert min(contrast(theme.ink(colour).fg, paper) for colour in COLOURS) >= 4.5


@pytest.mark.parametrize("colours", [8, 0])
def test_a_filled_cell_stays_visible_with_fewer_colours(colours):
    for colour in range(16, 256):
        style = reduced(Style.on(colour), colours)
        assert style.reverse or style.bg not in (None, 0, style.fg)


def test_an_effect_asks_for_its_next_frame_and_no_more():
    view = View(now_ms=1040)
    assert (view.animate(1000, 90, 3), view.redraw_ms) == (1, 1060)
    for idle in (
        View(now_ms=1090),
        View(now_ms=1040, effects=False),
        View(now_ms=1040, running=False),
    ):
        assert (idle.animate(1000, 90, 3), idle.redraw_ms) == (None, None)

"""Whatever the encoder sends, a terminal that is fed it shows the canvas."""

import io

import blessed
import pyte
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.screens import Emulator
from ttycade import Canvas, Style
from ttycade.graphics.canvas import cells_of
from ttycade.graphics.style import reduced
from ttycade.graphics.text import in_ascii
from ttycade.terminal.capabilities import capabilities_of
from ttycade.terminal.encoder import Encoder

WIDTH, HEIGHT = 24, 6
BASIC = ["black", "red", "green", "brown", "blue", "magenta", "cyan", "white"]
KINDS = ["xterm-256color", "tmux-256color", "xterm-kitty", "linux", "screen", "vt100", "unheard-of"]

colours = st.sampled_from([None, None, 1, 0, 33, 203, 244])
styles = st.builds(Style, colours, colours, st.booleans(), st.sampled_from([False, False, True]))
texts = st.text("ab   ─█漢字é", max_size=14) | st.integers(1, WIDTH).map(" ".__mul__)
strokes = st.tuples(st.integers(-2, WIDTH), st.integers(0, HEIGHT - 1), texts, styles)


def colour_name(colour):
    return (
        "default"
        if colour is None
        else BASIC[colour]
        if colour < 8
        else pyte.graphics.FG_BG_256[colour]
    )


def visible(glyph, fg, bg, bold, reverse):
    return (glyph, bg) if glyph == " " and not reverse else (glyph, fg, bg, bold, reverse)


def assert_shows(emulator, canvas, depth, ascii):
    for y, row in enumerate(cells_of(canvas)):
        for x, (glyph, style) in enumerate(row):
            fg, bg, bold, reverse = reduced(style, depth)
            wanted = visible(
                in_ascii(glyph) if ascii else glyph, colour_name(fg), colour_name(bg), bold, reverse
            )
            cell = emulator.screen.buffer[y][x]
            assert visible(cell.data, cell.fg, cell.bg, cell.bold, cell.reverse) == wanted, (x, y)


def canvas_of(drawn, size=(WIDTH, HEIGHT)):
    canvas = Canvas(*size)
    for stroke in drawn:
        canvas.text(*stroke)
    return canvas


@pytest.mark.parametrize("kind", KINDS)
@given(pool=st.lists(strokes, min_size=4, max_size=12), ascii=st.booleans(), data=st.data())
def test_the_screen_equals_the_canvas_after_every_frame(kind, pool, ascii, data):
    capabilities = capabilities_of(kind)
    encoder, emulator = Encoder(capabilities), Emulator(WIDTH, HEIGHT)
    # Frames share strokes, in any order, as a game's frames do.
    for drawn in data.draw(
        st.lists(st.lists(st.sampled_from(pool), max_size=10), min_size=3, max_size=6)
    ):
        canvas = canvas_of(drawn)
        emulator.feed(frame := encoder.encode(canvas, capabilities.colours, ascii))
        assert frame.isascii() or not ascii
        assert_shows(emulator, canvas, capabilities.colours, ascii)
        assert encoder.encode(canvas_of(drawn), capabilities.colours, ascii) == b""


def second_frame(first, second, kind="xterm-256color", size=(WIDTH, HEIGHT), **options):
    encoder = Encoder(capabilities_of(kind), **options)
    encoder.encode(canvas_of(first, size))
    return encoder.encode(canvas_of(second, size))


def test_one_changed_cell_costs_a_step_back_and_a_letter():
    assert second_frame([(3, 2, "abc")], [(3, 2, "abd")]) == b"\bd"


def test_a_colour_is_set_once_a_frame():
    red, blue = Style(bg=203), Style(bg=33)
    frame = second_frame([], [(0, y, "  ", blue if y % 2 else red) for y in range(HEIGHT)])
    assert frame.count(b"48;5;") == 2


def test_coloured_blanks_are_erased_only_where_erasing_keeps_the_colour():
    bar = [(0, 0, " " * 12, Style(bg=33))]
    assert second_frame([], bar).endswith(b"\x1b[12X")
    for kind in ("screen-256color", "screen.xterm-256color"):
        assert second_frame([], bar, kind).endswith(b" " * 12)


def test_the_last_cell_is_left_alone_where_writing_it_would_scroll():
    corner = [(WIDTH - 2, HEIGHT - 1, "yz")]
    assert second_frame([], corner).endswith(b"yz")
    assert second_frame([], corner, "ansi").endswith(b"y")


def test_newlines_move_the_cursor_only_on_a_raw_terminal():
    column = [(5, y, "x") for y in range(3)]
    assert b"\n" in second_frame([], column) and b"\n" not in second_frame([], column, raw=False)


def test_only_a_large_frame_is_synchronised():
    full = [(0, y, "x" * 80) for y in range(24)]
    assert second_frame([], full, size=(80, 24)).startswith(b"\x1b[?2026h")
    assert b"2026" not in second_frame([], full[:2], size=(80, 24))


def test_the_environment_of_the_process_does_not_decide_what_a_terminal_can_do(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("COLORTERM", "truecolor")
    capabilities = capabilities_of("vt102")
    assert (capabilities.colours, capabilities.sequence("cup", 1, 2)) == (0, "\x1b[2;3H")


@pytest.mark.parametrize("term", ["", "../../etc", "__init__", "x" * 999, "\x1b[2J", "a.b-"])
def test_a_strange_term_is_taken_for_an_xterm_with_eight_colours(term):
    capabilities = capabilities_of(term)
    assert (capabilities.colours, capabilities.sequence("cup", 1, 2)) == (8, "\x1b[2;3H")


@pytest.mark.parametrize("kind", KINDS[:-1])
@pytest.mark.parametrize(
    "name", ["cup", "cuf", "cub", "cud", "cuu", "hpa", "vpa", "ech", "setaf", "setab"]
)
def test_sequences_are_what_blessed_makes(kind, name):
    template = getattr(blessed.Terminal(kind, io.StringIO(), force_styling=True), name)
    for numbers in [(0, 9), (23, 119)] if name == "cup" else [(0,), (9,), (15,), (16,), (119,)]:
        assert capabilities_of(kind).sequence(name, *numbers) == (template and template(*numbers))

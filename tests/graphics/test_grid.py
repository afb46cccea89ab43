import pytest

from ttycade import Canvas, Grid, Style
from ttycade.graphics.canvas import GRID, cells_of, fields_of, hit_test
from ttycade.graphics.diff import Screen
from ttycade.graphics.theme import theme_for

COLOUR, MONO, ASCII = theme_for(), theme_for(colours=0), theme_for(colours=0, ascii=True)
RED, BLUE = COLOUR.fill("red").bg, COLOUR.fill("blue").bg


def look(value, theme, cell_width):
    return {"r": theme.block("red"), "b": theme.block("blue"), "@": ("@@", theme.text)}.get(value)


def drawn(rows, size, theme=MONO, **how):
    canvas = Canvas(*size)
    grid = Grid(canvas, len(rows[0]), len(rows), theme, **how)
    grid.draw(rows, look)
    return canvas, grid


@pytest.mark.parametrize(
    ("size", "cell"),
    [((10, 10), 1), ((19, 40), 1), ((20, 20), 2), ((80, 39), 2), ((40, 40), 4), ((200, 99), 6)],
)
def test_the_largest_square_cell_that_fits_is_chosen(size, cell):
    canvas, grid = drawn(["." * 10] * 20, size)
    (field,) = fields_of(canvas)
    assert (grid.cell_width, field.width, field.height) == (cell, 10 * cell, 10 * cell)
    assert not canvas.sheet.clipped


def test_the_margins_are_centred_with_the_grid():
    canvas, grid = drawn(["r@"], (14, 3), margins=(1, 0, 7, 0))
    assert (grid.x, grid.y, canvas.lines()) == (2, 1, ["", "  []@@", ""])


def test_text_is_centred_in_a_large_cell_and_its_style_fills_it():
    canvas, grid = drawn([".."], (12, 3))
    grid.put(0, 0, "3", Style(bg=RED))
    grid.put(1, 0, "ab\ncd\nmuch too wide")
    grid.put(2, 0, "off")
    assert canvas.lines() == ["        ab", "  3     cd", "      much t"]
    assert {cell.style.bg for row in cells_of(canvas) for cell in row[:6]} == {RED}


def test_two_pixels_share_a_character_and_keep_their_colours():
    canvas, grid = drawn(["r.rr.", ".br.."], (5, 1), COLOUR)
    grid.put(3, 1, *COLOUR.block("blue"))
    assert [tuple(cell) for cell in cells_of(canvas)[0]] == [
        ("▀", Style(RED)),
        ("▄", Style(BLUE)),
        ("█", Style(RED)),
        ("▀", Style(RED, BLUE)),
        (" ", Style()),
    ]


@pytest.mark.parametrize(("theme", "lines"), [(MONO, ["▀▄█@@", "▀"]), (ASCII, ['",#@@', '"'])])
def test_without_colour_pixels_keep_their_shapes(theme, lines):
    canvas, _ = drawn(["r.r@r", ".bb.@", "r...."], (5, 2), theme)
    assert canvas.lines() == lines
    assert [cell.style.reverse for cell in cells_of(canvas)[0][3:]] == [False, True]


def test_without_colour_a_letter_can_say_which_half_it_is_in():
    canvas = Canvas(3, 1)
    grid = Grid(canvas, 3, 2, MONO)
    for x, y, text in ((0, 0, "*o"), (1, 1, "*o"), (2, 0, "漢")):
        grid.put(x, y, text)
    assert canvas.lines() == ["*o?"]


@pytest.mark.parametrize("size", [(8, 4), (16, 8), (32, 16)])
def test_only_the_rows_that_changed_are_looked_at_again(size):
    seen = []

    def spy(value, theme, cell_width):
        seen.append(value)
        return look(value, theme, cell_width)

    screen, rows = Screen(*size), ["r" * count + "." * (8 - count) for count in range(8)]
    for first in (rows[0], "b......."):
        seen.clear()
        canvas = Canvas(*size)
        Grid(canvas, 8, 8, COLOUR).draw([first, *rows[1:]], spy)
        changes = screen.update(canvas)
    assert len(seen) <= 16 and {(y, x) for y, x, _ in changes} <= {(0, 0), (1, 0)}
    assert [row[: size[0]] for row in screen.rows] == cells_of(canvas)


@pytest.mark.parametrize("size", [(6, 2), (15, 5), (40, 9)])
def test_a_click_finds_the_cell_that_was_drawn_there(size):
    canvas, grid = drawn(["...", "..r"], size, clickable=True)
    for y, row in enumerate(cells_of(canvas)):
        for x, cell in enumerate(row):
            assert (hit_test(canvas, x, y) == (GRID, 2, 1)) == (cell.style.bg is not None)
    assert hit_test(canvas, grid.x - 1, grid.y) is None


def test_a_scrolled_grid_is_clicked_by_its_own_cells():
    canvas = Canvas(10, 3)
    grid = Grid(canvas.camera(100, 50, 41, 30), 50, 50, MONO, clickable=True)
    grid.put(20, 30, "me")
    assert canvas.lines() == ["", "    me", ""]
    assert hit_test(canvas, 4, 1) == (GRID, 20, 30)

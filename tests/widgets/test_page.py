from ttycade import Canvas, Style
from ttycade.graphics.canvas import cells_of
from ttycade.graphics.theme import theme_for
from ttycade.widgets.page import box


def test_a_dialog_leaves_no_half_word_and_no_half_tile():
    canvas = Canvas(30, 9)
    canvas.text(0, 4, "Best Lengthiest   Score:2048 x")
    canvas.fill(9, 0, 4, 3, Style(bg=33))  # its corner is under the dialog
    canvas.fill(0, 0, 4, 3, Style(bg=33))
    box(canvas, 4, 1, "", theme_for())
    assert canvas.lines()[4] == "Best      │        │         x"
    coloured = {x for row in cells_of(canvas) for x, one in enumerate(row) if one.style.bg}
    assert coloured == {0, 1, 2, 3}

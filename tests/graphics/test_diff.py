"""The changes that the diff finds, against painting every frame cell by cell."""

from hypothesis import given
from hypothesis import strategies as st

from ttycade import Canvas
from ttycade.graphics.diff import Screen
from ttycade.graphics.text import glyphs

WIDTH, HEIGHT, STAMP = 16, 4, (10, 3)
strokes = st.tuples(st.sampled_from([0, 0, 1, 2]), st.integers(0, 2), st.text("ab漢", max_size=4))


def draw(canvas, drawn):
    for stroke in drawn:
        canvas.text(*stroke)


def painted(stamps):
    rows = [[" "] * (WIDTH + 1) for _ in range(HEIGHT)]
    for left, top, drawn in stamps:
        for x, y, text in drawn:
            row, start, run = rows[top + y], left + x, glyphs(text)
            if run and not row[start]:
                row[start - 1] = " "
            row[start : start + len(run)] = run
            if run and not row[start + len(run)]:
                row[start + len(run)] = " "
    return rows


@given(pool=st.lists(strokes, min_size=3, max_size=6), data=st.data())
def test_stamps_that_share_rows_and_overlap_are_shown_exactly(pool, data):
    drawings = st.lists(st.sampled_from(pool), max_size=3).map(tuple)
    stamps = st.tuples(st.sampled_from([0, 1, 6]), st.integers(0, 1), drawings)
    screen, shown = Screen(WIDTH, HEIGHT), painted([])
    for frame in data.draw(st.lists(st.lists(stamps, min_size=2, max_size=3), min_size=4)):
        canvas = Canvas(WIDTH, HEIGHT)
        for left, top, drawn in frame:
            canvas.stamp(left, top, *STAMP, draw, drawn)
        for y, x, cells in screen.update(canvas):
            shown[y][x : x + len(cells)] = [cell.glyph for cell in cells]
        assert shown == painted(frame)

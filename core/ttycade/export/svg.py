"""A still of a game, in which text stays text."""

from collections.abc import Iterator
from html import escape
from itertools import groupby

from ttycade.config.settings import Settings
from ttycade.engine import keymaps
from ttycade.engine.resolve import keyboard_seats, mode_named
from ttycade.export.cells import CELL_HEIGHT, CELL_WIDTH, PAPER, SHAPES, colours
from ttycade.gameplay.drawing import base_view
from ttycade.graphics.canvas import Canvas, cells_of
from ttycade.graphics.text import Cell
from ttycade.graphics.theme import theme_for
from ttycade.replay.timeline import Timeline
from ttycade.viewer.replay_view import ReplayView

MARGIN = 12
_NOT_IN_XML = str.maketrans("\ufffe\uffff", "??")  # the canvas holds no others


def still(timeline: Timeline, size: tuple[int, int], at_ms: int) -> str:
    """The game as it was played, with the default keys beside it."""
    header, spec, view = timeline.replay.header, timeline.spec, ReplayView(timeline, Settings())
    people, mode = header.bots.count(None), mode_named(spec, header.setup.mode)
    here = people if people <= keyboard_seats(spec, mode) else 0
    keys = keymaps.default_hints(spec, mode, timeline.simulation.setup, here)
    view.base = base_view(Settings(), header.names, keys)
    timeline.seek(at_ms)
    canvas = Canvas(*size)
    view.draw_game(canvas, theme_for(), running=False)
    width, height = size[0] * CELL_WIDTH + 2 * MARGIN, size[1] * CELL_HEIGHT + 2 * MARGIN
    body = (part for y, row in enumerate(cells_of(canvas)) for part in _row(row, y * CELL_HEIGHT))
    return "\n".join(
        (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="{-MARGIN} {-MARGIN} {width} {height}" font-size="16.6" '
            'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" '
            'shape-rendering="crispEdges" xml:space="preserve">',
            _rectangle(-MARGIN, -MARGIN, width, height, PAPER),
            *body,
            "</svg>\n",
        )
    )


def _row(row: list[Cell], top: int) -> Iterator[str]:
    x = 0
    for paper, run in groupby(colours(style)[1] for _, style in row):
        width = len(list(run)) * CELL_WIDTH
        if paper != PAPER:
            yield _rectangle(x, top, width, CELL_HEIGHT, paper)
        x += width
    for column, (glyph, style) in enumerate(row):
        for left, down, width, height in SHAPES.get(glyph, ()):
            yield _rectangle(
                column * CELL_WIDTH + left, top + down, width, height, colours(style)[0]
            )
    for start, stop in _phrases(row):
        style, text = row[start][1], "".join(glyph for glyph, _ in row[start:stop])
        text = escape(text.translate(_NOT_IN_XML))
        bold = ' font-weight="bold"' if style.bold else ""
        yield (
            f'<text x="{start * CELL_WIDTH}" y="{top + 15}" fill="{colours(style)[0]}"{bold} '
            f'textLength="{(stop - start) * CELL_WIDTH}">{text}</text>'
        )


def _phrases(row: list[Cell]) -> list[tuple[int, int]]:
    """Stretches of text in one style, which may have single spaces inside."""
    phrases: list[tuple[int, int]] = []
    for x, (glyph, style) in enumerate(row):
        if glyph == " " or glyph in SHAPES:
            continue
        start, stop = phrases[-1] if phrases else (x, -2)
        if row[start][1] == style and (stop == x or (stop == x - 1 and row[stop][0] == " ")):
            phrases[-1] = start, x + 1
        else:
            phrases.append((x, x + 1))
    return phrases


def _rectangle(x: int, y: int, width: int, height: int, colour: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{colour}"/>'

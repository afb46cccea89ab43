"""A well on the screen, with a panel each side of it or, in a narrow pane, just one."""

from ttycade import Canvas, Style, Theme, View
from ttycade_games.tetris import panels
from ttycade_games.tetris.sprites import draw_ghost, draw_piece, draw_stack
from ttycade_games.tetris.well import Well

PANEL, NARROW_PANEL = 16, 12
FLASH_MS, WORDS_MS = 120, 1200
FLASH = Style(reverse=True)


def size(well: Well) -> tuple[int, int]:
    rows = well.height + well.spawn_rows
    return 2 * well.stack.width + 4 + NARROW_PANEL, max(23, rows)


def draw(well: Well, canvas: Canvas, view: View) -> None:
    width, rows = 2 * well.stack.width + 2, well.height + well.spawn_rows
    # The modern well is open above its spawn rows. A tall one loses its lid and floor if it must.
    floor = int(canvas.height > rows + (not well.spawn_rows))
    lid = floor and not well.spawn_rows
    height = max(23, lid + rows + floor)
    if canvas.width >= width + 2 * (PANEL + 2):
        area = canvas.centred(width + 2 * (PANEL + 2), height)
        left = PANEL + 2
        panels.draw_left(well, area.region(0, 0, PANEL, height), view)
        panels.draw_right(well, area.region(left + width + 2, 0, PANEL, height), view)
    else:
        panel = min(PANEL - 2, canvas.width - width - 2)
        area, left = canvas.centred(width + 2 + panel, height), 1
        panels.draw_narrow(well, area.region(width + 2, 0, panel, height), view)
    top = height - floor - rows
    walls = top + well.spawn_rows - lid
    area.stamp(left, walls, width, height - walls, _draw_walls, lid, floor, view.theme)
    if meter := min(well.garbage.rows, well.height):
        area.fill(left - 1, top + rows - meter, 1, meter, view.theme.fill("red"))
    _draw_field(well, area.field(left + 1, top, width - 2, rows), view)


def _draw_walls(canvas: Canvas, lid: int, floor: int, theme: Theme) -> None:
    for y in range(canvas.height):
        canvas.text(0, y, "│", theme.border)
        canvas.text(canvas.width - 1, y, "│", theme.border)
    line = "─" * (canvas.width - 2)
    if lid:
        canvas.text(0, 0, f"┌{line}┐", theme.border)
    if floor:
        canvas.text(0, canvas.height - 1, f"└{line}┘", theme.border)


def _draw_field(well: Well, field: Canvas, view: View) -> None:
    theme, rows = view.theme, tuple(well.stack.rows[: field.height])
    field.stamp(0, 0, field.width, field.height, draw_stack, rows, theme)
    if cleared := well.cleared:
        if view.animate(cleared.at_ms, FLASH_MS) is not None:
            for y in cleared.heights:
                if y < field.height:
                    field.fill(0, field.height - 1 - y, field.width, 1, FLASH)
        if (words := cleared.clear.words()) and view.animate(cleared.at_ms, WORDS_MS) is not None:
            for y, line in enumerate(words, 5):
                field.text(field.width // 2, y, line, theme.accent, "centre")
    if shape := well.shape:
        places = [(draw_piece, well.y)]
        if view.ghost:
            places.insert(0, (draw_ghost, well.stack.landing(shape, well.x, well.y)))
        for sprite, y in places:
            shown = min(shape.height, field.height - y)  # a piece may turn above the top
            if shown > 0:
                box = 2 * well.x, field.height - y - shown, 2 * shape.width, shown
                field.stamp(*box, sprite, shape.kind, shape.facing, well.colour, theme)

"""A pit on the screen, with a panel beside it or, in a narrow pane, a line above and below."""

from ttycade import Canvas, Theme, View
from ttycade_games.snake import panels, sprites
from ttycade_games.snake.game import Duel, Solo
from ttycade_games.snake.pit import Pit

PANEL, PANEL_ROWS = 14, 22  # with the gap before it
ROOMY_PANEL = 18
NARROW = 38  # the least width that holds the lines above and below


def size(pane: Solo | Duel) -> tuple[int, int]:
    width, height = _framed(pane.pit)
    if isinstance(pane, Solo) and pane.racing:
        return max(width, NARROW), height + 2
    return width + PANEL, max(height, PANEL_ROWS)


def draw(pane: Solo | Duel, canvas: Canvas, view: View) -> None:
    pit = pane.pit
    width, height = _framed(pit)
    panel, rows = min(canvas.width - width, ROOMY_PANEL), max(height, PANEL_ROWS)
    if panel >= PANEL and canvas.height >= rows:
        area, gap = canvas.centred(width + panel, rows), 1 + (panel > PANEL)
        _draw_pit(pit, area.region(0, (rows - height) // 2, width, height), view)
        draw_panel = panels.draw_duel if isinstance(pane, Duel) else panels.draw_solo
        draw_panel(pit, area.region(width + gap, 0, panel - gap, rows), view)
    else:
        area = canvas.centred(max(width, NARROW), height + 2)
        _draw_pit(pit, area.centred(width, height), view)
        panels.draw_narrow(pit, area, view)


def _framed(pit: Pit) -> tuple[int, int]:
    return 2 * pit.field.width + 2, pit.field.height + 2


def _draw_pit(pit: Pit, box: Canvas, view: View) -> None:
    theme = view.theme
    if pit.field.wrap:
        box.stamp(0, 0, box.width, box.height, _draw_open_frame, theme)
    else:
        box.frame(0, 0, box.width, box.height, theme.border)
    field = box.field(1, 1, box.width - 2, box.height - 2)
    for y, row in enumerate(pit.field.rows):
        field.stamp(0, y, field.width, 1, sprites.draw_row, row, theme)
    if pit.food:
        field.text(2 * pit.food[0], pit.food[1], *sprites.food(theme))
    for snake in pit.snakes:
        x, y = snake.body[0]
        field.text(2 * x, y, *sprites.head(snake.mark, snake.heading, snake.alive, theme))


def _draw_open_frame(canvas: Canvas, theme: Theme) -> None:
    """Dots, for a border that can be crossed."""
    line = "· " * (canvas.width // 2 - 1)
    canvas.text(0, 0, f"┌{line}┐", theme.border)
    for y in range(1, canvas.height - 1):
        canvas.text(0, y, "·", theme.border)
        canvas.text(canvas.width - 1, y, "·", theme.border)
    canvas.text(0, canvas.height - 1, f"└{line}┘", theme.border)

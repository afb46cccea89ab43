"""What stands beside the pit: names, figures, keys, the clock and the ornament."""

from ttycade import Canvas, Theme, View
from ttycade_games.snake import sprites
from ttycade_games.snake.pit import Pit, Snake

KEY_ROWS, DUEL_KEY_ROWS = 8, 3
POINTS_MS, TWINKLE_MS = 600, 500
STARS = "·+*+··"
STAR_PHASES = (0, 4, 2)
ORNAMENT = 2 * len(STAR_PHASES) - 1


def draw_solo(pit: Pit, panel: Canvas, view: View) -> None:
    theme, snake, width = view.theme, pit.snakes[0], panel.width
    _draw_name(panel.region(0, 0, width, 1), view.names[view.seat], theme)
    panel.text(0, 1, pit.difficulty.capitalize(), theme.accent)
    _draw_points(pit, snake, panel.region(0, 2, width, 1), view)
    panel.region(0, 3, width, 3).table((*_figures(snake), ("Best", view.best)), theme)
    panel.region(0, 8, width, KEY_ROWS).table(view.keys[view.seat], theme)
    _draw_foot(panel, view)


def draw_duel(pit: Pit, panel: Canvas, view: View) -> None:
    theme, width = view.theme, panel.width
    panel.text(0, 0, f"{pit.difficulty.capitalize()} duel", theme.accent)
    for seat, snake in enumerate(pit.snakes):
        top = 2 + 8 * seat
        _draw_points(pit, snake, panel.region(0, top - 1, width, 1), view)
        panel.text(0, top, *sprites.block(snake.mark, theme))
        _draw_name(panel.region(3, top, width - 3, 1), view.names[seat], theme)
        panel.region(0, top + 1, width, 2).table(_figures(snake), theme)
        panel.region(0, top + 4, width, DUEL_KEY_ROWS).table(view.keys[seat], theme)
    _draw_foot(panel, view)


def draw_narrow(pit: Pit, area: Canvas, view: View) -> None:
    """On the rows above and below the frame, and on the frame itself."""
    theme, snake, width, bottom = view.theme, pit.snakes[0], area.width, area.height - 1
    figures = (("Length", f"{len(snake.body):<3}"), ("Score", f"{snake.score:<5}"))
    left = width - _line_width(figures)
    _draw_name(area.region(1, 0, left - 2, 1), view.names[view.seat], theme)
    area.stamp(left, 0, width - left, 1, _draw_line, figures, theme)
    area.stamp(1, bottom, width - 2, 1, _draw_line, view.keys[view.seat], theme)
    if 2 * pit.field.width + 2 < width:
        return  # the frame is too short to write on
    area.text(2, 1, f" {pit.difficulty.capitalize()} ", theme.accent)
    if view.effects:
        view.beat(1000)
        area.text(width - 2, bottom - 1, f" {view.clock:%Y-%m-%d %H:%M:%S} ", theme.muted, "right")
        area.fill(2, bottom - 1, ORNAMENT + 2, 1)
        _draw_ornament(area, 3, bottom - 1, view)


def _figures(snake: Snake) -> tuple[tuple[str, str], ...]:
    return ("Score", str(snake.score)), ("Length", str(len(snake.body)))


def _draw_name(line: Canvas, name: str, theme: Theme) -> None:
    line.text(0, 0, name, theme.strong)  # a region of its own cuts a long name short


def _draw_points(pit: Pit, snake: Snake, line: Canvas, view: View) -> None:
    if snake.meals and view.animate(snake.ate_ms, POINTS_MS) is not None:
        line.text(line.width, 0, f"+{pit.points}", view.theme.ink("yellow"), "right")


def _draw_foot(panel: Canvas, view: View) -> None:
    if view.effects:
        view.beat(1000)
        _draw_ornament(panel, 0, panel.height - 4, view)
        panel.text(0, panel.height - 3, f"{view.clock:%H:%M:%S}", view.theme.text)
        panel.text(0, panel.height - 2, f"{view.clock:%Y-%m-%d}", view.theme.muted)


def _draw_ornament(canvas: Canvas, x: int, y: int, view: View) -> None:
    beat = view.beat(TWINKLE_MS)
    stars = " ".join([STARS[(beat + phase) % len(STARS)] for phase in STAR_PHASES])
    canvas.text(x, y, stars, view.theme.ink("yellow"))


def _line_width(pairs: tuple[tuple[str, str], ...]) -> int:
    return len("  ".join(map(" ".join, pairs)))


def _draw_line(canvas: Canvas, pairs: tuple[tuple[str, str], ...], theme: Theme) -> None:
    """Labels and values in a row, as many as fit."""
    x = 0
    for label, value in pairs:
        width = _line_width(((label, value),))
        if x + width <= canvas.width:
            canvas.region(x, 0, width, 1).table(((label, value),), theme)
            x += width + 2

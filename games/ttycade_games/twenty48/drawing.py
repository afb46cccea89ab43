"""A pane: the grid with a panel beside it or, in a narrow pane, figures above and keys below."""

from ttycade import Canvas, View
from ttycade_games.twenty48 import field
from ttycade_games.twenty48.layout import (
    FOOTER_ROWS,
    HEADER_ROWS,
    PANEL_GAP,
    PANEL_HEIGHT,
    PANEL_WIDTH,
    STACKED_WIDTH,
    fitted,
)
from ttycade_games.twenty48.puzzle import Puzzle

KEY_ROWS, KEY_COLUMNS = 8, 13


def draw(puzzle: Puzzle, canvas: Canvas, view: View) -> None:
    tiling, has_panel = fitted(puzzle.size, canvas.width, canvas.height)
    columns, rows = tiling.extent(puzzle.size)
    if has_panel:
        area = canvas.centred(columns + PANEL_GAP + PANEL_WIDTH, max(rows, PANEL_HEIGHT))
        left, top = 0, (area.height - rows) // 2
        _draw_panel(puzzle, area.region(columns + PANEL_GAP, 0, PANEL_WIDTH, area.height), view)
    else:
        area = canvas.centred(max(columns, STACKED_WIDTH), HEADER_ROWS + rows + FOOTER_ROWS)
        left, top = (area.width - columns) // 2, HEADER_ROWS
        _draw_header(puzzle, area, view)
        _draw_footer(puzzle, area.region(0, top + rows, area.width, FOOTER_ROWS), view)
        if view.seat == 0 and puzzle.racing and canvas.width == columns + 1:
            # Two grids that nearly touch would read as one.
            for y in range(canvas.height):
                canvas.text(columns, y, "│", view.theme.border)
    field.draw(puzzle, area.field(left, top, columns, rows), tiling, view)


def _draw_panel(puzzle: Puzzle, panel: Canvas, view: View) -> None:
    theme, keys = view.theme, _keys(puzzle, view)[:KEY_ROWS]
    panel.stamp(0, 0, panel.width, 1, Canvas.text, 0, 0, view.names[view.seat], theme.strong)
    panel.text(0, 1, f"{puzzle.mode.capitalize()} {puzzle.size}×{puzzle.size}", theme.muted)
    goal = [("Goal", str(puzzle.goal))] if puzzle.goal else []
    panel.region(0, 3, panel.width, 4).table([*_figures(puzzle, view), *goal], theme)
    panel.text(0, 8, _notice(puzzle), theme.accent)
    panel.region(0, panel.height - len(keys), panel.width, len(keys)).table(keys, theme)


def _draw_header(puzzle: Puzzle, area: Canvas, view: View) -> None:
    theme = view.theme
    goal = f"Goal {puzzle.goal}" if puzzle.goal else "Endless"
    name = view.names[view.seat]
    area.stamp(0, 0, area.width - len(goal) - 1, 1, Canvas.text, 0, 0, name, theme.strong)
    area.text(area.width, 0, goal, theme.muted, "right")
    score, moves, best = _figures(puzzle, view)
    for y, style in enumerate((theme.muted, theme.text)):
        area.text(0, 1 + y, score[y], style)
        area.text(area.width // 2, 1 + y, moves[y], style, "centre")
        area.text(area.width, 1 + y, best[y], style, "right")


def _draw_footer(puzzle: Puzzle, footer: Canvas, view: View) -> None:
    footer.text(footer.width // 2, 0, _notice(puzzle), view.theme.accent, "centre")
    keys = _keys(puzzle, view)[:KEY_ROWS]
    rows = (len(keys) + 1) // 2
    for x, hints in ((0, keys[:rows]), (footer.width - KEY_COLUMNS, keys[rows:])):
        footer.region(x, 1, KEY_COLUMNS, rows).table(hints, view.theme)


def _figures(puzzle: Puzzle, view: View) -> tuple[tuple[str, str], ...]:
    return ("Score", str(puzzle.score)), ("Moves", str(puzzle.moves)), ("Best", view.best)


def _keys(puzzle: Puzzle, view: View) -> list[tuple[str, str]]:
    return [row for row in view.keys[view.seat] if puzzle.can_undo or row[0] != "undo"]


def _notice(puzzle: Puzzle) -> str:
    if puzzle.stuck:
        return "No moves: undo?" if not puzzle.over else "No moves left"
    return "Goal made!" if puzzle.won else ""

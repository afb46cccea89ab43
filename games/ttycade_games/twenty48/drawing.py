"""A pane: the grid with a panel beside it or, in a narrow pane, figures above and keys below."""

from collections.abc import Sequence

from ttycade import Canvas, View
from ttycade_games import big_digits
from ttycade_games.twenty48 import field, layout
from ttycade_games.twenty48.puzzle import Puzzle

KEY_ROWS = 8


def draw(puzzle: Puzzle, canvas: Canvas, view: View) -> None:
    tiling, arrangement = layout.fitted(puzzle.size, canvas.width, canvas.height)
    columns, rows = tiling.extent(puzzle.size)
    if arrangement == "panel":
        area = canvas.centred(
            columns + layout.PANEL_GAP + tiling.panel_width, max(rows, layout.PANEL_HEIGHT)
        )
        left, top = 0, (area.height - rows) // 2
        panel = area.region(columns + layout.PANEL_GAP, 0, tiling.panel_width, area.height)
        _draw_panel(puzzle, panel, view)
    elif arrangement == "stacked":
        height = min(canvas.height, layout.HEADER_ROWS + rows + layout.FOOTER_ROWS + 1)
        area = canvas.centred(max(columns, layout.STACKED_WIDTH), height)
        left, top = (area.width - columns) // 2, layout.HEADER_ROWS
        _draw_header(puzzle, area, view)
        footer = area.region(0, top + rows, area.width, height - top - rows)
        _draw_keys(footer, view.keys[view.seat], view)
    else:
        area = canvas.centred(max(columns, layout.SMALL_WIDTH), 1 + rows)
        left, top = (area.width - columns) // 2, 1
        _draw_name(area, "out" if puzzle.over and not puzzle.won else str(puzzle.score), view)
    field.draw(puzzle, area.field(left, top, columns, rows), tiling, view)


def _draw_panel(puzzle: Puzzle, panel: Canvas, view: View) -> None:
    theme, keys, width = view.theme, view.keys[view.seat][:KEY_ROWS], panel.width
    _draw_name(panel, "", view)
    panel.text(0, 1, f"{puzzle.mode.capitalize()} {puzzle.size}×{puzzle.size}", theme.muted)
    y = big_digits.draw_score(panel, 3, puzzle.score, theme)
    goal = [("Goal", str(puzzle.goal))] if puzzle.goal else []
    figures = [("Moves", str(puzzle.moves)), ("Best", view.best), *goal]
    panel.region(0, y, width, len(figures)).table(figures, theme)
    panel.text(0, y + 4, _notice(puzzle), theme.accent)
    panel.region(0, panel.height - len(keys), width, len(keys)).table(keys, theme)


def _draw_header(puzzle: Puzzle, area: Canvas, view: View) -> None:
    theme, moves, score = view.theme, f"Moves {puzzle.moves}", f"Score {puzzle.score}"
    _draw_name(area, _notice(puzzle) or (f"Goal {puzzle.goal}" if puzzle.goal else "Endless"), view)
    area.text(0, 1, score, theme.accent)
    both = f"{moves}  Best {view.best}"
    has_best = not puzzle.racing and len(score) + len(both) < area.width
    area.text(area.width, 1, both if has_best else moves, theme.muted, "right")


def _draw_name(area: Canvas, note: str, view: View) -> None:
    """On the top line, cut short by the note at its right."""
    line = area.region(0, 0, area.width - len(note) - 1, 1)
    line.text(0, 0, view.names[view.seat], view.theme.strong)
    area.text(area.width, 0, note, view.theme.text, "right")


def _draw_keys(footer: Canvas, keys: Sequence[tuple[str, str]], view: View) -> None:
    """On the last line if they fit it; otherwise on more, as many as fit."""
    lines: list[list[tuple[str, str]]] = [[]]
    for hint in keys:
        if len("  ".join(map(" ".join, [*lines[-1], hint]))) > footer.width:
            lines.append([])
        lines[-1].append(hint)
    for y, line in enumerate(lines[: footer.height], max(0, footer.height - len(lines))):
        x = 0
        for label, key in line:
            footer.text(x, y, key, view.theme.text)
            footer.text(x + len(key) + 1, y, label, view.theme.muted)
            x += len(key) + len(label) + 3


def _notice(puzzle: Puzzle) -> str:
    if puzzle.stuck:
        return "No moves: undo?" if not puzzle.over else "No moves left"
    return "Goal made!" if puzzle.won else ""

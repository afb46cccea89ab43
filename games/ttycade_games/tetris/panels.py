"""What stands beside the well: hold, the figures and the keys on the left, and the queue."""

from textwrap import wrap

from ttycade import Canvas, Theme, View
from ttycade_games import big_digits
from ttycade_games.tetris import readings, sprites
from ttycade_games.tetris.finesse import Effort
from ttycade_games.tetris.layout import SHORT_PANEL_ROWS, Layout
from ttycade_games.tetris.pieces import SHAPES, Piece
from ttycade_games.tetris.puzzles import PUZZLES
from ttycade_games.tetris.readings import Pairs, Splits, Standing
from ttycade_games.tetris.stack import GARBAGE
from ttycade_games.tetris.training import PuzzleWell
from ttycade_games.tetris.well import Well

Slot = tuple[str, Piece | None]
"""A label, and the piece under it."""

TIP_COLUMNS = 12
HINTED_PIECES = 10
FEW_HINTS = 2  # as a watcher has. So few stay, above the live figures
HOLD_UNDER_QUEUE_Y = 16
BIG_COLON, BIG_ROWS = ("▄", "▄", " "), 3
SPLIT_COLUMNS, LEAD_COLUMNS = 15, 7
EFFORT_LABELS = ("Pieces/s", "Keys/piece", "Faults", "Attack/min")
SHORT_EFFORT_LABELS = ("PPS", "KPP", "Faults", "APM")
LESSER_HINTS = ("flip", "down", "pause", "wall")  # left out first, in a short panel


def draw(well: Well, canvas: Canvas, layout: Layout, view: View) -> None:
    """Each panel is one stamp, so that a frame in which only the piece moved costs little."""
    theme, hold = view.theme, ("Hold", _held(well)) if well.can_hold else None
    if layout.queue:
        puzzle = well.name if isinstance(well, PuzzleWell) else ""
        title = puzzle or ("" if well.opponents else well.mode)
        queue, under = tuple(well.queue[: well.previews]), hold if _is_cramped(layout) else None
        canvas.stamp(*layout.queue, _draw_queue, layout, title, queue, under, theme)
        slot = None if under else hold
    else:
        slot = "Next", well.queue[0]
    if layout.figures:
        # The effort is that of the last lock, so that it changes only when the stack does.
        hints = _hints(well, view)
        live = None
        if len(hints) <= FEW_HINTS:
            live = well.effort(well.locked_ms), readings.splits(well, view)
        contents = slot, readings.standing(well, view), hints, live
        canvas.stamp(*layout.figures, _draw_figures, layout, *contents, theme)
        canvas.text(*layout.figures[:2], view.names[view.seat], theme.strong)


def _is_cramped(layout: Layout) -> bool:
    """Then previews are small, and hold moves away from the queue of the pane to the left."""
    return layout.queue is not None and layout.queue[2] < 4 * layout.cell


def _held(well: Well) -> Piece | None:
    """A hold that cannot be used again yet is grey."""
    return well.hold._replace(colour=GARBAGE) if well.hold and well.hold_used else well.hold


def _hints(well: Well, view: View) -> Pairs:
    """They show in a pause, and at the start until the player has a best of their own."""
    is_new = well.pieces < HINTED_PIECES and not view.best_figures
    hints, are_wanted = view.keys[view.seat], not well.over and (is_new or not view.running)
    return hints if are_wanted or len(hints) <= FEW_HINTS else ()


def _draw_figures(
    panel: Canvas,
    layout: Layout,
    slot: Slot | None,
    standing: Standing,
    hints: Pairs,
    live: tuple[Effort, Splits] | None,
    theme: Theme,
) -> None:
    width, cell, airy = panel.width, layout.cell, panel.height >= SHORT_PANEL_ROWS
    y = 1 + (airy and cell > 1)
    if slot:
        rows = 1 + (4 if standing.mode == "classic" else 2) * cell // 2  # there, an I may stand
        panel.stamp(0, y, width, rows, _draw_slot, *slot, cell, theme)
        y += rows + (max(1, cell // 2) if airy else 0)

    first, *others = standing.rows()
    rows = 2 + BIG_ROWS if cell > 2 else 2
    panel.stamp(0, y, width, rows, _draw_deciding, *first, theme)
    y += rows
    for row in _fitted(tuple(others), width)[: panel.height - y]:
        panel.stamp(0, y, width, 1, _draw_row, row, theme)
        y += 1
    y += airy
    if hints and y < panel.height:
        panel.stamp(0, y, width, panel.height - y, _draw_hints, hints, theme)
        y += len(hints) + 1
    if live and y < panel.height:
        panel.stamp(0, y, width, panel.height - y, _draw_live, *live, theme)


def _draw_row(canvas: Canvas, row: tuple[str, str], theme: Theme) -> None:
    canvas.text(0, 0, row[0], theme.muted)
    canvas.text(canvas.width, 0, row[1], theme.text, "right")


def _draw_hints(canvas: Canvas, hints: Pairs, theme: Theme) -> None:
    shown = dict(hints)
    for label in LESSER_HINTS:
        if len(shown) > canvas.height:
            shown.pop(label, None)
    canvas.table(tuple(shown.items()), theme)


def _draw_live(canvas: Canvas, effort: Effort, splits: Splits, theme: Theme) -> None:
    labels = EFFORT_LABELS if canvas.width >= SPLIT_COLUMNS else SHORT_EFFORT_LABELS
    rows = list(zip(labels, effort.figures().values(), strict=True))
    for y, row in enumerate(rows[: canvas.height]):
        canvas.stamp(0, y, canvas.width, 1, _draw_row, row, theme)
    top = len(rows) + 1
    for y, (label, time, best) in enumerate(splits[top - canvas.height :], top):
        if y < canvas.height:
            canvas.stamp(0, y, canvas.width, 1, _draw_split, label, time, best, theme)


def _fitted(figures: Pairs, width: int) -> Pairs:
    """A value that is too long to stand beside its label goes under it."""
    rows: list[tuple[str, str]] = []
    for label, value in figures:
        rows += [(label, value)] if len(label) + len(value) < width else [(label, ""), ("", value)]
    return tuple(rows)


def _draw_slot(canvas: Canvas, label: str, piece: Piece | None, cell: int, theme: Theme) -> None:
    canvas.text(0, 0, label, theme.muted)
    if piece:
        _draw_waiting(canvas, 1, piece, cell, theme)


def _draw_deciding(canvas: Canvas, label: str, value: str, theme: Theme) -> None:
    canvas.text(0, 0, label, theme.strong)
    marks = [big_digits.lines(int(mark)) if mark.isdigit() else BIG_COLON for mark in value]
    big = [" ".join(parts) for parts in zip(*marks, strict=True)]
    fits = canvas.height > BIG_ROWS and len(big[0]) <= canvas.width
    if fits and not theme.ascii and "/" not in value:
        for y, line in enumerate(big, 1):
            canvas.text(0, y, line, theme.accent._replace(bold=False))
    else:
        y = 0 if len(label) + len(value) < canvas.width else 1
        canvas.text(canvas.width, y, value, theme.accent, "right")


def _draw_split(canvas: Canvas, label: str, time: str, best: str | None, theme: Theme) -> None:
    canvas.text(0, 0, label.split()[0], theme.muted)
    if best:
        lead = float(time) - float(best)
        ink = theme.ink("red" if lead > 0 else "green")
        canvas.text(canvas.width, 0, f"{lead:+.2f}", ink, "right")
    if not best or canvas.width >= SPLIT_COLUMNS:
        canvas.text(canvas.width - (LEAD_COLUMNS if best else 0), 0, time, theme.text, "right")


def _draw_queue(
    canvas: Canvas,
    layout: Layout,
    title: str,
    queue: tuple[Piece, ...],
    hold: Slot | None,
    theme: Theme,
) -> None:
    cell = 1 if _is_cramped(layout) else layout.cell
    y, step = 1 + (canvas.height >= SHORT_PANEL_ROWS and layout.cell > 1), (3 * cell + 1) // 2
    if len(title) <= canvas.width:
        canvas.text(0, 0, title.capitalize(), theme.strong)
    canvas.text(0, y, "Next", theme.muted)
    for index, piece in enumerate(queue):
        _draw_waiting(canvas, y + 1 + step * index, piece, cell, theme)
    if hold:
        canvas.stamp(0, HOLD_UNDER_QUEUE_Y, canvas.width, 2, _draw_slot, *hold, cell, theme)
    if title in PUZZLES and canvas.width >= TIP_COLUMNS:
        for row, line in enumerate(wrap(PUZZLES[title].tip, canvas.width), y + 2 + 3 * step):
            canvas.text(0, row, line, theme.text)


def _draw_waiting(canvas: Canvas, y: int, piece: Piece, cell: int, theme: Theme) -> None:
    shape, sprite = SHAPES[piece.kind][piece.facing], sprites.solid(piece.colour, theme, cell)
    box = 0, y, shape.width * cell, (shape.height * cell + 1) // 2
    canvas.stamp(*box, sprites.draw_piece, piece.kind, piece.facing, sprite, cell, theme)

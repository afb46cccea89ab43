"""What stands beside the well: next, hold, the figures and the keys."""

from ttycade import Canvas, Theme, View
from ttycade_games.tetris.modern import ULTRA_MS, ModernWell
from ttycade_games.tetris.pieces import SHAPES
from ttycade_games.tetris.sprites import draw_piece, draw_small
from ttycade_games.tetris.stack import GARBAGE
from ttycade_games.tetris.well import Piece, Well

KEY_ROWS = 10


def draw_left(well: Well, panel: Canvas, view: View) -> None:
    theme, width = view.theme, panel.width
    panel.stamp(
        0, 0, width, 6, _draw_hold, view.names[view.seat], well.can_hold, _held(well), theme
    )
    figures = (*_figures(well, view), ("Best", view.best))
    panel.region(0, 7 if well.can_hold else 2, width, 5).table(figures, theme)
    panel.region(0, 13, width, KEY_ROWS).table(view.keys[view.seat], theme)


def draw_right(well: Well, panel: Canvas, view: View) -> None:
    queue = tuple(well.queue[: well.previews])
    panel.stamp(0, 0, panel.width, panel.height, _draw_queue, well.mode, queue, view.theme)


def draw_narrow(well: Well, panel: Canvas, view: View) -> None:
    theme, width, queue = view.theme, panel.width, tuple(well.queue[: well.previews])
    name = view.names[view.seat]
    panel.stamp(0, 0, width, 8, _draw_compact, name, queue, well.can_hold, _held(well), theme)
    panel.region(0, 9, width, 4).table(_figures(well, view), theme)
    panel.region(0, 14, width, KEY_ROWS - 1).table(view.keys[view.seat], theme)


def _held(well: Well) -> Piece | None:
    """A hold that cannot be used again yet is grey."""
    return well.hold._replace(colour=GARBAGE) if well.hold and well.hold_used else well.hold


def _figures(well: Well, view: View) -> tuple[tuple[str, str], ...]:
    seconds = view.beat(1000)
    if well.mode == "ultra":
        seconds = max(0, ULTRA_MS // 1000 - seconds)
    digging = isinstance(well, ModernWell) and well.mode == "dig"
    count = well.dug if isinstance(well, ModernWell) and digging else well.lines
    return (
        ("Score", str(well.score)),
        ("Level", str(well.level)),
        ("Dug" if digging else "Lines", f"{count}/{well.goal}" if well.goal else str(count)),
        ("Time", f"{seconds // 60}:{seconds % 60:02}"),
    )


def _draw_hold(canvas: Canvas, name: str, can_hold: bool, held: Piece | None, theme: Theme) -> None:
    canvas.text(0, 0, name, theme.strong)
    if can_hold:
        canvas.text(0, 2, "Hold", theme.muted)
    if held:
        _draw_waiting(canvas, 4, held, theme)


def _draw_queue(canvas: Canvas, mode: str, queue: tuple[Piece, ...], theme: Theme) -> None:
    canvas.text(0, 0, mode.capitalize(), theme.strong)
    canvas.text(0, 2, "Next", theme.muted)
    for index, piece in enumerate(queue):
        _draw_waiting(canvas, 4 + 3 * index, piece, theme)


def _draw_compact(
    canvas: Canvas,
    name: str,
    queue: tuple[Piece, ...],
    can_hold: bool,
    held: Piece | None,
    theme: Theme,
) -> None:
    canvas.text(0, 0, name, theme.strong)
    canvas.text(0, 1, "Next", theme.muted)
    _draw_waiting(canvas, 2 if can_hold else 3, queue[0], theme)
    for index, piece in enumerate(queue[1:]):
        x, y = 5 * (index % 2), 5 + 2 * (index // 2)
        canvas.stamp(x, y, 4, 1, draw_small, piece.kind, piece.colour, theme)
    if can_hold:
        canvas.text(canvas.width, 1, "Hold", theme.muted, "right")
    if held:
        canvas.stamp(canvas.width - 4, 3, 4, 1, draw_small, held.kind, held.colour, theme)


def _draw_waiting(canvas: Canvas, y: int, piece: Piece, theme: Theme) -> None:
    canvas.stamp(0, y, 8, SHAPES[piece.kind][piece.facing].height, draw_piece, *piece, theme)

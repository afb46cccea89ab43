"""A well on the screen: its walls, its stack, the falling piece, and words over them."""

from collections.abc import Callable
from textwrap import wrap

from ttycade import Canvas, Grid, Style, Theme, View
from ttycade_games import team_colours
from ttycade_games.tetris import panels, sprites
from ttycade_games.tetris.layout import Layout, arrange, outline_of
from ttycade_games.tetris.pieces import Shape
from ttycade_games.tetris.sprites import Sprite
from ttycade_games.tetris.stack import Row
from ttycade_games.tetris.training import PracticeWell
from ttycade_games.tetris.well import Well

Placed = tuple[Shape, int, int, Sprite]
"""A piece, its column and row, and how its cells look."""

FLASH_MS, WORDS_MS = 120, 1200
FLASH = Style(reverse=True)
KEY_HINTS = {  # the label of each action's hint, and which of the two keys there is its own
    "left": ("move", 0),
    "right": ("move", 1),
    "cw": ("turn", 0),
    "ccw": ("turn", 1),
    "wall_left": ("wall", 0),
    "wall_right": ("wall", 1),
}


def draw(well: Well, canvas: Canvas, view: View) -> None:
    one_of_a_crowd = well.opponents > 1 and bool(view.viewers) and view.seat not in view.viewers
    layout = arrange(outline_of(well), canvas.width, canvas.height, not one_of_a_crowd)
    theme = view.theme
    x, y, width, height = layout.field
    name = "" if layout.figures else view.names[view.seat]
    frame = x - 1, y - layout.lid, width + 2, layout.lid + height + layout.floor
    canvas.stamp(*frame, _draw_walls, layout, well.height, name, well.team, theme)
    if layout.figures:
        panels.draw(well, canvas, layout, view)
    if meter := (min(well.garbage.rows, well.height) * layout.cell + 1) // 2:
        canvas.stamp(x - 1, y + height - meter, 1, meter, sprites.draw_meter, theme)

    field = canvas.field(x, y, width, height)
    is_out = well.over and not well.won and well.opponents > 1
    look = sprites.spent_block if is_out else sprites.block
    stack, pieces = tuple(well.stack.rows), _falling_pieces(well, layout, view)
    # Two cells of half a row share a character, so there the pieces cannot be layers of their own.
    merged, layered = (pieces, ()) if layout.cell == 1 else ((), pieces)
    field.stamp(0, 0, width, height, _draw_stack, well.stack.width, stack, look, merged, theme)
    if is_out:
        _write(field, ["OUT"], theme.strong)
    elif layout.figures:
        _draw_news(well, field, layout.cell, view)
    for shape, column, row, sprite in layered:
        if (shown := min(shape.height, layout.rows - row)) > 0:  # it may turn above the top
            cell = layout.cell
            corner = column * cell, height - (row + shown) * cell // 2
            box = *corner, shape.width * cell, shown * cell // 2
            field.stamp(*box, sprites.draw_piece, shape.kind, shape.facing, sprite, cell, theme)
    if name and not layout.floor:
        field.text(0, 0, name, theme.text)
    if well.team and not layout.floor:
        field.text(width, 0, f"T{well.team}", team_colours.badge(well.team, theme), "right")


def _falling_pieces(well: Well, layout: Layout, view: View) -> tuple[Placed, ...]:
    """The ghost, if it is shown, and then the piece."""
    if not (shape := well.shape) or well.over:
        return ()
    piece = shape, well.x, well.y, sprites.solid(well.colour, view.theme, layout.cell)
    # At half a row, only a faded colour can tell a ghost from the stack.
    is_clear = layout.cell > 1 or view.theme.colours >= 256
    if not (view.ghost and layout.figures and is_clear):
        return (piece,)
    floor = well.stack.landing(shape, well.x, well.y)
    return (shape, well.x, floor, sprites.ghost(well.colour, view.theme, layout.cell)), piece


def _draw_stack(
    canvas: Canvas,
    columns: int,
    stack: tuple[Row, ...],
    look: Callable[[str, Theme, int], Sprite | None],
    pieces: tuple[Placed, ...],
    theme: Theme,
) -> None:
    rows = 2 * canvas.height * columns // canvas.width
    grid = Grid(canvas, columns, rows, theme, field=False)
    grid.draw([""] * (rows - len(stack)) + [row.colours for row in reversed(stack[:rows])], look)
    for shape, x, y, sprite in pieces:
        for dx, dy in shape.cells:
            grid.put(x + dx, rows - 1 - y - dy, *sprite)


def _draw_walls(
    canvas: Canvas, layout: Layout, rows: int, name: str, team: int, theme: Theme
) -> None:
    border = theme.ink(team_colours.colour(team)) if team else theme.border
    inside, height = canvas.width - 2, rows * layout.cell // 2
    top = canvas.height - layout.floor - height
    for y in range(top, top + height):
        canvas.text(0, y, "│", border)
        canvas.text(inside + 1, y, "│", border)
    if layout.cell > 1:
        sprites.draw_dots(canvas.region(1, top, inside, height), layout.cell, theme)
    if layout.lid:
        canvas.text(0, 0, f"┌{'─' * inside}┐", border)
    if layout.floor:
        canvas.text(0, canvas.height - 1, f"└{'─' * inside}┘", border)
        plate = canvas.region(0, canvas.height - 1, canvas.width, 1)
        if team:
            _draw_team(plate, name, team, theme)
        else:
            plate.text(canvas.width // 2, 0, name, theme.text, "centre")


def _draw_team(floor: Canvas, name: str, team: int, theme: Theme) -> None:
    """Before the name, in as many letters as there is room for."""
    name, inside = name and f" {name}", floor.width - 2
    badge = next((b for b in (f" Team {team} ", f"T{team}") if len(b + name) <= inside), str(team))
    left = max(1, (floor.width - len(badge + name)) // 2)
    floor.text(left, 0, badge, team_colours.badge(team, theme))
    floor.text(left + len(badge), 0, name, theme.text)


def _draw_news(well: Well, field: Canvas, cell: int, view: View) -> None:
    """The flash and the name of a clear, or the keys for a piece that was sent back."""
    if cleared := well.cleared:
        if view.animate(cleared.at_ms, FLASH_MS) is not None:
            for y in cleared.heights:
                top = (2 * field.height - (y + 1) * cell) // 2
                field.fill(0, top, field.width, max(1, cell // 2), FLASH)
        if (words := cleared.clear.words()) and view.animate(cleared.at_ms, WORDS_MS) is not None:
            _write(field, words, view.theme.accent)
    if isinstance(well, PracticeWell) and well.correction is not None:
        steps = [_with_its_key(action, view) for action in well.correction]
        _write(field, ["Try:", *(steps or ["just drop"])], view.theme.ink("yellow"))


def _with_its_key(action: str, view: View) -> str:
    label, index = KEY_HINTS.get(action, ("", 0))
    keys = dict(view.keys[view.seat]).get(label, "").split()
    name = f"turn {action}" if label == "turn" else action.replace("_", " ")
    return f"{name}  {keys[index]}" if len(keys) == 2 else name


def _write(field: Canvas, sentences: list[str], style: Style) -> None:
    lines = [line for sentence in sentences for line in wrap(sentence, field.width)]
    for y, line in enumerate(lines, field.height // 4):
        field.text(field.width // 2, y, line, style, "centre")

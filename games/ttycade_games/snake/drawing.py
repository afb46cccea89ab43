"""A pit on the screen: as large as fits, with a panel beside it or else captions on its frame."""

from functools import lru_cache

from ttycade import Canvas, Grid, Theme, View
from ttycade_games.snake import panels, sprites
from ttycade_games.snake.field import BODIES, FREE, Field
from ttycade_games.snake.game import Pane, Shared, Solo
from ttycade_games.snake.levels import REST_MS, Levels
from ttycade_games.snake.pit import ArenaPit, Pit

PANEL, ROOMY_PANEL, LARGE_PANEL = 14, 18, 26  # with the gap before it
LEAST_WIDTH, LEAST_MAP_WIDTH = 20, 11  # that hold the captions
CRASH_MS, NAME_TAG_MS = 900, 1500


def size(pane: Pane) -> tuple[int, int]:
    width, height = _framed(pane.pit.field, 1)
    if isinstance(pane, Shared):
        return max(width, panels.LEGEND_WIDTH), height + panels.legend_rows(pane)
    return max(width, LEAST_WIDTH), height


def sizes(pane: Pane) -> list[tuple[int, int]]:
    """A map, for somebody else's pit; then each size of cell, without a panel and with one."""
    field, (least_width, least_height) = pane.pit.field, size(pane)
    map_size = max(LEAST_MAP_WIDTH, (field.width + 1) // 2 + 2), (field.height + 3) // 4 + 2
    found = [map_size, (least_width, least_height)]
    for cell in (2, 4, 6):
        width, height = _framed(field, cell)
        found.append((max(width, least_width), height))
        if isinstance(pane, Shared) or pane.players <= 2:  # a crowd has better uses for the room
            found.append((width + ROOMY_PANEL + 2, max(height, panels.LEAST_ROWS)))
    return found


def draw(pane: Pane, canvas: Canvas, view: View) -> None:
    field = pane.pit.field
    below = panels.legend_rows(pane) if isinstance(pane, Shared) else 0
    margins = _margins(field.width, field.height, canvas.width, canvas.height, below)
    if margins is None:
        if isinstance(pane, Solo):
            _draw_map(pane, canvas, view)
        return
    grid = Grid(canvas, field.width, field.height, view.theme, margins=margins)
    _, lid, right, floor = margins
    width, height = grid.area.width + 2, grid.area.height + lid + min(1, floor)
    left, top = grid.x - 1, grid.y - lid
    canvas.stamp(left, top, width, height, _draw_frame, field.wrap, lid, floor, view.theme)
    look = _look(pane.pit, view)
    _draw_pit(pane, grid, look, view)
    if panel := right - 1:
        gap = 1 + panel // 16 + panel // 24
        rows = min(canvas.height, max(height, panels.LEAST_ROWS))
        area = canvas.region(left + width + gap, (canvas.height - rows) // 2, panel - gap, rows)
        panels.draw_panel(pane, area, look, view)
    else:
        width = max(width, LEAST_WIDTH)
        area = canvas.region((canvas.width - width) // 2, top, width, height)
        panels.draw_captions(pane, area, view)
        if isinstance(pane, Shared):
            width = max(width, panels.LEGEND_WIDTH)
            area = canvas.region((canvas.width - width) // 2, top + height, width, below)
            panels.draw_legend(pane, area, look, view)


def _framed(field: Field, cell: int) -> tuple[int, int]:
    return field.width * cell + 2, (field.height * cell + 1) // 2 + 2


@lru_cache(maxsize=256)
def _margins(
    columns: int, rows: int, width: int, height: int, below: int
) -> tuple[int, int, int, int] | None:
    """The room round the field for its frame and any panel. None if only a map fits."""
    alone = Grid.largest_cell(columns, rows, width - 2, height - 2 - below)
    beside = Grid.largest_cell(columns, rows, width - 2 - PANEL, height - 2)
    lid = floor = 1
    if beside < 2 <= Grid.largest_cell(columns, rows, width - 2 - PANEL, height):
        # Rather than halve the field, let the window's own edges be its lid and floor.
        beside, lid, floor = 2, 0, int(height > rows)
    if beside >= max(1, alone) and height >= panels.LEAST_ROWS:
        roomiest = LARGE_PANEL if beside > 2 else ROOMY_PANEL
        return 1, lid, 1 + min(roomiest, width - 2 - beside * columns), floor
    return (1, 1, 1, 1 + below) if alone and width >= LEAST_WIDTH else None


def _look(pit: Pit, view: View) -> sprites.Look:
    if not isinstance(pit, ArenaPit):
        return sprites.Look()
    teams = tuple([snake.team for snake in pit.snakes])
    own = "".join([BODIES[seat] for seat in view.viewers])
    return sprites.Look(True, own, teams if any(teams) else ())


def _draw_pit(pane: Pane, grid: Grid, look: sprites.Look, view: View) -> None:
    pit, theme, cell = pane.pit, view.theme, grid.cell_width
    grid.draw(pit.field.rows, look)
    if look.arena and view.now_ms < NAME_TAG_MS:
        _draw_name_tags(pit, grid, view)
    for x, y in pit.foods:
        grid.put(x, y, *sprites.food(theme, cell))
    if pit.bonus:
        grid.put(*pit.bonus, *sprites.bonus(theme, cell))
    for snake in pit.snakes:
        x, y = snake.body[0]
        if snake.alive:
            grid.put(x, y, *sprites.head(look, snake.mark, snake.heading, theme, cell))
        elif not look.arena or _shows_crash(pit, snake.died_ms, view):
            grid.put(x, y, *sprites.crash(theme, cell))
    if isinstance(pane, Levels) and view.animate(pane.began_ms, REST_MS // 2) is not None:
        banner = f"  {pane.title}  ", theme.fill("cyan")
        grid.area.text(grid.area.width // 2, grid.area.height // 4, *banner, "centre")


def _shows_crash(pit: Pit, died_ms: int, view: View) -> bool:
    """Where a vanished snake crashed shows briefly, and for good if that ended the game."""
    if pit.over:
        return all(died_ms >= snake.died_ms for snake in pit.snakes)
    return view.effects and view.now_ms < died_ms + CRASH_MS


def _draw_name_tags(pit: Pit, grid: Grid, view: View) -> None:
    """At the start, above each snake that is played at this screen."""
    for seat in view.viewers:
        tag = "YOU" if len(view.viewers) == 1 else view.names[seat]
        x, y = pit.snakes[seat].body[1]
        column = max(0, min(x * grid.cell_width - len(tag) // 2, grid.area.width - len(tag)))
        row = y * grid.cell_width // 2
        grid.area.text(
            column, row - 1 if row else max(1, grid.cell_width // 2), tag, view.theme.strong
        )


def _draw_map(pane: Solo, canvas: Canvas, view: View) -> None:
    """A pixel for every four cells."""
    pit, theme, rows = pane.pit, view.theme, pane.pit.field.rows
    coarse = list(map(_coarse, rows[::2], [*rows[1::2], rows[-1]]))
    box = canvas.centred(len(coarse[0]) + 2, (len(coarse) + 1) // 2 + 2)
    grid = Grid(box, len(coarse[0]), len(coarse), theme, margins=(1, 1, 1, 1))
    box.stamp(0, 0, box.width, box.height, _draw_frame, pit.field.wrap, 1, 1, theme)
    grid.draw(coarse, sprites.Look())
    for x, y in pit.foods:
        grid.put(x // 2, y // 2, *sprites.food(theme, grid.cell_width))
    if not (snake := pit.snakes[0]).alive:
        x, y = snake.body[0]
        grid.put(x // 2, y // 2, *sprites.crash(theme, grid.cell_width))
    panels.draw_map_captions(
        pane, canvas.centred(max(box.width, LEAST_MAP_WIDTH), box.height), view
    )


@lru_cache(maxsize=1024)
def _coarse(upper: str, lower: str) -> str:
    """Two rows as one of half the length. A snake hides a wall."""
    squares = [(upper[x : x + 2] + lower[x : x + 2]).lower() for x in range(0, len(upper), 2)]
    return "".join(max(square.replace(FREE, ""), default=FREE) for square in squares)


def _draw_frame(canvas: Canvas, wrap: bool, lid: int, floor: int, theme: Theme) -> None:
    """A border that can be crossed is dotted."""
    inside = canvas.width - 2
    line, side = (("· " * inside)[:inside], "·") if wrap else ("─" * inside, "│")
    for y in range(lid, canvas.height - bool(floor)):
        canvas.text(0, y, side, theme.border)
        canvas.text(canvas.width - 1, y, side, theme.border)
    if lid:
        canvas.text(0, 0, f"┌{line}┐", theme.border)
    if floor:
        canvas.text(0, canvas.height - 1, f"└{line}┘", theme.border)

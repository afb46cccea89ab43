"""A game on a canvas: drawing its panes, and finding the cell under a click."""

import copy
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ttycade.engine.arrangement import Panes, Size, arrange
from ttycade.engine.contract import panes_of, size_of, takes
from ttycade.engine.game import Game
from ttycade.engine.spec import GameSpec
from ttycade.engine.versus import Board
from ttycade.errors import blaming
from ttycade.graphics.canvas import GRID, Box, Canvas, hit_test
from ttycade.graphics.text import shortened
from ttycade.graphics.view import View


class _GridOf(NamedTuple):
    """A clickable grid whose clicks are this seat's inputs."""

    seat: int


def size_needed(spec: GameSpec, game: Game, viewers: Sequence[int] = ()) -> Size:
    """The least canvas for someone who plays these seats."""
    with blaming(spec.id):
        panes = _measured(spec, panes_of(spec, game), viewers)
    width, height = panes.least
    if len(panes.own + panes.others) > 2:  # the others give way
        return width * max(1, len(panes.own)), height
    return width * len(panes.own) + panes.sizes[0][0] * len(panes.others), height


def draw_game(spec: GameSpec, game: Game, canvas: Canvas, view: View) -> None:
    with blaming(spec.id):
        draw_panes(spec, game.panes(), canvas, view)


def draw_panes(spec: GameSpec, panes: Sequence[object], canvas: Canvas, view: View) -> None:
    with blaming(spec.id):
        if len(panes) == 1:
            view.seat = 0
            whole = canvas.region(0, 0, canvas.width, canvas.height)
            _draw_pane(spec, panes[0], whole, view, view.viewers)
            return
        # Frames are drawn with copies of one view, which share this, so measuring is done once.
        key: tuple[object, ...] = spec.id, canvas.width, canvas.height, tuple(view.viewers)
        key += tuple(tuple(spec.size(pane)) for pane in panes)
        if (boxes := view.pane_boxes.get(key)) is None:
            view.pane_boxes.clear()
            boxes = view.pane_boxes[key] = _boxes(spec, panes, canvas, view.viewers)
        for view.seat in sorted(boxes):
            own = (view.seat,) if view.seat in view.viewers else ()
            _draw_pane(spec, panes[view.seat], canvas.region(*boxes[view.seat]), view, own)
        if len(boxes) < len(panes):
            _list_the_rest(panes, boxes, canvas, view)


def clicked(
    spec: GameSpec, canvas: Canvas, column: int, row: int, button: str
) -> tuple[int, str, tuple[int, int]] | None:
    """The seat, action and cell of a click on a canvas that the game has been drawn on."""
    hit = hit_test(canvas, column, row)
    action = next((action for action, name in spec.clicks.items() if name == button), None)
    if action and hit and isinstance(hit.target, _GridOf):
        return hit.target.seat, action, (hit.x, hit.y)
    return None


def seat_in_turn(spec: GameSpec, game: Game, seats: Sequence[int], otherwise: int) -> int:
    """Which of the seats at one keyboard gets a click or a typed line."""
    if len(seats) < 2 or not takes(getattr(game, "turn", None), ""):
        return otherwise
    with blaming(spec.id):  # a copy, since a game's own `turn` may well change it
        seat = copy.deepcopy(game).turn()  # type: ignore[attr-defined]
    return seat if type(seat) is int and seat in seats else otherwise


def _draw_pane(
    spec: GameSpec, pane: object, canvas: Canvas, view: View, own: Sequence[int]
) -> None:
    """`own` are the seats at this screen that play on it. With none, its grids take no clicks."""
    targets = canvas.sheet.targets
    before = len(targets)
    spec.draw(pane, canvas, view)
    if len(targets) > before:
        grids = [mark for mark in targets[before:] if mark.target == GRID and spec.clicks and own]
        targets[before:] = [mark._replace(target=_GridOf(own[0])) for mark in grids]


def _measured(spec: GameSpec, panes: Sequence[object], viewers: Sequence[int]) -> Panes:
    least = _largest(size_of(spec, pane) for pane in panes)
    sizes: tuple[Size, ...] = (least,)
    if spec.sizes and len(panes) > 1:
        sizes = tuple(map(_largest, zip(*map(spec.sizes, panes), strict=False))) or sizes
    indices = tuple(range(len(panes)))
    if len(panes) > 2 and not any(count > 2 for mode in spec.modes for count in mode.players):
        return Panes(indices, (), sizes, least)  # they are not seats, so none can be left out
    own = tuple(index for index in indices if index in viewers)
    return Panes(own, tuple(index for index in indices if index not in own), sizes, least)


def _largest(sizes: Iterable[Size]) -> Size:
    widths, heights = zip(*sizes, strict=True)
    return max(widths), max(heights)


def _boxes(
    spec: GameSpec, panes: Sequence[object], canvas: Canvas, viewers: Sequence[int]
) -> dict[int, Box]:
    measured = _measured(spec, panes, viewers)
    width = canvas.width // len(panes)
    if not spec.sizes and (width >= measured.least[0] or len(panes) == 2):
        return {seat: Box(seat * width, 0, width, canvas.height) for seat in range(len(panes))}
    return arrange(measured, canvas.width, canvas.height)


def _list_the_rest(
    panes: Sequence[object], boxes: dict[int, Box], canvas: Canvas, view: View
) -> None:
    """The scores of those whose panes did not fit, if the last row is free."""
    if all(box.y + box.height < canvas.height for box in boxes.values()):
        scores = [
            f"{view.names[seat]} {pane.score}"
            for seat, pane in enumerate(panes)
            if seat not in boxes and isinstance(pane, Board)
        ]
        line = shortened("   ".join(scores), canvas.width)
        canvas.text(canvas.width // 2, canvas.height - 1, line, view.theme.muted, "centre")

"""A game on a canvas: its panes side by side."""

from ttycade.engine.game import Game
from ttycade.engine.spec import GameSpec
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.view import View


def size_needed(spec: GameSpec, game: Game) -> tuple[int, int]:
    widths, heights = zip(*map(spec.size, game.panes()), strict=True)
    return max(widths) * len(widths), max(heights)


def draw_game(spec: GameSpec, game: Game, canvas: Canvas, view: View) -> None:
    panes = game.panes()
    width = canvas.width // len(panes)
    for view.seat, pane in enumerate(panes):
        spec.draw(pane, canvas.region(view.seat * width, 0, width, canvas.height), view)

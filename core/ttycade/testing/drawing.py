"""Drawing a game as some viewer might see it, and finding what is wrong with the picture."""

from typing import Any

from ttycade.engine.generator import Generator
from ttycade.engine.layout import draw_game, size_needed
from ttycade.engine.simulation import Simulation
from ttycade.errors import blaming, quoted
from ttycade.graphics.canvas import Canvas, cells_of
from ttycade.graphics.style import Style
from ttycade.graphics.theme import theme_for
from ttycade.graphics.view import View

_THEMES = (theme_for(), theme_for("light"), theme_for(colours=0, ascii=True))


def drawing_fault(simulation: Simulation, random: Generator) -> str | None:
    spec, game = simulation.spec, simulation.game
    viewers = random.choice([(), *((seat,) for seat in range(simulation.setup.players))])
    view = View(now_ms=simulation.now_ms, theme=random.choice(_THEMES), viewers=viewers)
    spare = random.choice((0, 0, 1, 7, 40))
    with blaming(spec.id):
        panes = game.panes()
        if len(panes) > 1 and not random.below(8):
            width, height = size_needed(spec, game, viewers)
            draw_game(spec, game, Canvas(width + 2 * spare, height + spare), view)
        view.seat = random.below(len(panes))
        pane = panes[view.seat]
        width, height = spec.size(pane)
        sizes = [(width + 2 * spare, height + spare)]
        if spec.sizes and len(panes) > 1:
            offered = spec.sizes(pane)
            playable = [size for size in offered if size[0] >= width and size[1] >= height]
            sizes = (playable or sizes) if view.seat in viewers else list(offered)
        canvas = Canvas(*random.choice(sizes))
        spec.draw(pane, canvas, view)
    if box := canvas.sheet.overflow:
        where = f"something {box.width}x{box.height} is at column {box.x}, row {box.y}"
        return f"drawing leaves a canvas of {canvas.width}x{canvas.height}: {where}"
    for style in {style for row in cells_of(canvas) for _, style in row}:
        if not _is_style(style):
            return f"{quoted(style, 80)} is a bad Style: colours are None, or 0 to 255"
    return None


def _is_style(style: Any) -> bool:
    return isinstance(style, Style) and all(
        colour is None or (isinstance(colour, int) and 0 <= colour <= 255) for colour in style[:2]
    )

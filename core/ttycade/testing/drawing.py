"""Drawing a game as some viewer might see it, and finding what is wrong with the picture."""

from ttycade.engine.contract import panes_of, size_of
from ttycade.engine.generator import Generator
from ttycade.engine.layout import draw_game, size_needed
from ttycade.engine.simulation import Simulation
from ttycade.errors import blaming, place_of
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.theme import theme_for
from ttycade.graphics.view import View

_THEMES = (theme_for(), theme_for("light"), theme_for(colours=0, ascii=True))


def drawing_fault(simulation: Simulation, random: Generator) -> str | None:
    spec, game = simulation.spec, simulation.game
    viewers = random.choice([(), *((seat,) for seat in range(simulation.setup.players))])
    view = View(now_ms=simulation.now_ms, theme=random.choice(_THEMES), viewers=viewers)
    spare = random.choice((0, 0, 1, 7, 40))
    with blaming(spec.id):
        panes = panes_of(spec, game)
        if len(panes) > 1 and not random.below(8):
            width, height = size_needed(spec, game, viewers)
            draw_game(spec, game, Canvas(width + 2 * spare, height + spare), view)
        view.seat = random.below(len(panes))
        pane = panes[view.seat]
        width, height = size_of(spec, pane)
        sizes = [(width + 2 * spare, height + spare)]
        if spec.sizes and len(panes) > 1:
            offered = spec.sizes(pane)
            playable = [size for size in offered if size[0] >= width and size[1] >= height]
            sizes = (playable or sizes) if view.seat in viewers else list(offered)
        canvas = Canvas(*random.choice(sizes))
        spec.draw(pane, canvas, view)
    if box := canvas.sheet.overflow:
        where = f"something {box.width}x{box.height} is at column {box.x}, row {box.y}"
        size = f"{canvas.width}x{canvas.height}"
        return f"{place_of(spec.draw)}drawing leaves a canvas of {size}: {where}"
    return None

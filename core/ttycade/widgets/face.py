"""The face that welcomes a visitor."""

from ttycade.graphics.canvas import Canvas
from ttycade.graphics.dot_matrix import columns, draw_dots, side_by_side
from ttycade.graphics.theme import Theme

_ART = """
    ...#####... ...#####... ...#####...
    .#########. .#########. .#########.
    .##.###.##. .##.###.##. .##.######.
    ###.###.### ###.###.### ###.##...##
    ########### ########### ###########
    ##.#####.## ##.......## ##.......##
    .##.....##. .##.....##. .##.....##.
    .#########. .#########. .#########.
    ...#####... ...#####... ...#####...
"""
SMILE, GRIN, WINK = side_by_side(_ART)
FACES = (SMILE, SMILE, GRIN, WINK, WINK, SMILE)


def draw(canvas: Canvas, step: int, theme: Theme) -> Canvas:
    """Returns the rows in the middle of the window that it stands at the top of."""
    area, face = canvas.centred(canvas.width, 19), FACES[step % len(FACES)]
    draw_dots(area, (area.width - columns(face)) // 2, 0, face, "yellow", theme)
    return area

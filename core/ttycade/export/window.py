"""The window that a replay is exported in."""

from ttycade.engine.layout import size_needed
from ttycade.replay.timeline import Timeline

LEAST_SIZE = 80, 24
PANE_GAP = 4


def size_for(timeline: Timeline) -> tuple[int, int]:
    """Large enough that no seat is left out."""
    spec, game = timeline.spec, timeline.simulation.game
    (width, height), panes = size_needed(spec, game), game.panes()
    if len(panes) > 2:
        width, height = (width + PANE_GAP) * -(-len(panes) // 2), 2 * height + 1
    return max(LEAST_SIZE[0], width), max(LEAST_SIZE[1], height)

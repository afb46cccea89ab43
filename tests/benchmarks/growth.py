"""Costs that must not grow with the snake's length or the window's size."""

import time

from ttycade import Canvas, View
from ttycade.engine import catalog
from ttycade.engine.layout import draw_game
from ttycade.engine.resolve import resolve
from ttycade.engine.simulation import Simulation
from ttycade.terminal.capabilities import capabilities_of
from ttycade.terminal.encoder import Encoder


def frame_us(game, options, size, act, frames):
    """Rules, drawing and encoding together; the best of several runs."""

    def once():
        spec, encoder = catalog.find(game), Encoder(capabilities_of("xterm-256color"))
        simulation = Simulation(spec, resolve(spec, 1, 1, options))
        for frame in range(-1, frames):
            if frame == 0:
                start = time.process_time()
            act(simulation, frame)
            draw_game(spec, simulation.game, canvas := Canvas(*size), View())
            assert encoder.encode(canvas)
        return (time.process_time() - start) / frames * 1e6

    return min(once() for _ in range(9))


def snake_us(length):
    """Coiled at the top of the largest field, with a free row ahead."""
    coil = [(x if y % 2 == 0 else 99 - x, y) for y in range(58) for x in range(100)]
    cells = [(1, 58), (0, 58), *coil[:-length:-1]][:length]
    options = {"size": "100x60", "food": "0,59", "body": "/".join(f"{x},{y}" for x, y in cells)}
    return frame_us("snake", options, (220, 64), lambda game, _: game.advance(game.due_ms), 90)


def measure():
    def sideways(game, frame):
        game.apply(0, 0, "left" if frame % 2 else "right")

    # Its cells grow with the window, and are the same size in these two.
    small, large = (frame_us("tetris", {}, size, sideways, 500) for size in ((120, 70), (400, 150)))
    short, long = snake_us(500), snake_us(5000)
    return {
        "a Tetris move at 400x150 over 120x70": f"{large / small:.2f} ({large:.0f} to {small:.0f} us)",
        "a step of a snake of 5000 over 500": f"{long / short:.2f} ({long:.0f} to {short:.0f} us)",
    }

"""Whether the best Snake bot fills the default field, and how long that takes."""

import time

from ttycade.engine import bots
from ttycade.engine.resolve import resolve
from ttycade.engine.simulation import Simulation
from ttycade_games.snake import SPEC
from ttycade_games.snake.game import DIFFICULTIES


def measure(seeds: int = 20) -> dict[str, str]:
    wins = game_ms = 0
    started = time.process_time()
    for seed in range(seeds):
        simulation = Simulation(SPEC, resolve(SPEC, seed))
        for step in bots.steps(simulation, 0, "best"):
            simulation.advance(step) if isinstance(step, int) else simulation.apply(*step)
        wins += simulation.game.facts()[0]["won"]
        game_ms += simulation.now_ms
    cpu_ms = 1000 * (time.process_time() - started)
    steps = game_ms // DIFFICULTIES["normal"].step_ms
    return {
        "Snake bot: games that fill the field": f"{wins} of {seeds}",
        "Snake bot: steps a game, mean": f"{steps // seeds:,}",
        "Snake bot: CPU a step, mean": f"{cpu_ms / steps:.2f} ms",
    }

"""Whether the best Tetris bot clears 10,000 lines, and how fast it plays and thinks."""

import time

from ttycade.engine import bots
from ttycade.engine.resolve import resolve
from ttycade.engine.simulation import Simulation
from ttycade_games.tetris import SPEC

GOAL = 10_000


def measure(seeds: int = 20) -> dict[str, str]:
    wins = pieces = game_ms = 0
    started = time.process_time()
    for seed in range(seeds):
        simulation = Simulation(SPEC, resolve(SPEC, seed, 1, {"mode": "sprint", "goal": GOAL}))
        for step in bots.steps(simulation, 0, "best"):
            simulation.advance(step) if isinstance(step, int) else simulation.apply(*step)
        [facts] = simulation.game.facts()
        wins += facts["won"]
        pieces += facts["pieces"]
        game_ms += simulation.now_ms
    cpu_ms = 1000 * (time.process_time() - started)
    return {
        f"Tetris bot: games that clear {GOAL:,} lines": f"{wins} of {seeds}",
        "Tetris bot: pieces a second of game time": f"{1000 * pieces / game_ms:.1f}",
        "Tetris bot: CPU a piece, mean": f"{cpu_ms / pieces:.2f} ms",
    }

"""How often the best 2048 bot makes 2048, and how long it thinks."""

import time

from ttycade.engine import bots
from ttycade.engine.resolve import resolve
from ttycade.engine.simulation import Simulation
from ttycade_games.twenty48 import SPEC


def measure(seeds: int = 20) -> dict[str, str]:
    wins, thinking_ms = 0, []
    for seed in range(seeds):
        simulation = Simulation(SPEC, resolve(SPEC, seed))
        while simulation.outcome is None and not simulation.game.milestone():
            started = time.process_time()
            [(wait_ms, action)] = bots.think(simulation, 0, "best")
            thinking_ms.append(1000 * (time.process_time() - started))
            simulation.apply(simulation.now_ms + wait_ms, 0, action)
        wins += simulation.game.facts()[0]["won"]
    return {
        "2048 bot: games that reach 2048": f"{wins} of {seeds}",
        "2048 bot: CPU a move, mean": f"{sum(thinking_ms) / len(thinking_ms):.1f} ms",
        "2048 bot: CPU a move, worst": f"{max(thinking_ms):.0f} ms",
    }

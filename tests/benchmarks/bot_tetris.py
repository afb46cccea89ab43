"""The best Tetris bot at two pieces a second: its attack, its cost and the puzzles."""

import time

from ttycade.engine import bots
from ttycade.engine.resolve import resolve
from ttycade.engine.simulation import Simulation
from ttycade_games.tetris import SPEC
from ttycade_games.tetris.puzzles import PUZZLES

GOAL, LEVEL = 200, bots.with_speed("best", 2)


def played(seed, **options):
    simulation = Simulation(SPEC, resolve(SPEC, seed, 1, options))
    for step in bots.steps(simulation, 0, LEVEL):
        simulation.advance(step) if isinstance(step, int) else simulation.apply(*step)
    return simulation


def measure(seeds: int = 20, goal: int = GOAL) -> dict[str, str]:
    started = time.process_time()
    sprints = [played(seed, mode="sprint", goal=goal) for seed in range(seeds)]
    cpu_ms = 1000 * (time.process_time() - started)
    wells = [simulation.game.boards[0] for simulation in sprints]
    pieces, game_ms = sum(well.pieces for well in wells), sum(each.now_ms for each in sprints)
    solved = sum(played(0, mode="puzzle", puzzle=name).game.boards[0].won for name in PUZZLES)
    return {
        f"Tetris bot: games that clear {goal:,} lines": f"{sum(w.won for w in wells)} of {seeds}",
        "Tetris bot: attack a piece": f"{sum(well.attack for well in wells) / pieces:.2f} rows",
        "Tetris bot: puzzles solved": f"{solved} of {len(PUZZLES)}",
        "Tetris bot: pieces a second of game time": f"{1000 * pieces / game_ms:.1f}",
        "Tetris bot: CPU a piece, mean": f"{cpu_ms / pieces:.2f} ms",
    }

"""The best Tetris bot at two pieces a second: its attack, its battles and its stamina."""

import heapq
import time
from dataclasses import replace
from unittest.mock import patch

from ttycade.engine import bots
from ttycade.engine.resolve import resolve
from ttycade.engine.simulation import Simulation
from ttycade_games.tetris import SPEC, bot
from ttycade_games.tetris.evaluation import Judge
from ttycade_games.tetris.hand import Hand
from ttycade_games.tetris.pieces import STRIDE

GOAL, SPEED = 10_000, 2


class FirstJudge(Judge):
    """The evaluation of version 1: Pierre Dellacherie's six features."""

    def rate(self, shape, x, y):
        piece = shape.mask << y * STRIDE + x
        bits, eroded = self._bits | piece, 0
        if full := bits + self._first_column & self._right_wall:
            eroded = full.bit_count() * (piece & full - (full >> self._width)).bit_count()
            bits = self._without_rows(bits, full)
        walled, on_the_left = bits | self._right_wall, bits << 1 | self._first_column
        row_transitions = (walled ^ on_the_left).bit_count()
        column_transitions = (bits ^ (bits << STRIDE | self._floor)).bit_count()
        covered, span = bits, STRIDE
        while span < self._size:
            covered |= covered >> span
            span *= 2
        wells, well_cells = 0, on_the_left & walled >> 1 & (self._inside ^ bits)
        while well_cells:
            wells += well_cells.bit_count()
            well_cells &= well_cells >> STRIDE
        faults = row_transitions + column_transitions + 4 * (covered ^ bits).bit_count() + wells
        return 2 * (eroded - faults) - (2 * y + shape.height - 1)


def plan(game, seat, level, now_ms, generator):
    """The level "first" is version 1's best bot, which never holds."""
    if level != "first":
        return bot.plan(game, seat, level, now_ms, generator, speed=SPEED)
    with (
        patch.object(bot, "Judge", FirstJudge),
        patch.object(Hand, "after_holding", lambda *_: None),
    ):
        return bot.plan(game, seat, "best", now_ms, generator, speed=SPEED)


def played(seed, levels, **options):
    spec = replace(SPEC, bot=plan)
    simulation = Simulation(spec, resolve(spec, seed, len(levels), options))
    seats = [bots.steps(simulation, seat, level) for seat, level in enumerate(levels)]
    for step in heapq.merge(*seats, key=lambda step: step if isinstance(step, int) else step.ms):
        simulation.advance(step) if isinstance(step, int) else simulation.apply(*step)
    return simulation


def measure(seeds: int = 20, goal: int = GOAL) -> dict[str, str]:
    started = time.process_time()
    sprints = [played(seed, ["best"], mode="sprint", goal=goal) for seed in range(seeds)]
    cpu_ms = 1000 * (time.process_time() - started)
    wells = [simulation.game.boards[0] for simulation in sprints]
    pieces, game_ms = sum(well.pieces for well in wells), sum(each.now_ms for each in sprints)
    wins = sum(
        played(seed, ["first", "best"] if seed % 2 else ["best", "first"]).outcome.winner
        == seed % 2
        for seed in range(seeds)
    )
    return {
        f"Tetris bot: games that clear {goal:,} lines": f"{sum(w.won for w in wells)} of {seeds}",
        "Tetris bot: attack a piece": f"{sum(well.attack for well in wells) / pieces:.2f} rows",
        "Tetris bot: battles won against version 1's": f"{wins} of {seeds}",
        "Tetris bot: pieces a second of game time": f"{1000 * pieces / game_ms:.1f}",
        "Tetris bot: CPU a piece, mean": f"{cpu_ms / pieces:.2f} ms",
    }

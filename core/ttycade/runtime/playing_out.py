"""Playing the rest of a match in which only bots are left, with no clock. A worker runs it."""

import time
from collections.abc import Mapping

from ttycade.engine import bots
from ttycade.engine.game import Input
from ttycade.engine.options import Setup
from ttycade.engine.simulation import Simulation, play_step
from ttycade.engine.spec import GameSpec

THINKING_SECONDS = 1.5  # good bots might play on for ever


def remaining_steps(
    spec: GameSpec, setup: Setup, snapshot: bytes, levels: Mapping[int, str]
) -> list[Input | int]:
    """The bots' inputs and the times they wait for, to the end or until the time is used up."""
    simulation, steps = Simulation(spec, setup, snapshot), []
    until = time.monotonic() + THINKING_SECONDS
    for step in bots.steps_of_all(simulation, levels):
        steps.append(step)
        play_step(simulation, step)
        if simulation.outcome is not None or time.monotonic() >= until:
            break
    return steps

"""Bots are ordinary seats: they look at the game and send ordinary inputs."""

from collections.abc import Iterator

from ttycade.engine import catalog
from ttycade.engine.game import Input
from ttycade.engine.generator import Generator
from ttycade.engine.options import Setup
from ttycade.engine.simulation import Simulation
from ttycade.engine.spec import Bot, GameSpec, Plan
from ttycade.errors import UserError

IDLE_MS = 100  # before a bot with nothing to do is asked again


def bot_of(spec: GameSpec) -> Bot:
    if spec.bot is None:
        raise UserError(f"{spec.id} has no bot: play it without one")
    return spec.bot


def name_of(level: str) -> str:
    return f"{level.capitalize()} bot"


def think(simulation: Simulation, seat: int, level: str) -> Plan:
    """A plan that depends only on the state of the game, and that always takes some time."""
    now_ms = simulation.now_ms
    generator = Generator(simulation.setup.seed, f"bot {seat} {now_ms}")
    plan = list(bot_of(simulation.spec)(simulation.game, seat, level, now_ms, generator))
    if not any(wait_ms for wait_ms, _ in plan):
        plan.append((1 if plan else IDLE_MS, None))
    return plan


def think_from(game: str | GameSpec, setup: Setup, snapshot: bytes, seat: int, level: str) -> Plan:
    """`think`, with arguments that can be sent to another process."""
    return think(Simulation(catalog.find(game), setup, snapshot), seat, level)


def steps(simulation: Simulation, seat: int, level: str) -> Iterator[Input | int]:
    """A bot's inputs, and the times it waits for. Play each before taking the next."""
    while simulation.outcome is None:
        at_ms = simulation.now_ms
        for wait_ms, action in think(simulation, seat, level):
            at_ms += wait_ms
            yield at_ms if action is None else Input(at_ms, seat, action)

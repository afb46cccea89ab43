"""A bot in a seat of a live match."""

from ttycade.engine.bots import think_from
from ttycade.engine.spec import Plan
from ttycade.runtime.match import Match
from ttycade.runtime.workers import Workers


async def plan_for(match: Match, seat: int, level: str, workers: Workers) -> Plan:
    """The thinking is done in another process, so it never delays a frame."""
    simulation = match.simulation
    return await workers.compute(
        think_from, match.spec.id, simulation.setup, simulation.snapshot(), seat, level
    )


async def play_seat(match: Match, seat: int, level: str, workers: Workers) -> None:
    """Runs until it is cancelled."""
    while not match.over:
        at_ms = match.simulation.now_ms
        for wait_ms, action in await plan_for(match, seat, level, workers):
            at_ms += wait_ms
            await match.reach(at_ms)
            if action is not None:
                match.submit(seat, action)

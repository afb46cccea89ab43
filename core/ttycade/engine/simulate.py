"""Playing with no terminal."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ttycade.engine import catalog
from ttycade.engine.bots import checked_levels, play_with_script
from ttycade.engine.inputs import checked_input, checked_items, checked_time
from ttycade.engine.resolve import resolve
from ttycade.engine.simulation import Simulation
from ttycade.engine.spec import GameSpec
from ttycade.errors import with_games_own_errors


@with_games_own_errors
def simulate(
    game: str | GameSpec,
    *,
    seed: int = 0,
    players: int = 1,
    options: Mapping[str, object] | None = None,
    inputs: Iterable[Sequence[object]] = (),
    until_ms: int | None = None,
    bots: Sequence[str | None] | None = None,
) -> dict[str, Any]:
    """Play inputs of the form `(ms, seat, action[, edge[, value]])`, and return the result.

    `bots` has a level or None for each seat. Time runs to `until_ms`; else to the last input or,
    with a bot, to the end. It stops when the game is over.
    A bad game, option or input raises ValueError.
    """
    return run(game, seed, players, options, inputs, until_ms, bots).result()


def run(
    game: str | GameSpec,
    seed: int,
    players: int,
    options: Mapping[str, object] | None,
    inputs: Iterable[Sequence[object]],
    until_ms: int | None,
    bots: Sequence[str | None] | None = None,
) -> Simulation:
    spec = catalog.find(game)
    simulation = Simulation(spec, resolve(spec, seed, players, options))
    until_ms = None if until_ms is None else checked_time(until_ms)
    items = [checked_input(spec, players, row) for row in checked_items("inputs", inputs)]
    levels = {} if bots is None else checked_levels(spec, players, bots)
    play_with_script(simulation, simulation, levels, items, until_ms)
    return simulation

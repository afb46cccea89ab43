"""Playing with no terminal."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ttycade.engine import catalog
from ttycade.engine.inputs import checked_input, checked_items, checked_time
from ttycade.engine.resolve import resolve
from ttycade.engine.simulation import MAX_GAME_MS, Simulation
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
) -> dict[str, Any]:
    """Play inputs of the form `(ms, seat, action[, edge[, value]])`, and return the result.

    Time runs to `until_ms`, or else to the last input, and stops when the game is over.
    A bad game, option or input raises ValueError.
    """
    return run(game, seed, players, options, inputs, until_ms).result()


def run(
    game: str | GameSpec,
    seed: int,
    players: int,
    options: Mapping[str, object] | None,
    inputs: Iterable[Sequence[object]],
    until_ms: int | None,
) -> Simulation:
    spec = catalog.find(game)
    simulation = Simulation(spec, resolve(spec, seed, players, options))
    end_ms = MAX_GAME_MS if until_ms is None else checked_time(until_ms)
    items = [checked_input(spec, players, row) for row in checked_items("inputs", inputs)]
    for item in sorted(items, key=lambda item: item.ms):
        if item.ms <= end_ms:
            simulation.apply(*item)
    simulation.advance(until_ms or 0)
    return simulation

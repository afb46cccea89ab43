"""Playing with no terminal."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ttycade.engine import catalog
from ttycade.engine.game import EDGES, Input
from ttycade.engine.resolve import resolve
from ttycade.engine.simulation import MAX_GAME_MS, Simulation
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError, quoted


def simulate(
    game: str | GameSpec,
    *,
    seed: int = 0,
    players: int = 1,
    options: Mapping[str, object] | None = None,
    inputs: Iterable[Sequence[object]] = (),
    until_ms: int | None = None,
) -> dict[str, Any]:
    """Play inputs of the form `(ms, seat, action[, edge])`, and return the result as JSON values.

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
    for item in sorted((checked_input(spec, players, row) for row in inputs), key=lambda i: i.ms):
        if item.ms <= end_ms:
            simulation.apply(*item)
    simulation.advance(until_ms or 0)
    return simulation


def checked_time(ms: object) -> int:
    if type(ms) is not int or ms < 0:
        raise UserError(f"a time cannot be {quoted(ms)}: use whole milliseconds, from 0")
    return ms


def checked_seat(players: int, seat: object) -> int:
    if type(seat) is not int or not 0 <= seat < players:
        seats = " or ".join(map(str, range(players)))
        raise UserError(f"there is no seat {quoted(seat)}: use {seats}")
    return seat


def checked_input(spec: GameSpec, players: int, row: object) -> Input:
    if not isinstance(row, tuple | list) or len(row) not in (3, 4):
        raise UserError(f"an input is MS SEAT ACTION [EDGE], not {quoted(row)}")
    ms, (seat, action, edge) = checked_time(row[0]), (*row, "tap")[1:4]
    if ms > MAX_GAME_MS:
        raise UserError(f"the time {quoted(ms)} is past the limit of 24 hours")
    seat = checked_seat(players, seat)
    if not isinstance(action, str) or action not in spec.actions:
        raise UserError(f"{spec.id} has no action {quoted(action)}: use {', '.join(spec.actions)}")
    if edge not in EDGES:
        raise UserError(f"there is no edge {quoted(edge)}: use {', '.join(EDGES)}")
    return Input(ms, seat, action, edge)

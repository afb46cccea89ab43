"""The header that a new game in a room begins with."""

import os
from collections.abc import Mapping, Sequence

from ttycade import ranking
from ttycade.engine.resolve import mode_named, resolve
from ttycade.engine.spec import GameSpec
from ttycade.replay.records import EVERYBODY, Header
from ttycade.rooms.room import Entrant


def fresh_seed() -> int:
    return ranking.long_seed(os.urandom(ranking.LONG_SEED_BYTES))


def new_header(
    spec: GameSpec,
    options: Mapping[str, object],
    entrants: Sequence[Entrant],
    seed: int | None,
    fresh: int | None = None,
) -> Header:
    """`entrants` has one for each seat. Their personal options fill in what `options` lacks.

    `seed` is one that was chosen. Without it the game has `fresh`, or else a new `fresh_seed`.
    """
    given = dict(options)
    for option in mode_named(spec, given.get("mode", spec.modes[0].name)).options:
        if option.personal:
            own = (each.personal.get(option.name, option.default) for each in entrants)
            given.setdefault(option.name, ",".join(map(str, own)))
    return Header.new(
        spec,
        resolve(spec, (fresh or fresh_seed()) if seed is None else seed, len(entrants), given),
        names=tuple(each.name for each in entrants),
        accounts=tuple(each.account for each in entrants),
        bots=tuple(each.bot for each in entrants),
        unranked=None if seed is None else ranking.CHOSEN_SEED,
        audience=EVERYBODY if len(entrants) > 1 else None,
        keyboards=_shared_keyboards(entrants),
    )


def _shared_keyboards(entrants: Sequence[Entrant]) -> tuple[tuple[int, ...], ...]:
    seats_of: dict[int | None, list[int]] = {}
    for seat, entrant in enumerate(entrants):
        if not entrant.bot:
            seats_of.setdefault(entrant.member, []).append(seat)
    return tuple(tuple(seats) for seats in seats_of.values() if len(seats) > 1)

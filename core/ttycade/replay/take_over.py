"""Who is in each seat of a game that somebody takes over."""

from typing import Any

from ttycade.engine.bots import FILLING_LEVEL, name_in_seat
from ttycade.engine.spec import GameSpec
from ttycade.replay.records import Header


def seats(
    header: Header, spec: GameSpec, seat: int, name: str, account: str | None
) -> dict[str, Any]:
    """The changes to the header. Bots play for the people who were at other keyboards."""
    count, here = header.setup.players, _at_keyboard_of(header, seat)
    seat = next((at for at in here if header.names[at] == name), seat)
    names, bots = list(header.names), list(header.bots)
    for at in range(count):
        if spec.bot and at not in here and not bots[at]:
            names[at], bots[at] = name_in_seat(FILLING_LEVEL, at, count), FILLING_LEVEL
    names[seat], bots[seat] = name, None
    return {
        "names": tuple(names),
        "bots": tuple(bots),
        "accounts": tuple(account if at == seat else None for at in range(count)),
        "keyboards": (here,) if len(here) > 1 else (),
    }


def _at_keyboard_of(header: Header, seat: int) -> tuple[int, ...]:
    """An old match does not list its keyboards, but a second player had no account in one."""
    if header.audience is None and header.bots == (None, None) and not header.accounts[1]:
        return 0, 1
    return header.beside(seat)

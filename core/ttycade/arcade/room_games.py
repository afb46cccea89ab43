"""A room's match on the host: recording it, keeping its time, and rating its players."""

import contextlib
from functools import partial

import trio

from ttycade.arcade import starts
from ttycade.arcade.starts import NewGame
from ttycade.errors import UserError
from ttycade.match.messages import Forfeit
from ttycade.match.pause_policy import GRACE_SECONDS
from ttycade.rooms.hosted_room import HostedRoom
from ttycade.rooms.live_game import LiveGame
from ttycade.rooms.lobby import Lobby
from ttycade.rooms.room import Entrant
from ttycade.runtime.background import Background
from ttycade.runtime.workers import Workers
from ttycade.store.recording import Recording
from ttycade.store.store import Store


def new_lobby(store: Store, workers: Workers, background: Background) -> Lobby:
    return Lobby(background, store.limits, partial(_run_match, store, workers, background))


async def read_ratings(store: Store, lobby: Lobby, accounts: set[str]) -> None:
    with contextlib.suppress(UserError):  # the lobby does without
        ratings = await store.scores.ratings_of(accounts)
        for member in lobby.members.values():
            if member.account in accounts:
                member.ratings = {g: n for (a, g), n in ratings.items() if a == member.account}
        for room in (None, *lobby.rooms):
            if room is None or accounts & {entrant.account for entrant in room.people}:
                lobby.changed(room)


async def _run_match(
    store: Store, workers: Workers, background: Background, lobby: Lobby, room: HostedRoom
) -> None:
    recording, entrants = await _begin(store, room)
    with contextlib.closing(recording):
        game = starts.live_game(workers, recording, remote=True)
        game.entrants, game.series = entrants, None if room.unfinished else room.match_series
        async with game.ticker.running(), trio.open_nursery() as nursery:
            lobby.started(room, game)
            if any(entrant.bot for entrant in entrants):
                nursery.start_soon(_end_when_deserted, room, game)
            await game.ticker.ended()
            nursery.cancel_scope.cancel()

    async def rate() -> None:
        await recording.closed()
        await read_ratings(store, lobby, {e.account for e in entrants if e.account})

    background.start(rate)


async def _begin(store: Store, room: HostedRoom) -> tuple[Recording, list[Entrant]]:
    if saved := room.unfinished:
        here = {entrant.account: entrant for entrant in room.people if entrant.account}
        seats = zip(saved.names, saved.accounts, saved.bots, strict=True)
        entrants = [
            here.get(account or "") or Entrant(name, bot=bot) for name, account, bot in seats
        ]
        return await store.games.resume(saved.id, list(here)), entrants
    setup, entrants = room.setup, list(room.taken.values())
    new = NewGame(setup.spec, len(entrants), setup.options_for(list(room.taken)))
    header = starts.new_header(entrants, new)._replace(audience=room.audience)
    return await store.games.start(setup.spec, header), entrants


async def _end_when_deserted(room: HostedRoom, game: LiveGame) -> None:
    """Bots might play on for ever, with nobody there to see it."""
    was_empty = False
    while True:
        await trio.sleep(GRACE_SECONDS)
        if was_empty and not room.present:
            for seat in range(len(game.entrants)):
                game.ticker.send(Forfeit(seat))
        was_empty = not room.present

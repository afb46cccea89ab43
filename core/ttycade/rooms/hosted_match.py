"""Recording a room's match on the host, and keeping its time."""

import contextlib
from collections.abc import AsyncIterator

from ttycade.match.pause_policy import in_a_room
from ttycade.rooms.headers import new_header
from ttycade.rooms.hosted_room import HostedRoom
from ttycade.rooms.live_game import LiveGame
from ttycade.rooms.room import Entrant
from ttycade.store.recording import Recording
from ttycade.store.store import Store


@contextlib.asynccontextmanager
async def running_match(store: Store, room: HostedRoom) -> AsyncIterator[LiveGame]:
    """The room's next match, which runs until the block ends."""
    recording, entrants = await _begin(store, room)
    with contextlib.closing(recording):
        game = LiveGame(recording, in_a_room(recording.recorder.header), store.workers)
        game.entrants, game.series = entrants, None if room.unfinished else room.match_series
        async with game.ticker.running():
            yield game


async def _begin(store: Store, room: HostedRoom) -> tuple[Recording, list[Entrant]]:
    if saved := room.unfinished:
        here = {entrant.account: entrant for entrant in room.people if entrant.account}
        seats = zip(saved.names, saved.accounts, saved.bots, strict=True)
        entrants = [
            here.get(account or "") or Entrant(name, bot=bot) for name, account, bot in seats
        ]
        return await store.games.resume(saved.id, list(here)), entrants
    setup, entrants = room.setup, list(room.taken.values())
    header = new_header(setup.spec, setup.options_for(list(room.taken)), entrants, seed=None)
    return await store.games.start(setup.spec, header._replace(audience=room.audience)), entrants

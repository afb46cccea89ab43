"""Removing a player, so that whoever takes the name next inherits nothing."""

import contextlib
import time

from ttycade.config import editing, reading
from ttycade.errors import UserError
from ttycade.store import headers, indexing, leases, library, players
from ttycade.store.database import Database
from ttycade.store.records import InUseError

LEAVING_SECONDS = 10.0  # a host closes a banned player's sessions well within this


def remove_player(database: Database, name: str) -> str:
    """Returns the account. A game that they shared stays with the other player."""
    paths, account = database.paths, database.read(players.require, name).account
    reading.load(paths.config)  # a bad file stops this before anything has changed
    database.write(players.set_banned, account, True)
    give_up = time.monotonic() + LEAVING_SECONDS
    while not _discard_games(database, account):
        if time.monotonic() > give_up:
            raise UserError(f"{account} is banned, but still playing: try again when they leave")
        time.sleep(0.2)
    editing.forget(paths.config, account)
    database.write(players.remove, account)
    return account


def _discard_games(database: Database, account: str) -> bool:
    """False if one is being played."""
    paths = database.paths
    indexing.catch_up(database)
    # A game in play has no row yet, and nor has one that cannot be simulated here.
    waiting = [r for r in leases.pending(paths) if account in headers.accounts(paths.replay(r))]
    with contextlib.suppress(InUseError):
        for replay in dict.fromkeys(waiting + database.read(library.replays_of, account)):
            database.write(library.discard, paths, replay, account, True)
        return True
    return False

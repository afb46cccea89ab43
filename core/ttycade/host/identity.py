"""From a user name and a key to a player."""

from typing import NamedTuple

from ttycade.errors import UserError
from ttycade.storage import players
from ttycade.storage.database import Sql
from ttycade.storage.players import Player


class Identity(NamedTuple):
    player: Player | None
    greeting: str = ""


def could_be(sql: Sql, name: str, key: str) -> bool:
    """Whether this key, once proved, would make the client that player."""
    if player := players.find(sql, name):
        return key in players.keys_of(sql, player.account)
    try:
        players.require_free(sql, name)
    except UserError:
        return False
    return True


def identify(sql: Sql, name: str, proved_key: str | None) -> Identity:
    """The first key to prove itself claims an unused name."""
    player = players.find(sql, name)
    if proved_key and could_be(sql, name, proved_key):
        if player:
            return Identity(player)
        player = players.register(sql, name, "key")
        players.add_key(sql, name, proved_key)
        return Identity(player, f"The name {player.name} is now yours, by your SSH key")
    why = "that name is another's" if player else "no SSH key of your own named you"
    return Identity(None, f"You are a guest ({why}): see Player to register")

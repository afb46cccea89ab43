"""From a user name and a key to a player."""

from typing import NamedTuple

from ttycade.errors import UserError
from ttycade.store import players
from ttycade.store.database import Sql
from ttycade.store.players import Player


class Identity(NamedTuple):
    player: Player | None
    greeting: str = ""
    key: str = ""


def could_be(sql: Sql, name: str, key: str) -> bool:
    """Whether this key, once proved, would make the client that player."""
    if player := players.find(sql, name):
        return key in players.keys_of(sql, player.account)
    try:
        players.require_free(sql, name)
    except UserError:
        return False
    return True


def require_still_welcome(sql: Sql, identity: Identity) -> None:
    """A connection can open sessions long after it logged in; the name may be another's by then."""
    if player := identity.player:
        if identity.key not in players.keys_of(sql, player.account):
            raise UserError(f"your key is no longer {player.name}'s: connect again")
        if players.unwelcome(sql, [player.account]):
            raise UserError(f"{player.name} is banned here: ask the host")


def identify(sql: Sql, name: str, proved_key: str | None) -> Identity:
    """The first key to prove itself claims an unused name."""
    player = players.find(sql, name)
    if proved_key and could_be(sql, name, proved_key):
        if player:
            return Identity(player, key=proved_key)
        player = players.register(sql, name, "key")
        players.add_key(sql, name, proved_key)
        return Identity(player, f"The name {player.name} is now yours, by your SSH key", proved_key)
    why = "that name is another's" if player else "no SSH key of your own named you"
    return Identity(None, f"You are a guest ({why}): see Player to register")

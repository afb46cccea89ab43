"""Who comes in, and as whom: SSH keys that claim names, and bans by name, key or address."""

import ipaddress
import re
from collections.abc import Sequence
from typing import Literal

from ttycade.accounts import account_of
from ttycade.engine import program
from ttycade.errors import UserError, quoted
from ttycade.store import players
from ttycade.store.database import Sql
from ttycade.store.records import GUEST, Credentials, Identity

BanKind = Literal["key", "address"]


def could_be(sql: Sql, name: str, key: str) -> bool:
    """Whether a client should prove this key, as it decides who they are.

    A banned key is proved too. Refused, its owner would come in as an unknown guest.
    """
    return _owns(sql, name, key) or key_is_banned(sql, key) or _why_not_free(sql, name) is None


def recognise(sql: Sql, name: str, proved_key: str | None) -> Identity | None:
    """Who a client is. None if their key can claim the name, which takes a write."""
    player, key = players.find(sql, name), proved_key or ""
    if key and _owns(sql, name, key):
        return Identity(player, key=key)
    if key and key_is_banned(sql, key):
        return Identity(None, key=key)
    if not player and account_of(name) == GUEST:
        return Identity(None, "You are a guest: see Player to register", key)
    if player and player.kind == "lost":
        why = "this host has lost the keys to that name; ask its owner to restore them"
    elif player:
        why = "that name is another's"
    elif fault := _why_not_free(sql, name):
        why = fault.partition(":")[0]
    elif key:
        return None
    else:
        why = "no SSH key of your own named you"
    return Identity(None, f"You are a guest ({why}): see Player to register", key)


def claim(sql: Sql, name: str, key: str) -> Identity:
    if identity := recognise(sql, name, key):  # another client was quicker
        return identity
    player = players.register(sql, name, "key")
    players.add_key(sql, name, key)
    return Identity(player, f"The name {player.name} is now yours, by your SSH key", key)


def key_is_banned(sql: Sql, key: str) -> bool:
    """By itself, or as a banned player's."""
    query = "SELECT 1 FROM keys JOIN players USING (account) WHERE key = ? AND proved AND banned"
    return bool(sql.execute(query, [key]).fetchone()) or _key_is_listed(sql, key)


def why_unwelcome(sql: Sql, connected: Sequence[Credentials]) -> list[str | None]:
    networks = [ipaddress.ip_network(value) for kind, value in bans(sql) if kind == "address"]

    def why(credentials: Credentials) -> str | None:
        account, key, address = credentials
        if networks and (ip := _address(address)) and any(ip in each for each in networks):
            return "your address is banned here: ask the host"
        if key and (_key_is_listed if account else key_is_banned)(sql, key):
            return "your key is banned here: ask the host"
        if not account:
            return None
        if not (player := players.find(sql, account)):
            return "the host has removed your name, or lost its data: connect again"
        if player.banned:
            return f"{player.name} is banned here: ask the host"
        if key and player.kind != "lost" and not _owns(sql, account, key):
            return f"your key is no longer {player.name}'s: connect again"
        return None

    return [why(credentials) for credentials in connected]


def bans(sql: Sql) -> list[tuple[BanKind, str]]:
    return sql.execute("SELECT kind, value FROM bans").fetchall()


def set_ban(sql: Sql, kind: BanKind, texts: Sequence[str], banned: bool) -> list[str]:
    """Returns the keys' fingerprints, or the networks, as they are stored."""
    parse = _fingerprint if kind == "key" else _network
    rows = [(kind, value) for value in dict.fromkeys(parse(text.strip()) for text in texts)]
    if banned:
        sql.executemany("REPLACE INTO bans VALUES (?, ?)", rows)
    elif not sql.executemany("DELETE FROM bans WHERE kind = ? AND value = ?", rows).rowcount:
        values = " or ".join(value for _, value in rows)
        raise UserError(f"{values} is not banned: see {program.name()} admin bans")
    return [value for _, value in rows]


def _owns(sql: Sql, name: str, key: str) -> bool:
    player = players.find(sql, name)
    return player is not None and key in players.keys_of(sql, player.account)


def _why_not_free(sql: Sql, name: str) -> str | None:
    try:
        players.require_free(sql, name)
    except UserError as error:
        return str(error)
    return None


def _key_is_listed(sql: Sql, key: str) -> bool:
    query = "SELECT 1 FROM bans WHERE kind = 'key' AND value = ?"
    return bool(sql.execute(query, [players.fingerprint(key)]).fetchone())


def _fingerprint(text: str) -> str:
    if re.fullmatch(r"SHA256:[A-Za-z0-9+/]{43}", text):
        return text
    try:
        return players.fingerprint(players.public_key(text))
    except UserError:
        raise UserError(
            f"{quoted(text)} is not a key: use a fingerprint (SHA256:...) or a .pub file"
        ) from None


def _network(text: str) -> str:
    try:
        network = ipaddress.ip_network(_address(text) or text, strict=False)
    except ValueError:
        raise UserError(
            f"{quoted(text)} is not an address: use one such as 192.0.2.7 or 192.0.2.0/24"
        ) from None
    return str(network.network_address if network.num_addresses == 1 else network)


def _address(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    """A host that listens on IPv6 sees IPv4 clients as ::ffff:192.0.2.7."""
    try:
        address = ipaddress.ip_address(text.partition("%")[0])
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address

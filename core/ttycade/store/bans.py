"""Banned addresses and keys."""

import ipaddress
from collections.abc import Sequence

from ttycade.errors import UserError, quoted
from ttycade.store.database import Sql
from ttycade.store.ssh_keys import fingerprint

Network = ipaddress.IPv4Network | ipaddress.IPv6Network


def has_key_or_holder(sql: Sql, key: str) -> bool:
    """Whether the key is banned by itself, or as a banned player's."""
    query = "SELECT 1 FROM keys JOIN players USING (account) WHERE key = ? AND proved AND banned"
    return bool(key) and (bool(sql.row(query, key)) or has_key(sql, key))


def has_key(sql: Sql, key: str) -> bool:
    return bool(sql.row("SELECT 1 FROM bans WHERE kind = 'key' AND value = ?", fingerprint(key)))


def networks(sql: Sql) -> list[Network]:
    values = sql.column("SELECT value FROM bans WHERE kind = 'address'")
    return [ipaddress.ip_network(value) for value in values]


def is_within(address: str, banned: Sequence[Network]) -> bool:
    return (ip := _address(address)) is not None and any(ip in each for each in banned)


def stored_form(text: str) -> str:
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

"""Banned addresses."""

import ipaddress
from collections.abc import Sequence

from ttycade.errors import UserError, quoted
from ttycade.store.database import Sql

Network = ipaddress.IPv4Network | ipaddress.IPv6Network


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

"""What we use of asyncssh that it does not document. pyproject.toml pins its minor version.

Each function says what users would lose without it, and is tested through a real host.
"""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from typing import Any

import asyncssh

from ttycade.host.ssh.authorized_keys import Offer

SSH_MSG_IGNORE = 2
LOGIN_SERVICE = b"ssh-userauth"


def send_no_filler(connection: asyncssh.SSHServerConnection) -> None:
    """asyncssh puts an empty packet before every frame, which doubles the cost of sending it.

    That guards CBC ciphers, and the host offers none.
    """
    send = connection.send_packet

    def send_packet(kind: int, *parts: bytes, **options: Any) -> None:
        if kind != SSH_MSG_IGNORE:
            send(kind, *parts, **options)

    vars(connection)["send_packet"] = send_packet


def transport_of(connection: asyncssh.SSHServerConnection) -> asyncio.Transport:
    """Without it, a client's packets are read as fast as they come, and have no share."""
    transport: asyncio.Transport = vars(connection)["_transport"]
    return transport


def expect_service(connection: asyncssh.SSHServerConnection, service: bytes | None) -> None:
    """paramiko asks for LOGIN_SERVICE again before each key. asyncssh would allow that once."""
    vars(connection)["_next_service"] = service


def before_each_key(
    connection: asyncssh.SSHServerConnection, note: Callable[[str, Offer | None], Awaitable[None]]
) -> None:
    """Show `note` each user name and offer. asyncssh then checks the offer, which is unchanged.

    asyncssh never says which authorized or certified key it let in, and a name belongs to a key.
    Without this, no invited key gets in.
    """
    validate = connection.validate_public_key

    async def validate_public_key(user: str, algorithm: bytes, data: bytes, *proof: bytes) -> Any:
        await note(user, _offer_in(data))
        return await validate(user, algorithm, data, *proof)

    vars(connection)["validate_public_key"] = validate_public_key


def _offer_in(data: bytes) -> Offer | None:
    with contextlib.suppress(ValueError, AttributeError):
        return Offer(asyncssh.public_key.decode_ssh_public_key(data))
    with contextlib.suppress(ValueError, AttributeError):
        found: Any = asyncssh.public_key.decode_ssh_certificate(data)
        options = found.options
        if options.get("source-address") != []:  # asyncssh would take that for any address
            return Offer(
                found.key, found.signing_key, found.principals, options.get("force-command")
            )
    return None

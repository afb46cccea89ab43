"""Our only use of what asyncssh does not document. If that changes, the host still runs.

Each function says what would be lost, and has a test that would fail.
"""

import asyncio
import contextlib
import inspect
from collections.abc import Awaitable, Callable
from typing import Any

import asyncssh

from ttycade.host.ssh.authorized_keys import Offer

SSH_MSG_IGNORE = 2


def send_no_filler(connection: asyncssh.SSHServerConnection) -> None:
    """asyncssh puts an empty packet before every frame, which doubles the cost of sending it.

    That guards CBC ciphers, and the host offers none.
    """
    send: Any = getattr(connection, "send_packet", None)
    if not inspect.ismethod(send) or inspect.iscoroutinefunction(send):
        return

    def send_packet(*arguments: Any, **options: Any) -> Any:
        return None if arguments[:1] == (SSH_MSG_IGNORE,) else send(*arguments, **options)

    vars(connection)["send_packet"] = send_packet


def transport_of(connection: asyncssh.SSHServerConnection) -> asyncio.Transport | None:
    """Without it, a client's packets are read as fast as they come, and have no share."""
    transport = getattr(connection, "_transport", None)
    return transport if isinstance(transport, asyncio.Transport) else None


def allow_login_request(connection: asyncssh.SSHServerConnection, allowed: bool) -> None:
    """paramiko asks for the login service again before each key. asyncssh allows that once."""
    vars(connection)["_next_service"] = b"ssh-userauth" if allowed else None


def before_each_key(
    connection: asyncssh.SSHServerConnection, note: Callable[[str, Offer | None], Awaitable[None]]
) -> None:
    """Show `note` each user name and offer. asyncssh then checks the offer, which is unchanged.

    asyncssh never says which authorized or certified key it let in, and a name belongs to a key.
    Without this, no invited key gets in.
    """
    validate: Any = getattr(connection, "validate_public_key", None)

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

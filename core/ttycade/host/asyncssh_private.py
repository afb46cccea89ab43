"""Our only use of what asyncssh does not document. If that changes, the host still runs.

Each function says what would be lost, and has a test that would fail.
"""

import asyncio
import base64
import inspect
from collections.abc import Callable
from typing import Any

import asyncssh

from ttycade.host.authorized_keys import Certificate, Permit

SSH_MSG_IGNORE = 2
USER_CERTIFICATE = 1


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


def offer_certified_keys(
    connection: asyncssh.SSHServerConnection, note: Callable[[Certificate | None], None]
) -> None:
    """Have the server asked about the key inside a certificate, just after `note` is given that.

    asyncssh shows a server only the authority, which would not tell one player from another.
    Without this, every certificate is refused.
    """
    validate: Any = getattr(connection, "validate_public_key", None)
    if validate is None:
        return

    def validate_public_key(user: str, algorithm: bytes, key: bytes, *proof: bytes) -> Any:
        key, certificate = _opened(key)
        note(certificate)
        return validate(user, _uncertified(algorithm) if certificate else algorithm, key, *proof)

    vars(connection)["validate_public_key"] = validate_public_key


def _uncertified(algorithm: bytes) -> bytes:
    """The name for the key alone. Of those, only a security key's keeps OpenSSH's domain."""
    name = algorithm.replace(b"-cert-v01", b"")
    return name if b"sk-" in name else name.removesuffix(b"@openssh.com")


def _opened(offer: bytes) -> tuple[bytes, Certificate | None]:
    """Anything but a valid certificate is left as it is."""
    kind = offer[4 : 4 + int.from_bytes(offer[:4])]
    try:
        found: Any = asyncssh.import_certificate(kind + b" " + base64.b64encode(offer))
        found.validate(USER_CERTIFICATE, None)
        options = found.options
        permit = Permit(options.get("force-command"), options.get("permit-pty", False))
        authority, networks = found.signing_key.public_data, options.get("source-address")
        return found.key.public_data, Certificate(authority, found.principals, permit, networks)
    except (ValueError, AttributeError):
        return offer, None

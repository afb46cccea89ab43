"""Our only use of what asyncssh does not document. If that changes, only a saving is lost."""

import inspect
from typing import Any

import asyncssh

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

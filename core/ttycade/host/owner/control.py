"""The sockets through which `admin` talks to running hosts: a line of JSON each way.

Each host has one of its own, in a folder of the data folder that only its user can enter.
"""

import contextlib
import json
import os
import secrets
import socket
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ttycade.errors import UserError

LONGEST_PATH = 100  # bytes: a socket's address holds 104 on macOS, and 108 on Linux
PATIENCE_SECONDS = 10.0
MAX_REQUEST = 16 * 1024

Message = dict[str, Any]


@contextlib.contextmanager
def listening(data: Path) -> Iterator[socket.socket]:
    """Raises OSError. It clears away the sockets of hosts that were killed."""
    (folder := data / "hosts").mkdir(0o700, exist_ok=True)
    for old in _sockets(data):
        with socket.socket(socket.AF_UNIX) as probe, contextlib.suppress(OSError):
            probe.settimeout(PATIENCE_SECONDS)
            try:
                _call_with_path(probe.connect, old)
            except ConnectionRefusedError:
                old.unlink()
    path = folder / f"{secrets.token_hex(4)}.new"
    with socket.socket(socket.AF_UNIX) as listener:
        try:
            _call_with_path(listener.bind, path)
            path.chmod(0o600)
            listener.listen()
            path = path.rename(path.with_suffix(".socket"))  # until now it would pass for dead
            yield listener
        finally:
            with contextlib.suppress(OSError):
                path.unlink()


def ask_hosts(data: Path, request: Message) -> list[Message]:
    """The answer of each host that is running on this data folder."""
    try:
        answers = [_ask(path, request) for path in _sockets(data)]
    except PermissionError:
        raise UserError(f"the host in {data} is another user's: run this as that user") from None
    except OSError as error:
        raise UserError(f"a host does not answer ({error}): see its log") from None
    return [answer for answer in answers if answer is not None]


def encoded(message: Message) -> bytes:
    return json.dumps(message).encode() + b"\n"


def _ask(path: Path, request: Message) -> Message | None:
    with socket.socket(socket.AF_UNIX) as host:
        host.settimeout(PATIENCE_SECONDS)
        try:
            _call_with_path(host.connect, path)
        except (ConnectionRefusedError, FileNotFoundError):
            return None
        host.sendall(encoded(request))
        with host.makefile("rb") as stream:
            line = stream.readline()
    if not line.endswith(b"\n"):
        raise ConnectionResetError("it hung up")
    answer: Message = json.loads(line)
    if "error" in answer:
        raise UserError(answer["error"])
    return answer


def _sockets(data: Path) -> list[Path]:
    try:
        return sorted(path for path in (data / "hosts").iterdir() if path.suffix == ".socket")
    except (FileNotFoundError, NotADirectoryError):
        return []


def _call_with_path(bind_or_connect: Callable[[str], None], path: Path) -> None:
    if len(os.fsencode(path)) <= LONGEST_PATH:
        bind_or_connect(str(path))
    else:
        with contextlib.chdir(path.parent):
            bind_or_connect(path.name)

"""A replay's header as it is stored, whatever its version and whatever follows it."""

import contextlib
import os
from pathlib import Path
from typing import Any

import msgpack

from ttycade import files
from ttycade.replay.records import FORMAT

MAX_HEADER_BYTES = 1 << 20


def read(path: Path) -> tuple[dict[str, Any], int]:
    """The fields, unchecked, and their size in bytes. No fields if it is missing or no replay."""
    unreadable = (FileNotFoundError, ValueError, TypeError, msgpack.UnpackException)
    with contextlib.suppress(*unreadable), path.open("rb") as file:
        unpacker = msgpack.Unpacker(file, max_buffer_size=MAX_HEADER_BYTES)
        if isinstance(fields := unpacker.unpack(), dict) and fields.get("format") == FORMAT:
            return fields, unpacker.tell()
    return {}, 0


def accounts(path: Path) -> list[str | None]:
    found = read(path)[0].get("accounts")
    seats = found if isinstance(found, list) else []
    return [account if isinstance(account, str) else None for account in seats]


def disown(path: Path, account: str) -> None:
    """Make a player's seat a guest's. It is done in the file, or a rebuild would give it back."""
    if account in (seats := accounts(path)):
        (fields, size), before = read(path), path.stat()
        fields["accounts"] = [None if each == account else each for each in seats]
        files.replace(path, msgpack.packb(fields) + path.read_bytes()[size:])
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))  # it dates the game

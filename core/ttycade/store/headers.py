"""A replay's header as it is stored, whatever its version and whatever follows it."""

import contextlib
import os
from itertools import zip_longest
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
    return by_seat(read(path)[0], "accounts")


def by_seat(fields: dict[str, Any], name: str) -> list[str | None]:
    seats = found if isinstance(found := fields.get(name), list) else []
    return [text if isinstance(text, str) else None for text in seats]


def players(fields: dict[str, Any]) -> list[str | None]:
    """The account that played in each seat, even if it has since deleted the match."""
    seats = zip_longest(by_seat(fields, "accounts"), by_seat(fields, "departed"))
    return [account or departed for account, departed in seats]


def disown(path: Path, account: str) -> None:
    """Take a match out of a player's list. It is done in the file, or a rebuild would undo it."""
    _vacate(path, account, departed=account)


def forget(path: Path, account: str) -> None:
    """Make a player's seat a guest's."""
    _vacate(path, account, departed=None)


def _vacate(path: Path, account: str, departed: str | None) -> None:
    fields, size = read(path)
    if account in (played := players(fields)):
        before, seats = path.stat(), by_seat(fields, "accounts")
        fields["accounts"] = owners = [None if each == account else each for each in seats]
        fields["departed"] = [
            None if owner else departed if each == account else each
            for each, owner in zip(played, owners, strict=False)
        ]
        files.replace(path, msgpack.packb(fields) + path.read_bytes()[size:])
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))  # it dates the game

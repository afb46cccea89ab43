"""Which connections are let in: how many, and with which keys."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

import asyncssh
import trio

from ttycade.errors import UserError
from ttycade.plain_text import decoded
from ttycade.runtime.background import log

CLOSING = "the host is shutting down: try again soon"


class Admission:
    def __init__(self, limits: Mapping[str, int], authorized_keys: Path | None) -> None:
        self._limits = limits
        self.addresses = Counter[str]()
        """Connections that were let in, by where they came from."""
        self.turning_away = 0
        self.closing = False
        self.restricted = authorized_keys is not None
        self._keys_path = authorized_keys
        self._keys: tuple[int, asyncssh.SSHAuthorizedKeys] | None = None
        if authorized_keys:
            self._load_keys(authorized_keys)

    def why_full(self, address: str) -> str | None:
        limits = self._limits
        if self.closing:
            return CLOSING
        if self.addresses.total() >= limits["max_sessions"]:
            return f"the arcade is full (too many connections, {limits['max_sessions']}): try later"
        if self.addresses[address] >= limits["max_per_address"]:
            return (
                f"too many connections from your address ({limits['max_per_address']}): close one"
            )
        return None

    def admits(self, key: asyncssh.SSHKey, address: str) -> bool:
        """Edits to the authorized_keys file count at once. While it is bad, nobody gets in."""
        if self._keys_path is None:
            return True
        try:
            return self._load_keys(self._keys_path).validate(key, address, address) is not None
        except UserError as error:
            log.warning("failure %a", str(error))
            return False

    async def emptied(self) -> None:
        while self.addresses:
            await trio.sleep(0.01)

    def _load_keys(self, path: Path) -> asyncssh.SSHAuthorizedKeys:
        try:
            stamp = path.stat().st_mtime_ns
            if self._keys is None or self._keys[0] != stamp:
                self._keys = stamp, asyncssh.import_authorized_keys(decoded(path.read_bytes()))
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise UserError(f"{path}: {cause}: name a file of SSH public keys") from None
        return self._keys[1]

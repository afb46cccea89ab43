"""Passwords, stored with scrypt. Hashing one blocks for about a tenth of a second."""

import hashlib
import hmac
import os
import unicodedata

from ttycade.errors import UserError

COST, BLOCK_SIZE, PASSES = 1 << 15, 8, 1  # 32 MiB; each hash records its own
MIN_LENGTH = 4
REMEMBERED_SECONDS = 600


def require_long_enough(password: str) -> None:
    if len(password) < MIN_LENGTH:
        raise UserError(f"a password has at least {MIN_LENGTH} characters: choose a longer one")


def hashed(password: str) -> str:
    require_long_enough(password)
    return _hash(password, COST, BLOCK_SIZE, PASSES, os.urandom(16))


def matches(password: str, stored: str | None) -> bool:
    """Takes as long when nothing is stored, so that the time gives nothing away."""
    _, cost, block_size, passes, salt, _ = (stored or f"${COST}${BLOCK_SIZE}${PASSES}$00$").split(
        "$"
    )
    attempt = _hash(password, int(cost), int(block_size), int(passes), bytes.fromhex(salt))
    return hmac.compare_digest(attempt, stored or "")


def _hash(password: str, cost: int, block_size: int, passes: int, salt: bytes) -> str:
    text = unicodedata.normalize("NFKC", password).encode(errors="replace")
    key = hashlib.scrypt(text, salt=salt, n=cost, r=block_size, p=passes, maxmem=1 << 28, dklen=32)
    return f"scrypt${cost}${block_size}${passes}${salt.hex()}${key.hex()}"


class Throttle:
    """Counts wrong passwords across connections.

    A name gets so many tries, and an address so many names. So one name's mistakes never lock
    out the others behind its address.
    """

    def __init__(self) -> None:
        self._tries: list[tuple[float, str, str]] = []

    def count(self, now: float, account: str, address: str, most: int) -> None:
        """Call before the password is checked, so that tries made all at once count too."""
        self._tries = [one for one in self._tries if one[0] > now - REMEMBERED_SECONDS]
        by_name = sum(one[1] == account for one in self._tries)
        other_names = {one[1] for one in self._tries if one[2] == address} - {account}
        if max(by_name, len(other_names)) >= most:
            raise UserError("too many wrong passwords: try again in ten minutes")
        self._tries.append((now, account, address))

    def forgive(self, account: str, address: str) -> None:
        """The last try was right."""
        self._tries = [one for one in self._tries if one[1:] != (account, address)]

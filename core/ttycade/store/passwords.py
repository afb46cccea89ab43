"""Passwords, stored with scrypt. Hashing one blocks for about a tenth of a second."""

import hashlib
import hmac
import os
import unicodedata

from ttycade.errors import UserError
from ttycade.limiter import CountLimit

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
    recipe = stored or f"${COST}${BLOCK_SIZE}${PASSES}$00$"
    _, cost, block_size, passes, salt, _ = recipe.split("$")
    attempt = _hash(password, int(cost), int(block_size), int(passes), bytes.fromhex(salt))
    return hmac.compare_digest(attempt, stored or "")


def _hash(password: str, cost: int, block_size: int, passes: int, salt: bytes) -> str:
    text = unicodedata.normalize("NFKC", password).encode(errors="replace")
    key = hashlib.scrypt(text, salt=salt, n=cost, r=block_size, p=passes, maxmem=1 << 28, dklen=32)
    return f"scrypt${cost}${block_size}${passes}${salt.hex()}${key.hex()}"


def count_try(
    tries: CountLimit[tuple[str, str]], now: float, account: str, address: str, most: int
) -> None:
    """Call before the password is checked, so that tries made all at once count too.

    A name gets `most` tries, and an address `most` names. So one name's mistakes never lock out
    the others behind its address.
    """
    recent = tries.recent(now)
    by_name = sum(name == account for name, _ in recent)
    other_names = {name for name, source in recent if source == address} - {account}
    if max(by_name, len(other_names)) >= most:
        raise UserError("too many wrong passwords: try again in ten minutes")
    tries.count((account, address), now)

"""Files of SSH public keys, as the admin commands take them."""

from collections.abc import Iterator
from pathlib import Path

import webencodings

from ttycade.errors import UserError
from ttycade.store import players


def read(file: Path) -> list[str]:
    """Every key or fingerprint in it, once each. One bad line refuses the whole file."""
    text, _ = webencodings.decode(file.read_bytes(), "utf-8")
    keys = []
    for number, line in numbered_lines(text):
        try:
            keys.append(_key(line))
        except UserError as error:
            raise UserError(f"{file}, line {number}: {error}") from None
    if not keys:
        raise UserError(f"{file}: there is no key in it: name a .pub file")
    return list(dict.fromkeys(keys))


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Without blank lines and comments. As for sshd, only a line feed ends a line."""
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line and not line.startswith("#"):
            yield number, line


def _key(line: str) -> str:
    words = line.split()
    if any(mark in word for word in words[:2] for mark in "\ufffd\0"):
        raise UserError("it has a byte that is not text: save it as UTF-8")
    if sum(word.startswith("AAAA") and len(word) > 50 for word in words) > 1:
        raise UserError("it has several keys: put each on a line of its own")
    return line if line.startswith("SHA256:") else players.public_key(line)

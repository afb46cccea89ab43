"""Files of SSH public keys, as the admin commands take them."""

import base64
import contextlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import webencodings

from ttycade.cli.replay_files import STREAM
from ttycade.errors import UserError
from ttycade.store import ssh_keys

# The first is RFC 4716, which PuTTY saves. The second is PuTTY's .ppk, with its public part.
_SSH2 = re.compile(r"^-+ BEGIN SSH2 PUBLIC KEY -+$(.*?)^-+ END SSH2 PUBLIC KEY -+", re.M | re.S)
_PPK = re.compile(
    r"^PuTTY-User-Key-File-.*?^Public-Lines:.*?$(.*?)^[\w-]+:.*?^Private-MAC.*?$", re.M | re.S
)
_HEADER = re.compile(r"^[\w-]+:(.*\\\n)*.*", re.M)


def read(file: Path) -> list[str]:
    """Every key or fingerprint in it, once each. One bad line refuses the whole file."""
    text, _ = webencodings.decode(
        sys.stdin.buffer.read() if file == STREAM else file.read_bytes(), "utf-8"
    )
    text = text.replace("\r\n", "\n")
    text = _PPK.sub(_as_one_line, _SSH2.sub(_as_one_line, text))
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


def _as_one_line(block: re.Match[str]) -> str:
    """In OpenSSH's form. The lines after it keep their numbers."""
    data, kind = "".join(_HEADER.sub("", block[1]).split()), "unknown"
    with contextlib.suppress(ValueError):
        blob = base64.b64decode(data)
        kind = blob[4 : 4 + int.from_bytes(blob[:4])].decode("ascii")
    return f"{kind} {data}" + "\n" * block[0].count("\n")


def _key(line: str) -> str:
    if re.match(r"-+ ?BEGIN .*PRIVATE KEY", line):
        raise UserError("that is a private key: use the .pub file beside it")
    words = line.split()
    if any(mark in word for word in words[:2] for mark in "\ufffd\0"):
        raise UserError("it has a byte that is not text: save it as UTF-8")
    if sum(word.startswith("AAAA") and len(word) > 50 for word in words) > 1:
        raise UserError("it has several keys: put each on a line of its own")
    if re.match(r"(?!(ssh|ecdsa|sk)-)\S.*\s(ssh|ecdsa|sk)-\S+\s+AAAA", line):
        raise UserError("it has options or other words before the key: take them off")
    return line if line.startswith("SHA256:") else ssh_keys.public_key(line)

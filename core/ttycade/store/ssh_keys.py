"""SSH public keys, as they are stored and shown."""

import base64
import hashlib

from ttycade.errors import UserError
from ttycade.store.database import Sql


def public_key(line: str) -> str:
    """The type and the data from a line of a .pub file."""
    try:
        kind, data = line.split()[:2]
        blob = base64.b64decode(data, validate=True)
    except ValueError:
        kind, blob = "", b""
    if len(blob) < 40 or not blob.startswith(len(kind).to_bytes(4) + kind.encode(errors="replace")):
        raise UserError("that is not an SSH public key: use the line in a .pub file")
    if "-cert-" in kind:
        raise UserError("that is a certificate: use the key's own .pub file")
    rest = blob
    while len(rest) >= 4 + (length := int.from_bytes(rest[:4])):  # each field has its length first
        rest = rest[4 + length :]
    if rest:
        raise UserError("that key is cut short or damaged: copy the whole of it")
    return f"{kind} {base64.b64encode(blob).decode()}"


def fingerprint(key: str) -> str:
    digest = hashlib.sha256(base64.b64decode(key.split()[1])).digest()
    return "SHA256:" + base64.b64encode(digest).decode().rstrip("=")


def keys_of(sql: Sql, account: str) -> list[str]:
    return sql.column("SELECT key FROM keys WHERE account = ?", account)


def proved_keys_of(sql: Sql, account: str) -> list[str]:
    """Anybody can add another's public key, so only these say who a player is."""
    return sql.column("SELECT key FROM keys WHERE account = ? AND proved", account)

"""Who plays here."""

import base64
import contextlib
import hashlib
import re
import unicodedata
from collections.abc import Iterator
from itertools import count

from ttycade.accounts import account_of
from ttycade.errors import UserError, quoted
from ttycade.graphics.text import printable, shortened
from ttycade.store.database import Sql
from ttycade.store.records import GUEST as GUEST
from ttycade.store.records import NAME_COLUMNS, Identity, Kind, Visitor
from ttycade.store.records import Player as Player
from ttycade.store.records import checked_name as checked_name

MAX_KEYS = 16
LOOK_ALIKE_SCRIPTS = {"LATIN", "GREEK", "CYRILLIC"}


def find(sql: Sql, name: str) -> Player | None:
    row = sql.execute("SELECT * FROM players WHERE account = ?", [account_of(printable(name))])
    return next((Player(*values) for values in row), None)


def require(sql: Sql, name: str) -> Player:
    if player := find(sql, name):
        return player
    raise UserError(f"there is no player {quoted(name)}: see ttycade admin players")


def everyone(sql: Sql) -> list[Player]:
    return [Player(*row) for row in sql.execute("SELECT * FROM players ORDER BY account")]


def unwelcome(sql: Sql, accounts: list[str]) -> set[str]:
    """Those of these accounts that have been banned or removed."""
    return {name for name in accounts if not (player := find(sql, name)) or player.banned}


def require_free(sql: Sql, name: str) -> str:
    name = checked_name(name)
    if re.fullmatch(rf"{GUEST}( [0-9]+)?", account_of(name)) or find(sql, name):
        raise UserError(f"the name {name} is taken: choose another")
    scripts = {unicodedata.name(char, "").partition(" ")[0] for char in account_of(name)}
    if len(scripts & LOOK_ALIKE_SCRIPTS) > 1:  # it could pass for somebody else's
        raise UserError("a name cannot mix Latin, Greek and Cyrillic letters: choose another")
    return name


def register(sql: Sql, name: str, kind: Kind, password: str | None = None) -> Player:
    name = require_free(sql, name)
    player = Player(account_of(name), name, kind, password)
    sql.execute("INSERT INTO players VALUES (?, ?, ?, ?, ?, ?)", player)
    return player


def local(sql: Sql, user: str) -> Player:
    """A Unix user's player. If somebody else took the name first, it gets a number."""
    user = printable(user)
    if row := sql.execute("SELECT * FROM players WHERE unix_user = ?", [user]).fetchone():
        return Player(*row)
    for name in _names_for(user):
        with contextlib.suppress(UserError):
            player = register(sql, name, "local")._replace(unix_user=user)
            break
    sql.execute("UPDATE players SET unix_user = ? WHERE account = ?", (user, player.account))
    return player


def _names_for(user: str) -> Iterator[str]:
    yield shortened(user, NAME_COLUMNS)
    yield from (f"{shortened(user, NAME_COLUMNS - 3)}-{number}" for number in range(2, 100))
    yield from (f"player-{number}" for number in count(1))


def set_password(sql: Sql, name: str, password: str) -> None:
    account = require(sql, name).account
    sql.execute("UPDATE players SET password = ? WHERE account = ?", (password, account))


def set_banned(sql: Sql, name: str, ban: bool) -> None:
    sql.execute(
        "UPDATE players SET banned = ? WHERE account = ?", (ban, require(sql, name).account)
    )


def remove(sql: Sql, account: str) -> None:
    for table in ("players", "keys", "notes", "settings", "slots", "attempts"):
        sql.execute(f"DELETE FROM {table} WHERE account = ?", [account])


def public_key(line: str) -> str:
    """The type and the data from a line of a .pub file."""
    try:
        kind, data = line.split()[:2]
        blob = base64.b64decode(data, validate=True)
    except ValueError:
        kind, blob = "", b""
    if len(blob) < 40 or not blob.startswith(len(kind).to_bytes(4) + kind.encode(errors="replace")):
        raise UserError("that is not an SSH public key: use the line in a .pub file")
    return f"{kind} {base64.b64encode(blob).decode()}"


def fingerprint(key: str) -> str:
    digest = hashlib.sha256(base64.b64decode(key.split()[1])).digest()
    return "SHA256:" + base64.b64encode(digest).decode().rstrip("=")


def keys_of(sql: Sql, account: str) -> list[str]:
    return [key for (key,) in sql.execute("SELECT key FROM keys WHERE account = ?", [account])]


def add_key(sql: Sql, name: str, line: str) -> None:
    account, key = require(sql, name).account, public_key(line)
    if len({key, *keys_of(sql, account)}) > MAX_KEYS:
        raise UserError(f"a player has at most {MAX_KEYS} keys: ask the host to remove one")
    sql.execute("INSERT OR IGNORE INTO keys VALUES (?, ?)", (account, key))


def remove_key(sql: Sql, name: str, key_fingerprint: str) -> None:
    account = require(sql, name).account
    keys = {fingerprint(key): key for key in keys_of(sql, account)}
    if key_fingerprint not in keys:
        raise UserError(
            f"{account} has no key {quoted(key_fingerprint)}: see ttycade admin players"
        )
    sql.execute("DELETE FROM keys WHERE account = ? AND key = ?", (account, keys[key_fingerprint]))


def could_be(sql: Sql, name: str, key: str) -> bool:
    """Whether this key, once proved, would make the client that player."""
    if player := find(sql, name):
        return key in keys_of(sql, player.account)
    try:
        require_free(sql, name)
    except UserError:
        return False
    return True


def identify(sql: Sql, name: str, proved_key: str | None) -> Identity:
    """The first key to prove itself claims an unused name."""
    player = find(sql, name)
    if proved_key and could_be(sql, name, proved_key):
        if player:
            return Identity(player, key=proved_key)
        player = register(sql, name, "key")
        add_key(sql, name, proved_key)
        return Identity(player, f"The name {player.name} is now yours, by your SSH key", proved_key)
    why = "that name is another's" if player else "no SSH key of your own named you"
    return Identity(None, f"You are a guest ({why}): see Player to register")


def why_unwelcome(sql: Sql, visitor: Visitor) -> str | None:
    """A visitor may stay long after logging in; the name may be another's by then."""
    if not visitor.account:
        return None
    if not (player := find(sql, visitor.account)):
        return "the host has banned or removed you"
    if visitor.key and visitor.key not in keys_of(sql, player.account):
        return f"your key is no longer {player.name}'s: connect again"
    return f"{player.name} is banned here: ask the host" if player.banned else None


def notes(sql: Sql, account: str) -> dict[str, str]:
    """What the arcade remembers of a player, such as the last choice in each menu."""
    return dict(sql.execute("SELECT name, value FROM notes WHERE account = ?", [account]))


def note(sql: Sql, account: str, name: str, value: str) -> None:
    sql.execute("INSERT OR REPLACE INTO notes VALUES (?, ?, ?)", (account, name, value))

"""Who plays here."""

import base64
import contextlib
import hashlib
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import count

from ttycade.accounts import account_of
from ttycade.engine import program
from ttycade.errors import UserError, quoted
from ttycade.graphics.text import printable, shortened
from ttycade.store import look_alikes
from ttycade.store.database import Sql
from ttycade.store.records import GUEST, HOST, NAME_COLUMNS, Kind, Player, well_formed_name

MAX_KEYS = 16
MAX_BLOCKED = 200
MAX_MOTD = 500
LOOK_ALIKE_SCRIPTS = {"LATIN", "GREEK", "CYRILLIC"}


def find(sql: Sql, name: str) -> Player | None:
    """A player who was renamed is found by either name."""
    query = "SELECT * FROM players WHERE account = :name OR alias = :name"
    rows = sql.execute(query, {"name": account_of(printable(name))})
    return next((Player(*row) for row in rows), None)


def require(sql: Sql, name: str) -> Player:
    if player := find(sql, name):
        return player
    raise UserError(f"there is no player {quoted(name)}: see {program.name()} admin players")


def everyone(sql: Sql) -> list[Player]:
    return [Player(*row) for row in sql.execute("SELECT * FROM players ORDER BY account")]


def require_free(sql: Sql, name: str, claimant: str = "") -> str:
    """The name as it would be stored. It may look like the claimant's own, but no other's."""
    name = _require_unused(sql, name, claimant)
    others = sql.execute("SELECT account, name FROM players WHERE account != ?", [claimant])
    shapes = look_alikes.shapes(name)
    for account, other in (*others, (GUEST, GUEST), (HOST, HOST)):
        if shapes & (look_alikes.shapes(other) | look_alikes.shapes(account)):
            raise UserError(f"the name {name} looks like {other}: choose another")
    return name


def _require_unused(sql: Sql, name: str, claimant: str = "") -> str:
    name = well_formed_name(name)
    holder = find(sql, name)
    reserved = re.fullmatch(rf"{GUEST}( [0-9]+)?|{account_of(HOST)}", account_of(name))
    if holder.account != claimant if holder else reserved:
        raise UserError(f"the name {name} is taken: choose another")
    scripts = {unicodedata.name(char, "").partition(" ")[0] for char in account_of(name)}
    if len(scripts & LOOK_ALIKE_SCRIPTS) > 1:  # it could pass for somebody else's
        raise UserError("a name cannot mix Latin, Greek and Cyrillic letters: choose another")
    return name


def register(sql: Sql, name: str, kind: Kind, password: str | None = None) -> Player:
    name = require_free(sql, name)
    return _put(sql, Player(account_of(name), name, kind, password))


def rename(sql: Sql, old: str, new: str) -> Player:
    """The account stays, as replays hold it. So the first name is never free for another."""
    player = require(sql, old)
    name = require_free(sql, new, player.account)
    return _put(sql, player._replace(name=name, alias=account_of(name)))


def reserve(sql: Sql, name: str, lines: Sequence[str]) -> Player:
    """Give a free name, or a lost one, to these keys."""
    player = find(sql, name)
    if player is None or player.kind != "lost":
        player = register(sql, name, "key")
    for line in lines:
        add_key(sql, name, line)
    return player


def of_unix_user(sql: Sql, user: str) -> Player | None:
    row = sql.execute("SELECT * FROM players WHERE unix_user = ?", [printable(user)]).fetchone()
    return row and Player(*row)


def local(sql: Sql, user: str) -> Player:
    """A Unix user's player. If somebody else took the name first, it gets a number."""
    if player := of_unix_user(sql, user):
        return player
    for wanted in _names_for(user := printable(user)):
        holder = find(sql, wanted)
        lost = holder.account if holder and holder.kind == "lost" and not holder.banned else ""
        with contextlib.suppress(UserError):
            name = _require_unused(sql, wanted, lost)
            break
    return _put(sql, Player(lost or account_of(name), name, "local", unix_user=user))


def _put(sql: Sql, player: Player) -> Player:
    sql.execute(f"REPLACE INTO players VALUES ({', '.join('?' * len(player))})", player)
    return player


def _names_for(user: str) -> Iterator[str]:
    yield shortened(user, NAME_COLUMNS)
    yield from (f"{shortened(user, NAME_COLUMNS - 3)}-{number}" for number in range(2, 100))
    yield from (f"player-{number}" for number in count(1))


def set_password(sql: Sql, name: str, password: str) -> None:
    player = require(sql, name)
    kind = "password" if player.kind == "lost" else player.kind
    _put(sql, player._replace(password=password, kind=kind))


def set_banned(sql: Sql, name: str, banned: bool) -> None:
    _put(sql, require(sql, name)._replace(banned=banned))


def set_silenced(sql: Sql, name: str, silenced: bool) -> None:
    _put(sql, require(sql, name)._replace(silenced=silenced))


def silenced(sql: Sql) -> set[str]:
    return {account for (account,) in sql.execute("SELECT account FROM players WHERE silenced")}


def blocked(sql: Sql, account: str) -> set[str]:
    rows = sql.execute("SELECT other FROM blocks WHERE account = ?", [account])
    return {other for (other,) in rows}


def set_blocked(sql: Sql, account: str, other: str, block: bool) -> None:
    if not block:
        sql.execute("DELETE FROM blocks WHERE account = ? AND other = ?", (account, other))
    elif len(blocked(sql, account) | {other}) > MAX_BLOCKED:
        raise UserError(f"you can block at most {MAX_BLOCKED} players: unblock one first")
    else:
        sql.execute("REPLACE INTO blocks VALUES (?, ?)", (account, other))


def remove(sql: Sql, account: str) -> None:
    for table in ("players", "keys", "notes", "settings", "slots", "attempts", "blocks"):
        sql.execute(f"DELETE FROM {table} WHERE account = ?", [account])
    sql.execute("DELETE FROM blocks WHERE other = ?", [account])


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


def add_key(sql: Sql, name: str, line: str, proved: bool = True) -> None:
    """A key that a player pasted in is not proved until it has logged in."""
    player, key = require(sql, name), public_key(line)
    if len({key, *keys_of(sql, player.account)}) > MAX_KEYS:
        raise UserError(f"a player has at most {MAX_KEYS} keys: ask the host to remove one")
    sql.execute(
        "INSERT INTO keys VALUES (?, ?, ?) "
        "ON CONFLICT (account, key) DO UPDATE SET proved = max(proved, excluded.proved)",
        (player.account, key, proved),
    )
    if player.kind == "lost":
        _put(sql, player._replace(kind="key"))


def is_unproved(sql: Sql, account: str, key: str) -> bool:
    query = "SELECT 1 FROM keys WHERE account = ? AND key = ? AND NOT proved"
    return bool(sql.execute(query, (account, key)).fetchone())


def prove(sql: Sql, account: str, key: str) -> None:
    sql.execute("UPDATE keys SET proved = 1 WHERE account = ? AND key = ?", (account, key))


def remove_key(sql: Sql, name: str, key_fingerprint: str) -> None:
    account = require(sql, name).account
    keys = {fingerprint(key): key for key in keys_of(sql, account)}
    if key_fingerprint not in keys:
        raise UserError(
            f"{account} has no key {quoted(key_fingerprint)}: see {program.name()} admin players"
        )
    sql.execute("DELETE FROM keys WHERE account = ? AND key = ?", (account, keys[key_fingerprint]))


def motd(sql: Sql) -> str:
    rows = sql.execute("SELECT text FROM notices WHERE name = 'motd'")
    return next((text for (text,) in rows), "")


def set_motd(sql: Sql, text: str) -> None:
    if len(text) > MAX_MOTD:
        raise UserError(f"the message of the day has at most {MAX_MOTD} characters: shorten it")
    lines = map(printable, text.strip().expandtabs().splitlines())
    sql.execute("REPLACE INTO notices VALUES ('motd', ?)", ["\n".join(lines)])


def notes(sql: Sql, account: str) -> dict[str, str]:
    """What the arcade remembers of a player, such as the last choice in each menu."""
    return dict(sql.execute("SELECT name, value FROM notes WHERE account = ?", [account]))


def note(sql: Sql, account: str, name: str, value: str) -> None:
    sql.execute("INSERT OR REPLACE INTO notes VALUES (?, ?, ?)", (account, name, value))

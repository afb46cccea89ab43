"""Players: their names and keys, logging in, and what the arcade remembers of each."""

import base64
import contextlib
import hashlib
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from itertools import count

import trio

from ttycade.accounts import account_of
from ttycade.engine import program
from ttycade.errors import UserError, quoted
from ttycade.graphics.text import printable, shortened
from ttycade.limiter import CountLimit
from ttycade.runtime.background import log
from ttycade.store import bans, look_alikes, passwords
from ttycade.store.database import Sql
from ttycade.store.gateway import Gateway, Subject, reads, writes
from ttycade.store.records import (
    GUEST,
    GUEST_ACCOUNT,
    HOST,
    NAME_COLUMNS,
    Credentials,
    Identity,
    Kind,
    Player,
    well_formed_name,
)

MAX_KEYS = 16
MAX_BLOCKED = 200
LOOK_ALIKE_SCRIPTS = {"LATIN", "GREEK", "CYRILLIC"}


class Players(Subject):
    def __init__(self, gateway: Gateway, limits: Mapping[str, int]) -> None:
        super().__init__(gateway)
        self._limits = limits
        self._tries = CountLimit[tuple[str, str]](passwords.REMEMBERED_SECONDS)

    async def local(self, unix_user: str) -> Player:
        """A Unix user's player, made the first time."""
        return await self._read(_of_unix_user, unix_user) or await self._write(local, unix_user)

    async def find(self, name: str) -> Player | None:
        return await self._read(find, name)

    async def require(self, name: str) -> Player:
        return await self._read(require, name)

    async def require_free(self, name: str) -> str:
        return await self._read(require_free, name)

    require_password = staticmethod(passwords.require_long_enough)

    async def register(self, name: str, password: str, key: str = "") -> Player:
        """`key` is the one that the visitor connected with, if any."""
        banned = key != "" and await self._read(_key_is_banned, key)
        if banned:
            raise UserError("your key is banned here: ask the host")
        hashed = await self._workers.wait_for("hashing", passwords.hashed, password)
        return await self._write(register, name, "password", hashed)

    async def log_in(self, name: str, password: str, address: str) -> Player | None:
        """None for a wrong name or password. Raises UserError after too many, or for a ban."""
        player = await self.find(name)
        account = player.account if player else account_of(name)
        logged = player and account  # only a real name: people type passwords there
        try:
            most = self._limits["password_tries"]
            passwords.count_try(self._tries, trio.current_time(), account, address, most)
        except UserError:
            log.warning("refused %a from %s: too many wrong passwords", logged, address)
            raise
        stored = player.password if player else None
        right = await self._workers.wait_for("hashing", passwords.matches, password, stored)
        if not (right and player):
            log.warning("refused %a from %s: wrong password", logged, address)
            return None
        self._tries.forget((account, address))
        if player.banned:
            log.warning("refused %a from %s: banned", account, address)
            raise UserError(f"{player.name} is banned here: ask the host")
        log.info("login %a from %s by password", account, address)
        return player

    async def set_password(self, name: str, password: str) -> None:
        hashed = await self._workers.wait_for("hashing", passwords.hashed, password)

        def change(sql: Sql) -> None:
            player = require(sql, name)
            kind = "password" if player.kind == "lost" else player.kind
            put(sql, player._replace(password=hashed, kind=kind))

        await self._write(change)

    @writes
    def add_key(self, sql: Sql, name: str, line: str) -> None:
        """A key that a player pastes in is not proved until it has logged in."""
        add_key(sql, name, line, proved=False)

    @reads
    def could_be(self, sql: Sql, name: str, key: str) -> bool:
        """Whether a client should prove this key, or go on to its next.

        A banned key is proved too. Refused, its owner would come in as an unknown guest.
        """
        return _owns(sql, name, key) or _key_is_banned(sql, key) or not _why_not_free(sql, name)

    async def identify(self, name: str, proved_key: str | None) -> Identity:
        """The first key to prove itself claims an unused name. Nobody else waits for a write."""
        identity = await self._read(_recognise, name, proved_key)
        if identity is None:
            return await self._write(_claim, name, proved_key or "")
        unproved = "account = ? AND key = ? AND NOT proved"
        row = identity.player.account if identity.player else "", identity.key

        def prove(sql: Sql) -> None:
            sql.execute(f"UPDATE keys SET proved = 1 WHERE {unproved}", row)

        query = f"SELECT 1 FROM keys WHERE {unproved}"
        if await self._read(lambda sql: sql.execute(query, row).fetchone()):
            self._gateway.start(self._write, prove)
        return identity

    @reads
    def why_unwelcome(self, sql: Sql, connected: Sequence[Credentials]) -> list[str | None]:
        """For each, why they must leave, or None."""
        networks = bans.networks(sql)

        def why(account: str | None, key: str, address: str) -> str | None:
            if networks and bans.is_within(address, networks):
                return "your address is banned here: ask the host"
            if key and (_key_is_listed if account else _key_is_banned)(sql, key):
                return "your key is banned here: ask the host"
            if not account:
                return None
            if not (player := find(sql, account)):
                return "the host has removed your name, or lost its data: connect again"
            if player.banned:
                return f"{player.name} is banned here: ask the host"
            if key and player.kind != "lost" and not _owns(sql, account, key):
                return f"your key is no longer {player.name}'s: connect again"
            return None

        return [why(*credentials) for credentials in list(connected)]

    @reads
    def motd(self, sql: Sql) -> str:
        """The message of the day, which may have several lines, or none."""
        rows = sql.execute("SELECT text FROM notices WHERE name = 'motd'")
        return next((text for (text,) in rows), "")

    @reads
    def silenced(self, sql: Sql) -> set[str]:
        return {account for (account,) in sql.execute("SELECT account FROM players WHERE silenced")}

    @reads
    def blocked(self, sql: Sql, account: str) -> set[str]:
        """The accounts whose chat and challenges this player does not want."""
        rows = sql.execute("SELECT other FROM blocks WHERE account = ?", [account])
        return {other for (other,) in rows}

    @writes
    def set_blocked(self, sql: Sql, account: str, other: str, blocked: bool) -> None:
        sql.execute("DELETE FROM blocks WHERE account = ? AND other = ?", (account, other))
        if blocked:
            query = "SELECT count(*) FROM blocks WHERE account = ?"
            if sql.execute(query, [account]).fetchone()[0] >= MAX_BLOCKED:
                raise UserError(f"you can block at most {MAX_BLOCKED} players: unblock one first")
            sql.execute("INSERT INTO blocks VALUES (?, ?)", (account, other))

    @reads
    def notes(self, sql: Sql, account: str) -> dict[str, str]:
        """What the arcade remembers of a player, such as the last choice in each menu."""
        return dict(sql.execute("SELECT name, value FROM notes WHERE account = ?", [account]))

    @writes
    def note(self, sql: Sql, account: str, name: str, value: str) -> None:
        sql.execute("REPLACE INTO notes VALUES (?, ?, ?)", (account, name, value))

    def remember(self, account: str, name: str, value: str) -> None:
        """Store a note in the background."""
        self._gateway.start(self.note, account, name, value)


def find(sql: Sql, name: str) -> Player | None:
    """A player who was renamed is found by either name."""
    query = "SELECT * FROM players WHERE account = :name OR alias = :name"
    rows = sql.execute(query, {"name": account_of(printable(name))})
    return next((Player(*row) for row in rows), None)


def require(sql: Sql, name: str) -> Player:
    if player := find(sql, name):
        return player
    raise UserError(f"there is no player {quoted(name)}: see {program.name()} admin players")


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
    reserved = GUEST_ACCOUNT.fullmatch(account_of(name)) or account_of(name) == account_of(HOST)
    if holder.account != claimant if holder else reserved:
        raise UserError(f"the name {name} is taken: choose another")
    scripts = {unicodedata.name(char, "").partition(" ")[0] for char in account_of(name)}
    if len(scripts & LOOK_ALIKE_SCRIPTS) > 1:  # it could pass for somebody else's
        raise UserError("a name cannot mix Latin, Greek and Cyrillic letters: choose another")
    return name


def register(sql: Sql, name: str, kind: Kind, password: str | None = None) -> Player:
    name = require_free(sql, name)
    return put(sql, Player(account_of(name), name, kind, password))


def _of_unix_user(sql: Sql, user: str) -> Player | None:
    row = sql.execute("SELECT * FROM players WHERE unix_user = ?", [printable(user)]).fetchone()
    return row and Player(*row)


def local(sql: Sql, user: str) -> Player:
    """A Unix user's player. If somebody else took the name first, it gets a number."""
    if player := _of_unix_user(sql, user):
        return player
    for wanted in _names_for(user := printable(user)):
        holder = find(sql, wanted)
        lost = holder.account if holder and holder.kind == "lost" and not holder.banned else ""
        with contextlib.suppress(UserError):
            name = _require_unused(sql, wanted, lost)
            break
    return put(sql, Player(lost or account_of(name), name, "local", unix_user=user))


def put(sql: Sql, player: Player) -> Player:
    sql.execute(f"REPLACE INTO players VALUES ({', '.join('?' * len(player))})", player)
    return player


def _names_for(user: str) -> Iterator[str]:
    yield shortened(user, NAME_COLUMNS)
    yield from (f"{shortened(user, NAME_COLUMNS - 3)}-{number}" for number in range(2, 100))
    yield from (f"player-{number}" for number in count(1))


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
    player, key = require(sql, name), public_key(line)
    if len({key, *keys_of(sql, player.account)}) > MAX_KEYS:
        raise UserError(f"a player has at most {MAX_KEYS} keys: ask the host to remove one")
    sql.execute(
        "INSERT INTO keys VALUES (?, ?, ?) "
        "ON CONFLICT (account, key) DO UPDATE SET proved = max(proved, excluded.proved)",
        (player.account, key, proved),
    )
    if player.kind == "lost":
        put(sql, player._replace(kind="key"))


def _recognise(sql: Sql, name: str, proved_key: str | None) -> Identity | None:
    """Who a client is. None if their key can claim the name, which takes a write."""
    player, key = find(sql, name), proved_key or ""
    if key and _owns(sql, name, key):
        return Identity(player, key=key)
    if key and _key_is_banned(sql, key):
        return Identity(None, key=key)
    if not player and account_of(name) == GUEST:
        return Identity(None, "You are a guest: see Player to register", key)
    if player and player.kind == "lost":
        why = "this host has lost the keys to that name; ask its owner to restore them"
    elif player:
        why = "that name is another's"
    elif fault := _why_not_free(sql, name):
        why = fault.partition(":")[0]
    elif key:
        return None
    else:
        why = "no SSH key of your own named you"
    return Identity(None, f"You are a guest ({why}): see Player to register", key)


def _claim(sql: Sql, name: str, key: str) -> Identity:
    if identity := _recognise(sql, name, key):  # another client was quicker
        return identity
    player = register(sql, name, "key")
    add_key(sql, name, key)
    return Identity(player, f"The name {player.name} is now yours, by your SSH key", key)


def _key_is_banned(sql: Sql, key: str) -> bool:
    """By itself, or as a banned player's."""
    query = "SELECT 1 FROM keys JOIN players USING (account) WHERE key = ? AND proved AND banned"
    return bool(sql.execute(query, [key]).fetchone()) or _key_is_listed(sql, key)


def _owns(sql: Sql, name: str, key: str) -> bool:
    player = find(sql, name)
    return player is not None and key in keys_of(sql, player.account)


def _why_not_free(sql: Sql, name: str) -> str | None:
    try:
        require_free(sql, name)
    except UserError as error:
        return str(error)
    return None


def _key_is_listed(sql: Sql, key: str) -> bool:
    query = "SELECT 1 FROM bans WHERE kind = 'key' AND value = ?"
    return bool(sql.execute(query, [fingerprint(key)]).fetchone())

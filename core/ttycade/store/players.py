"""Players: their names and keys, logging in, and what the arcade remembers of each."""

import base64
import contextlib
import hashlib
import time
import unicodedata
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from itertools import count
from typing import TypeVar
from weakref import WeakValueDictionary

import trio

from ttycade.accounts import account_of
from ttycade.engine import program
from ttycade.errors import UserError, quoted
from ttycade.graphics.text import printable, shortened, without_shaping
from ttycade.limiter import CountLimit, current_asker
from ttycade.runtime.background import log
from ttycade.store import bans, name_index, passwords, ssh_names
from ttycade.store.database import Sql
from ttycade.store.records import (
    GUEST,
    GUEST_ACCOUNT,
    HOST,
    NAME_COLUMNS,
    Credentials,
    Identity,
    Kind,
    Player,
    StorageError,
    well_formed_name,
)
from ttycade.store.subject import Subject, reads, writes

T = TypeVar("T")
MAX_KEYS = 16
MAX_HOLDERS = 5  # of one key, to choose from
MAX_SPONSORS = 64  # followed from one key
OWNER = ""  # as a sponsor
MAX_BLOCKED = 200
NEW_NAMES_AN_HOUR = 32  # from one address
KEY_BANNED = "your key is banned here: ask the host"
LOOK_ALIKE_SCRIPTS = {"LATIN", "GREEK", "CYRILLIC"}


class Players(Subject):
    require_password = staticmethod(passwords.require_long_enough)

    @cached_property
    def _tries(self) -> CountLimit[tuple[str, str]]:
        """Recent wrong passwords, by account and address."""
        return CountLimit(passwords.REMEMBERED_SECONDS)

    @cached_property
    def _new_names(self) -> CountLimit[Hashable]:
        """By address."""
        return CountLimit(3600)

    @cached_property
    def _hashing(self) -> WeakValueDictionary[str, trio.Lock]:
        return WeakValueDictionary()

    async def _hash(self, address: str, call: Callable[[], T]) -> T:
        """An address has one place in the queue for hashing, however many sessions it has."""
        async with self._hashing.setdefault(address, trio.Lock()):
            return await self._workers.wait_for("hashing", call)

    @reads
    def find(self, sql: Sql, name: str) -> Player | None:
        """A player who was renamed is found by either name."""
        query = "SELECT * FROM players WHERE account = :name OR alias = :name"
        row = sql.row(query, name=account_of(printable(without_shaping(name))))
        return row and Player(*row)

    @reads
    def require(self, sql: Sql, name: str) -> Player:
        if player := self.find.within(sql, name):
            return player
        raise UserError(f"there is no player {quoted(name)}: see {program.name()} admin players")

    @reads
    def require_free(self, sql: Sql, name: str, claimant: str = "") -> str:
        """The name as it would be stored. It may look like the claimant's own, but no other's."""
        name = self._require_unused(sql, name, claimant)
        if self._gateway.hosted:
            ssh_names.require_usable(name)
        if other := name_index.look_alike(sql, name, claimant):
            raise UserError(f"the name {name} looks like {other}: choose another")
        return name

    @writes
    def create(self, sql: Sql, name: str, kind: Kind, hashed: str | None = None) -> Player:
        name_index.update(sql)
        name = self.require_free.within(sql, name)
        if asker := current_asker.get():
            most = round(NEW_NAMES_AN_HOUR * asker.weight)
            if not self._new_names.allows(asker.origin, time.monotonic(), most):
                raise UserError(f"your address has made {most} names in an hour: try later")
        return save(sql, Player(account_of(name), name, kind, hashed))

    async def index_names(self) -> None:
        """So that the first visitor does not wait for it. A disk that refuses stops nothing."""
        with contextlib.suppress(StorageError):
            if await self._read(name_index.is_behind):
                await self._write(name_index.update)

    async def local(self, unix_user: str) -> Player:
        """A Unix user's player, made the first time."""
        user = printable(unix_user)
        return await self._read(_of_unix_user, user) or await self._write(self._create_local, user)

    @reads
    def local_account(self, sql: Sql, unix_user: str) -> str | None:
        """None if they have never played."""
        player = _of_unix_user(sql, printable(unix_user))
        return player.account if player else None

    async def register(self, name: str, password: str, key: str = "", address: str = "") -> Player:
        """`key` is the one that the visitor connected with, if any."""
        banned = await self._read(_key_is_banned, key)
        if banned:
            raise UserError(KEY_BANNED)
        hashed = await self._hash(address, lambda: passwords.hashed(password))
        return await self.create(name, "password", hashed)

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
        right = await self._hash(address, lambda: passwords.matches(password, stored))
        if not (right and player):
            log.warning("refused %a from %s: wrong password", logged, address)
            return None
        self._tries.forget((account, address))
        if player.banned:
            log.warning("refused %a from %s: banned", account, address)
            raise UserError(f"{player.name} is banned here: ask the host")
        log.info("login %a from %s by password", account, address)
        return player

    async def set_password(self, name: str, password: str, address: str = "") -> None:
        hashed = await self._hash(address, lambda: passwords.hashed(password))

        def change(sql: Sql) -> None:
            player = self.require.within(sql, name)
            kind = "password" if player.kind == "lost" else player.kind
            save(sql, player._replace(password=hashed, kind=kind))

        await self._write(change)

    @writes
    def add_key(self, sql: Sql, name: str, line: str, added_with: str = "") -> str:
        """Returns the key as it is stored. It is not proved until it has logged in.

        `added_with` is the key of the connection that adds it, which becomes its sponsor.
        """
        player, key = self.require.within(sql, name), public_key(line)
        if len({key, *keys_of(sql, player.account)}) > MAX_KEYS:
            raise UserError(f"a player has at most {MAX_KEYS} keys: ask the host to remove one")
        sql.execute("INSERT OR IGNORE INTO keys VALUES (?, ?, 0)", (player.account, key))
        if added_with and added_with != key:  # the latest sponsor counts, but the owner stays one
            invited = "SELECT 1 FROM sponsors WHERE account = ? AND key = ? AND sponsor = ?"
            if not sql.row(invited, player.account, key, OWNER):
                sql.put("sponsors", player.account, key, added_with)
        if player.kind == "lost":
            save(sql, player._replace(kind="key"))
        return key

    @reads
    def sponsors(self, sql: Sql, key: str) -> dict[str, list[str]]:
        """For this key, and then for each of its sponsors: the keys that added it, or OWNER.

        On a host for invited keys, a key gets in for as long as one of its sponsors does.
        """
        query = """SELECT sponsor FROM sponsors JOIN players USING (account)
            WHERE key = ? AND (sponsor = ? OR NOT banned) ORDER BY sponsor LIMIT ?"""
        found, waiting = dict[str, list[str]](), [key]
        while waiting and len(found) < MAX_SPONSORS:
            if (key := waiting.pop(0)) not in (OWNER, *found):
                named = sql.column(query, key, OWNER, MAX_SPONSORS)
                found[key] = [each for each in named if not _key_is_banned(sql, each)]
                waiting += found[key]
        return found

    @writes
    def add_proved_keys(self, sql: Sql, name: str, lines: Sequence[str]) -> None:
        """Keys that have logged in, or that the owner vouches for."""
        account = self.require.within(sql, name).account
        for line in lines:
            sql.put("keys", account, self.add_key.within(sql, name, line), True)

    @reads
    def could_be(self, sql: Sql, name: str, key: str) -> bool:
        """Whether a client should prove this key, or go on to its next.

        A banned key is proved too. Refused, its owner would come in as an unknown guest.
        """
        known = self._owns(sql, name, key) or _key_is_banned(sql, key)
        return known or not self._why_not_free(sql, name)

    async def identify(self, name: str, proved_key: str | None) -> Identity:
        """The first key to prove itself claims an unused name. Nobody else waits for a write.

        A key that players have already claims nothing: see `Identity.free_name`.
        """
        key = proved_key or ""
        if not (identity := await self._read(self._recognise, name, key)):
            return await self._read(_as_holder, name, key) or await self.claim(name, key)
        if player := identity.player:
            unproved = "account = ? AND key = ? AND NOT proved"
            if await self._read(
                Sql.row, f"SELECT 1 FROM keys WHERE {unproved}", player.account, key
            ):
                prove = f"UPDATE keys SET proved = 1 WHERE {unproved}"
                self._gateway.start(self._write, lambda sql: sql.rows(prove, player.account, key))
        return identity

    @reads
    def why_unwelcome(self, sql: Sql, connected: Sequence[Credentials]) -> list[str | None]:
        """For each, why they must leave, or None."""
        networks = bans.networks(sql)

        def why(account: str | None, key: str, address: str) -> str | None:
            if networks and bans.is_within(address, networks):
                return "your address is banned here: ask the host"
            if key and (_key_is_listed if account else _key_is_banned)(sql, key):
                return KEY_BANNED
            if not account:
                return None
            if not (player := self.find.within(sql, account)):
                return "the host has removed your name, or lost its data: connect again"
            if player.banned:
                return f"{player.name} is banned here: ask the host"
            if key and player.kind != "lost" and key not in keys_of(sql, player.account):
                return f"your key is no longer {player.name}'s: connect again"
            return None

        return [why(*credentials) for credentials in list(connected)]

    @reads
    def motd(self, sql: Sql) -> str:
        """The message of the day, which may have several lines, or none."""
        return "".join(sql.column("SELECT text FROM notices WHERE name = 'motd'"))

    @reads
    def silenced(self, sql: Sql) -> set[str]:
        return set(sql.column("SELECT account FROM players WHERE silenced"))

    @reads
    def has_company(self, sql: Sql, account: str | None) -> bool:
        """Whether any other player uses this data folder."""
        return bool(sql.row("SELECT 1 FROM players WHERE account != ?", account or ""))

    @reads
    def blocked(self, sql: Sql, account: str) -> set[str]:
        """The accounts whose chat, invitations and challenges this player does not want."""
        return set(sql.column("SELECT other FROM blocks WHERE account = ?", account))

    @writes
    def set_blocked(self, sql: Sql, account: str, other: str, blocked: bool) -> None:
        sql.execute("DELETE FROM blocks WHERE account = ? AND other = ?", (account, other))
        if blocked:
            if len(self.blocked.within(sql, account)) >= MAX_BLOCKED:
                raise UserError(f"you can block at most {MAX_BLOCKED} players: unblock one first")
            sql.put("blocks", account, other)

    @reads
    def notes(self, sql: Sql, account: str) -> dict[str, str]:
        """What the arcade remembers of a player, such as the last choice in each menu."""
        return dict(sql.execute("SELECT name, value FROM notes WHERE account = ?", [account]))

    @writes
    def note(self, sql: Sql, account: str, name: str, value: str) -> None:
        sql.put("notes", account, name, value)

    def remember(self, account: str, name: str, value: str) -> None:
        """Store a note in the background."""
        self._gateway.start(self.note, account, name, value)

    @reads
    def others(
        self, sql: Sql, account: str | None, limit: int, offset: int
    ) -> list[tuple[Player, float]]:
        """The other members, with when they were last seen, or 0. The latest come first."""
        query = """SELECT players.*, coalesce(seen, 0)
            FROM players LEFT JOIN last_seen USING (account)
            WHERE account IS NOT ? AND NOT banned ORDER BY seen DESC, account LIMIT ? OFFSET ?"""
        return [(Player(*row[:-1]), row[-1]) for row in sql.rows(query, account, limit, offset)]

    def mark_seen(self, account: str) -> None:
        """Store, in the background, that they are here now."""
        change = "REPLACE INTO last_seen SELECT account, ? FROM players WHERE account = ?"
        self._gateway.start(self._write, Sql.rows, change, time.time(), account)

    def _create_local(self, sql: Sql, user: str) -> Player:
        """If somebody else took the name first, it gets a number."""
        if player := _of_unix_user(sql, user):  # another process was quicker
            return player
        for wanted in _names_for(user):
            holder = self.find.within(sql, wanted)
            lost = holder.account if holder and holder.kind == "lost" and not holder.banned else ""
            with contextlib.suppress(UserError):
                name = self._require_unused(sql, wanted, lost)
                break
        return save(sql, Player(lost or account_of(name), name, "local", unix_user=user))

    def _require_unused(self, sql: Sql, name: str, claimant: str) -> str:
        holder = self.find.within(sql, name := well_formed_name(name))
        reserved = GUEST_ACCOUNT.fullmatch(account_of(name)) or account_of(name) == account_of(HOST)
        if holder.account != claimant if holder else reserved:
            raise UserError(f"the name {name} is taken: choose another")
        scripts = {unicodedata.name(char, "").partition(" ")[0] for char in account_of(name)}
        if len(scripts & LOOK_ALIKE_SCRIPTS) > 1:  # it could pass for somebody else's
            raise UserError("a name cannot mix Latin, Greek and Cyrillic letters: choose another")
        return name

    def _why_not_free(self, sql: Sql, name: str) -> str | None:
        try:
            self.require_free.within(sql, name)
        except UserError as error:
            return str(error)
        return None

    def _owns(self, sql: Sql, name: str, key: str) -> bool:
        player = self.find.within(sql, name)
        return player is not None and key in keys_of(sql, player.account)

    def _recognise(self, sql: Sql, name: str, key: str) -> Identity | None:
        """Who a client is. None if their key can claim the name, which takes a write."""
        player = self.find.within(sql, name)
        if self._owns(sql, name, key):
            return Identity(player, key=key)
        if _key_is_banned(sql, key):
            return Identity(None, key=key)
        if not player and account_of(name) == GUEST:
            return Identity(None, "You are a guest: see Player to register", key)
        if player and player.kind == "lost":
            why = "this host has lost the keys to that name; ask its owner to restore them"
        elif player:
            why = "that name is another's"
        elif fault := self._why_not_free(sql, name):
            why = fault.partition(":")[0]
        elif key:
            return None
        else:
            why = "no SSH key of your own named you"
        return Identity(None, f"You are a guest ({why}): see Player to register", key)

    @writes
    def claim(self, sql: Sql, name: str, key: str) -> Identity:
        if identity := self._recognise(sql, name, key):  # another client was quicker
            return identity
        player = self.create.within(sql, name, "key")
        self.add_proved_keys.within(sql, name, [key])
        return Identity(player, f"The name {player.name} is now yours, by your SSH key", key)


def save(sql: Sql, player: Player) -> Player:
    sql.put("players", *player)
    return player


def _as_holder(sql: Sql, free_name: str, key: str) -> Identity | None:
    """Anybody can add another's public key, so only one that has logged in decides who they are."""
    query = """SELECT proved, players.* FROM keys JOIN players USING (account)
        WHERE key = ? AND NOT banned ORDER BY proved DESC, account LIMIT ?"""
    if not (rows := sql.rows(query, key, MAX_HOLDERS)):
        return None
    holders = tuple(Player(*row[1:]) for row in rows)
    return Identity(holders[0] if rows[0][0] else None, "", key, free_name, holders)


def _of_unix_user(sql: Sql, user: str) -> Player | None:
    row = sql.row("SELECT * FROM players WHERE unix_user = ?", user)
    return row and Player(*row)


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


def _key_is_banned(sql: Sql, key: str) -> bool:
    """By itself, or as a banned player's."""
    query = "SELECT 1 FROM keys JOIN players USING (account) WHERE key = ? AND proved AND banned"
    return bool(key) and (bool(sql.row(query, key)) or _key_is_listed(sql, key))


def _key_is_listed(sql: Sql, key: str) -> bool:
    return bool(sql.row("SELECT 1 FROM bans WHERE kind = 'key' AND value = ?", fingerprint(key)))

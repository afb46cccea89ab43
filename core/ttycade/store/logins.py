"""Proving who somebody is, with a password or an SSH key, and whether they are welcome."""

from collections.abc import Callable, Sequence
from typing import TypeVar
from weakref import WeakValueDictionary

import trio

from ttycade.accounts import account_of
from ttycade.errors import UserError
from ttycade.limiter import CountLimit
from ttycade.runtime.background import log
from ttycade.store import bans, passwords
from ttycade.store.database import Sql
from ttycade.store.players import Players, save
from ttycade.store.records import (
    GUEST,
    Credentials,
    Identity,
    Player,
)
from ttycade.store.ssh_keys import keys_of, proved_keys_of, public_key
from ttycade.store.subject import Subject, reads, writes

T = TypeVar("T")
MAX_KEYS = 16
MAX_HOLDERS = 5  # of one key, to choose from
MAX_SPONSORS = 64  # followed from one key
OWNER = ""  # as a sponsor
KEY_BANNED = "your key is banned here: ask the host"


class Logins(Subject):
    def __init__(self, players: Players) -> None:
        super().__init__(players._gateway, players._indexer, players._limits)
        self._players = players
        self._tries = CountLimit[tuple[str, str]](passwords.REMEMBERED_SECONDS)
        """Recent wrong passwords, by account and address."""
        self._hashing = WeakValueDictionary[str, trio.Lock]()

    async def _hash(self, address: str, call: Callable[[], T]) -> T:
        """An address has one place in the queue for hashing, however many sessions it has."""
        async with self._hashing.setdefault(address, trio.Lock()):
            return await self._workers.wait_for("hashing", call)

    async def register(self, name: str, password: str, key: str = "", address: str = "") -> Player:
        """`key` is the one that the visitor connected with, if any."""
        if await self._read(bans.has_key_or_holder, key):
            raise UserError(KEY_BANNED)
        hashed = await self._hash(address, lambda: passwords.hashed(password))
        return await self._players.create(name, "password", hashed)

    async def log_in(self, name: str, password: str, address: str) -> Player | None:
        """None for a wrong name or password. Raises UserError after too many, or for a ban."""
        player = await self._players.find(name)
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
            player = self._players.require.within(sql, name)
            kind = "password" if player.kind == "lost" else player.kind
            save(sql, player._replace(password=hashed, kind=kind))

        await self._write(change)

    @writes
    def add_key(self, sql: Sql, name: str, line: str, added_with: str = "") -> str:
        """Returns the key as it is stored. It is not proved until it has logged in.

        `added_with` is the key of the connection that adds it, which becomes its sponsor.
        """
        player, key = self._players.require.within(sql, name), public_key(line)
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
                found[key] = [each for each in named if not bans.has_key_or_holder(sql, each)]
                waiting += found[key]
        return found

    @writes
    def add_proved_keys(self, sql: Sql, name: str, lines: Sequence[str]) -> None:
        """Keys that have logged in, or that the owner vouches for."""
        account = self._players.require.within(sql, name).account
        for line in lines:
            sql.put("keys", account, self.add_key.within(sql, name, line), True)

    @reads
    def could_be(self, sql: Sql, name: str, key: str) -> bool:
        """Whether a client should prove this key, or go on to its next.

        A banned key is proved too. Refused, its owner would come in as an unknown guest.
        """
        known = self._owns(sql, name, key) or bans.has_key_or_holder(sql, key)
        return known or not self._why_not_free(sql, name)

    async def identify(self, name: str, proved_key: str | None) -> Identity:
        """The first key to prove itself claims an unused name. Nobody else waits for a write.

        A key that players have already claims nothing: see `Identity.free_name`.
        """
        key = proved_key or ""
        if not (identity := await self._read(self._recognise, name, key)):
            return await self._read(_as_holder, name, key) or await self.claim(name, key)
        player = identity.player
        if player and key not in await self._read(proved_keys_of, player.account):
            prove = "UPDATE keys SET proved = 1 WHERE account = ? AND key = ?"
            self._gateway.start(self._write, Sql.rows, prove, player.account, key)
        return identity

    @reads
    def why_unwelcome(self, sql: Sql, connected: Sequence[Credentials]) -> list[str | None]:
        """For each, why they must leave, or None."""
        networks = bans.networks(sql)

        def why(account: str | None, key: str, address: str) -> str | None:
            if networks and bans.is_within(address, networks):
                return "your address is banned here: ask the host"
            if key and (bans.has_key if account else bans.has_key_or_holder)(sql, key):
                return KEY_BANNED
            if not account:
                return None
            if not (player := self._players.find.within(sql, account)):
                return "the host has removed your name, or lost its data: connect again"
            if player.banned:
                return f"{player.name} is banned here: ask the host"
            if key and player.kind != "lost" and key not in keys_of(sql, player.account):
                return f"your key is no longer {player.name}'s: connect again"
            return None

        return [why(*credentials) for credentials in list(connected)]

    def _why_not_free(self, sql: Sql, name: str) -> str | None:
        try:
            self._players.require_free.within(sql, name)
        except UserError as error:
            return str(error)
        return None

    def _owns(self, sql: Sql, name: str, key: str) -> bool:
        player = self._players.find.within(sql, name)
        return player is not None and key in keys_of(sql, player.account)

    def _recognise(self, sql: Sql, name: str, key: str) -> Identity | None:
        """Who a client is. None if their key can claim the name, which takes a write."""
        player = self._players.find.within(sql, name)
        if self._owns(sql, name, key):
            return Identity(player, key=key)
        if bans.has_key_or_holder(sql, key):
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
        player = self._players.create.within(sql, name, "key")
        self.add_proved_keys.within(sql, name, [key])
        return Identity(player, f"The name {player.name} is now yours, by your SSH key", key)


def _as_holder(sql: Sql, free_name: str, key: str) -> Identity | None:
    """Anybody can add another's public key, so only one that has logged in decides who they are."""
    query = """SELECT proved, players.* FROM keys JOIN players USING (account)
        WHERE key = ? AND NOT banned ORDER BY proved DESC, account LIMIT ?"""
    if not (rows := sql.rows(query, key, MAX_HOLDERS)):
        return None
    holders = tuple(Player(*row[1:]) for row in rows)
    return Identity(holders[0] if rows[0][0] else None, "", key, free_name, holders)

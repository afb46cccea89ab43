"""Players: registering, logging in, and what the arcade remembers of each."""

from collections.abc import Mapping, Sequence

import trio

from ttycade.accounts import account_of
from ttycade.errors import UserError
from ttycade.runtime.background import log
from ttycade.store import admission, passwords, players
from ttycade.store.backend import Backend
from ttycade.store.records import Credentials, Identity, Player


class PlayerStore:
    def __init__(self, backend: Backend, limits: Mapping[str, int]) -> None:
        self._backend, self._read, self._write = backend, backend.read, backend.write
        self._limits, self._throttle = limits, passwords.Throttle()

    async def local(self, unix_user: str) -> Player:
        """A Unix user's player, made the first time."""
        known = await self._read(players.of_unix_user, unix_user)
        return known or await self._write(players.local, unix_user)

    async def find(self, name: str) -> Player | None:
        return await self._read(players.find, name)

    async def require(self, name: str) -> Player:
        return await self._read(players.require, name)

    async def require_free(self, name: str) -> str:
        return await self._read(players.require_free, name)

    def require_password(self, password: str) -> None:
        passwords.require_long_enough(password)

    async def register(self, name: str, password: str, key: str = "") -> Player:
        """`key` is the one that the visitor connected with, if any."""
        banned = key != "" and await self._read(admission.key_is_banned, key)
        if banned:
            raise UserError("your key is banned here: ask the host")
        return await self._write(players.register, name, "password", await self._hashed(password))

    async def log_in(self, name: str, password: str, address: str) -> Player | None:
        """None for a wrong name or password. Raises UserError after too many, or for a ban."""
        player = await self.find(name)
        account = player.account if player else account_of(name)
        logged = player and account  # only a real name: people type passwords there
        try:
            most = self._limits["password_tries"]
            self._throttle.count(trio.current_time(), account, address, most)
        except UserError:
            log.warning("refused %a from %s: too many wrong passwords", logged, address)
            raise
        stored = player.password if player else None
        right = await self._backend.workers.wait_for("hashing", passwords.matches, password, stored)
        if not (right and player):
            log.warning("refused %a from %s: wrong password", logged, address)
            return None
        self._throttle.forgive(account, address)
        if player.banned:
            log.warning("refused %a from %s: banned", account, address)
            raise UserError(f"{player.name} is banned here: ask the host")
        log.info("login %a from %s by password", account, address)
        return player

    async def set_password(self, name: str, password: str) -> None:
        await self._write(players.set_password, name, await self._hashed(password))

    async def add_key(self, name: str, line: str) -> None:
        await self._write(players.add_key, name, line, False)

    async def could_be(self, name: str, key: str) -> bool:
        """Whether a client should prove this key, or go on to its next."""
        return await self._read(admission.could_be, name, key)

    async def identify(self, name: str, proved_key: str | None) -> Identity:
        """The first key to prove itself claims an unused name. Nobody else waits for a write."""
        identity = await self._read(admission.recognise, name, proved_key)
        if identity is None:
            return await self._write(admission.claim, name, proved_key or "")
        player, _, key = identity
        account = player.account if player else ""
        if await self._read(players.is_unproved, account, key):
            self._backend.start(self._write, players.prove, account, key)
        return identity

    async def why_unwelcome(self, connected: Sequence[Credentials]) -> list[str | None]:
        """For each, why they must leave, or None."""
        return await self._read(admission.why_unwelcome, list(connected))

    async def motd(self) -> str:
        """The message of the day, which may have several lines, or none."""
        return await self._read(players.motd)

    async def silenced(self) -> set[str]:
        return await self._read(players.silenced)

    async def blocked(self, account: str) -> set[str]:
        """The accounts whose chat and challenges this player does not want."""
        return await self._read(players.blocked, account)

    async def set_blocked(self, account: str, other: str, blocked: bool) -> None:
        await self._write(players.set_blocked, account, other, blocked)

    async def notes(self, account: str) -> dict[str, str]:
        """What the arcade remembers of a player, such as the last choice in each menu."""
        return await self._read(players.notes, account)

    async def note(self, account: str, name: str, value: str) -> None:
        await self._write(players.note, account, name, value)

    def remember(self, account: str, name: str, value: str) -> None:
        """Store a note in the background."""
        self._backend.start(self.note, account, name, value)

    async def _hashed(self, password: str) -> str:
        return await self._backend.workers.wait_for("hashing", passwords.hashed, password)

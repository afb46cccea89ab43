"""Players: their names, and what the arcade remembers of each."""

import contextlib
import time
import unicodedata
from collections.abc import Hashable, Iterator
from functools import cached_property
from itertools import count

from ttycade.accounts import account_of
from ttycade.engine import program
from ttycade.errors import UserError, quoted
from ttycade.graphics.text import printable, shortened, without_shaping
from ttycade.limiter import CountLimit, current_asker
from ttycade.store import name_index, ssh_names
from ttycade.store.database import Sql
from ttycade.store.records import (
    GUEST_ACCOUNT,
    HOST,
    NAME_COLUMNS,
    Kind,
    Player,
    StorageError,
    well_formed_name,
)
from ttycade.store.subject import Subject, reads, writes

MAX_BLOCKED = 200
NEW_NAMES_AN_HOUR = 32  # from one address
LOOK_ALIKE_SCRIPTS = {"LATIN", "GREEK", "CYRILLIC"}


class Players(Subject):
    @cached_property
    def _new_names(self) -> CountLimit[Hashable]:
        """By address."""
        return CountLimit(3600)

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
        return blocked_by(sql, account)

    @writes
    def set_blocked(self, sql: Sql, account: str, other: str, blocked: bool) -> None:
        sql.execute("DELETE FROM blocks WHERE account = ? AND other = ?", (account, other))
        if blocked:
            if len(blocked_by(sql, account)) >= MAX_BLOCKED:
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


def save(sql: Sql, player: Player) -> Player:
    sql.put("players", *player)
    return player


def name_of(sql: Sql, account: str) -> str:
    return "".join(sql.column("SELECT name FROM players WHERE account = ?", account)) or "somebody"


def blocked_by(sql: Sql, account: str) -> set[str]:
    """The accounts whose chat, invitations and challenges this player does not want."""
    return set(sql.column("SELECT other FROM blocks WHERE account = ?", account))


def _of_unix_user(sql: Sql, user: str) -> Player | None:
    row = sql.row("SELECT * FROM players WHERE unix_user = ?", user)
    return row and Player(*row)


def _names_for(user: str) -> Iterator[str]:
    yield shortened(user, NAME_COLUMNS)
    yield from (f"{shortened(user, NAME_COLUMNS - 3)}-{number}" for number in range(2, 100))
    yield from (f"player-{number}" for number in count(1))

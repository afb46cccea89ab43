"""What the owner of an arcade can do. All of it is safe while a host is running."""

import contextlib
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

import trio

from ttycade.accounts import account_of
from ttycade.config import editing, reading
from ttycade.engine import program
from ttycade.errors import UserError, quoted
from ttycade.graphics.text import printable
from ttycade.store import backup, bans, headers, leases, players, rows
from ttycade.store.database import Sql
from ttycade.store.gateway import Gateway, Subject, reads, writes
from ttycade.store.indexer import Indexer
from ttycade.store.indexing import Summary
from ttycade.store.records import InUseError, Player, StorageError

BanKind = Literal["key", "address"]
LEAVING_SECONDS = 10.0  # a host closes a banned player's sessions well within this
MAX_MOTD = 500


class Admin(Subject):
    def __init__(self, gateway: Gateway, indexer: Indexer) -> None:
        super().__init__(gateway)
        self._indexer = indexer

    @reads
    def players(self, sql: Sql) -> list[tuple[Player, list[str]]]:
        """Everyone, with the fingerprints of their keys."""
        return [
            (Player(*row), list(map(players.fingerprint, players.keys_of(sql, row[0]))))
            for row in sql.execute("SELECT * FROM players ORDER BY account")
        ]

    @writes
    def set_banned(self, sql: Sql, name: str, banned: bool) -> None:
        players.put(sql, players.require(sql, name)._replace(banned=banned))

    @reads
    def bans(self, sql: Sql) -> list[tuple[BanKind, str]]:
        return sql.execute("SELECT kind, value FROM bans").fetchall()

    @writes
    def set_ban(self, sql: Sql, kind: BanKind, texts: Sequence[str], banned: bool) -> list[str]:
        """Returns the keys' fingerprints, or the addresses, as they are stored."""
        parse = _fingerprint if kind == "key" else bans.stored_form
        values = list(dict.fromkeys(parse(text.strip()) for text in texts))
        pairs = [(kind, value) for value in values]
        if banned:
            sql.executemany("REPLACE INTO bans VALUES (?, ?)", pairs)
        elif not sql.executemany("DELETE FROM bans WHERE kind = ? AND value = ?", pairs).rowcount:
            raise UserError(f"{' or '.join(values)} is not banned: see {program.name()} admin bans")
        return values

    @writes
    def set_silenced(self, sql: Sql, name: str, silenced: bool) -> None:
        players.put(sql, players.require(sql, name)._replace(silenced=silenced))

    @writes
    def set_motd(self, sql: Sql, text: str) -> None:
        if len(text) > MAX_MOTD:
            raise UserError(f"the message of the day has at most {MAX_MOTD} characters: shorten it")
        lines = map(printable, text.strip().expandtabs().splitlines())
        sql.execute("REPLACE INTO notices VALUES ('motd', ?)", ["\n".join(lines)])

    @writes
    def rename(self, sql: Sql, old: str, new: str) -> Player:
        """The account stays, as replays hold it. So the first name is never free for another."""
        player = players.require(sql, old)
        name = players.require_free(sql, new, player.account)
        return players.put(sql, player._replace(name=name, alias=account_of(name)))

    @writes
    def reserve(self, sql: Sql, name: str, lines: Sequence[str]) -> Player:
        """Give a free name, or a lost one, to these keys."""
        player = players.find(sql, name)
        if player is None or player.kind != "lost":
            player = players.register(sql, name, "key")
        for line in lines:
            players.add_key(sql, name, line)
        return player

    @writes
    def add_key(self, sql: Sql, name: str, lines: Sequence[str]) -> None:
        for line in lines:
            players.add_key(sql, name, line)

    @writes
    def remove_key(self, sql: Sql, name: str, fingerprint: str) -> None:
        account = players.require(sql, name).account
        keys = {players.fingerprint(key): key for key in players.keys_of(sql, account)}
        if fingerprint not in keys:
            raise UserError(
                f"{account} has no key {quoted(fingerprint)}: see {program.name()} admin players"
            )
        sql.execute("DELETE FROM keys WHERE account = ? AND key = ?", (account, keys[fingerprint]))

    async def index_pending(self) -> None:
        """Where the disk allows it. With no games waiting, nothing is written."""
        if self._paths.replays.is_dir():
            with contextlib.suppress(StorageError):
                await self._indexer.catch_up()

    async def remove_player(self, name: str) -> str:
        """Whoever takes the name next inherits nothing. A shared game stays with the others.

        Returns the name as it was shown.
        """
        player = await self._read(players.require, name)
        account, compute = player.account, self._workers.compute
        await compute(reading.load, self._paths.config)  # a bad file stops this before any change
        await self.set_banned(account, True)
        give_up = trio.current_time() + LEAVING_SECONDS
        while not await self._discard_games(account):
            if trio.current_time() > give_up:
                raise UserError(
                    f"{player.name} is banned, but still playing: try again when they leave"
                )
            await trio.sleep(0.2)
        await compute(editing.forget, self._paths.config, account)
        await self._write(remove_account, account)
        await self._indexer.catch_up()  # the matches that they shared
        return player.name

    async def remove_score(self, replay_id: str) -> None:
        await self._indexer.catch_up()
        if not await self._read(rows.entry, printable(replay_id)):
            advice = f"{program.name()} scores lists the ids"
            raise UserError(f"there is no replay {quoted(replay_id)}: {advice}")
        await self._write(rows.remove, replay_id)
        await self._indexer.count_matches()

    async def rebuild(self, report: Callable[[str, str | None], object]) -> None:
        """Index every replay and result again, and drop the rows of any that have gone.

        `report` is called with each game's id, and its fault or None.
        """

        def tell(summary: Summary) -> None:
            stays = "; its result stays" if self._paths.result(summary.replay).exists() else ""
            report(summary.replay, summary.fault and summary.fault + stays)

        leases.mark_pending(self._paths, await self._read(replays_of, None))
        leases.mark_all_pending(self._paths)
        await self._indexer.catch_up(None, tell)

    async def back_up(self, folder: Path) -> None:
        await self._workers.wait_for("disk", backup.back_up, self._paths, folder)

    async def _discard_games(self, account: str) -> bool:
        """False if one is being played."""
        paths = self._paths
        await self._indexer.catch_up()
        # A game in play has no row yet, and nor has one that cannot be simulated here.
        waiting = [r for r in leases.pending(paths) if account in headers.accounts(paths.replay(r))]
        with contextlib.suppress(InUseError):
            for replay in dict.fromkeys(waiting + await self._read(replays_of, account)):
                await self._write(rows.remove, replay, account)
            return True
        return False


def replays_of(sql: Sql, account: str | None = None) -> list[str]:
    """Every replay that names the account, even those that are not in its list. None is anybody."""
    where = "" if account is None else "WHERE account = :account"
    tables = (f"SELECT replay FROM {name} {where}" for name in ("games", "seats", "faulty"))
    return [replay for (replay,) in sql.execute(" UNION ".join(tables), {"account": account})]


def remove_account(sql: Sql, account: str) -> None:
    for table in ("players", "keys", "notes", "settings", "slots", "attempts", "blocks"):
        sql.execute(f"DELETE FROM {table} WHERE account = ?", [account])
    sql.execute("DELETE FROM blocks WHERE other = ?", [account])


def _fingerprint(text: str) -> str:
    if re.fullmatch(r"SHA256:[A-Za-z0-9+/]{43}", text):
        return text
    try:
        return players.fingerprint(players.public_key(text))
    except UserError:
        raise UserError(
            f"{quoted(text)} is not a key: use a fingerprint (SHA256:...) or a .pub file"
        ) from None

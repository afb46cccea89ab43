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
from ttycade.store import backup, bans, contest_files, headers, leases, news, ssh_names
from ttycade.store.database import Sql
from ttycade.store.index import attempts, rows
from ttycade.store.index.judging import Summary
from ttycade.store.logins import OWNER, Logins
from ttycade.store.players import Players, save
from ttycade.store.records import InUseError, Player, StorageError, well_formed_name
from ttycade.store.ssh_keys import fingerprint, keys_of, proved_keys_of, public_key
from ttycade.store.subject import Subject, reads, writes

BanKind = Literal["key", "address"]
LEAVING_SECONDS = 10.0  # a host closes a banned player's sessions well within this
MAX_MOTD = 500


class Admin(Subject):
    def __init__(self, players: Players, logins: Logins) -> None:
        super().__init__(players._gateway, players._indexer, players._limits)
        self._players, self._require = players, players.require.within
        self.add_key = logins.add_proved_keys

    @reads
    def players(self, sql: Sql) -> list[tuple[Player, list[str]]]:
        """Everyone, with the fingerprints of their keys."""
        everyone = [Player(*row) for row in sql.rows("SELECT * FROM players ORDER BY account")]
        return [(each, list(map(fingerprint, keys_of(sql, each.account)))) for each in everyone]

    @writes
    def set_banned(self, sql: Sql, name: str, banned: bool) -> None:
        save(sql, self._require(sql, name)._replace(banned=banned))

    @reads
    def bans(self, sql: Sql) -> list[tuple[BanKind, str]]:
        return sql.rows("SELECT kind, value FROM bans")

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
        save(sql, self._require(sql, name)._replace(silenced=silenced))

    @writes
    def set_motd(self, sql: Sql, text: str) -> None:
        if len(text) > MAX_MOTD:
            raise UserError(f"the message of the day has at most {MAX_MOTD} characters: shorten it")
        lines = map(printable, text.strip().expandtabs().splitlines())
        sql.put("notices", "motd", "\n".join(lines))

    @writes
    def rename(self, sql: Sql, old: str, new: str) -> Player:
        """The account stays, as replays hold it. So the first name is never free for another."""
        player = self._require(sql, old)
        name = self._players.require_free.within(sql, new, player.account)
        if keys_of(sql, player.account):
            ssh_names.require_usable(name)
        news.rename(sql, player.account, player.name, name)
        return save(sql, player._replace(name=name, alias=account_of(name)))

    @writes
    def reserve(self, sql: Sql, name: str, lines: Sequence[str]) -> Player:
        """Give a free name, or a lost one, to these keys."""
        player = self._players.find.within(sql, name)
        if player is None or player.kind != "lost":
            ssh_names.require_usable(well_formed_name(name))
            player = self._players.create.within(sql, name, "key")
        self.add_key.within(sql, name, lines)
        return player

    @writes
    def invite(self, sql: Sql, name: str, lines: Sequence[str]) -> Player:
        """Reserve the name, unless one of these keys has it, and let the keys in."""
        player, keys = self._players.find.within(sql, name), list(map(public_key, lines))
        if player and set(keys) & set(proved_keys_of(sql, player.account)):
            self.add_key.within(sql, name, keys)
        else:
            player = self.reserve.within(sql, name, keys)
        for key in keys:
            sql.put("sponsors", player.account, key, OWNER)
        return player

    @writes
    def remove_key(self, sql: Sql, name: str, wanted: str) -> None:
        account = self._require(sql, name).account
        keys = {fingerprint(key): key for key in keys_of(sql, account)}
        if wanted not in keys:
            raise UserError(
                f"{account} has no key {quoted(wanted)}: see {program.name()} admin players"
            )
        for table in ("keys", "sponsors"):
            sql.rows(f"DELETE FROM {table} WHERE account = ? AND key = ?", account, keys[wanted])

    async def index_pending(self) -> None:
        """Where the disk allows it. With no games waiting, nothing is written."""
        if self._paths.replays.is_dir():
            with contextlib.suppress(StorageError):
                await self._indexer.catch_up()

    async def remove_player(self, name: str) -> str:
        """Whoever takes the name next inherits nothing. A shared game stays with the others.

        Returns the name as it was shown.
        """
        player = await self._players.require(name)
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
        await self._indexer.settle_contests()
        return player.name

    async def remove_score(self, replay_id: str) -> None:
        await self._indexer.catch_up()
        if not await self._read(rows.entry, printable(replay_id)):
            advice = f"{program.name()} scores lists the ids"
            raise UserError(f"there is no replay {quoted(replay_id)}: {advice}")
        await self._write(rows.remove, replay_id)
        await self._indexer.settle_contests()
        await self._indexer.count_matches()

    async def rebuild(self, report: Callable[[str, str | None], object]) -> None:
        """Index every replay, result and contest again, and drop the rows of any that have gone.

        `report` is called with each game's id, and its fault or None.
        """

        def tell(summary: Summary) -> None:
            stays = "; its result stays" if self._paths.result(summary.replay).exists() else ""
            report(summary.replay, summary.fault and summary.fault + stays)

        leases.mark_pending(self._paths, await self._read(replays_of, None))
        leases.mark_all_pending(self._paths)
        await self._write(contest_files.index_all, self._paths)
        await self._indexer.catch_up(None, tell)
        await self._indexer.settle_contests()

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
    return sql.column(" UNION ".join(tables), account=account)


def remove_account(sql: Sql, account: str) -> None:
    attempts.forget(sql, account)
    for table in sql.own_tables():
        if sql.row("SELECT 1 FROM pragma_table_info(?) WHERE name = 'account'", table):
            sql.execute(f"DELETE FROM {table} WHERE account = ?", [account])
    sql.execute("DELETE FROM blocks WHERE other = ?", [account])
    news.withdraw_naming(sql, account)


def _fingerprint(text: str) -> str:
    if re.fullmatch(r"SHA256:[A-Za-z0-9+/]{43}", text):
        return text
    try:
        return fingerprint(public_key(text))
    except UserError:
        raise UserError(
            f"{quoted(text)} is not a key: use a fingerprint (SHA256:...) or a .pub file"
        ) from None

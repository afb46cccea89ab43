"""Each player's list of games, their slots, and their storage limit."""

import contextlib
import json
import time
from collections.abc import Collection, Hashable
from functools import cached_property

from ttycade.engine.teams import winners_by
from ttycade.errors import UserError
from ttycade.limiter import current_asker
from ttycade.replay.records import Header
from ttycade.store import access
from ttycade.store.database import Sql
from ttycade.store.index import rows
from ttycade.store.index.judging import storable
from ttycade.store.recording import Recording
from ttycade.store.records import Entry, InUseError, Slot, StorageError
from ttycade.store.subject import Subject, reads, writes

ORDERS = {"date": "played", "score": "score", "length": "ms"}
FILTERS = {
    "all": "+status IN ('finished', 'unfinished')",
    "kept": "kept",
    "unfinished": "+status = 'unfinished'",
    "abandoned": "+status = 'abandoned'",
}
UNFINISHED = "INDEXED BY games_unfinished WHERE status = 'unfinished'"
EVICTIONS = 50  # at one go: each holds a lock, and a player is waiting
ADDRESS_PART = 0.25  # of the guests' storage
REMEMBERED_ADDRESSES = 4096


class Library(Subject):
    """An account of None is a guest."""

    @property
    def playing(self) -> Collection[str]:
        """The replays that this process is writing."""
        return self._indexer.playing.keys()

    @cached_property
    def _guests_games(self) -> dict[Hashable, set[str]]:
        """The replays that guests have begun, by address. The latest address is last."""
        return {}

    def _note_if_guests(self, header: Header) -> None:
        if (asker := current_asker.get()) and not any(header.accounts):
            games = self._guests_games
            games[asker.origin] = replays = games.pop(asker.origin, set())
            replays.add(header.id)
            if len(games) > REMEMBERED_ADDRESSES:
                del games[next(iter(games))]

    async def latest_unfinished(self, account: str | None, game: str | None = None) -> Entry | None:
        """The game to offer as Continue. There is none while the database cannot be used."""
        if not account:
            return None
        await self._indexer.wait_for_games_of(account)
        try:
            entries = await self._read(_list, UNFINISHED, "date", account, game, 20, 0)
        except UserError:
            return None
        jobs = ((entry, self._indexer.job_for(entry.replay)) for entry in entries)
        for entry, job in jobs:
            free = entry.replay not in self.playing and not (job and job.ended)
            if free and (entry.players == 1 or not await self._has_lost_seat(entry.replay)):
                return entry
        return None

    async def _has_lost_seat(self, replay_id: str) -> bool:
        with contextlib.suppress(OSError):  # continuing it will say why
            path = self._paths.replay(replay_id)
            seating = await self._workers.wait_for("disk", access.seating, path)
            return bool(seating and seating.lost_seat)
        return False

    async def page(
        self, account: str, game: str | None, which: str, order: str, limit: int, offset: int = 0
    ) -> list[Entry]:
        await self._indexer.wait_for_games_of(account)
        where = f"WHERE {FILTERS[which]}"
        return await self._read(_list, where, order, account, game, limit, offset)

    @writes
    def keep(self, sql: Sql, replay_id: str, account: str, kept: bool) -> None:
        own = "replay = ? AND account = ? AND status != 'deleted'"
        sql.execute(f"UPDATE games SET kept = ? WHERE {own}", (kept, replay_id, account))

    async def solved(self, account: str | None, game: str, mode: str, option: str) -> set[str]:
        """The values that an option had in the games that this player won."""
        query = """SELECT DISTINCT won_with FROM details
            WHERE account = ? AND game = ? AND won_with NOTNULL"""
        await self._indexer.wait_for_games_of(account)
        won = map(json.loads, await self._read(lambda sql: sql.column(query, account or "", game)))
        return {str(each[option]) for each in won if each.get("mode") == mode and option in each}

    @reads
    def slots(self, sql: Sql, account: str | None, game: str) -> list[Slot]:
        query = "SELECT * FROM slots WHERE account = ? AND game = ? ORDER BY saved DESC"
        return [Slot(*row) for row in sql.execute(query, (account or "", game))]

    async def save_slot(
        self, recording: Recording, account: str, name: str, replacing: str | None = None
    ) -> None:
        if error := recording.flush():
            raise StorageError(f"the game cannot be saved ({error}): try again when there is room")
        simulation, inputs = recording.recorder.simulation, recording.recorder.inputs
        facts = simulation.game.facts()[0]
        place = recording.id, inputs, simulation.now_ms
        figures = storable(facts["score"]), facts.get("moves", inputs)
        slot = Slot(account, simulation.spec.id, name, *place, *figures, time.time())

        def change(sql: Sql) -> None:
            old = "DELETE FROM slots WHERE account = ? AND game = ? AND name = ?"
            sql.execute(old, (account, slot.game, replacing))
            sql.put("slots", *slot)

        await self._write(change)

    async def make_room(self, account: str | None) -> None:
        """On a host, delete a player's spare games until the rest are within the limit."""
        await self._indexer.wait_for_games_of(account)
        owner = account or ""
        kb = self._limits["player_storage_kb" if account else "guest_storage_kb"]
        if not account and (asker := current_asker.get()):
            own, share = self._guests_games.get(asker.origin, set()), kb * 1024 * ADDRESS_PART
            if excess := await self._read(_oldest_beyond, list(own), share):
                own.difference_update(await self._write(_discard_guests, excess))
        over = self._gateway.hosted and await self._read(bytes_used, owner) > kb * 1024
        if over and not await self._write(evict, owner, kb * 1024):
            raise UserError(f"your replays fill the limit of {kb} KB: delete some in Replays")


def _list(sql: Sql, where: str, order: str, *values: object) -> list[Entry]:
    """The values are an account, a game or None, a limit and an offset."""
    # The inner query filters and skips in an index alone, so only the chosen rows are fetched.
    own, order = "AND account = ? AND game = coalesce(?, game)", f"ORDER BY {ORDERS[order]} DESC"
    chosen = f"SELECT replay, account FROM games {where} {own} {order} LIMIT ? OFFSET ?"
    query = f"SELECT games.* FROM ({chosen}) CROSS JOIN games USING (replay, account) {order}"
    entries = [Entry(*row) for row in sql.rows(query, *values)]
    return [
        _with_seats(sql, each) if each.players > 1 else _with_won(sql, each) for each in entries
    ]


def bytes_used(sql: Sql, account: str) -> int:
    """Files that cannot be indexed count too, and so do the results of deleted games."""
    total = "(SELECT total(bytes) FROM {} WHERE account = :account)"
    query = f"SELECT {total.format('games')} + {total.format('faulty')}"
    return int(sql.row(query, account=account)[0])


def evict(sql: Sql, account: str, quota_bytes: int) -> bool:
    """Delete a player's oldest spare games until the rest fit. False if too few are spare.

    A game that is listed, kept, in a slot or waiting to be continued is never spare.
    A file that cannot be played is, but goes last: it may yet be repaired.
    """
    if (used := bytes_used(sql, account)) <= quota_bytes:
        return True
    query = """SELECT replay, bytes FROM games INDEXED BY games_spare
        WHERE account = ? AND NOT kept AND (
            account = '' OR status = 'abandoned' OR status = 'finished' AND unranked IS NOT NULL
        ) AND replay NOT IN (SELECT replay FROM slots) ORDER BY played LIMIT ?"""
    spare = sql.rows(query, account, EVICTIONS)
    query = "SELECT replay, bytes FROM faulty WHERE account = ? ORDER BY bytes DESC LIMIT ?"
    spare += sql.rows(query, account, EVICTIONS - len(spare))
    for replay, size in spare:
        with contextlib.suppress(InUseError):
            rows.discard(sql, replay, account)
            query = "SELECT total(bytes) FROM games WHERE replay = ? AND account = ?"
            used -= size - sql.row(query, replay, account)[0]  # its result stays
        if used <= quota_bytes:
            return True
    return len(spare) == EVICTIONS  # the next game will clear more


def _oldest_beyond(sql: Sql, replays: list[str], quota_bytes: float) -> list[str]:
    """Those of these guests' games that must go, for the newer ones to fit."""
    query = """SELECT replay FROM (
            SELECT replay, played, total(bytes) OVER (ORDER BY played DESC) AS with_newer
            FROM json_each(?) CROSS JOIN games ON replay = value AND account = ''
        ) WHERE with_newer > ? ORDER BY played LIMIT ?"""
    return sql.column(query, json.dumps(replays), quota_bytes, EVICTIONS)


def _discard_guests(sql: Sql, replays: list[str]) -> list[str]:
    """Returns those that have gone."""
    gone = []
    for replay in replays:
        with contextlib.suppress(InUseError):
            rows.discard(sql, replay, "")
            gone.append(replay)
    return gone


def _with_won(sql: Sql, entry: Entry) -> Entry:
    query = "SELECT 1 FROM details WHERE replay = ? AND won_with NOTNULL"
    return entry._replace(winners=(0,)) if sql.row(query, entry.replay) else entry


def _with_seats(sql: Sql, entry: Entry) -> Entry:
    query = """SELECT coalesce(players.name, seats.name), place, team
        FROM seats LEFT JOIN players USING (account) WHERE replay = ? ORDER BY seat"""
    seats = sql.rows(query, entry.replay)
    names, places, teams = zip(*seats, strict=True) if seats else ((), (), ())
    return entry._replace(names=names, winners=winners_by(places, teams))

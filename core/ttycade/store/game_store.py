"""Recorded games: starting and continuing them, seeing them, and a player's library."""

import time
from collections.abc import AsyncIterator, Mapping
from pathlib import Path
from typing import Any

from ttycade import ranking
from ttycade.engine import catalog
from ttycade.engine.simulation import Simulation
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError, quoted
from ttycade.files import Appender
from ttycade.replay import resuming
from ttycade.replay.codec import REPLAY_ID
from ttycade.replay.playback import load, read_bytes
from ttycade.replay.records import Header
from ttycade.replay.resuming import Place, Resumption
from ttycade.runtime import replay_jobs
from ttycade.store import daily, library
from ttycade.store.backend import Backend
from ttycade.store.indexing import storable
from ttycade.store.leases import ReplayLease
from ttycade.store.recording import Recording
from ttycade.store.records import Entry, Slot

CHUNK_BYTES = 16 * 1024


class GameStore:
    """An account of None is a guest."""

    def __init__(self, backend: Backend, limits: Mapping[str, int]) -> None:
        self._backend, self._paths, self._limits = backend, backend.paths, limits
        self._compute = backend.workers.compute
        self.playing = backend.playing

    async def start(self, spec: GameSpec, header: Header, also: Path | None = None) -> Recording:
        """A new game. `also` is a file that gets a copy as it goes."""
        Simulation(spec, header.setup)  # a bad set-up is refused before any file is touched
        for account in dict.fromkeys(filter(None, header.accounts)) or [None]:
            await self.make_room(account)
        return self._new(spec, header, also)

    async def daily(self, spec: GameSpec, header: Header, also: Path | None = None) -> Recording:
        """Today's game in place of the header's seed, or else the attempt that is still open."""
        backend, day, account = self._backend, daily.today(), header.accounts[0]
        await self.make_room(account)
        seed = await backend.workers.wait_for("disk", daily.seed, self._paths, spec.id, day)
        header = header._replace(setup=header.setup._replace(seed=seed), unranked=None, daily=day)
        if account:
            first = await backend.write(daily.begin, account, spec.id, day, header.id)
            if first != header.id:
                if not await backend.read(daily.has_played, self._paths, account, spec.id, day):
                    return await self.resume(first)
                header = header._replace(unranked=ranking.SECOND_ATTEMPT)
        return self._new(spec, header, also)

    async def resume(self, replay_id: str, also: Path | None = None) -> Recording:
        """Go on with a stored game. `also` is an exact copy of it, to be kept so."""
        await self._backend.indexed(replay_id)
        lease, path = ReplayLease(self._paths, replay_id), self._paths.replay(replay_id)
        try:
            place = await self._compute(replay_jobs.from_end, path)
            if not lease.held:  # two writers would ruin the file
                raise UserError("the disk is full or read-only: the game is kept until it is not")
            appenders = [Appender(each, place.size) for each in (path, also) if each]
            return Recording(self._backend, lease, appenders, _spec_of(place.header), place)
        except BaseException:
            lease.release()
            raise

    async def resume_file(self, path: Path, account: str | None) -> Recording:
        """The file is continued where it is. Unless it is a copy of one of ours, it is unranked."""
        header, end, size = await self._compute(_end_of, path)
        own = self._paths.replay(header.id)
        if own.exists() and own.samefile(path):
            return await self.resume(header.id)
        if own.exists() and await self._compute(_same_bytes, own, path):
            return await self.resume(header.id, path)
        await self._compute(
            replay_jobs.from_end, path
        )  # refuses a game that was ended by choice too
        changes = {"accounts": _first_seat(header, account), "unranked": ranking.FROM_A_FILE}
        copy = await self._compute(replay_jobs.from_place, path, end, changes)
        return self._copied(copy, Appender(path, size))

    async def branch(
        self, path: Path, place: Place, reason: str, name: str, account: str | None
    ) -> Recording:
        """A new, unranked game from a place in a replay, with this player in the first seat."""
        await self._backend.indexed(path.stem)
        await self.make_room(account)
        header = await self._compute(resuming.header_of, path)
        changes: dict[str, Any] = {
            "names": (name, *header.names[1:]),
            "accounts": _first_seat(header, account),
            "bots": (None, *header.bots[1:]),
            "unranked": reason,
        }
        return self._copied(await self._compute(replay_jobs.from_place, path, place, changes))

    async def make_room(self, account: str | None) -> None:
        """On a host, delete a player's spare games until the rest are within the limit."""
        await self._backend.settled(account)
        if self._backend.hosted:
            quota_kb = self._limits["player_storage_kb" if account else "guest_storage_kb"]
            request = self._paths, account or "", quota_kb * 1024
            if not await self._backend.write(library.make_room, *request):
                raise UserError(
                    f"your replays fill the limit of {quota_kb} KB: delete some in Replays"
                )

    async def header(self, replay_id: str) -> Header:
        return await self._compute(resuming.header_of, self._paths.replay(replay_id))

    async def last_input(self, replay_id: str) -> Place:
        return await self._compute(resuming.after_last_input, self._paths.replay(replay_id))

    async def viewable(self, replay_id: str, account: str | None) -> Path:
        """The file, for watching or racing. Raises UserError if this player may not see it yet."""
        entry = None
        if REPLAY_ID.fullmatch(replay_id):
            await self._backend.indexed(replay_id)
            entry = await self._backend.read(library.entry, replay_id)
        if replay_id in self.playing:
            raise UserError(ranking.IN_PLAY)
        if entry is None:
            raise UserError(
                f"there is no replay {quoted(replay_id)} to be seen: scores --json has the ids"
            )
        if ranking.is_secret(entry.status, entry.unranked):
            raise UserError(ranking.STILL_OPEN)
        await self._require_daily_played(entry.game, entry.daily, account)
        return self._paths.replay(replay_id)

    async def require_watchable(self, header: Header, account: str | None) -> None:
        """Raises UserError if this player may not watch that live game."""
        await self._require_daily_played(header.game, header.daily, account)

    async def download(self, replay_id: str, account: str | None) -> AsyncIterator[bytes]:
        """Only one chunk is in memory at a time, and no file is open in between."""
        path, at = await self.viewable(replay_id, account), 0
        while chunk := await self._backend.workers.wait_for("disk", _chunk, path, at):
            at += len(chunk)
            yield chunk

    async def latest_unfinished(self, account: str | None, game: str | None = None) -> Entry | None:
        """The game to offer as Continue. There is none while the database cannot be used."""
        if not account:
            return None
        await self._backend.settled(account)
        try:
            entries = await self._backend.read(library.unfinished, account, game)
        except UserError:
            return None
        return next((entry for entry in entries if entry.replay not in self.playing), None)

    async def page(
        self, account: str, game: str | None, which: str, order: str, limit: int, offset: int = 0
    ) -> list[Entry]:
        await self._backend.settled(account)
        return await self._backend.read(library.page, account, game, which, order, limit, offset)

    async def keep(self, replay_id: str, account: str, kept: bool) -> None:
        await self._backend.write(library.keep, replay_id, account, kept)

    async def delete(self, replay_id: str, account: str) -> None:
        await self._backend.write(library.discard, self._paths, replay_id, account)

    async def slots(self, account: str | None, game: str) -> list[Slot]:
        return await self._backend.read(library.slots, account or "", game)

    async def save_slot(
        self, recording: Recording, account: str, name: str, replacing: str | None = None
    ) -> None:
        simulation, inputs = recording.recorder.simulation, recording.recorder.inputs
        facts = simulation.game.facts()[0]
        place = recording.id, inputs, simulation.now_ms
        figures = storable(facts["score"]), facts.get("moves", inputs)
        slot = Slot(account, simulation.spec.id, name, *place, *figures, time.time())
        await self._backend.write(library.save_slot, slot, replacing)

    async def slot_is_current(self, slot: Slot) -> bool:
        """Whether its game still stands at the slot, and so can go on as it is."""
        path, place = self._paths.replay(slot.replay), Place(slot.ms, slot.inputs)
        timed = catalog.find(slot.game).timed
        return not await self._compute(resuming.played_past, path, place, timed)

    async def _require_daily_played(self, game: str, day: str | None, account: str | None) -> None:
        if day and ranking.daily_is_secret(day, daily.today()):
            request = self._paths, account or "", game, day
            if not await self._backend.read(daily.has_played, *request):
                raise UserError(ranking.DAILY_UNPLAYED)

    def _new(self, spec: GameSpec, header: Header, also: Path | None) -> Recording:
        appenders = [Appender(path) for path in (self._paths.replay(header.id), also) if path]
        lease = ReplayLease(self._paths, header.id)
        return Recording(self._backend, lease, appenders, spec, header)

    def _copied(self, place: Resumption, *also: Appender) -> Recording:
        lease = ReplayLease(self._paths, place.header.id)
        own = Appender(self._paths.replay(lease.id))
        own.write(place.data)
        return Recording(self._backend, lease, [own, *also], _spec_of(place.header), place)


def _spec_of(header: Header) -> GameSpec:
    return catalog.for_replay(header.game)


def _first_seat(header: Header, account: str | None) -> tuple[str | None, ...]:
    return (account, *[None] * (header.setup.players - 1))


def _end_of(path: Path) -> tuple[Header, Place, int]:
    replay = load(path)
    return replay.header, Place(replay.end_ms, len(replay.times)), replay.whole_bytes


def _same_bytes(one: Path, other: Path) -> bool:
    return read_bytes(one) == read_bytes(other)


def _chunk(path: Path, at: int) -> bytes:
    try:
        with path.open("rb") as file:
            file.seek(at)
            return file.read(CHUNK_BYTES)
    except OSError as error:
        raise UserError(f"that replay cannot be read ({error.strerror}): try again") from None

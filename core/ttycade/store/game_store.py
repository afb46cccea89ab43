"""Recorded games: starting and continuing them, seeing them, and a player's library."""

import contextlib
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
from ttycade.replay.records import Header, Mark
from ttycade.replay.resuming import Place, Resumption
from ttycade.runtime import replay_jobs
from ttycade.store import daily, headers, library
from ttycade.store.backend import Backend
from ttycade.store.indexing import storable
from ttycade.store.leases import ReplayLease
from ttycade.store.recording import Recording
from ttycade.store.records import Entry, InUseError, Slot, WouldUnrankError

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
        request = self._paths, spec.id, day, account is None
        seed = await backend.workers.wait_for("disk", daily.seed, *request)
        header = header._replace(setup=header.setup._replace(seed=seed))
        if account is None:
            return self._new(spec, header._replace(unranked=ranking.GUEST_DAILY), also)
        header = header._replace(unranked=None, daily=day)
        first = await backend.write(daily.begin, account, spec.id, day, header.id)
        if first == header.id:
            return self._new(spec, header, also)
        await backend.indexed(first)
        if await backend.read(daily.has_played, self._paths, account, spec.id, day):
            return self._new(spec, header._replace(unranked=ranking.SECOND_ATTEMPT), also)
        if (begun := await self.header(first)).accounts[0] != account:
            raise UserError(ranking.SHARED_ATTEMPT.format(begun.names[0]))
        return await self.resume(first)

    async def resume(self, replay_id: str, also: Path | None = None) -> Recording:
        """Go on with a stored game. `also` is an exact copy of it, to be kept so."""
        path = self._paths.replay(replay_id)
        owner = await self._owner(path)
        await self._backend.indexed(replay_id)
        lease = ReplayLease(self._paths, replay_id)
        try:
            place, marks = await self._compute(_resumed, path, who=owner)
            if not lease.held:  # two writers would ruin the file
                raise UserError("the disk is full or read-only: the game is kept until it is not")
            appenders = [Appender(each, place.size) for each in (path, also) if each]
            return Recording(self._backend, lease, appenders, _spec_of(place.header), place, marks)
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
        await self._compute(replay_jobs.from_end, path)  # refuses a game that was stopped too
        await self._require_visible(header.id, account)
        changes = {"accounts": _first_seat(header, account), "unranked": ranking.FROM_A_FILE}
        copy = await self._compute(replay_jobs.from_place, path, end, changes)
        return self._copied(copy, Appender(path, size))

    async def branch(
        self, path: Path, place: Place, reason: str, name: str, account: str | None
    ) -> Recording:
        """A new, unranked game from a place in a replay, with this player in the first seat."""
        await self._backend.indexed(path.stem)
        header = await self._compute(replay_jobs.header_of, path, who=account)
        await self._require_visible(header.id, account)
        changes: dict[str, Any] = {
            "names": (name, *header.names[1:]),
            "accounts": _first_seat(header, account),
            "bots": (None, *header.bots[1:]),
            "unranked": reason,
        }
        copy = await self._compute(replay_jobs.from_place, path, place, changes, who=account)
        await self.make_room(account)  # only now: the original may be what makes way
        return self._copied(copy)

    async def unrank(self, replay_id: str) -> None:
        """Give up an open game's rank, so that its replay can be opened."""
        recording = await self.resume(replay_id)
        recording.unrank(ranking.OPENED)
        recording.close()
        await recording.closed()

    async def make_room(self, account: str | None) -> None:
        """On a host, delete a player's spare games until the rest are within the limit."""
        backend, owner = self._backend, account or ""
        await backend.settled(account)
        quota_kb = self._limits["player_storage_kb" if account else "guest_storage_kb"]
        over = backend.hosted and await backend.read(library.bytes_used, owner) > quota_kb * 1024
        if over and not await backend.write(library.make_room, self._paths, owner, quota_kb * 1024):
            raise UserError(f"your replays fill the limit of {quota_kb} KB: delete some in Replays")

    async def header(self, replay_id: str) -> Header:
        path = self._paths.replay(replay_id)
        return await self._compute(replay_jobs.header_of, path, who=await self._owner(path))

    async def last_input(self, replay_id: str) -> Place:
        path = self._paths.replay(replay_id)
        return await self._compute(resuming.after_last_input, path, who=await self._owner(path))

    async def viewable(self, replay_id: str, account: str | None) -> Path:
        """The file, for watching or racing. Raises UserError if this player may not see it yet."""
        if replay_id in self.playing:
            raise UserError(ranking.IN_PLAY)
        if not (REPLAY_ID.fullmatch(replay_id) and await self._require_visible(replay_id, account)):
            raise UserError(
                f"there is no replay {quoted(replay_id)} to be seen: scores --json has the ids"
            )
        return self._paths.replay(replay_id)

    async def require_viewable_file(self, path: Path, account: str | None) -> None:
        """A file may be a copy of a game of ours, which is then held to the same rules."""
        if path.is_file():  # a pipe can be read only once
            fields, _ = await self._backend.workers.wait_for("disk", headers.read, path)
            if REPLAY_ID.fullmatch(replay_id := str(fields.get("id"))):
                await self._require_visible(replay_id, account)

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
        await self._backend.count_matches()

    async def solved(self, account: str | None, game: str, mode: str, option: str) -> set[str]:
        """The values that an option had in the games that this player won."""
        await self._backend.settled(account)
        return await self._backend.read(library.solved, account or "", game, mode, option)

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
        return not await self._compute(resuming.played_past, path, place, timed, who=slot.account)

    async def _require_visible(self, replay_id: str, account: str | None) -> Entry | None:
        """Every way of seeing or copying a stored game comes through here."""
        await self._backend.indexed(replay_id)
        if not self._paths.replay(replay_id).exists():
            return None
        entry = await self._backend.read(library.entry, replay_id)
        # A game never becomes a secret again, so only the other answer can be out of date.
        secret = entry is None or ranking.is_secret(entry.status, entry.unranked)
        if secret and (replay_id in self.playing or (self._paths.pending / replay_id).exists()):
            try:
                summary = await self._backend.index_now(replay_id)
            except InUseError:
                raise UserError(ranking.IN_PLAY) from None
            if summary.retry:
                raise UserError(summary.fault)
            entry = next(iter(summary.entries), None)
        if entry and ranking.is_secret(entry.status, entry.unranked):
            if entry.account == account:
                raise WouldUnrankError(ranking.OWN_STILL_OPEN, replay_id)
            raise UserError(ranking.STILL_OPEN)
        if entry:
            await self._require_daily_played(entry.game, entry.daily, account)
        return entry

    async def _require_daily_played(self, game: str, day: str | None, account: str | None) -> None:
        if day:
            request = self._paths, account or "", game, day
            has_played = await self._backend.read(daily.has_played, *request)
            if why := ranking.why_daily_hidden(day, daily.now(), has_played):
                raise UserError(why)

    async def _owner(self, path: Path) -> str | None:
        """Whose share of the workers is spent on this file."""
        with contextlib.suppress(OSError):
            accounts = await self._backend.workers.wait_for("disk", headers.accounts, path)
            return next(filter(None, accounts), None)
        return None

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


def _resumed(path: Path) -> tuple[Resumption, list[Mark]]:
    replay, spec = replay_jobs.open_replay(path)
    return resuming.resumption(replay, spec), [m for m in replay.marks if m.name != "check"]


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

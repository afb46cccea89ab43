"""Recorded games: starting, continuing and deleting them."""

import contextlib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from ttycade import ranking
from ttycade.engine import catalog
from ttycade.engine.simulation import Simulation
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError
from ttycade.files import Appender
from ttycade.replay import resuming, take_over
from ttycade.replay.codec import MAX_ITEMS
from ttycade.replay.playback import load, read_bytes
from ttycade.replay.records import EVERYBODY, Header, Mark
from ttycade.replay.resuming import Place, Resumption
from ttycade.runtime import replay_jobs
from ttycade.store import clock, headers
from ttycade.store.access import Seating
from ttycade.store.index import attempts, rows
from ttycade.store.leases import ReplayLease
from ttycade.store.recording import Recording
from ttycade.store.records import InUseError, Slot, StorageError
from ttycade.store.viewing import DISK_FULL, Viewing, no_replay


class Games(Viewing):
    """An account of None is a guest."""

    async def start(self, spec: GameSpec, header: Header, also: Path | None = None) -> Recording:
        """A new game. `also` is a file that gets a copy as it goes."""
        Simulation(spec, header.setup)  # a bad set-up is refused before any file is touched
        for account in dict.fromkeys(filter(None, header.accounts)) or [None]:
            await self.make_room(account)
        return self._new(spec, header, also)

    async def start_once(
        self, spec: GameSpec, header: Header, closes: float, also: Path | None = None
    ) -> Recording:
        """Start an attempt under the header's id, or else go on with the one that has it."""
        await self._indexer.indexed(header.id)
        lease, path = ReplayLease(self._paths, header.id), self._paths.replay(header.id)
        try:
            begun = (await self._from_disk(headers.read, path))[0]
            if not (begun or self._paths.result(header.id).exists()):
                if self._indexer.job_for(header.id):  # only in memory: two writers would ruin it
                    raise StorageError(DISK_FULL)
                appenders = [Appender(each) for each in (path, also) if each]
                recording = Recording(self._indexer, lease, appenders, spec, header)
                recording.closes = closes
                return recording
        except BaseException:
            lease.release()
            raise
        lease.release()
        return await self.resume(header.id, header.accounts)

    async def end_attempt(self, replay_id: str) -> None:
        """It counts as it stands. Raises InUseError or StorageError if that must wait."""
        try:
            with contextlib.closing(recording := await self._reopen(replay_id)):
                recording.end_as_it_stood()
        except (InUseError, StorageError):
            raise
        except UserError:
            pass  # it is over already, or cannot be played here
        if (found := await self._indexer.index_now(replay_id)).soon:
            raise StorageError(f"that game is not stored yet: {found.fault}")

    async def resume(
        self, replay_id: str, present: Collection[str | None], also: Path | None = None
    ) -> Recording:
        """Go on with a stored game, if each of its players is among the accounts `present`.

        `also` is an exact copy of it, to be kept so.
        """
        seating = await self._seating(replay_id)
        if not seating:
            raise no_replay(replay_id)
        anybodys = not (seating.accounts or self._gateway.hosted)  # a local guest is nobody else
        if why := seating.why_not_continued([None] if anybodys else present):
            shown = any(self._shows(seating, each) for each in present)
            raise UserError(why) if shown else no_replay(replay_id)
        closes = await self._closes(seating.contest)
        has_closed = closes <= clock.now()  # a close from here on ends the game like any other
        if has_closed and await self._is_in_stored_contest(replay_id, seating):
            await self.end_attempt(replay_id)
            raise UserError("that contest has closed, and your attempt counts as it stood")
        recording = await self._reopen(replay_id, also)
        recording.closes = closes
        if has_closed:  # a daily from before contests were stored
            recording.unrank(ranking.CONTEST_CLOSED)
        return recording

    async def _is_in_stored_contest(self, replay_id: str, seating: Seating) -> bool:
        stored = await self._read(attempts.contest, seating.contest or "")
        return bool(stored) and await self.is_secret(replay_id)

    async def resume_file(self, path: Path, account: str | None) -> Recording:
        """The file is continued where it is. Unless it is a copy of one of ours, it is unranked."""
        compute = self._workers.compute
        header, end, size = await compute(_end_of, path)
        own = self._paths.replay(header.id)
        if own.exists() and own.samefile(path):
            return await self.resume(header.id, [account])
        if own.exists() and await compute(_same_bytes, own, path):
            return await self.resume(header.id, [account], path)
        await compute(replay_jobs.from_end, path)  # refuses a game that was stopped too
        await self._require_visible(header.id, account)
        changes = _new_owner(header, account) | {"unranked": ranking.FROM_A_FILE}
        copy = await compute(replay_jobs.from_place, path, end, changes)
        return self._copied(copy, Appender(path, size))

    async def branch(
        self, path: Path, place: Place, reason: str, name: str, account: str | None, seat: int = 0
    ) -> Recording:
        """A new, unranked game from a place in a replay, with this player at a seat's keyboard."""
        await self.require_viewable_file(path, account)
        return await self._branch(path, place, reason, name, account, seat)

    async def branch_own(
        self,
        path: Path,
        place: Place,
        reason: str,
        name: str,
        account: str | None,
        partner: str | None = None,
        seat: int = 0,
    ) -> Recording:
        """As `branch`, from a stored game that this person has just played.

        They need not be in its audience, which cannot name a guest. If they played it with
        `partner`, who is still signed in, both keep their seats.
        """
        if seating := await self._seating(path.stem):
            await self.require_closed(seating.contest)
            await self._require_not_hidden(path.stem, seating, account)
            if partner and seating.partner_of(account) == partner:
                return await self._branch_with(path, place, {"unranked": reason}, account)
        return await self._branch(path, place, reason, name, account, seat)

    async def _branch(
        self, path: Path, place: Place, reason: str, name: str, account: str | None, seat: int
    ) -> Recording:
        header = await self._workers.compute(replay_jobs.header_of, path, who=account)
        seats = take_over.seats(header, catalog.for_replay(header.game), seat, name, account)
        changes = _new_owner(header, account) | seats | {"unranked": reason}
        return await self._branch_with(path, place, changes, account)

    async def _branch_with(
        self, path: Path, place: Place, changes: Mapping[str, Any], account: str | None
    ) -> Recording:
        copy = await self._workers.compute(
            replay_jobs.from_place, path, place, changes, who=account
        )
        await self.make_room(account)  # only now: the original may be what makes way
        return self._copied(copy)

    async def unrank(self, replay_id: str, account: str | None) -> None:
        """Give up what is at stake in an open game of one's own, so that it can be seen."""
        with contextlib.closing(recording := await self.resume(replay_id, [account])):
            recording.unrank(ranking.OPENED)
        await recording.closed()

    async def delete(self, replay_id: str, account: str) -> None:
        """Its result stays. If others are waiting to finish the match, this player loses it."""
        if await self.is_open_attempt(replay_id) and await self.is_only(replay_id, account):
            await self.end_attempt(replay_id)
        if await self.delete_forfeits(replay_id, account):
            with contextlib.closing(recording := await self._reopen(replay_id)):
                recording.recorder.forfeit(recording.recorder.header.accounts.index(account))
                if not recording.recorder.ended:  # it cannot go on with a player missing
                    recording.recorder.stop()
        if replay_id in self.playing:
            raise UserError("that game is being played: leave it first")
        if self._is_pending(replay_id) and (found := await self._indexer.index_now(replay_id)).soon:
            raise StorageError(f"that game is not stored yet: {found.fault}")
        await self._write(rows.discard, replay_id, account)

    async def delete_forfeits(self, replay_id: str, account: str) -> bool:
        if not await self.waits_for_others(replay_id, account):
            return False
        entry = await self._read(rows.entry, replay_id)
        return entry is not None and await self.is_secret(replay_id)

    async def why_not_stored(self, replay_id: str) -> str | None:
        """For a game that has just ended. It waits for the first try to store it."""
        if job := self._indexer.job_for(replay_id):
            await job.tried.wait()
            return job.why_not_stored
        return None

    async def stored(self, replay_id: str) -> bool:
        """Wait until a game is stored, however long the disk is full. False if it never will be."""
        if job := self._indexer.job_for(replay_id):
            await job.done.wait()
        return bool(job and not job.fault)

    async def header(self, replay_id: str) -> Header:
        return await self._compute(replay_jobs.header_of, replay_id)

    async def last_input(self, replay_id: str) -> Place:
        return await self._compute(resuming.after_last_input, replay_id)

    async def slot_is_current(self, slot: Slot) -> bool:
        """Whether its game still stands at the slot, and so can go on as it is."""
        await self._indexer.indexed(slot.replay)
        request = self._paths.replay(slot.replay), Place(slot.ms, slot.inputs)
        timed, compute = catalog.find(slot.game).timed, self._workers.compute
        return not await compute(resuming.played_past, *request, timed, who=slot.account)

    async def _reopen(self, replay_id: str, also: Path | None = None) -> Recording:
        path = self._paths.replay(replay_id)
        await self._indexer.indexed(replay_id)
        if replay_id not in self.playing:
            self._require_written(replay_id)
        lease = ReplayLease(self._paths, replay_id)
        try:
            place, marks = await self._compute(_resumed, replay_id)
            if not lease.held:  # two writers would ruin the file
                raise StorageError(DISK_FULL)
            appenders = [Appender(each, place.size) for each in (path, also) if each]
            spec = catalog.for_replay(place.header.game)
            return Recording(self._indexer, lease, appenders, spec, place, marks)
        except BaseException:
            lease.release()
            raise

    def _new(self, spec: GameSpec, header: Header, also: Path | None) -> Recording:
        self._note_if_guests(header)
        appenders = [Appender(path) for path in (self._paths.replay(header.id), also) if path]
        lease = ReplayLease(self._paths, header.id)
        return Recording(self._indexer, lease, appenders, spec, header)

    def _copied(self, place: Resumption, *also: Appender) -> Recording:
        self._note_if_guests(place.header)
        lease = ReplayLease(self._paths, place.header.id)
        own = Appender(self._paths.replay(lease.id))
        own.write(place.data)
        spec = catalog.for_replay(place.header.game)
        return Recording(self._indexer, lease, [own, *also], spec, place)


def _new_owner(header: Header, account: str | None) -> dict[str, Any]:
    """The changes to a copy's header. A copy of a private match is as private."""
    changes: dict[str, Any] = {"accounts": (account, *[None] * (header.setup.players - 1))}
    changes["keyboards"] = ()
    if header.setup.players > 1 and header.audience != EVERYBODY:
        members = dict.fromkeys(filter(None, (*header.accounts, *(header.audience or ()))))
        changes["audience"] = tuple(members)[:MAX_ITEMS]
    return changes


def _resumed(path: Path) -> tuple[Resumption, list[Mark]]:
    replay, spec = replay_jobs.open_replay(path)
    return resuming.resumption(replay, spec), [m for m in replay.marks if m.name != "check"]


def _end_of(path: Path) -> tuple[Header, Place, int]:
    replay = load(path)
    return replay.header, Place(replay.end_ms, len(replay.times)), replay.whole_bytes


def _same_bytes(one: Path, other: Path) -> bool:
    return read_bytes(one) == read_bytes(other)

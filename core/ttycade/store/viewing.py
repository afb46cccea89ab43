"""Whose a stored game is, and who may watch, copy or download it now."""

import math
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import TypeVar, TypeVarTuple

from ttycade import ranking
from ttycade.errors import UserError, quoted
from ttycade.graphics.text import printable
from ttycade.replay.codec import REPLAY_ID
from ttycade.store import access, clock, headers
from ttycade.store.access import Seating
from ttycade.store.index import attempts, rows
from ttycade.store.library import Library
from ttycade.store.records import StorageError, WouldUnrankError

T = TypeVar("T")
Args = TypeVarTuple("Args")
CHUNK_BYTES = 16 * 1024
DISK_FULL = "the disk is full or read-only: the game is kept until it is not"


class Viewing(Library):
    """An account of None is a guest."""

    async def is_open_attempt(self, replay_id: str) -> bool:
        seating = await self._seating(replay_id)
        return bool(seating and seating.contest) and await self.is_secret(replay_id)

    async def is_secret(self, replay_id: str) -> bool:
        """Whether a game counts and can still be played."""
        seating, job = await self._seating(replay_id), self._indexer.job_for(replay_id)
        if job and (job.unwritten or not seating):  # the file is not the whole game
            return not job.ended and (job.counts or replay_id in self.playing)
        entry = await self._read(rows.entry, replay_id)
        if not seating or (entry and entry.status in ("finished", "deleted")):
            return False
        if seating.lost_seat and entry and not self._is_pending(replay_id):
            return False  # it is over for good, though it has no result
        return await self._compute(access.is_secret, replay_id)

    async def is_only(self, replay_id: str, account: str | None) -> bool:
        """Whether nobody else has a seat in the game."""
        return bool((seating := await self._seating(replay_id)) and seating.is_only(account))

    async def waits_for_others(self, replay_id: str, account: str | None) -> bool:
        """Whether it is their match with other accounts, and all of its players can come back."""
        seating = await self._seating(replay_id)
        return bool(seating and seating.accounts > {account} and not seating.lost_seat)

    async def partner(self, replay_id: str, account: str | None) -> str | None:
        """The account that must sign in beside this player for the game to go on."""
        seating = await self._seating(replay_id)
        return seating.partner_of(account) if seating else None

    async def viewable(self, replay_id: str, account: str | None) -> Path:
        """The file, to race or to hand over. Raises UserError if they may not have it yet."""
        path, seating = await self.watchable(replay_id, account), await self._seating(replay_id)
        await self.require_closed(seating and seating.contest)
        return path

    async def watchable(self, replay_id: str, account: str | None) -> Path:
        """The file, only to be drawn here: it may hold the seed of an open contest."""
        seating = await self._seating(replay_id)
        if not (seating and self._shows(seating, account)):
            entry = await self._read(rows.entry, printable(replay_id))
            if entry and entry.players == 1 and entry.status == "deleted":
                raise UserError("that game's replay was deleted: only its result is kept")
            raise no_replay(replay_id)
        if replay_id in self.playing:
            raise UserError(ranking.IN_PLAY)
        await self._require_not_hidden(replay_id, seating, account)
        return self._paths.replay(replay_id)

    async def require_viewable_file(self, path: Path, account: str | None) -> None:
        """A file may be a copy of a game of ours, which is then held to the same rules."""
        await self._require_visible(await self._id_in(path), account)

    async def require_watchable_file(self, path: Path, account: str | None) -> None:
        if seating := await self._shown_seating(replay_id := await self._id_in(path), account):
            await self._require_not_hidden(replay_id, seating, account)

    async def _id_in(self, path: Path) -> str:
        await self._indexer.indexed(path.stem)
        if not path.is_file():  # a pipe can be read only once
            return ""
        return str((await self._workers.wait_for("disk", headers.read, path))[0].get("id"))

    async def download(self, replay_id: str, account: str | None) -> AsyncIterator[bytes]:
        """Only one chunk is in memory at a time, and no file is open in between."""
        path, at = await self.viewable(replay_id, account), 0
        while chunk := await self._from_disk(_chunk, path, at):
            at += len(chunk)
            yield chunk

    async def _require_visible(self, replay_id: str, account: str | None) -> None:
        """Whether a stored game may be copied or played on from."""
        if seating := await self._shown_seating(replay_id, account):
            await self.require_closed(seating.contest)
            await self._require_not_hidden(replay_id, seating, account)

    async def _shown_seating(self, replay_id: str, account: str | None) -> Seating | None:
        """None if it is no game of ours. Raises UserError if it is private to others."""
        if (seating := await self._seating(replay_id)) and not self._shows(seating, account):
            raise no_replay(replay_id)
        return seating

    async def _require_not_hidden(
        self, replay_id: str, seating: Seating, account: str | None
    ) -> None:
        """Every way of seeing or copying a stored game comes through here."""
        await self.require_attempt_over(seating.contest, account)
        if await self.is_secret(replay_id):
            if replay_id in self.playing:
                raise UserError(ranking.IN_PLAY)
            if seating.is_only(account):
                raise WouldUnrankError(ranking.OWN_STILL_OPEN, replay_id, account)
            raise UserError(ranking.MATCH_STILL_OPEN if seating.players > 1 else ranking.STILL_OPEN)
        self._require_written(replay_id)
        if self._gateway.hosted and not seating.accounts:
            entry = await self._read(rows.entry, replay_id)
            if not entry or entry.status != "finished":  # guests cannot be told apart
                raise no_replay(replay_id)

    async def require_attempt_over(self, contest: str | None, account: str | None) -> None:
        """Seeing any game of an open contest would help an attempt that is not over."""
        if contest and clock.now() < await self._closes(contest):
            await self._indexer.wait_for_games_of(account)
            if not ((own := await self._read(attempts.begun, contest, account)) and own.over):
                raise UserError(ranking.CONTEST_UNPLAYED)

    async def require_closed(self, contest: str | None) -> None:
        """Before a game with its seed is copied, raced, reviewed or played on from."""
        if contest and clock.now() < await self._closes(contest):
            raise UserError(ranking.CONTEST_OPEN)

    def _require_written(self, replay_id: str) -> None:
        if (job := self._indexer.job_for(replay_id)) and job.unwritten:
            raise StorageError(DISK_FULL)

    def _is_pending(self, replay_id: str) -> bool:
        """Whether some process is playing the game, or has yet to index it."""
        return bool(self._indexer.job_for(replay_id)) or (self._paths.pending / replay_id).exists()

    def _shows(self, seating: Seating, account: str | None) -> bool:
        """Only a host keeps its players from the files, and so has anything private."""
        return seating.shows(account) or not self._gateway.hosted

    async def _seating(self, replay_id: str) -> Seating | None:
        if not REPLAY_ID.fullmatch(replay_id):
            return None
        await self._indexer.indexed(replay_id)
        return await self._from_disk(access.seating, self._paths.replay(replay_id))

    async def _from_disk(self, read: Callable[[*Args], T], *arguments: *Args) -> T:
        try:
            return await self._workers.wait_for("disk", read, *arguments)
        except OSError as error:
            raise UserError(f"that replay cannot be read ({error.strerror}): try again") from None

    async def _compute(self, function: Callable[[Path], T], replay_id: str) -> T:
        """Work on a replay, in its first player's share of the workers."""
        accounts = await self._from_disk(headers.accounts, path := self._paths.replay(replay_id))
        return await self._workers.compute(function, path, who=next(filter(None, accounts), None))

    async def _closes(self, contest: str | None) -> float:
        return await self._read(attempts.closes, contest) if contest else math.inf


def no_replay(replay_id: str) -> UserError:
    return UserError(
        f"there is no replay {quoted(replay_id)} to be seen: replays and scores list the ids"
    )


def _chunk(path: Path, at: int) -> bytes:
    with path.open("rb") as file:
        file.seek(at)
        return file.read(CHUNK_BYTES)

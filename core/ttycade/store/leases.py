"""Which replays are being played, and which have changed since they were indexed.

Both are one file in the pending folder. It is locked while its game is played, and removed
once the index is up to date. So after any crash, an unlocked one is a game to index.

The file's length says whether the disk has refused some of the game's records. A length can be
set on a full disk, and outlives the process that held those records.
"""

import contextlib
import fcntl
import os
from collections.abc import Iterable

from ttycade.replay.codec import REPLAY_ID
from ttycade.store import results
from ttycade.store.paths import Paths
from ttycade.store.records import InUseError

REFUSED, WRITTEN = 1, 2  # lengths; a limit on the size of files lets one shrink but not grow


class ReplayLease:
    """The sole right to change one replay. On a full or read-only disk it holds nothing."""

    def __init__(self, paths: Paths, replay_id: str) -> None:
        self.id, self._path = replay_id, paths.pending / replay_id
        self._descriptor: int | None = None
        self._length: int | None = None
        with contextlib.suppress(OSError):
            while self._descriptor is None:
                self._descriptor = self._lock()

    @property
    def held(self) -> bool:
        return self._descriptor is not None

    @property
    def records_lost(self) -> bool:
        return self._descriptor is not None and os.fstat(self._descriptor).st_size == REFUSED

    def note_refusal(self, error: str | None) -> None:
        """`error` is the disk's answer to the latest write. None means that it has everything."""
        length = REFUSED if error else WRITTEN
        if self._descriptor is not None and length != self._length:
            with contextlib.suppress(OSError):
                os.ftruncate(self._descriptor, length)
                self._length = length

    def _lock(self) -> int | None:
        descriptor = os.open(self._path, os.O_RDWR | os.O_CREAT, 0o666)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            os.close(descriptor)
            if isinstance(error, BlockingIOError):
                raise InUseError(
                    "that game is being played elsewhere: leave it there first"
                ) from None
            raise
        if os.fstat(descriptor).st_nlink:
            return descriptor
        os.close(descriptor)  # its last holder removed it between our open and our lock
        return None

    def release(self, *, indexed: bool = False) -> None:
        if self._descriptor is not None:
            if indexed:
                with contextlib.suppress(OSError):
                    self._path.unlink()
            os.close(self._descriptor)
            self._descriptor = None


def pending(paths: Paths) -> list[str]:
    try:
        return sorted(filter(REPLAY_ID.fullmatch, os.listdir(paths.pending)))
    except OSError:
        return []


def mark_pending(paths: Paths, replay_ids: Iterable[str]) -> None:
    for replay_id in filter(REPLAY_ID.fullmatch, replay_ids):
        (paths.pending / replay_id).touch()


def mark_all_pending(paths: Paths) -> None:
    mark_pending(paths, (path.stem for path in paths.replays.glob("*.replay")))
    mark_pending(paths, results.every_id(paths))

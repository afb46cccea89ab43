"""A copy of the data folder that is whole even while games are being played."""

import contextlib
import shutil
import sqlite3
import time
from pathlib import Path

from ttycade.errors import UserError
from ttycade.store import leases, library
from ttycade.store.database import Database, StorageError
from ttycade.store.paths import Paths

CLOCK_SLACK_SECONDS = 60  # between this machine's clock and its file server's


def back_up(database: Database, folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{folder}: it is not an empty folder: name a new one")
    copy = Paths.under(folder)
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        _copy(database, copy)
    except (OSError, sqlite3.Error, StorageError) as error:
        for path in folder.glob("*"):  # half a backup must not pass for a whole one
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        raise UserError(f"{folder}: nothing was backed up ({error}): check the disk") from None


def _copy(database: Database, copy: Paths) -> None:
    source, since = database.paths, time.time() - CLOCK_SLACK_SECONDS
    copy.prepare()
    copy.database.touch()
    shutil.copymode(source.database, copy.database)
    # The index goes first; every game that may have changed since is left for the copy to index.
    changed = set(leases.pending(source))
    database.back_up(copy.database)
    with contextlib.closing(Database(copy)) as copied:
        missing = set(copied.read(library.all_replays))
    for replay in source.replays.glob("*.replay"):
        with contextlib.suppress(FileNotFoundError):
            shutil.copy2(replay, copy.replay(replay.stem))
            missing.discard(replay.stem)
            if replay.stat().st_ctime > since:
                changed.add(replay.stem)
    leases.mark_pending(copy, changed | missing)
    for path in (source.config, source.daily_secret, source.host_key):
        if path.exists():
            shutil.copy2(path, copy.data)
    if source.removed.exists():
        shutil.copytree(source.removed, copy.removed)

"""A copy of the data folder that is whole even while games are being played."""

import contextlib
import shutil
import sqlite3
import time
from pathlib import Path

from ttycade.errors import UserError
from ttycade.store import leases
from ttycade.store.database import copy_database
from ttycade.store.paths import Paths

CLOCK_SLACK_SECONDS = 60  # between this machine's clock and its file server's


def back_up(source: Paths, folder: Path) -> None:
    """Nothing is written to the source, and its database is not upgraded."""
    if not source.database.exists() and not any(source.replays.glob("*.replay")):
        raise UserError(f"there is no arcade in {source.data}: check TTYCADE_HOME")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{folder}: it is not an empty folder: name a new one")
    copy = Paths.under(folder)
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        _copy(source, copy)
    except (OSError, sqlite3.Error, UserError) as error:
        for path in folder.glob("*"):  # half a backup must not pass for a whole one
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        raise UserError(f"{folder}: nothing was backed up ({error}): check the disk") from None


def _copy(source: Paths, copy: Paths) -> None:
    since = time.time() - CLOCK_SLACK_SECONDS
    copy.prepare()
    # The index goes first; every game that may have changed since is left for the copy to index.
    changed, missing = set(leases.pending(source)), set()
    if source.database.exists():
        copy.database.touch(source.database.stat().st_mode & 0o777)
        with contextlib.closing(sqlite3.connect(copy.database)) as sql:
            copy_database(source, sql)
            missing = {replay for (replay,) in sql.execute("SELECT replay FROM games")}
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

"""A copy of the data folder that is whole even while games are being played."""

import contextlib
import shutil
import sqlite3
from pathlib import Path

from ttycade.errors import UserError
from ttycade.storage import claims
from ttycade.storage.database import Database
from ttycade.storage.paths import Paths


def back_up(database: Database, folder: Path) -> None:
    source, copy = database.paths, Paths.under(folder)
    if folder.exists() and any(folder.iterdir()):
        raise UserError(f"{folder}: it is not empty: name a new folder")
    copy.prepare()
    # The index goes first: a replay that is newer than it can be indexed, but not the reverse.
    changing = claims.pending(source)
    try:
        database.back_up(copy.database)
    except sqlite3.Error as error:
        raise UserError(f"{folder}: it cannot be written ({error}): check the disk") from None
    since = copy.database.stat().st_mtime - 60
    for replay in source.replays.glob("*.replay"):
        with contextlib.suppress(FileNotFoundError):
            if Path(shutil.copy2(replay, copy.replays)).stat().st_mtime > since:
                changing.append(replay.stem)
    for replay_id in changing:
        (copy.pending / replay_id).touch()
    for path in (source.config, source.daily_secret, source.host_key):
        if path.exists():
            shutil.copy2(path, folder)
    if source.removed.exists():
        shutil.copytree(source.removed, copy.removed)

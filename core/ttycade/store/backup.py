"""A copy of the data folder that is whole even while games are being played."""

import contextlib
import os
import shutil
import sqlite3
import time
from pathlib import Path

from ttycade import files
from ttycade.errors import UserError
from ttycade.store import leases
from ttycade.store.database import copy_database
from ttycade.store.paths import Paths

CLOCK_SLACK_SECONDS = 60  # between this machine's clock and its file server's
NOT_DATA = ("hosts", "lost+found")  # running hosts' sockets, and a disk's own folder


def is_arcade(paths: Paths) -> bool:
    return paths.database.exists() or any(paths.replays.glob("*.replay"))


def back_up(source: Paths, folder: Path) -> None:
    """The folder appears whole or not at all. The source is not written to, or upgraded."""
    if folder.exists():
        _check_replaceable(folder)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with files.new_folder(folder) as draft:
            _copy(source, Paths.under(draft))
    except (OSError, sqlite3.Error, UserError) as error:
        raise UserError(f"{folder}: nothing was backed up ({error}): check the disk") from None


def _check_replaceable(folder: Path) -> None:
    if not folder.is_dir() or any(folder.iterdir()):
        raise UserError(f"{folder}: it is not an empty folder: name a new one")
    real = folder.resolve()
    if real.is_mount() or real.samefile(".") or not os.access(real.parent, os.W_OK):
        raise UserError(f"{folder}: a backup cannot take its place: name a new folder inside it")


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
    for replay_id in leases.pending(source):  # its length says whether the game has lost moves
        _copy_durable(source.pending / replay_id, copy.pending / replay_id)
    leases.mark_pending(copy, changed | missing)
    # Last, so that what a game leaves behind is here if its replay went during the copy.
    live = {Path(f"{source.database}{suffix}") for suffix in ("", "-wal", "-shm", "-journal")}
    done = {*live, source.replays, source.pending, source.config}
    for path in (*set(source.data.iterdir()) - done, source.config):
        _copy_durable(path, copy.data / path.name)


def _copy_durable(path: Path, target: Path) -> None:
    """Left out are drafts and locks, which are hidden, and earlier backups."""
    if path.name.startswith(".") or path.name in NOT_DATA:
        return
    with contextlib.suppress(FileNotFoundError):
        if path.is_file():
            shutil.copy2(path, target)
        elif path.is_dir() and not is_arcade(Paths.under(path)):
            target.mkdir()
            for child in path.iterdir():
                _copy_durable(child, target / child.name)

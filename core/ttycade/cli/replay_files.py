"""Replay files that are named on the command line."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import click

from ttycade.errors import UserError

FILE = click.Path(path_type=Path, readable=False)


def located(path: Path) -> Path:
    """A file, or else the stored replay with that id."""
    from ttycade.replay.codec import REPLAY_ID
    from ttycade.store.paths import Paths

    if not path.exists() and REPLAY_ID.fullmatch(str(path)):
        stored = Paths.find().replay(str(path))
        return stored if stored.exists() else path
    return path


@contextlib.contextmanager
def about(path: Path) -> Iterator[None]:
    """Puts the file's name in front of what is wrong with it."""
    try:
        yield
    except UserError as error:
        raise UserError(f"{path}: {error}") from None


def check_destination(path: Path) -> None:
    """An earlier recording may be replaced; any other file is somebody's work."""
    from ttycade.replay.codec import looks_like_replay

    if path.is_dir() or not path.parent.is_dir():
        raise UserError(
            f"{path}: a replay cannot be written there: name a file in a folder that exists"
        )
    if path.is_file():
        with path.open("r+b") as file:
            if (start := file.read(64)) and not looks_like_replay(start):
                raise UserError(
                    f"{path}: it is not a replay, so it is not replaced: name another file"
                )

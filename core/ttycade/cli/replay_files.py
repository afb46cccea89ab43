"""Files that are named on the command line."""

import contextlib
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from ttycade import files
from ttycade.cli.progress import is_long, progress
from ttycade.engine import catalog
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError
from ttycade.replay.codec import REPLAY_ID, decode
from ttycade.replay.playback import read_bytes, read_stream
from ttycade.replay.records import Replay
from ttycade.replay.timeline import Survey, survey
from ttycade.runtime.debugging import captured_output
from ttycade.store.paths import Paths

STREAM = Path("-")


class _File(click.Path):
    """A path. `-` is the standard stream where that makes sense, and never a file of that name."""

    def __init__(self, *, allow_stream: bool) -> None:
        super().__init__(path_type=Path, readable=False)
        self._allow_stream = allow_stream

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if value == "-":
            if not self._allow_stream:
                self.fail("- cannot be used here: name a file", param, ctx)
            return STREAM
        path = super().convert(value, param, ctx)
        return STREAM.absolute() if path == STREAM else path  # it was typed as ./-


FILE, FILE_OR_STREAM = _File(allow_stream=False), _File(allow_stream=True)


def game_output() -> contextlib.AbstractContextManager[None]:
    """What a game prints must not get into a command's own output."""
    return captured_output(sys.stderr)


def _add_games(_context: click.Context, _parameter: click.Parameter, words: Sequence[str]) -> None:
    for word in words:
        with game_output():
            catalog.from_command_line(word)


game_file_option = click.option(
    "--game",
    multiple=True,
    metavar="FILE.py",
    expose_value=False,
    callback=_add_games,
    help="The file or folder of a game that is not installed.",
)


def contents(path: Path) -> bytes:
    return read_stream(sys.stdin.buffer) if path == STREAM else read_bytes(path)


def read(path: Path) -> tuple[Replay, GameSpec]:
    replay = decode(contents(path))
    try:
        return replay, catalog.for_replay(replay.header.game)
    except UserError as error:
        raise UserError(f"{error}; for a game in a file, add --game FILE.py") from None


@contextlib.contextmanager
def opening(replay: Replay) -> Iterator[Callable[[float], None] | None]:
    """Around simulating it. Gives the function to tell of progress."""
    with progress("opening", is_long(replay)) as show, game_output():
        yield show


def surveyed(path: Path) -> Survey:
    with about(path):
        replay, spec = read(path)
        with opening(replay) as show:
            return survey(replay, spec, show)


def write(path: Path, parts: Iterable[bytes]) -> None:
    try:
        files.replace(path, parts)
    except OSError as error:
        raise UserError(
            f"{path}: it cannot be written ({error.strerror}): check the path and the disk"
        ) from None


def located(path: Path) -> Path:
    """A file, or else the stored replay with that id."""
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

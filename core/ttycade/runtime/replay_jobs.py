"""Work on a replay file whose game is whichever its header names. A worker can run each."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ttycade.engine import catalog
from ttycade.engine.spec import GameSpec
from ttycade.replay import resuming
from ttycade.replay.playback import load, opening
from ttycade.replay.records import Header, Replay
from ttycade.replay.timeline import Survey, survey


def open_replay(path: Path) -> tuple[Replay, GameSpec]:
    replay = load(path)
    return replay, catalog.for_replay(replay.header.game)


def survey_file(path: Path) -> Survey:
    return survey(*open_replay(path))


def header_of(path: Path) -> Header:
    """With any options that its game has gained since it was recorded."""
    replay, spec = open_replay(path)
    return replay.header._replace(setup=opening(replay.header, spec).setup)


def from_end(path: Path) -> resuming.Resumption:
    return resuming.resumption(*open_replay(path))


def from_place(
    path: Path, place: resuming.Place, changes: Mapping[str, Any]
) -> resuming.Resumption:
    return resuming.branch(*open_replay(path), place, changes)

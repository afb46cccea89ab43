"""The ways that a game can begin."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ttycade.engine.spec import GameSpec
from ttycade.replay.resuming import Place


class NewGame(NamedTuple):
    spec: GameSpec
    players: int = 1
    options: Mapping[str, object] = {}
    seed: int | None = None
    bot: str | None = None
    second_name: str = "Player 2"
    daily: bool = False
    race: Path | None = None
    record: Path | None = None


class Continue(NamedTuple):
    replay: str


class Outside(NamedTuple):
    """Continue a file that the user named."""

    path: Path


class Branch(NamedTuple):
    """Play on from a place in a replay, as a new game that is unranked for this reason."""

    path: Path
    place: Place
    reason: str


Start = NewGame | Continue | Outside | Branch

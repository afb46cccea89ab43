"""A terminal game engine in which a game is a pure function of its seed, options and timed inputs.

The names exported here and by `ttycade.testing` are the public API. The rest may change.
"""

import os
import re
import signal
from collections.abc import Mapping, Sequence
from typing import Any

from ttycade.engine import catalog, program
from ttycade.engine.auto_repeat import AutoRepeat
from ttycade.engine.game import Edge, Facts, Game, Moment, Outcome
from ttycade.engine.generator import Generator
from ttycade.engine.inputs import checked_items
from ttycade.engine.options import Option, OptionError, Setup
from ttycade.engine.resolve import resolve
from ttycade.engine.simulate import simulate
from ttycade.engine.simulation import Simulation
from ttycade.engine.spec import Choice, GameSpec, Mode, Plan, Ranking, Review
from ttycade.engine.teams import TEAM
from ttycade.engine.tune import Tune
from ttycade.engine.versus import Board, SideBySide
from ttycade.errors import UserError, quoted, with_games_own_errors
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.grid import Grid
from ttycade.graphics.style import Style
from ttycade.graphics.theme import Theme
from ttycade.graphics.view import View
from ttycade.replay.playback import load
from ttycade.replay.records import SIMULATED, Header
from ttycade.replay.run import RecordedGame, Run, checked_path

__all__ = [
    "TEAM",
    "AutoRepeat",
    "Board",
    "Canvas",
    "Choice",
    "Edge",
    "Facts",
    "Game",
    "GameSpec",
    "Generator",
    "Grid",
    "Mode",
    "Moment",
    "Option",
    "OptionError",
    "Outcome",
    "Plan",
    "Ranking",
    "Review",
    "Run",
    "Setup",
    "SideBySide",
    "Style",
    "Theme",
    "Tune",
    "View",
    "main",
    "play",
    "read_replay",
    "simulate",
    "start",
]


@with_games_own_errors
def start(
    game: str | GameSpec,
    *,
    seed: int = 0,
    players: int = 1,
    options: Mapping[str, object] | None = None,
) -> Run:
    """A game at time 0, for a program to step. A bad game or option raises ValueError."""
    spec = catalog.find(game)
    setup = resolve(spec, seed, players, options)
    return Run(Header.new(spec, setup, unranked=SIMULATED), Simulation(spec, setup))


def read_replay(
    path: str | os.PathLike[str], *, game: str | GameSpec | None = None
) -> RecordedGame:
    """Read and verify a replay. `game` is its spec, if that game is not installed.

    A file that cannot be read, or does not come out as recorded, raises ValueError.
    """
    try:
        replay = load(checked_path(path))
        spec = catalog.for_replay(replay.header.game) if game is None else catalog.find(game)
        return RecordedGame(replay, spec)
    except UserError as error:
        raise UserError(f"{path}: {error}") from None


async def play(
    game: str | GameSpec,
    *,
    seed: int | None = None,
    players: int = 1,
    options: Mapping[str, object] | None = None,
    record: str | os.PathLike[str] | None = None,
) -> dict[str, Any]:
    """Take the terminal for one game inside a trio program, and return the result.

    The terminal is given back when this is cancelled, too. Nothing is written but `record`.
    """
    from ttycade.gameplay import standalone  # `import ttycade` loads neither trio nor blessed

    spec, path = catalog.find(game), None if record is None else checked_path(record)
    with catalog.including(spec):
        return await standalone.play(spec, seed, players, options, path)


def main(*specs: str | GameSpec, name: str | None = None, argv: Sequence[str] | None = None) -> int:
    """Run the whole `ttycade` command for just these games, and return its exit status.

    `name` is the command's and its data folder's; by default it is the first game's id.
    """
    games = tuple(catalog.checked(catalog.find(spec)) for spec in specs)
    if not games or len({spec.id for spec in games}) < len(games):
        raise UserError("main needs one game or more, with different ids")
    name = games[0].id if name is None else name
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w .+-]{0,63}", name):
        raise UserError(f"the name cannot be {quoted(name)}: use one that a folder could have")
    argv = None if argv is None else checked_items("argv", argv)
    if not all(isinstance(word, str) for word in argv or ()):
        raise UserError(f"argv cannot be {quoted(argv)}: use a list of strings")
    from ttycade.cli.app import run

    on_hang_up = signal.getsignal(signal.SIGHUP)
    try:
        with catalog.selected(catalog.Selection(games, installed_too=False)), program.named(name):
            return run(argv)
    finally:
        if signal.getsignal(signal.SIGHUP) != on_hang_up:  # the arcade leaves it ignored
            signal.signal(signal.SIGHUP, on_hang_up)

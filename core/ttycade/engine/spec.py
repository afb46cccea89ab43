"""What a game tells the engine about itself."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ttycade.engine.game import Game
from ttycade.engine.generator import Generator
from ttycade.engine.options import Option, Setup
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.view import View

Keymap = Mapping[str, str]
"""From an action, or a command such as "pause", to key names with spaces between them."""

Plan = Sequence[tuple[int, str | None]]
"""A bot's next steps: wait so many ms, then tap an action. None only waits."""

Bot = Callable[[Any, int, str, int, Generator], Plan]
"""Called with the game, the seat, the level, the time and a generator. Must not change the game."""

BOT_LEVELS = ("easy", "normal", "best")


@dataclass(frozen=True, eq=False)
class Mode:
    """One way to play a game.

    `rankings` names the facts that have a leaderboard, highest first; "time" ranks the games
    whose `won` fact is true, fastest first. `progress` is the fact by which a ghost is ahead
    or behind. `keys` replaces the game's solo keys.
    """

    name: str
    about: str = ""
    options: Sequence[Option] = ()
    players: Sequence[int] = (1, 2)
    rankings: Sequence[str] = ("score",)
    progress: str = "score"
    keys: Keymap | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class GameSpec:
    """The object that a `ttycade.games` entry point names. The first mode is the default."""

    id: str
    title: str
    create: Callable[[Setup], Game]
    draw: Callable[[Any, Canvas, View], None]
    size: Callable[[Any], tuple[int, int]]
    actions: Mapping[str, str]
    keys: Keymap
    versus_keys: Sequence[Keymap] = ()
    modes: Sequence[Mode] = field(default_factory=lambda: (Mode("standard"),))
    help: str = ""
    held: Sequence[str] = ()
    tap_tip: str = ""
    timed: bool = True
    bot: Bot | None = None
    rules_version: int = 1

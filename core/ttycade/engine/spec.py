"""What a game tells the engine about itself."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from ttycade.engine.game import Game, Moment
from ttycade.engine.options import Option, Setup
from ttycade.engine.tune import Tune
from ttycade.errors import Declaration, place_of_assignment
from ttycade.graphics.canvas import Canvas
from ttycade.graphics.view import View

Keymap = Mapping[str, str]
"""From an action, or a command such as "pause", to key names with spaces between them."""

Plan = Sequence[tuple[int, str | None]]
"""A bot's next steps: wait so many ms, then tap an action. None only waits."""

Bot = Callable[..., Sequence[tuple[Any, ...]]]
"""From the game, the seat, the level, the time and a generator to a Plan. Must not change the game.

A step may have a cell or a text as a third part.
"""

BOT_LEVELS = ("easy", "normal", "best")
GAME_ID = re.compile(r"[a-z0-9][a-z0-9_-]{0,31}")  # ids go into file names
MAX_SEATS = 6
MOUSE_BUTTONS = ("left", "middle", "right")


@dataclass(frozen=True)
class Ranking:
    """A leaderboard's order: by an integer fact, or by "time", the length of the game.

    `needs_win` lists only the games whose `won` fact is true.
    """

    fact: str
    label: str = ""
    lowest_first: bool = False
    needs_win: bool = False


@dataclass(frozen=True, eq=False)
class Mode(Declaration):
    """One way to play a game.

    `rankings` has a Ranking for each leaderboard. A fact's name stands for highest first, and
    "time" for the fastest win. `progress` is the fact by which a ghost is ahead or behind. `keys`
    replaces the game's solo keys. `separate_screens` keeps two people from sharing a keyboard.
    `against_clock` limits the pauses of a ranked game. `ticked` names an option whose values the
    menu ticks once the player has won with them. In a `cooperative` mode all are one team.
    """

    name: str
    about: str = ""
    options: Sequence[Option] = ()
    players: Sequence[int] = (1, 2)
    rankings: Sequence[str | Ranking] = ("score",)
    progress: str = "score"
    keys: Keymap | None = None
    _: KW_ONLY
    separate_screens: bool = False
    against_clock: bool = False
    ticked: str | None = None
    cooperative: bool = False


@dataclass(frozen=True)
class Choice:
    """One thing that a player could have done. A higher value is better.

    `text` says it in a few words, and `pane` is drawn to show it.
    """

    value: int
    text: str
    pane: object
    played: bool = False


@dataclass(frozen=True)
class Review:
    """How to find a player's mistakes in a replay.

    `turn(game, seat)` changes when that seat has carried out a decision. Then
    `choices(before, after, seat)` rates what it could have done. A choice that is `least_loss` or
    more below the best is a mistake. Trying again starts `lead_ms` before its decision began.
    """

    turn: Callable[[Any, int], object]
    choices: Callable[[Any, Any, int], Iterable[Choice]]
    least_loss: int = 1
    lead_ms: int = 0


@dataclass(frozen=True, eq=False, kw_only=True)
class GameSpec(Declaration):
    """A game file's `SPEC`, or what a `ttycade.games` entry point names. See docs/api.md."""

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
    new_leaderboards: Sequence[int] = ()
    sizes: Callable[[Any], Sequence[tuple[int, int]]] | None = None
    clicks: Mapping[str, str] = field(default_factory=dict)
    text_action: str | None = None
    unused_actions: Callable[[Setup], Collection[str]] = lambda setup: ()
    hidden_information: bool = False
    fault: Callable[[Any], Moment | None] | None = None
    review: Review | None = None
    irreversible: Callable[[Any], object] | None = None
    is_out: Callable[[Any, int], bool] = lambda game, seat: False
    charge_ms: Callable[[Setup, int, str], int | None] = lambda setup, seat, action: None
    bot_speed: str = ""
    music: Tune | None = None
    sounds: Mapping[str, Tune | None] = field(default_factory=dict)

    def place(self, field: str = "") -> str:
        """Its fields are keywords, so each can be found on a line of its own."""
        return place_of_assignment(field, *self._made_at) if field else super().place()

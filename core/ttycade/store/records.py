"""The plain values that the store takes and gives."""

import re
import unicodedata
from typing import Literal, NamedTuple

from ttycade.accounts import account_of
from ttycade.errors import UserError
from ttycade.graphics.text import glyphs, printable, without_shaping
from ttycade.ranking import Leaderboard, Status
from ttycade.store import look_alikes

NAME_COLUMNS = 16
GUEST = "guest"
GUEST_ACCOUNT = re.compile(rf"{GUEST}( [0-9]+)?")  # the names that a host gives its guests, folded
HOST = "Host"  # the owner's name in the chat
LARGEST = (1 << 63) - 1  # that SQLite holds
TIMES = -3e9, 2.3e11  # a little wider than the years that a replay can have
DAMAGE = ValueError, LookupError, TypeError, AttributeError, RecursionError  # in reading JSON
_SURROGATE = re.compile("[\ud800-\udfff]")
Kind = Literal["local", "password", "key", "lost"]
"""How a player came to be. A lost one owns replays, but the database has no more of them."""


class StorageError(UserError):
    """The disk is full, read-only or busy. What was stored before is still there."""


class InUseError(UserError):
    """The game is being played, by this process or another."""


class WouldUnrankError(UserError):
    """The player's own game counts and is still open. They can unrank it, and ask again."""

    def __init__(self, message: str, replay: str, account: str | None) -> None:
        super().__init__(message)
        self.replay, self.account = replay, account


def is_storable(value: object, kind: type) -> bool:
    """Whether a plain value from a file fits its column. Every float there is a time of day."""
    if kind is float:
        return isinstance(value, int | float) and TIMES[0] < value < TIMES[1]
    if kind in (int, bool):
        return isinstance(value, int) and abs(value) <= LARGEST
    return isinstance(value, kind) and not (kind is str and _SURROGATE.search(str(value)))


def checked_name(text: str) -> str:
    """A name for somebody who has no account, such as a second player at one keyboard."""
    if look_alikes.shapes(name := well_formed_name(text)) & look_alikes.shapes(HOST):
        raise UserError(f"the name {name} looks like {HOST}: choose another")
    return name


def well_formed_name(text: str) -> str:
    name = unicodedata.normalize("NFC", without_shaping(text.strip()))
    if printable(name) != name or "".join(glyphs(name[:200])) != name[:200]:
        raise UserError("a name cannot hold control or invisible characters: choose another")
    if not account_of(name) or len(glyphs(name[:200])) > NAME_COLUMNS or len(name) > 200:
        raise UserError(f"a name is 1 to {NAME_COLUMNS} columns wide: choose another")
    return name


class Player(NamedTuple):
    """The account never changes. It is the first name, folded."""

    account: str
    name: str
    kind: Kind
    password: str | None = None
    banned: bool = False
    unix_user: str | None = None
    silenced: bool = False
    alias: str | None = None
    """After a rename, the new name, folded."""


class Identity(NamedTuple):
    """Who an SSH client is, what to tell them, and the key that they proved."""

    player: Player | None
    greeting: str = ""
    key: str = ""
    free_name: str = ""
    """The user name, if it is free and was not claimed because the key has `holders`."""
    holders: tuple[Player, ...] = ()
    by_certificate: bool = False


class Credentials(NamedTuple):
    """All that a ban can name. With an account, the key is the one that logged it in."""

    account: str | None = None
    key: str = ""
    address: str = ""


class Entry(NamedTuple):
    """One player's part in a recorded game. Guests share the account ""."""

    replay: str
    account: str
    name: str
    game: str
    mode: str
    difficulty: str
    daily: str
    players: int
    status: Status
    unranked: str | None
    score: int
    level: int | None
    ms: int
    played: float
    bytes: int
    kept: bool = False
    names: tuple[str, ...] = ()
    """Of a match: the players, by seat. This and `winners` are filled in only by `page`."""
    winners: tuple[int, ...] = ()
    """The seats that won. A solo game has one if its goal was reached."""

    @property
    def row(self) -> tuple[object, ...]:
        """The fields that are stored."""
        return self[: self._fields.index("names")]


class Slot(NamedTuple):
    """A named place in a replay."""

    account: str
    game: str
    name: str
    replay: str
    inputs: int
    ms: int
    score: int
    moves: int
    saved: float


class Score(NamedTuple):
    replay: str
    name: str
    value: int
    score: int
    level: int | None
    ms: int
    played: float


class ScorePage(NamedTuple):
    scores: list[Score]
    records: int
    average: float


class Lead(NamedTuple):
    """Who leads a leaderboard, how many players are on it, and where one of them stands."""

    name: str
    value: int
    players: int
    own_place: int | None


class Placing(NamedTuple):
    leaderboard: Leaderboard
    rank: int
    personal_best: bool
    value: int
    previous_best: int | None
    """The best of the player's other games there."""


class RatingChange(NamedTuple):
    """One seat's rating after a match and how far it moved, or else why it was not rated."""

    rating: int = 0
    change: int = 0
    unrated: str | None = None


class HeadToHead(NamedTuple):
    game: str
    name: str
    wins: int
    losses: int
    draws: int


class Rating(NamedTuple):
    account: str
    name: str
    rating: int
    matches: int


class StoreStatus(NamedTuple):
    players: int
    games: int
    pending: int
    bytes: int
    free_bytes: int


class GameResult(NamedTuple):
    """Where a game stands on its first leaderboard, or else a note on why it is on none."""

    placing: Placing | None = None
    note: str = ""

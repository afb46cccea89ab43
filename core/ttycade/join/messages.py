"""Every message between a host and `ttycade join`. On the wire, its name is in lower case.

    client  KNOCK, as the arcade opens
    host    Hello
    client  Hello

The host draws the menus. It hands a timed game over in stretches, each until a pause or the end:

    host    Replay..., Draws..., Start
    host    Draws and Report, at least every 0.5 s      client  Input, Passed, Heard, Command
    host    Stop                                        client  Stopped

A watcher's keys go to the host as plain bytes even then, because its chat takes them.

Either side may end a stretch first, and the other answers. After a reconnection the host may send
Recall, which the client answers as the end of the stretch that was cut off.

Every number is a count, a seat or a time, and so never negative. A reader ignores further fields.
"""

from dataclasses import dataclass

from ttycade.engine.game import Edge

KNOCK = b"\x1b_ttycade-join\x1b\\"
"""An older host ignores it, like any unknown reply of a terminal."""
VERSION = 2
MAX_REPLAY_BYTES, MAX_REPLAY_MS = 256 * 1024, 2 * 60 * 60 * 1000  # the host draws a longer game
MAX_DRAWS = 200_000  # and one that has taken more
DRAW = "draw"
"""As the request of `Stopped`: the host is to draw the rest of the game itself."""


@dataclass(frozen=True)
class Hello:
    """If the versions differ, the host draws everything."""

    version: int
    games: dict[str, int] | None = None
    """From the client: the rules version of each game that it has."""


# From the host.


@dataclass(frozen=True)
class Ticket:
    """What to give to `resume` if the link drops; or nothing."""

    text: str


@dataclass(frozen=True)
class Draws:
    """Random numbers of one stream, in place of the seed. The first is the stream's `start`th."""

    stream: str
    start: int
    numbers: tuple[int, ...]


@dataclass(frozen=True)
class Replay:
    """A part of the game so far. Its header names no account, and no seed that is secret."""

    offset: int
    data: bytes


@dataclass(frozen=True)
class Start:
    """The client is to run that game, and draw it just as the host would."""

    stretch: str
    """A name for `Recall`."""
    seed_is_hidden: bool
    seats: tuple[int, ...]
    """Those that it plays. A watcher has none."""
    layouts: tuple[dict[str, tuple[str, ...]], ...]
    now_ms: int
    countdown_ms: int
    started: str
    wants_heard: bool
    hides_countdown: bool
    hides_pause: bool
    theme: str
    ascii: bool
    terminal: tuple[bool, ...]
    names: tuple[str, ...]
    keys: tuple[tuple[tuple[str, str], ...], ...]
    best: str
    best_figures: dict[str, str]
    effects: bool
    ghost: bool
    label: tuple[str, str, tuple[tuple[int, int], ...]] | None = None
    """Of a contest's attempt: its title, the rival's name, and the rival's progress."""


@dataclass(frozen=True)
class Report:
    """How far the host's game has got."""

    inputs: tuple[tuple[int, int, str, Edge], ...]
    """With the times at which they are recorded."""
    received: int
    """How many of the client's inputs the host has had in this stretch."""
    floors: tuple[int, ...]
    """By seat, the earliest time that its next input can have."""
    now_ms: int
    check: str
    """Every 5 s, the hash of the game at the lowest floor."""
    watched: bool = True
    """If not, a client that answers reports may keep its inputs for its next answer."""


@dataclass(frozen=True)
class Stop:
    """The host draws again."""


@dataclass(frozen=True)
class Recall:
    """The client is to send again the inputs of that stretch which the host has not received."""

    stretch: str
    received: int


@dataclass(frozen=True)
class Notice:
    """A line to show over the game."""

    text: str


@dataclass(frozen=True)
class Footer:
    """The rows under the game, such as the chat's, as the host would draw them."""

    width: int
    height: int
    texts: tuple[tuple[int, int, str, tuple[int | None, int | None, bool, bool]], ...]
    """Each with its column, its row and its style."""


@dataclass(frozen=True)
class Music:
    """A game's id, "title", or nothing for silence. The client has the tunes."""

    name: str


@dataclass(frozen=True)
class Effect:
    """A kind of moment with its label, or the name of one of the arcade's sounds."""

    name: str
    label: str
    game: str


# From the client.


@dataclass(frozen=True)
class Input:
    """A key, with the time at which it was shown."""

    ms: int
    seat: int
    action: str
    edge: Edge


@dataclass(frozen=True)
class Passed:
    """The client has played so far. Sent after a lock or a death, and when it lacks a draw."""

    ms: int


@dataclass(frozen=True)
class Heard:
    """The answer to each Report, if the host wants one, with how far the client has played."""

    ms: int


@dataclass(frozen=True)
class Command:
    """A command of the keymap that does not stop play, such as "mute"."""

    name: str


@dataclass(frozen=True)
class Stopped:
    """The client has stopped at this time. The request is "pause" or the like, DRAW, or nothing."""

    ms: int
    request: str


FromHost = (
    Hello
    | Ticket
    | Draws
    | Replay
    | Start
    | Report
    | Stop
    | Recall
    | Notice
    | Footer
    | Music
    | Effect
)
FromClient = Hello | Input | Passed | Heard | Command | Stopped

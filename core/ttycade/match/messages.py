"""What a match is told, and what it answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Literal

from ttycade.engine.game import Edge, Input, InputValue, Moment

PauseCause = Literal["choice", "interruption", "milestone", "host"]
""""host" is the machine that keeps the clock: it was stopped or starved, or is shutting down."""


class State(Enum):
    READY = "ready"
    COUNTDOWN = "countdown"
    RUNNING = "running"
    PAUSING = "pausing"
    PAUSED = "paused"
    FINISHING = "finishing"
    OVER = "over"
    CLOSED = "closed"


MOVING = (State.COUNTDOWN, State.RUNNING)


@dataclass(frozen=True)
class Start:
    """Begin the countdown."""

    head_start: float = 0.0
    """For how many seconds its first number has been shown already."""


@dataclass(frozen=True)
class Tick:
    """Time has passed."""


@dataclass(frozen=True)
class Act:
    """A key, a click or a typed line."""

    seat: int
    action: str
    edge: Edge = "tap"
    value: InputValue | None = None
    ms: int | None = None
    """The client's own stamp, for a seat that has been handed over."""


@dataclass(frozen=True)
class SetDelay:
    """The round trip to a seat's screen has been measured."""

    seat: int
    round_trip_ms: int


@dataclass(frozen=True)
class HandOver:
    """From now on a client runs the game too, and stamps the keys of these seats."""

    seats: Sequence[int]


@dataclass(frozen=True)
class TakeBack:
    """That client has stopped, and has sent all of its keys."""

    seats: Sequence[int]


@dataclass(frozen=True)
class Passed:
    """That client has played up to this time, and sent every key before it."""

    seats: Sequence[int]
    ms: int
    heard_ms: int = 0
    """The latest time that the host has told it, if it says so."""


@dataclass(frozen=True)
class Telling:
    """The host is about to tell that client the time."""


@dataclass(frozen=True)
class Show:
    """A screen starts or stops drawing the match. With none, nothing need be predicted."""

    screen: object
    showing: bool


@dataclass(frozen=True)
class Pause:
    """The match's pause policy may refuse it."""

    seat: int
    cause: PauseCause = "choice"


@dataclass(frozen=True)
class Resume:
    """The seat is ready to play on."""

    seat: int


@dataclass(frozen=True)
class Disconnect:
    """The seat's link has gone, or fallen silent."""

    seat: int


@dataclass(frozen=True)
class Reconnect:
    """The seat's player is back."""

    seat: int


@dataclass(frozen=True)
class Forfeit:
    """The seat leaves the game."""

    seat: int


@dataclass(frozen=True)
class Stop:
    """The player ends the game as it stands."""


@dataclass(frozen=True)
class PlayOut:
    """Some of what the bots do once every person is out: inputs, and times that they wait for."""

    steps: Sequence[Input | int]


@dataclass(frozen=True)
class Finish:
    """The bots' last steps. If those do not end the game, the seats are placed as they stand."""

    steps: Sequence[Input | int]


@dataclass(frozen=True)
class Unrank:
    """The game no longer counts. The reason goes into the replay."""

    reason: str


@dataclass(frozen=True)
class Close:
    """Leave the game unfinished. `why` goes into the replay."""

    why: str = ""


Command = (
    (Start | Tick | Act | Show | Stop | Unrank | Close)
    | (Pause | Resume | Disconnect | Reconnect | Forfeit)
    | (PlayOut | Finish)
    | (SetDelay | HandOver | TakeBack | Passed | Telling)
)


@dataclass(frozen=True)
class Entered:
    """The match is in a new state."""

    state: State


@dataclass(frozen=True)
class Paused:
    """A seat's pause has been granted."""

    seat: int
    cause: PauseCause


@dataclass(frozen=True)
class PauseRanOut:
    """A seat has used all of its time for pauses."""

    seat: int


@dataclass(frozen=True)
class Sounded:
    """Something has happened that is worth a sound."""

    moment: Moment


@dataclass(frozen=True)
class Accepted:
    """An input, with the time at which it will be recorded."""

    input: Input


Event = Entered | Paused | PauseRanOut | Sounded | Accepted

"""What a match is told, and what it answers."""

from enum import Enum
from typing import Literal, NamedTuple

from ttycade.engine.game import Edge, Input, InputValue, Moment

PauseCause = Literal["choice", "interruption", "milestone"]


class State(Enum):
    READY = "ready"
    COUNTDOWN = "countdown"
    RUNNING = "running"
    PAUSING = "pausing"
    PAUSED = "paused"
    OVER = "over"
    CLOSED = "closed"


class Start(NamedTuple):
    """Begin the countdown."""


class Tick(NamedTuple):
    """Time has passed."""


class Act(NamedTuple):
    seat: int
    action: str
    edge: Edge = "tap"
    value: InputValue | None = None
    ms: int | None = None
    """A joined client's own stamp."""


class Passed(NamedTuple):
    """A joined client has played up to this time, and sent every key before it."""

    seat: int
    ms: int


class SetLink(NamedTuple):
    seat: int
    round_trip_ms: int = 0
    joined: bool = False


class Show(NamedTuple):
    """A screen starts or stops drawing the match. With none, nothing need be predicted."""

    screen: object
    showing: bool


class Pause(NamedTuple):
    seat: int
    cause: PauseCause = "choice"


class Resume(NamedTuple):
    seat: int


class Disconnect(NamedTuple):
    """The seat's link has gone, or fallen silent."""

    seat: int


class Reconnect(NamedTuple):
    seat: int


class Forfeit(NamedTuple):
    seat: int


class Stop(NamedTuple):
    """The player ends the game as it stands."""


class Unrank(NamedTuple):
    reason: str


class Close(NamedTuple):
    """Leave the game unfinished. `why` goes into the replay."""

    why: str = ""


Command = (
    Start
    | Tick
    | Act
    | Passed
    | SetLink
    | Show
    | Pause
    | Resume
    | Disconnect
    | Reconnect
    | Forfeit
    | Stop
    | Unrank
    | Close
)


class Entered(NamedTuple):
    state: State


class Paused(NamedTuple):
    seat: int
    cause: PauseCause


class PauseRanOut(NamedTuple):
    seat: int


class Sounded(NamedTuple):
    moment: Moment


class Accepted(NamedTuple):
    """An input, with the time at which it will be recorded."""

    input: Input


Event = Entered | Paused | PauseRanOut | Sounded | Accepted

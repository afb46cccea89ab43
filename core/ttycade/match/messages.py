"""What a match is told, and what it answers."""

from enum import Enum
from typing import Literal, NamedTuple

from ttycade.engine.game import Edge, Moment

PauseCause = Literal["choice", "interruption", "milestone"]


class State(Enum):
    READY = "ready"
    COUNTDOWN = "countdown"
    RUNNING = "running"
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
    Start | Tick | Act | Pause | Resume | Disconnect | Reconnect | Forfeit | Stop | Unrank | Close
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


Event = Entered | Paused | PauseRanOut | Sounded

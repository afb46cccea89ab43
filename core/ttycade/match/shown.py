"""What a screen needs of a live game, whether it is a `Match` or a client's copy of one."""

from collections.abc import Sequence
from datetime import datetime
from typing import Protocol

from ttycade.engine.game import Game
from ttycade.engine.simulation import Simulation
from ttycade.engine.spec import GameSpec
from ttycade.match.clock import GameClock
from ttycade.match.held_keys import HeldKeys
from ttycade.match.messages import State
from ttycade.match.seat import Seat
from ttycade.replay.records import Header


class ShownMatch(Protocol):
    spec: GameSpec
    header: Header
    simulation: Simulation
    state: State
    clock: GameClock
    started: datetime
    now_ms: int
    due_ms: int
    held: HeldKeys

    @property
    def seats(self) -> Sequence[Seat]: ...

    @property
    def hides_field(self) -> bool:
        """While the clock stands still."""

    def shown(self) -> Game: ...

    def may_pause(self, seat: int) -> bool: ...

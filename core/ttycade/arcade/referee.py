"""A match across two connections: limited pauses, a grace period for a drop, and forfeits."""

import math

import trio

from ttycade.arcade.seat import Seat
from ttycade.arcade.table import Table
from ttycade.runtime.alarm import Alarm

PAUSE_SECONDS = 60.0  # for each player, in all
GRACE_SECONDS = 20.0


class RemoteSeat(Seat):
    remote = True

    def __init__(self, referee: "Referee", seat: int) -> None:
        super().__init__(referee.table, [seat])
        self.referee, self.seat = referee, seat
        self.name, self.account = self.match.header.names[seat], self.match.header.accounts[seat]
        self.occupant: object = None
        self.vacant = False
        self.pause_left = PAUSE_SECONDS
        self.pause_ends = self.grace_ends = math.inf

    @property
    def other(self) -> "RemoteSeat":
        return self.referee.seats[1 - self.seat]

    def take(self, occupant: object) -> None:
        self.occupant, self.vacant = occupant, False
        self.link_changed(silent=False)

    @property
    def can_pause(self) -> bool:
        return self.pause_left > 0

    def pause(self) -> None:
        if self.can_pause and not self.paused:
            self.pause_ends = trio.current_time() + self.pause_left
            super().pause()

    def resume(self) -> None:
        if self.paused:
            self.pause_left = max(0.0, self.pause_ends - trio.current_time())
            self.pause_ends = math.inf
        super().resume()

    def link_changed(self, silent: bool) -> None:
        if not silent:
            self.grace_ends = math.inf
            self.match.resume((self, "away"))
        elif self.grace_ends == math.inf:
            self.grace_ends = trio.current_time() + GRACE_SECONDS
            self.match.pause((self, "away"))

    def leave(self, on_purpose: bool) -> None:
        self.vacant = not self.match.over
        if self.match.over or self.referee.closed:
            return
        if on_purpose:
            self.match.end(forfeited_by=self.seat)
        else:
            self.link_changed(silent=True)
            self.resume()

    def waiting_for(self) -> str | None:
        other, now = self.other, trio.current_time()
        if other.grace_ends < math.inf:
            return (
                f"{other.name} has lost the connection: forfeit in {other.grace_ends - now:.0f} s"
            )
        if other.paused and not self.paused:
            return f"{other.name} has paused: at most {other.pause_ends - now:.0f} s more"
        return None


class Referee:
    """Runs the table, which outlives either connection."""

    def __init__(self, table: Table) -> None:
        self.table, self.closed = table, False
        self.seats = [RemoteSeat(self, 0), RemoteSeat(self, 1)]

    async def run(self) -> None:
        match, alarm = self.table.match, Alarm()

        def follow() -> None:
            deadlines = [min(seat.pause_ends, seat.grace_ends) for seat in self.seats]
            alarm.set(-math.inf if match.over else min(deadlines))

        match.viewers.append(follow)
        try:
            async with self.table.running():
                match.resume()
                while not match.over:
                    await alarm.wait()
                    for seat in sorted(self.seats, key=lambda seat: seat.grace_ends):
                        if seat.grace_ends <= trio.current_time() and not match.over:
                            match.end(forfeited_by=seat.seat)
                        elif seat.pause_ends <= trio.current_time():
                            seat.resume()
        finally:
            self.closed = True

"""A game being played: its clock, its ticker task and its recorder.

Any number of seats and viewers attach, so split-screen, remote players and spectators are all the
same thing. Nothing here waits for any of them.
"""

import math
from collections.abc import Callable, Hashable
from datetime import timedelta
from typing import Literal

import trio

from ttycade.engine.game import Edge
from ttycade.replay.recorder import Recorder
from ttycade.replay.records import local_time
from ttycade.runtime.alarm import Alarm
from ttycade.runtime.clock import GameClock

COUNTDOWN_SECONDS = 1.2
STALL_MS = 1000  # a timer this late means that the process was stopped or starved


class Match:
    def __init__(self, recorder: Recorder, held: set[tuple[int, str]] | None = None) -> None:
        """It starts paused: call `resume`. `held` is what a resumed replay left pressed."""
        self.recorder, self.simulation = recorder, recorder.simulation
        self.header, self.spec = recorder.header, recorder.simulation.spec
        self.clock = GameClock(self.simulation.now_ms)
        self.started = self.header.started
        """The time of day at game time zero, as if there had been no pauses."""
        self.viewers: list[Callable[[], None]] = []
        """Each is called after every change."""
        self.paused_by: set[Hashable] = set()
        self.stalls = 0
        self.ended_by: Literal["rules", "choice", "forfeit"] = "rules"
        self._held = held or set()
        self._waiting: list[tuple[int, str]] = []  # pressed during the countdown
        self._alarm = Alarm()
        self._release_all()

    @property
    def over(self) -> bool:
        return self.simulation.outcome is not None

    @property
    def closed(self) -> bool:
        """Whether it has been put away, never to run again."""
        return self in self.paused_by

    async def run(self) -> None:
        """The ticker. Returns when the game is over."""
        while not self.over:
            await self._alarm.wait()
            if self.clock.running:
                self._catch_up()
                self._changed()

    def submit(self, seat: int, action: str, edge: Edge = "tap") -> None:
        if self.clock.running:
            self._catch_up()
        if self.over:
            pass
        elif self.clock.running:
            self._apply(seat, action, edge)
        elif edge == "press" and not self.paused_by and (seat, action) not in self._waiting:
            self._waiting.append((seat, action))
        elif edge == "release" and (seat, action) in self._waiting:
            self._waiting.remove((seat, action))
        self._changed()

    def pause(self, who: Hashable) -> None:
        """The game stands still until everyone who paused it has resumed."""
        if self.clock.running:
            self._catch_up()
        if not self.paused_by:
            self._stop_clock()
        self.paused_by.add(who)
        self._changed()

    def resume(self, who: Hashable = None) -> None:
        self.paused_by.discard(who)
        if not self.paused_by and self.clock.starts_at == math.inf and not self.over:
            self._start_clock()
        self._changed()

    def end(self, forfeited_by: int | None = None) -> None:
        """Finish the game now, by choice or by forfeit."""
        if self.clock.running:
            self._catch_up()
        if self.over:
            pass
        elif forfeited_by is None:
            self.ended_by = "choice"
            self.recorder.stop()
        else:
            self.ended_by = "forfeit"
            self.recorder.forfeit(forfeited_by)
        self._changed()

    def close(self, why: str = "") -> None:
        """Write the last records of a game that is being left unfinished."""
        try:
            self.pause(self)
        finally:  # even if the game crashes as it catches up, its viewers must hear
            self.paused_by.add(self)
            self.clock.stop(self.simulation.now_ms)
            self._changed()
        if not self.over:
            self.recorder.checkpoint()
            self.recorder.mark("quit", why)

    async def reach(self, ms: int) -> None:
        """Wait until the game has been played up to a time, through any pauses."""
        alarm = Alarm()

        def follow() -> None:
            alarm.set(self.clock.time_of(ms))

        self.viewers.append(follow)
        try:
            while not (self.clock.running and self.clock.now_ms() >= ms):
                follow()
                await alarm.wait()
        finally:
            self.viewers.remove(follow)
        self._catch_up()
        self._changed()

    def _apply(self, seat: int, action: str, edge: Edge) -> None:
        if edge == "press":
            self._held.add((seat, action))
        elif edge == "release":
            if (seat, action) not in self._held:
                return  # a pause has released it already
            self._held.remove((seat, action))
        self.recorder.apply(self.simulation.now_ms, seat, action, edge)

    def _catch_up(self) -> None:
        while self._waiting:
            self._apply(*self._waiting.pop(0), "press")
        now_ms = self.clock.now_ms()
        if self.spec.timed and not self.over and now_ms > self.simulation.due_ms + STALL_MS:
            self._stop_clock()  # never fast-forward through what the player could not see
            self._start_clock()
            self.stalls += 1
        else:
            self.recorder.advance(now_ms)

    def _stop_clock(self) -> None:
        self.clock.stop(self.simulation.now_ms)
        self._release_all()
        self.recorder.mark("pause")

    def _start_clock(self) -> None:
        delay = COUNTDOWN_SECONDS if self.spec.timed else 0.0
        self.clock.start(delay)
        now = local_time() + timedelta(seconds=int(delay))
        self.started = now - timedelta(milliseconds=self.simulation.now_ms)
        self.recorder.mark("resume", now.isoformat())

    def _release_all(self) -> None:
        self._waiting.clear()
        for seat, action in sorted(self._held):
            self._apply(seat, action, "release")

    def _changed(self) -> None:
        if self.over:
            self.clock.stop(self.simulation.now_ms)
            self._alarm.set(-math.inf)
        elif trio.current_time() < self.clock.starts_at:
            self._alarm.set(self.clock.starts_at)
        else:
            self._alarm.set(self.clock.time_of(self.simulation.due_ms))
        for viewer in self.viewers:
            viewer()

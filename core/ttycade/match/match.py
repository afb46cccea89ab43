"""A live game as a state machine. Every transition is in this file.

    READY      -> COUNTDOWN  on Start. A game with no clock goes straight on to RUNNING.
    COUNTDOWN  -> RUNNING    when it has run out.
    COUNTDOWN,
    RUNNING    -> PAUSED     while any seat has paused, or is disconnected.
    PAUSED     -> COUNTDOWN  when none has or is.
    any        -> OVER       by the game's rules, on Stop, or on a forfeit.
    any        -> CLOSED     on Close, unless it is OVER. Nothing leaves these last two.

At one keyboard a pause has no limit, and a lost link is one more pause. In a `remote` match each
seat has PAUSE_SECONDS in all, and forfeits when it has been disconnected for GRACE_SECONDS.

A timer more than STALL_MS late means that the process was stopped or starved. Nobody saw that time
pass, so it is not played: the match pauses or, if it is remote, counts down again.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from ttycade.engine.game import Edge
from ttycade.match.clock import GameClock
from ttycade.match.messages import (
    Act,
    Close,
    Command,
    Disconnect,
    Entered,
    Event,
    Forfeit,
    Pause,
    PauseCause,
    Paused,
    PauseRanOut,
    Reconnect,
    Resume,
    Sounded,
    Start,
    State,
    Stop,
    Unrank,
)
from ttycade.replay.recorder import Recorder
from ttycade.replay.records import local_time

COUNTDOWN_SECONDS = 1.2
PAUSE_SECONDS = 60.0
GRACE_SECONDS = 20.0
STALL_MS = 1000


@dataclass
class Allowance:
    """So many seconds, which run down between `start` and `stop`."""

    left: float
    ends: float = math.inf

    def start(self, now: float) -> None:
        self.ends = now + self.left

    def stop(self, now: float) -> None:
        if self.ends < math.inf:
            self.left, self.ends = max(0.0, self.ends - now), math.inf


@dataclass
class Seat:
    pause_time: Allowance
    grace_time: Allowance
    paused: PauseCause | None = None
    connected: bool = True
    forfeited: bool = False


class Match:
    def __init__(
        self,
        recorder: Recorder,
        held: Iterable[tuple[int, str]] = (),
        *,
        unranked: str | None = None,
        remote: bool = False,
        time_of_day: Callable[[], datetime] = local_time,
    ) -> None:
        """`held` is what a continued replay left pressed."""
        self.recorder, self.simulation = recorder, recorder.simulation
        self.header, self.spec, self.remote = recorder.header, recorder.simulation.spec, remote
        self.state, self.unranked = State.READY, unranked
        self.seats = [
            Seat(Allowance(PAUSE_SECONDS if remote else math.inf), Allowance(GRACE_SECONDS))
            for _ in self.header.names
        ]
        self.clock = GameClock(self.simulation.now_ms)
        self.started = self.header.started
        """The time of day at game time zero, as if there had been no pauses."""
        self.stopped = False
        """Whether the player ended it, and not the rules."""
        self._time_of_day = time_of_day
        self._held = set(held)
        self._pressed_early: list[tuple[int, str]] = []  # during the countdown
        self._events: list[Event] = []
        self._moment = self.simulation.game.moment()
        alone = self.header.bots == (None,)
        self._milestone_ahead = alone and not self.simulation.game.milestone()
        self._release_all()

    @property
    def over(self) -> bool:
        return self.state is State.OVER

    @property
    def live(self) -> bool:
        return self.state is not State.OVER and self.state is not State.CLOSED

    @property
    def deadline(self) -> float:
        """When it next needs a Tick."""
        if self.state is State.RUNNING:
            return self.clock.time_of(self.simulation.due_ms)
        if self.state is State.PAUSED:
            return min(min(seat.pause_time.ends, seat.grace_time.ends) for seat in self.seats)
        return self.clock.starts_at

    def is_held(self, seat: int, action: str) -> bool:
        return (seat, action) in self._held

    def update(self, command: Command, now: float) -> None:
        """Let time pass until `now`, in seconds, and then obey."""
        try:
            self._pass_time(now)
        finally:  # a game that crashes as it catches up must still be saved
            if isinstance(command, Close) and self.live:
                self._close(command.why)
        if self.live:
            self._obey(command, now)
            self._settle(now)

    def take_events(self) -> list[Event]:
        """What has happened since this was last called."""
        events, self._events = self._events, []
        return events

    def _pass_time(self, now: float) -> None:
        if self.state is State.PAUSED:
            self._enforce_limits(now)
        elif self.state is State.COUNTDOWN and now >= self.clock.starts_at:
            self._enter(State.RUNNING)
            while self._pressed_early:
                self._apply(*self._pressed_early.pop(0), "press")
        if self.state is State.RUNNING:
            now_ms = self.clock.ms_at(now)
            if not self.spec.timed or now_ms <= self.simulation.due_ms + STALL_MS:
                self.recorder.advance(now_ms)
            elif self.remote:
                self._stop_clock()
            else:
                self._pause(0, "interruption", now)
        self._settle(now)

    def _obey(self, command: Command, now: float) -> None:
        match command:
            case Act(seat, action, edge) if self.state is State.RUNNING:
                self._apply(seat, action, edge)
            case Act(seat, action, edge) if self.state is State.COUNTDOWN and edge != "tap":
                others = [key for key in self._pressed_early if key != (seat, action)]
                self._pressed_early = [*others, (seat, action)] if edge == "press" else others
            case Start() if self.state is State.READY:
                self._start_clock(now)
            case Pause(seat, cause):
                self._pause(seat, cause, now)
            case Resume(seat):
                self._resume(seat, now)
            case Disconnect(seat) if not self.remote:
                self._pause(seat, "interruption", now)
            case Disconnect(seat) if self.seats[seat].connected:
                self.seats[seat].connected = False
                self.seats[seat].grace_time.start(now)
            case Reconnect(seat):
                self.seats[seat].connected = True
                self.seats[seat].grace_time = Allowance(GRACE_SECONDS)
            case Forfeit(seat):
                self._forfeit(seat)
            case Stop():
                self.stopped = True
                self.recorder.stop()
            case Unrank(reason) if self.unranked is None:
                self.unranked = reason
                self.recorder.mark("unranked", reason)

    def _settle(self, now: float) -> None:
        """Go to the state that the game and the seats call for."""
        if not self.live:
            return
        game = self.simulation.game
        if (moment := game.moment()) and moment != self._moment:
            self._moment = moment
            self._events.append(Sounded(moment))
        if self.simulation.outcome is not None:
            self.clock.set(self.simulation.now_ms)
            self._enter(State.OVER)
            return
        if self._milestone_ahead and game.milestone():
            self._milestone_ahead = False
            self._pause(0, "milestone", now)
        waiting = any(seat.paused or not seat.connected for seat in self.seats)
        if waiting and self.state in (State.COUNTDOWN, State.RUNNING):
            self._stop_clock()
        elif not waiting and self.state is State.PAUSED:
            self._start_clock(now)

    def _enforce_limits(self, now: float) -> None:
        for number, seat in sorted(enumerate(self.seats), key=lambda each: each[1].grace_time.ends):
            if seat.grace_time.ends <= now:
                self._forfeit(number)
            elif seat.pause_time.ends <= now:
                self._resume(number, now)
                self._events.append(PauseRanOut(number))

    def _pause(self, number: int, cause: PauseCause, now: float) -> None:
        seat = self.seats[number]
        if seat.pause_time.left > 0 and not seat.paused:
            seat.paused = cause
            seat.pause_time.start(now)
            self._events.append(Paused(number, cause))

    def _resume(self, number: int, now: float) -> None:
        self.seats[number].paused = None
        self.seats[number].pause_time.stop(now)

    def _forfeit(self, number: int) -> None:
        if self.simulation.outcome is None:
            self.seats[number].forfeited = True
            self.recorder.forfeit(number)

    def _close(self, why: str) -> None:
        try:
            if self.state in (State.COUNTDOWN, State.RUNNING):
                self._stop_clock()
        finally:
            self._enter(State.CLOSED)
        self.recorder.checkpoint()
        self.recorder.mark("quit", why)

    def _start_clock(self, now: float) -> None:
        delay = COUNTDOWN_SECONDS if self.spec.timed else 0.0
        self.clock.set(self.simulation.now_ms, now + delay)
        resumed = self._time_of_day() + timedelta(seconds=int(delay))
        self.started = resumed - timedelta(milliseconds=self.simulation.now_ms)
        self.recorder.mark("resume", resumed.isoformat())
        self._enter(State.COUNTDOWN if delay else State.RUNNING)

    def _stop_clock(self) -> None:
        self.clock.set(self.simulation.now_ms)
        self._enter(State.PAUSED)
        self._release_all()
        self.recorder.mark("pause")

    def _enter(self, state: State) -> None:
        self.state = state
        self._events.append(Entered(state))

    def _apply(self, seat: int, action: str, edge: Edge) -> None:
        if edge == "press":
            self._held.add((seat, action))
        elif edge == "release":
            if (seat, action) not in self._held:
                return  # a pause has released it already
            self._held.remove((seat, action))
        self.recorder.apply(self.simulation.now_ms, seat, action, edge)

    def _release_all(self) -> None:
        self._pressed_early.clear()
        for seat, action in sorted(self._held):
            self._apply(seat, action, "release")

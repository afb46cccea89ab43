"""A live game as a state machine. Every transition is in this file.

    READY      -> COUNTDOWN  on Start. A game with no clock goes straight on to RUNNING.
    COUNTDOWN  -> RUNNING    when it has run out.
    COUNTDOWN,
    RUNNING    -> PAUSING    when a seat has paused, or is disconnected. The game stops at the
                             latest instant that anybody has been shown for certain.
    PAUSING    -> PAUSED     when no key from before that instant can still arrive.
    PAUSED     -> COUNTDOWN  when no seat has paused or is disconnected.
    any        -> OVER       by the game's rules, on Stop, or on a forfeit.
    any        -> CLOSED     on Close, unless it is OVER. Nothing leaves these last two.

At one keyboard a pause has no limit, and a lost link is one more pause. In a `remote` match each
seat has PAUSE_SECONDS in all, and forfeits once it has been disconnected for GRACE_SECONDS in all.
With more than two seats, nothing that one of them does stops a remote match.

A timer more than STALL_MS late means that the process was stopped or starved. Nobody saw that time
pass, so it is not played: the match pauses or, if it is remote, counts down again.
"""

import math
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta

from ttycade.engine.game import Game, Input
from ttycade.engine.simulation import MAX_GAME_MS, Simulation
from ttycade.match import messages
from ttycade.match.clock import GameClock
from ttycade.match.input_window import FORFEIT, InputWindow
from ttycade.match.messages import Command, Event, PauseCause, State
from ttycade.match.prediction import EVERY_PANE, Prediction
from ttycade.match.seat import Allowance, Seat
from ttycade.replay.recorder import Recorder
from ttycade.replay.records import local_time

COUNTDOWN_SECONDS = 1.2
PAUSE_SECONDS = 60.0
GRACE_SECONDS = 20.0
STALL_MS = 1000
LEAST_DELAY_MS, MOST_DELAY_MS = 10, 250  # less is not felt; more would let a client look ahead
JOINED_ALONE_MS = 1000  # how late a key may be from a joined client that keeps nobody waiting
JOINED_SILENCE_MS = 1500  # and then its game pauses at the last instant that it reported


class Match:
    def __init__(
        self,
        recorder: Recorder,
        held: Iterable[tuple[int, str]] = (),
        *,
        unranked: str | None = None,
        remote: bool = False,
        resumes: int = 0,
        chosen_pauses: int = 0,
        time_of_day: Callable[[], datetime] = local_time,
    ) -> None:
        """`held`, `resumes` and `chosen_pauses` are what a continued replay has so far."""
        self.recorder, self.simulation = recorder, recorder.simulation
        self.header, self.spec, self.remote = recorder.header, recorder.simulation.spec, remote
        self.state, self.unranked = State.READY, unranked
        self.resumes, self.chosen_pauses = resumes, chosen_pauses
        self._unstoppable = remote and len(self.header.names) > 2
        pause_seconds = 0.0 if self._unstoppable else PAUSE_SECONDS if remote else math.inf
        self.seats = [
            Seat(Allowance(pause_seconds), Allowance(GRACE_SECONDS)) for _ in self.header.names
        ]
        for number in self.simulation.forfeited:
            self.seats[number].forfeited = True
        self.clock, self.window = GameClock(self.simulation.now_ms), InputWindow(recorder)
        self.started = self.header.started
        """The time of day at game time zero, as if there had been no pauses."""
        self.stopped = False
        """Whether the player ended it, and not the rules."""
        self.now_ms = self.due_ms = self.simulation.now_ms
        """The present, as of the last command; and when it next changes by itself."""
        self._time_of_day, self._held = time_of_day, set(held)
        self._pressed_early: list[tuple[int, str]] = []  # during the countdown
        self._events: list[Event] = []
        self._screens: set[object] = set()
        self._prediction: Prediction | None = None
        self._stop_ms = MAX_GAME_MS
        self._heard_ms = self.now_ms
        self._moment = self.simulation.game.moment()
        alone = self.header.bots == (None,)
        self._milestone_ahead = alone and not self.simulation.game.milestone()
        self._release()

    @property
    def over(self) -> bool:
        return self.state is State.OVER

    @property
    def live(self) -> bool:
        return self.state is not State.OVER and self.state is not State.CLOSED

    @property
    def deadline(self) -> float:
        """When it next needs a Tick."""
        if self.state is State.RUNNING and not self._unstoppable:
            return self.clock.time_of(self.due_ms)
        if not self.live:
            return math.inf
        limits = (min(seat.pause_time.ends, seat.grace_time.ends) for seat in self.seats)
        moving = self.state in (State.RUNNING, State.PAUSING)
        return min(self.clock.time_of(self.due_ms) if moving else self.clock.starts_at, *limits)

    def shown(self) -> Game:
        """What to draw. Over a slow link it is a prediction, and otherwise the game itself."""
        return self._prediction.shown() if self._prediction else self.simulation.game

    def present(self) -> Simulation:
        """The best guess at the game as it is now, for a bot to think about."""
        if self.simulation.now_ms < self.now_ms:
            guess = (self._prediction or self._predict()).simulation
            return self.simulation if guess.outcome else guess
        return self.simulation

    def is_held(self, seat: int, action: str) -> bool:
        return (seat, action) in self._held

    def may_pause(self, seat: int) -> bool:
        return self.seats[seat].pause_time.left > 0

    def delay_for(self, round_trip_ms: int) -> int:
        noticeable = self.spec.timed and round_trip_ms >= LEAST_DELAY_MS
        return min(round_trip_ms, MOST_DELAY_MS) if noticeable else 0

    def update(self, command: Command, now: float) -> None:
        """Let time pass until `now`, in seconds, and then obey."""
        try:
            self._pass_time(now)
            if self._events or not isinstance(command, messages.Act):  # a key settles it anyway
                self._settle(now)
        finally:  # a game that crashes as it catches up must still be saved
            if isinstance(command, messages.Close) and self.live:
                self._close(command.why)
        if self.live and not isinstance(command, messages.Tick):
            self._obey(command, now)
            self._settle(now)
        self._look_ahead()

    def take_events(self) -> list[Event]:
        """What has happened since this was last called."""
        events, self._events = self._events, []
        return events

    def _pass_time(self, now: float) -> None:
        if self.remote and self.live and (self._unstoppable or self.state is not State.RUNNING):
            self._enforce_limits(now)
        self._end_countdown(now)
        if self.state in (State.RUNNING, State.PAUSING):
            now_ms = self.clock.ms_at(now)
            stalled = self.spec.timed and now_ms > self.due_ms + STALL_MS
            if self._waits_for_client() and now_ms >= self._heard_ms + JOINED_SILENCE_MS:
                self._pause(0, "interruption", now)
            elif stalled and self.state is State.RUNNING:
                if not self.remote:
                    self._pause(0, "interruption", now)
                self._stop_clock(max(self.window.floors))
            else:
                self.now_ms = min(now_ms, self._stop_ms)
                for number, seat in enumerate(() if self._waits_for_client() else self.seats):
                    self.window.raise_floor(number, min(now_ms - seat.delay_ms, self._stop_ms))

    def _end_countdown(self, now: float) -> None:
        if self.state is State.COUNTDOWN and now >= self.clock.starts_at:
            self._enter(State.RUNNING)
            while self._pressed_early:
                self._accept(Input(self.now_ms, *self._pressed_early.pop(0), "press"))

    def _obey(self, command: Command, now: float) -> None:
        match command:
            case messages.Act():
                self._act(command, now)
            case messages.Passed(seat, ms) if self.state in (State.RUNNING, State.PAUSING):
                self._hear_client(seat)
                self.window.raise_floor(seat, min(ms, self.now_ms))
            case messages.Start() if self.state is State.READY:
                self._start_clock(now)
            case messages.SetLink():
                self._set_link(command)
            case messages.Show(screen, showing=True):
                self._screens.add(screen)
            case messages.Show(screen):
                self._screens.discard(screen)
            case messages.Pause(seat, cause):
                self._pause(seat, cause, now)
            case messages.Resume(seat):
                self._resume(seat, now)
            case messages.Disconnect(seat) if not self.remote:
                self._pause(seat, "interruption", now)
            case messages.Disconnect(seat) if self.seats[seat].connected:
                if not self.seats[seat].forfeited:
                    self.seats[seat].connected = False
                    self.seats[seat].grace_time.start(now)
                    self._release(seat)
            case messages.Reconnect(seat):
                self.seats[seat].connected = True
                self.seats[seat].grace_time.stop(now)
            case messages.Forfeit(seat):
                self._forfeit(seat, now)
            case messages.Stop():
                self.stopped = True
                self.window.confirm(max(self.window.floors))
                self.recorder.stop()
            case messages.Unrank(reason) if self.unranked is None:
                self.unranked = reason
                self.recorder.mark("unranked", reason)

    def _settle(self, now: float) -> None:
        """Record what is certain, and go to the state that the game and the seats call for."""
        if not self.live:
            return
        self.window.confirm(min(self.window.floors))
        game = self.simulation.game
        if (moment := game.moment()) and moment != self._moment:
            self._moment = moment
            self._events.append(messages.Sounded(moment))
        if self.simulation.outcome is not None:
            self._end(State.OVER)
            return
        if self._milestone_ahead and game.milestone():
            self._milestone_ahead = False
            self._pause(0, "milestone", now)
        waiting = not self._unstoppable and any(s.paused or not s.connected for s in self.seats)
        if waiting and self.state in (State.COUNTDOWN, State.RUNNING):
            # Another's joined client has shown them the present, and its keys are on their way.
            ahead = len(self.seats) > 1 and any(s.joined and not s.paused for s in self.seats)
            self.now_ms = self._stop_ms = self.now_ms if ahead else max(self.window.floors)
            self._prediction = None
            self._enter(State.PAUSING)
        if self.state is State.PAUSING and min(self.window.floors) >= self._stop_ms:
            self._stop_clock(self._stop_ms)
        if self.state is State.PAUSED and not waiting:
            self._start_clock(now)

    def _look_ahead(self) -> None:
        """Bring the prediction up to the present, and work out when to wake next."""
        # A prediction costs a copy: none is made until it would differ, and then it is kept.
        since_ms = self.simulation.now_ms + 1 if self._prediction else self.simulation.due_ms
        differs = self.window.waiting or since_ms <= self.now_ms
        if not (differs and self._screens and self.live):
            self._prediction = None
        elif self._prediction and not self._prediction.is_outdated(self.window.floors):
            self._prediction.advance(self.now_ms, self.window.floors)
        else:
            self._prediction = self._predict()
        times = self._certain_ms()
        guess = self._prediction and self._prediction.simulation
        if guess and guess.outcome is None and self.state is State.RUNNING:
            times.append(guess.due_ms)
        self.due_ms = min(times, default=MAX_GAME_MS)

    def _certain_ms(self) -> list[int]:
        """The times at which something that is waiting can be recorded, or shown."""
        if self._waits_for_client():
            return [self._heard_ms + JOINED_SILENCE_MS]
        longest = max(seat.delay_ms for seat in self.seats)
        if self.state is State.PAUSING:
            return [self._stop_ms + longest]
        times = [item.ms + longest for item in self.window.waiting[:1]]
        if not self._prediction:  # for a screen, one is made as soon as the timer is due
            return [*times, self.simulation.due_ms + (0 if self._screens else longest)]
        for pane, hold in self._prediction.holds.items():
            times.append(hold.ms + (longest if pane == EVERY_PANE else self.seats[pane].delay_ms))
        return times

    def _predict(self) -> Prediction:
        prediction = Prediction(self.simulation, self.window.waiting)
        prediction.advance(self.now_ms, self.window.floors)
        return prediction

    def _waits_for_client(self) -> bool:
        return self.seats[0].joined and len(self.seats) == 1

    def _hear_client(self, seat: int) -> None:
        self._heard_ms = self.now_ms
        self.window.raise_floor(seat, self.now_ms - self.seats[seat].delay_ms)

    def _set_link(self, link: messages.SetLink) -> None:
        seat = self.seats[link.seat]
        if link.joined != seat.joined:  # the keys that are down are known to the other end only
            self._release(link.seat)
        seat.joined, self._heard_ms = link.joined, self.now_ms
        seat.delay_ms = self.delay_for(link.round_trip_ms)
        if link.joined:
            seat.delay_ms = JOINED_ALONE_MS if len(self.seats) == 1 else MOST_DELAY_MS

    def _act(self, act: messages.Act, now: float) -> None:
        seat, key = self.seats[act.seat], (act.seat, act.action)
        if seat.joined != (act.ms is not None) or seat.forfeited:
            return
        if self.state is State.COUNTDOWN and act.edge != "tap":
            others = [each for each in self._pressed_early if each != key]
            self._pressed_early = [*others, key] if act.edge == "press" else others
        elif self.state in (State.RUNNING, State.PAUSING):
            arrived_ms = self.clock.ms_at(now)
            ms = arrived_ms - seat.delay_ms if act.ms is None else min(act.ms, arrived_ms)
            if seat.joined:
                self._hear_client(act.seat)
            if ms <= self._stop_ms:
                self._accept(Input(ms, *key, act.edge, act.value))

    def _accept(self, item: Input) -> None:
        if item.edge == "press":
            self._held.add((item.seat, item.action))
        elif item.edge == "release":
            if (item.seat, item.action) not in self._held:
                return  # a pause has released it already
            self._held.remove((item.seat, item.action))
        self._events.append(messages.Accepted(item := self.window.add(item)))
        if self._prediction and not self._prediction.take(item):
            self._prediction = None

    def _release(self, only_seat: int | None = None) -> None:
        self._pressed_early = [
            key for key in self._pressed_early if only_seat not in (None, key[0])
        ]
        for seat, action in sorted(self._held):
            if only_seat in (None, seat):
                self._accept(Input(0, seat, action, "release"))
        self.window.confirm(min(self.window.floors))

    def _enforce_limits(self, now: float) -> None:
        for number, seat in sorted(enumerate(self.seats), key=lambda each: each[1].grace_time.ends):
            if seat.grace_time.ends <= now:
                self._forfeit(number, now)
            elif seat.pause_time.ends <= now:
                self._resume(number, now)
                self._events.append(messages.PauseRanOut(number))

    def _pause(self, number: int, cause: PauseCause, now: float) -> None:
        seat = self.seats[number]
        if self.may_pause(number) and not seat.paused:
            seat.paused = cause
            seat.pause_time.start(now)
            if cause == "choice":
                self.chosen_pauses += 1
            self._events.append(messages.Paused(number, cause))

    def _resume(self, number: int, now: float) -> None:
        self.seats[number].paused = None
        self.seats[number].pause_time.stop(now)

    def _forfeit(self, number: int, now: float) -> None:
        seat = self.seats[number]
        seat.grace_time.stop(now)
        if not seat.forfeited and self.simulation.outcome is None:
            seat.forfeited = True
            self._accept(Input(0, number, FORFEIT))
            self.window.confirm(min(self.window.floors))

    def _close(self, why: str) -> None:
        try:
            if self.state in (State.COUNTDOWN, State.RUNNING, State.PAUSING):
                self._stop_clock(max(self.window.floors))
        finally:
            self._end(State.CLOSED if self.simulation.outcome is None else State.OVER)
        self.recorder.checkpoint()
        self.recorder.mark("quit", why)

    def _start_clock(self, now: float) -> None:
        delay = COUNTDOWN_SECONDS if self.spec.timed else 0.0
        self.clock.set(self.now_ms, now + delay)
        self._stop_ms, self._heard_ms, self.resumes = MAX_GAME_MS, self.now_ms, self.resumes + 1
        resumed = self._time_of_day() + timedelta(seconds=int(delay))
        self.started = resumed - timedelta(milliseconds=self.now_ms)
        self.recorder.mark("resume", resumed.isoformat())
        self._enter(State.COUNTDOWN if delay else State.RUNNING)

    def _stop_clock(self, at_ms: int) -> None:
        """Every key that was waiting is recorded."""
        self.window.floors = [at_ms] * len(self.seats)
        self.clock.set(at_ms)
        self.now_ms = at_ms
        self._enter(State.PAUSED)
        self._release()
        by_choice = any(seat.paused == "choice" for seat in self.seats)
        self.recorder.mark("pause", "choice" if by_choice else "")

    def _end(self, state: State) -> None:
        self.now_ms = self.simulation.now_ms
        self.clock.set(self.now_ms)
        self._enter(state)

    def _enter(self, state: State) -> None:
        self.state = state
        self._events.append(messages.Entered(state))

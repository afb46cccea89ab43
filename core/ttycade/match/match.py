"""A live game as a state machine. Every transition is in this file.

    READY      -> COUNTDOWN  on Start. A game with no clock goes straight on to RUNNING.
    READY      -> PAUSING    on Start, if the game was left before a client's last keys came.
    COUNTDOWN  -> RUNNING    when it has run out.
    COUNTDOWN,
    RUNNING    -> PAUSING    when a seat has paused, or is disconnected, and the policy allows it.
    PAUSING    -> PAUSED     when no key from before the stop can still arrive.
    PAUSED     -> COUNTDOWN  when no seat has paused or is disconnected.
    any        -> FINISHING  when every person is out, and bots are left. They play with no clock.
    any        -> OVER       by the game's rules, Stop, Finish, a forfeit, or a contest's close.
    any        -> CLOSED     on Close, unless it is OVER. Nothing leaves these last two.

Over a slow link a pause stops the game at the instant that its player saw, which is in the past. A
ranked game is never more than MOST_BEHIND_MS behind the host's clock, all its pauses and its last
key together. Beyond that, a pause stops it at the host's present.

A timer more than STALL_MS late means that the process was stopped or starved. Nobody saw that time
pass, so it is not played: the match pauses or, if it is remote, counts down again.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, timedelta

from ttycade import ranking
from ttycade.engine.contract import milestone_of, moment_of
from ttycade.engine.game import Game, Input
from ttycade.engine.simulation import MAX_GAME_MS, Simulation, play_step
from ttycade.match import messages
from ttycade.match.clock import GameClock
from ttycade.match.held_keys import HeldKeys
from ttycade.match.history import History
from ttycade.match.input_window import FORFEIT, InputWindow
from ttycade.match.lone_client import LoneClient
from ttycade.match.messages import MOVING, Command, Event, PauseCause, State
from ttycade.match.pause_policy import ONE_SCREEN, PausePolicy
from ttycade.match.prediction import Forecast
from ttycade.match.seat import Allowance, Seat
from ttycade.replay.recorder import Recorder
from ttycade.replay.records import Mark, local_time

COUNTDOWN_SECONDS = 1.2
SHOWN_COUNTDOWNS = 4  # of a ranked game, the first included, that show its field
STALL_MS = 1000
LEAST_DELAY_MS, MOST_DELAY_MS = 10, 250  # less is not felt; more would let a client look ahead
MOST_BEHIND_MS = 1000
LEAST_LONE_DELAY_MS = 750  # a lone client needs this much of MOST_BEHIND_MS to ride out a stall
AWAITED_SECONDS = 4.0  # of a live link, for the keys that a client lost with its last connection


class Match:
    def __init__(
        self,
        recorder: Recorder,
        policy: PausePolicy = ONE_SCREEN,
        marks: Iterable[Mark] = (),
        held: Iterable[tuple[int, str]] = (),
        *,
        time_of_day: Callable[[], datetime] = local_time,
        contest_has_closed: Callable[[], bool] = lambda: False,
        countdown_seconds: float = COUNTDOWN_SECONDS,
    ) -> None:
        """`marks` and `held` are what a continued replay has so far."""
        self._contest_has_closed = contest_has_closed
        self.recorder, self.simulation, self.policy = recorder, recorder.simulation, policy
        self.header, self.spec = recorder.header, recorder.simulation.spec
        self.state, self.history = State.READY, History.of(marks)
        self.held = HeldKeys(self.simulation, held)
        self._countdown_seconds = countdown_seconds if self.spec.timed else 0.0
        self.stakes = self._stakes()
        self.remote = policy.grace_seconds < math.inf
        """Whether it is a match in a room on a host. A game for one over SSH is not."""
        self.seats = [
            Seat(Allowance(policy.pause_seconds), Allowance(policy.grace_seconds))
            for _ in self.header.names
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
        self.people_out_ms: int | None = None
        """When the last person went out, if bots finished the game."""
        self.lone_client: LoneClient | None = None
        self._time_of_day, self._every_seat = time_of_day, range(len(self.seats))
        self._events: list[Event] = []
        self._screens: set[object] = set()
        self._forecast = Forecast(self.simulation)
        self._stop_ms = self._interrupted_ms = MAX_GAME_MS
        """Where the game stops for this pause, and where the host's clock was as it began."""
        self._awaited_until = math.inf
        self._moment = moment_of(self.spec, self.simulation.game)
        people = [seat for seat, bot in enumerate(self.header.bots) if not bot]
        self._people_among_bots = people if any(self.header.bots) else []
        alone = self.header.bots == (None,)
        self._milestone_ahead = alone and not milestone_of(self.spec, self.simulation.game)

    @property
    def over(self) -> bool:
        return self.state is State.OVER

    @property
    def live(self) -> bool:
        return self.state is not State.OVER and self.state is not State.CLOSED

    @property
    def takes_commands(self) -> bool:
        """From its people. They have no more say once the bots are finishing it."""
        return self.live and self.state is not State.FINISHING

    @property
    def interruptions_left(self) -> float:
        limit = self.policy.interruptions if self.stakes.leaderboard else math.inf
        return limit - self.history.interruptions

    @property
    def hides_field(self) -> bool:
        """While the clock stands still, so that a pause is no time to think."""
        shown = self.state is State.COUNTDOWN and self.history.resumes <= SHOWN_COUNTDOWNS
        return self.stakes.leaderboard and self.spec.timed and not shown

    @property
    def deadline(self) -> float:
        """When it next needs a Tick, on the clock that `update` is given."""
        if self.state is State.RUNNING and self.policy.pause_seconds:
            return self.clock.time_of(self.due_ms)
        if not self.takes_commands:
            return math.inf
        if self.lone_client and self.state is State.PAUSING:
            return self._awaited_until
        limits = (min(seat.pause_time.ends, seat.grace_time.ends) for seat in self.seats)
        moving = self.state in (State.RUNNING, State.PAUSING)
        return min(self.clock.time_of(self.due_ms) if moving else self.clock.starts_at, *limits)

    def shown(self) -> Game:
        """What to draw. Over a slow link it is a prediction, and otherwise the game itself."""
        return self._forecast.shown()

    def present(self) -> Simulation:
        """The best guess at the game as it is now, for a bot to think about."""
        if self.simulation.now_ms < self.now_ms:
            guess = self._forecast.peek(self.window.waiting, self.now_ms, self.window.floors)
            return self.simulation if guess.outcome else guess
        return self.simulation

    def may_pause(self, seat: int) -> bool:
        return self.seats[seat].pause_time.left > 0 and not self._runs_on

    def delay_for(self, round_trip_ms: int) -> int:
        noticeable = self.spec.timed and round_trip_ms >= LEAST_DELAY_MS
        return min(round_trip_ms, MOST_DELAY_MS) if noticeable else 0

    def update(self, command: Command, now: float) -> None:
        """Let time pass until `now`, in seconds, and then obey."""
        if self.stakes.contest and self._contest_has_closed():  # it counts as it stands
            command = messages.Stop()
        try:
            self._catch_up(now)
            if self._events or not isinstance(command, messages.Act):  # a key settles it anyway
                self._settle(now)
        finally:  # a game that crashes as it catches up must still be saved
            if isinstance(command, messages.Close) and self.live:
                self._close(command.why)
        if self.state is State.FINISHING:
            self._play_out(command)
        elif self.live and not isinstance(command, messages.Tick):
            self._obey(command, now)
            self._settle(now)
        self._look_ahead()

    def take_events(self) -> list[Event]:
        """What has happened since this was last called."""
        events, self._events = self._events, []
        return events

    @property
    def _runs_on(self) -> bool:
        return self.policy.beyond == "run on" and self.interruptions_left <= 0

    def _stakes(self) -> ranking.Stakes:
        return ranking.stakes(self.spec, self.header, self.simulation.setup, self.history.unranked)

    def _catch_up(self, now: float) -> None:
        limited = self.state is not State.RUNNING or not self.policy.pause_seconds
        if self.remote and self.takes_commands and limited:
            self._enforce_limits(now)
        if self.state is State.COUNTDOWN and now >= self.clock.starts_at:
            self._enter(State.RUNNING)
            self._accept(*self.held.take_early(self.now_ms))
        client, now_ms = self.lone_client, self.clock.ms_at(now)
        if self.state is State.PAUSING and client:
            if now >= self._awaited_until:
                self._take_back(self._every_seat)
        elif self.state is State.RUNNING and client:
            stall_ms = client.stall_ms(self.seats[0].delay_ms)
            self._advance(min(now_ms, stall_ms))
            if now_ms >= stall_ms:
                self._pause(0, "host" if client.host_was_late(now_ms) else "interruption", now)
        elif self.state is State.RUNNING and self.spec.timed and now_ms > self.due_ms + STALL_MS:
            if not self.remote:
                self._pause(0, "host", now)
            self._interrupted_ms = max(self.window.floors)
            self._stop_clock(self._interrupted_ms)
        elif self.state in (State.RUNNING, State.PAUSING):
            self._advance(now_ms)

    def _advance(self, now_ms: int) -> None:
        self.now_ms = min(now_ms, self._stop_ms)
        for number, seat in enumerate(self.seats):
            self.window.raise_floor(number, min(now_ms - seat.delay_ms, self._stop_ms))

    def _obey(self, command: Command, now: float) -> None:
        match command:
            case messages.Act():
                self._act(command, now)
            case messages.Passed(seats, ms, heard_ms):
                if client := self.lone_client:
                    client.heard_ms = max(client.heard_ms, heard_ms)
                for seat in seats if self.state in (State.RUNNING, State.PAUSING) else ():
                    self.window.raise_floor(seat, min(ms, self._latest_stamp_ms))
            case messages.Telling() if self.lone_client and self.state in MOVING:
                self.lone_client.tell(self.now_ms)
            case messages.Start(head_start) if self.state is State.READY:
                self._start(now, head_start)
            case messages.SetDelay(seat, round_trip_ms) if not self.seats[seat].joined:
                self.seats[seat].delay_ms = self.delay_for(round_trip_ms)
            case messages.HandOver(seats) if seats and self.state in MOVING:
                self._hand_over(seats)
            case messages.TakeBack(seats):
                self._take_back([seat for seat in seats if self.seats[seat].joined])
            case messages.Show(screen, showing=True):
                self._screens.add(screen)
            case messages.Show(screen):
                self._screens.discard(screen)
            case messages.Pause(seat, cause):
                self._pause(seat, cause, now)
            case messages.Resume(seat):
                self._resume(seat, now)
            case messages.Disconnect(seat) if not self.remote:
                self._awaited_until = math.inf
                self._pause(seat, "interruption", now)
            case messages.Disconnect(seat) if self.seats[seat].connected:
                if not self.seats[seat].forfeited:
                    self.seats[seat].connected = False
                    self.seats[seat].grace_time.start(now)
                    self._release([seat])
            case messages.Reconnect(seat):
                self.seats[seat].connected = True
                self.seats[seat].grace_time.stop(now)
                if self.history.awaited:
                    self._awaited_until = now + AWAITED_SECONDS
            case messages.Forfeit(seat):
                self._forfeit(seat, now)
            case messages.Stop():
                self.stopped = True
                self.window.confirm(max(self.window.floors))
                self.recorder.stop()
            case messages.Unrank(reason):
                self._unrank(reason)

    def _settle(self, now: float) -> None:
        """Record what is certain, and go to the state that the game and the seats call for."""
        if not self.takes_commands:
            return
        self.window.confirm(min(self.window.floors))
        game = self.simulation.game
        if (moment := moment_of(self.spec, game)) and moment != self._moment:
            self._moment = moment
            self._events.append(messages.Sounded(moment))
        if self.simulation.outcome is not None:
            self._end(State.OVER)
            return
        if self._people_among_bots and all(map(self.simulation.is_out, self._people_among_bots)):
            self.people_out_ms = self.simulation.now_ms
            self.window.confirm(max(self.window.floors))
            self._end(State.FINISHING if self.simulation.outcome is None else State.OVER)
            return
        if self._milestone_ahead and milestone_of(self.spec, game):
            self._milestone_ahead = False
            self._pause(0, "milestone", now)
        waiting = self.policy.pause_seconds and any(s.paused or not s.connected for s in self.seats)
        if waiting and self.state in MOVING:
            if any(seat.paused in ("choice", "interruption") for seat in self.seats):
                self._count_interruption()
            self._begin_pause()
        all_keys_in = not self.lone_client and min(self.window.floors) >= self._stop_ms
        if self.state is State.PAUSING and all_keys_in:
            self._stop_clock(self._stop_ms)
        if self.state is State.PAUSED and not waiting:
            self._start_clock(now, self._countdown_seconds)

    def _play_out(self, command: Command) -> None:
        if not isinstance(command, messages.PlayOut | messages.Finish):
            return
        if is_last := isinstance(command, messages.Finish):  # or it would be dated in the future
            self.recorder.mark("resume", self._time_of_day().isoformat())
        for step in command.steps:
            play_step(self.recorder, step)
        if is_last:
            self.recorder.stop_and_place()
        if self.simulation.outcome is not None:
            self._end(State.OVER)

    def _look_ahead(self) -> None:
        """Bring the prediction up to the present, and work out when to wake next."""
        forecast, window = self._forecast, self.window
        if self._screens and self.takes_commands:
            forecast.update(window.waiting, self.now_ms, window.floors)
        else:
            forecast.drop()
        delays = [seat.delay_ms for seat in self.seats]
        if self.lone_client:  # only its messages make anything certain
            times = [self.lone_client.stall_ms(delays[0])]
        elif self.state is State.PAUSING:
            times = [self._stop_ms + max(delays)]
        else:
            times = [item.ms + max(delays) for item in window.waiting[:1]]
            times += forecast.certain_ms(delays)
            times += [] if self._screens else [self.simulation.due_ms + max(delays)]
        if self._screens and self.state is State.RUNNING:
            times.append(forecast.due_ms)
        self.due_ms = min(times, default=MAX_GAME_MS)

    @property
    def _latest_stamp_ms(self) -> int:
        """A lone client plays on after the host has stopped, until it hears of that."""
        stopping = self.lone_client and self.state is State.PAUSING
        return self.lone_client.latest_ms if self.lone_client and stopping else self.now_ms

    def _hand_over(self, seats: Sequence[int]) -> None:
        self._release(seats)  # the keys that are down are known to the other end only
        delay_ms = MOST_BEHIND_MS - (self.history.rewound_ms if self.stakes.leaderboard else 0)
        alone = len(seats) == len(self.seats) and not self.remote
        if alone and delay_ms >= LEAST_LONE_DELAY_MS and not self._runs_on:
            self.lone_client = LoneClient(self.now_ms, self.now_ms)
        for number in seats:
            self.seats[number].joined = True
            self.seats[number].delay_ms = delay_ms if self.lone_client else MOST_DELAY_MS

    def _take_back(self, seats: Sequence[int]) -> None:
        if self.lone_client and seats:
            self.lone_client, self.history.awaited, self._awaited_until = None, None, math.inf
            if self.state is State.PAUSING:
                self._stop_ms = max(self._stop_ms, *self.window.floors)
                self.window.floors = [self._stop_ms] * len(self.seats)
        for number in seats:
            self.seats[number].joined, self.seats[number].delay_ms = False, 0
        self._release(seats)

    def _act(self, act: messages.Act, now: float) -> None:
        seat, client = self.seats[act.seat], self.lone_client
        if seat.joined != (act.ms is not None) or seat.forfeited:
            return
        if client:
            client.keys += 1
        if self.state is State.COUNTDOWN:
            self.held.note_early(act, self.clock.starts_at - now)
        elif self.state in (State.RUNNING, State.PAUSING):
            arrived_ms = self._latest_stamp_ms if client else self.clock.ms_at(now)
            ms = arrived_ms - seat.delay_ms if act.ms is None else min(act.ms, arrived_ms)
            if client or ms <= self._stop_ms:
                self._accept(Input(ms, act.seat, act.action, act.edge, act.value))

    def _accept(self, *inputs: Input) -> None:
        for item in filter(self.held.admits, inputs):
            self._events.append(messages.Accepted(item := self.window.add(item)))
            self._forecast.take(item)

    def _release(self, seats: Sequence[int]) -> None:
        self._accept(*self.held.releases(seats))
        self.window.confirm(min(self.window.floors))

    def _enforce_limits(self, now: float) -> None:
        for number, seat in sorted(enumerate(self.seats), key=lambda each: each[1].grace_time.ends):
            if seat.grace_time.ends <= now:
                self._forfeit(number, now)
            elif seat.pause_time.ends <= now:
                self._resume(number, now)
                self._events.append(messages.PauseRanOut(number))

    def _pause(self, number: int, cause: PauseCause, now: float) -> None:
        seat, is_free = self.seats[number], cause in ("host", "milestone") and not self.remote
        if (is_free or self.may_pause(number)) and not seat.paused:
            seat.paused = cause
            seat.pause_time.start(now)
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

    def _unrank(self, reason: str) -> None:
        if self.stakes.counts:
            self.history.unranked = reason
            self.stakes = self._stakes()
            self.recorder.mark("unranked", reason)

    def _count_interruption(self) -> None:
        if self.interruptions_left < math.inf:
            self.history.interruptions += 1
            self.recorder.mark("interruption")
        if self.interruptions_left < 0:
            self._unrank(ranking.INTERRUPTED_TOO_OFTEN)

    def _close(self, why: str) -> None:
        try:
            if self.state in MOVING and self._runs_on:
                self._interrupted_ms = self.now_ms
                self._stop_clock(self.now_ms)
                self.recorder.mark("away", self._time_of_day().isoformat())
            elif self.state in MOVING:
                self._count_interruption()
                self._begin_pause()
            if self.state is State.PAUSING and self.lone_client:
                self.window.confirm(max(self.window.floors))
                self.recorder.mark("awaited", self.lone_client.saved(self._interrupted_ms))
            elif self.state is State.PAUSING:
                self._stop_clock(self._earliest_stop_ms())
        finally:
            self._end(State.CLOSED if self.simulation.outcome is None else State.OVER)
        self.recorder.checkpoint()
        self.recorder.mark("quit", why)

    def _start(self, now: float, head_start: float) -> None:
        if self.history.awaited:
            self.lone_client, self.now_ms = LoneClient.restored(self.history.awaited)
            self._awaited_until = now + AWAITED_SECONDS
            for seat in self.seats:
                seat.joined = True
            self._begin_pause()
            return
        self._release(self._every_seat)
        if (since := self.history.away_since) and self._runs_on:
            seconds = max(0.0, (self._time_of_day() - since).total_seconds()) + 1  # rounded up
            self._advance(min(self.now_ms + int(seconds * 1000), MAX_GAME_MS))
            self.window.confirm(self.now_ms)
            self._start_clock(now, 0.0)
        else:
            seconds = self._countdown_seconds
            self._start_clock(now, seconds - min(head_start, seconds / 3))

    def _start_clock(self, now: float, countdown_seconds: float) -> None:
        self.clock.set(self.now_ms, now + countdown_seconds)
        self._stop_ms = MAX_GAME_MS
        self.history.resumes += 1
        resumed = self._time_of_day() + timedelta(seconds=int(countdown_seconds))
        self.started = resumed - timedelta(milliseconds=self.now_ms)
        self.recorder.mark("resume", resumed.isoformat())
        self._enter(State.COUNTDOWN if countdown_seconds else State.RUNNING)

    def _begin_pause(self) -> None:
        self._interrupted_ms = self.now_ms
        # Another's joined client has shown them the present, and its keys are on their way.
        if self.lone_client or not any(seat.joined and not seat.paused for seat in self.seats):
            self.now_ms = self._earliest_stop_ms()
        self._stop_ms = self.now_ms
        self._forecast.drop()
        self._enter(State.PAUSING)

    def _earliest_stop_ms(self) -> int:
        """The latest instant that anybody has been shown for certain, if the clock allows it."""
        if not self.stakes.leaderboard:
            return max(self.window.floors)
        for_last_key_ms = LEAST_LONE_DELAY_MS if self.lone_client else MOST_DELAY_MS
        spare_ms = max(0, MOST_BEHIND_MS - for_last_key_ms - self.history.rewound_ms)
        return max(*self.window.floors, self._interrupted_ms - spare_ms)

    def _stop_clock(self, at_ms: int) -> None:
        """Every key that was waiting is recorded."""
        self.window.floors = [at_ms] * len(self.seats)
        self.clock.set(at_ms)
        self.now_ms = at_ms
        self._enter(State.PAUSED)
        self._release(self._every_seat)
        self.recorder.mark("pause")
        if self.stakes.leaderboard and at_ms < self._interrupted_ms:
            self.history.rewound_ms += self._interrupted_ms - at_ms
            self.recorder.mark("rewound", str(self._interrupted_ms - at_ms))

    def _end(self, state: State) -> None:
        self.now_ms = self.simulation.now_ms
        self.clock.set(self.now_ms)
        self._enter(state)

    def _enter(self, state: State) -> None:
        self.state = state
        self._events.append(messages.Entered(state))

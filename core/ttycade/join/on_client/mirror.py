"""A joined client's copy of the host's match.

Its own keys count at once. What is recorded, and when the game pauses or ends, is up to the host.
"""

import math
from bisect import insort
from collections import deque
from collections.abc import Sequence
from datetime import datetime
from operator import attrgetter

from ttycade.engine.game import Game, Input, Moment, Rules
from ttycade.engine.simulation import Simulation
from ttycade.join.messages import Report, Start
from ttycade.match.clock import GameClock
from ttycade.match.held_keys import HeldKeys
from ttycade.match.input_window import play
from ttycade.match.lone_client import SILENCE_MS
from ttycade.match.messages import Act, State
from ttycade.match.prediction import Forecast
from ttycade.match.seat import Seat
from ttycade.replay.records import Header

BEHIND_MS = 10  # the host's clock, as its messages show it; so no key is from the host's future
CORRECTIONS_MS = (-2, 20)  # the most that one message moves the clock


class Mirror:
    """It counts down and runs. It is PAUSED, for good, once the host has been silent too long."""

    seats: Sequence[Seat] = ()  # their pauses and links are the host's business

    def __init__(self, header: Header, simulation: Simulation, start: Start, now: float) -> None:
        self.header, self.simulation, self.spec = header, simulation, simulation.spec
        self.state, self.held = State.COUNTDOWN, HeldKeys(simulation)
        self.started = datetime.fromisoformat(start.started)
        self.now_ms = self.due_ms = self._host_ms = max(start.now_ms, simulation.now_ms)
        self.clock = GameClock()
        self.clock.set(self.now_ms, now + (start.countdown_ms + BEHIND_MS) / 1000)
        self.waiting: list[Input] = []
        """Inputs that the host has stamped, and that are not recorded here yet."""
        self._start, self._own = start, start.seats
        self._floors = [simulation.now_ms] * header.setup.players
        self._unconfirmed: deque[Input] = deque()
        self._confirmed = 0
        self._forecast = Forecast(simulation)
        self._clock_errors: deque[int] = deque(maxlen=9)
        self._sounded = self._moments()

    @property
    def hides_field(self) -> bool:
        counting = self.state is State.COUNTDOWN
        return self._start.hides_countdown if counting else self._start.hides_pause

    @property
    def lacks_draw(self) -> bool:
        """Whether the game stands still until the host tells it more."""
        return self._forecast.lacks_draw

    @property
    def deadline(self) -> float:
        if self.state is State.COUNTDOWN:
            return self.clock.starts_at
        return self.clock.time_of(self.due_ms) if self.state is State.RUNNING else math.inf

    def shown(self) -> Game:
        return self._forecast.shown()

    def may_pause(self, seat: int) -> bool:
        """The host knows the window's size too, and pauses by itself."""
        return False

    def own_inputs(self, after: int) -> list[Input]:
        """Those that follow so many, as far as the host has not confirmed them."""
        return list(self._unconfirmed)[max(0, after - self._confirmed) :]

    def update(self, now: float, act: Act | None = None) -> list[Input]:
        """Let time pass, and take a key. Returns the inputs that the host must be sent."""
        inputs = []
        if self.state is State.COUNTDOWN and now >= self.clock.starts_at:
            self.state, inputs = State.RUNNING, self.held.take_early(self.now_ms)
        last_ms = self._host_ms + SILENCE_MS
        if self.state is State.RUNNING:
            clock_ms = min(self.clock.ms_at(now), last_ms)
            self.now_ms = max(self.now_ms, clock_ms, self.simulation.now_ms)
            if clock_ms == last_ms:
                self.state = State.PAUSED
        for seat in self._own:
            self._floors[seat] = max(self._floors[seat], self.now_ms)
        if act and self.state is State.COUNTDOWN:
            self.held.note_early(act, self.clock.starts_at - now)
        elif act and self.state is State.RUNNING:
            inputs.append(Input(self._floors[act.seat], act.seat, act.action, act.edge))
        inputs = list(filter(self.held.admits, inputs))
        self._unconfirmed += inputs
        for item in inputs:
            self._forecast.take(item)
        waiting = sorted([*self.waiting, *self._unconfirmed], key=attrgetter("ms"))
        self._forecast.update(waiting, self.now_ms, self._floors)
        due_ms = self._forecast.due_ms
        self.due_ms = due_ms if self.now_ms < due_ms < last_ms else last_ms
        return inputs

    def confirm(self, report: Report, inputs: Sequence[Input], now: float) -> None:
        """The host's stamps replace ours, for those of our keys that it has received."""
        while self._unconfirmed and self._confirmed < report.received:
            self._unconfirmed.popleft()
            self._confirmed += 1
        for item in inputs:
            insort(self.waiting, item, key=attrgetter("ms"))
        while self.waiting and self.waiting[0].ms <= min(report.floors):
            play(self.simulation, self.waiting.pop(0))
        self.simulation.advance(min(report.floors))
        self._floors = list(map(max, self._floors, report.floors))
        self._host_ms = report.now_ms
        self.predict_afresh()
        if self.state is State.RUNNING:
            self._correct_clock(report.now_ms - BEHIND_MS - self.clock.ms_at(now))
            # A clock that has not caught up yet must not get more than a second of silence.
            self._host_ms = min(report.now_ms, self.clock.ms_at(now) + BEHIND_MS)
        elif self.state is State.COUNTDOWN and report.now_ms > self.now_ms:  # Start came late
            self.clock.set(report.now_ms, now + BEHIND_MS / 1000)

    def predict_afresh(self) -> None:
        self._forecast.drop()

    def take_sounds(self) -> list[Moment]:
        moments, before = self._moments(), self._sounded
        self._sounded = moments
        return [
            moment
            for moment, last in zip(moments, before, strict=False)
            if moment and moment != last and (not last or moment.at_ms >= last.at_ms)
        ]

    def _moments(self) -> list[Moment | None]:
        """By pane. Only our own are heard ahead of the host, as only those cannot be undone."""
        shown, recorded, seats = self.shown(), self.simulation.game, len(self._floors)
        if len(self._own) == seats:
            return [shown.moment()]
        if len(recorded.panes()) != seats or seats == 1:
            return [recorded.moment()]
        panes = [(shown if s in self._own else recorded).panes()[s] for s in range(seats)]
        if not all(isinstance(pane, Rules) for pane in panes):
            return [recorded.moment()]
        return [pane.moment() for pane in panes if isinstance(pane, Rules)]

    def _correct_clock(self, error_ms: int) -> None:
        """The message that was least delayed says most about the host's clock."""
        self._clock_errors.append(error_ms)
        step_ms = max(CORRECTIONS_MS[0], min(max(self._clock_errors), CORRECTIONS_MS[1]))
        self._clock_errors = deque((error - step_ms for error in self._clock_errors), maxlen=9)
        self.clock.starts_at -= step_ms / 1000

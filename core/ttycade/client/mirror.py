"""A joined client's copy of the host's match.

Its own keys count at once. What is recorded, and when the game pauses or ends, is up to the host.
"""

from bisect import insort
from collections import deque
from collections.abc import Sequence
from operator import attrgetter

from ttycade.engine.game import Input, Moment, Rules
from ttycade.engine.simulation import MAX_GAME_MS, Simulation
from ttycade.match import messages
from ttycade.match.match import Match
from ttycade.match.messages import Command, State
from ttycade.replay.recorder import Recorder
from ttycade.replay.records import Header

BEHIND_MS = 10  # the host's clock, as its messages show it; so no key is from the host's future
MOST_AHEAD_MS = 2500  # of the host's last word. Anything later would only be taken back
CORRECTIONS_MS = (-2, 20)  # the most that one message moves the clock


class Mirror(Match):
    def __init__(self, header: Header, simulation: Simulation, own: Sequence[int]) -> None:
        no_bots = header._replace(bots=(None,) * len(header.bots))  # they play on the host
        super().__init__(Recorder(no_bots, simulation, lambda record: None))
        self._own = own
        for seat in self.seats:  # the host knows the window's size too, and pauses by itself
            seat.pause_time.left = 0
        self.confirmed: list[Input] = []
        """Inputs that the host has stamped, and that are not recorded here yet."""
        self._unconfirmed: deque[Input] = deque()
        self._confirmed_own = 0
        self._host_ms = self.now_ms
        self._clock_errors: deque[int] = deque(maxlen=9)
        self._sounded = self._moments()

    def begin(self, host_ms: int, starts_at: float) -> None:
        self.now_ms = self._host_ms = max(host_ms, self.now_ms)
        self.clock.set(self.now_ms, starts_at + BEHIND_MS / 1000)
        self._enter(State.COUNTDOWN)

    def confirm(
        self,
        inputs: Sequence[Input],
        own_count: int,
        floors: Sequence[int],
        host_ms: int,
        now: float,
    ) -> None:
        """The host's stamps replace ours for the first `own_count` of our keys."""
        while self._unconfirmed and self._confirmed_own < own_count:
            self._unconfirmed.popleft()
            self._confirmed_own += 1
        for item in inputs:
            insort(self.confirmed, item, key=attrgetter("ms"))
        self.window.waiting = self.confirmed
        self.window.confirm(min(floors))
        self.window.waiting = sorted([*self.confirmed, *self._unconfirmed], key=attrgetter("ms"))
        for seat, ms in enumerate(floors):
            self.window.raise_floor(seat, ms)
        self._prediction, self._host_ms = None, host_ms
        if self.state is State.RUNNING:
            self._correct_clock(host_ms - BEHIND_MS - self.clock.ms_at(now))

    def update(self, command: Command, now: float) -> None:
        self._end_countdown(now)
        if self.state is State.RUNNING:
            clock_ms = min(self.clock.ms_at(now), self._host_ms + MOST_AHEAD_MS)
            self.now_ms = max(self.now_ms, clock_ms, self.simulation.now_ms)
            for seat in self._own:
                self.window.raise_floor(seat, self.now_ms)
        match command:
            case messages.Act():
                self._act(command, now)
            case messages.Show():
                self._obey(command, now)
        self._look_ahead()
        if not self.now_ms < self.due_ms <= self._host_ms + MOST_AHEAD_MS:
            self.due_ms = MAX_GAME_MS  # it stands still until the host is heard from
        moments = self._moments()
        for moment, last in zip(moments, self._sounded, strict=False):
            if moment and moment != last and (not last or moment.at_ms >= last.at_ms):
                self._events.append(messages.Sounded(moment))
        self._sounded = moments

    def _accept(self, item: Input) -> None:
        count = len(self.window.waiting)
        super()._accept(item._replace(ms=self.now_ms))
        if len(self.window.waiting) > count:
            self._unconfirmed.append(item._replace(ms=self.window.floors[item.seat]))

    def _certain_ms(self) -> list[int]:
        """Only the host's messages make anything certain, so only the game's timers wake it."""
        return [] if self._prediction else [self.simulation.due_ms]

    def _moments(self) -> list[Moment | None]:
        """By pane. Only our own are heard ahead of the host, as only those cannot be undone."""
        shown, recorded = self.shown(), self.simulation.game
        if len(self._own) == len(self.seats):
            return [shown.moment()]
        if len(recorded.panes()) != len(self.seats) or len(self.seats) == 1:
            return [recorded.moment()]
        panes = [(shown if s in self._own else recorded).panes()[s] for s in range(len(self.seats))]
        if not all(isinstance(pane, Rules) for pane in panes):
            return [recorded.moment()]
        return [pane.moment() for pane in panes if isinstance(pane, Rules)]

    def _correct_clock(self, error_ms: int) -> None:
        """The message that was least delayed says most about the host's clock."""
        self._clock_errors.append(error_ms)
        step_ms = max(CORRECTIONS_MS[0], min(max(self._clock_errors), CORRECTIONS_MS[1]))
        self._clock_errors = deque((error - step_ms for error in self._clock_errors), maxlen=9)
        self.clock.starts_at -= step_ms / 1000

"""The state machine by itself, with no event loop."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ttycade.engine import catalog
from ttycade.engine.resolve import resolve
from ttycade.match.match import COUNTDOWN_SECONDS, GRACE_SECONDS, PAUSE_SECONDS, Match
from ttycade.match.messages import (
    Act,
    Close,
    Disconnect,
    Entered,
    Forfeit,
    Pause,
    Paused,
    PauseRanOut,
    Reconnect,
    Resume,
    Start,
    State,
    Stop,
    Tick,
)
from ttycade.replay.codec import decode
from ttycade.replay.playback import play
from ttycade.replay.recorder import Recorder
from ttycade.replay.records import Header

ENDS = {State.OVER, State.CLOSED}
TRANSITIONS = {
    State.READY: {State.COUNTDOWN, *ENDS},
    State.COUNTDOWN: {State.RUNNING, State.PAUSED, *ENDS},
    State.RUNNING: {State.PAUSED, *ENDS},
    State.PAUSED: {State.COUNTDOWN, *ENDS},
}


class Driven:
    """A match, with a clock that ticks at each of its deadlines."""

    def __init__(self, game="tetris", players=2, **options):
        spec, self.data, self.now = catalog.find(game), bytearray(), 0.0
        header = Header.new(spec, resolve(spec, 1, players))
        self.match = Match(Recorder.start(header, spec, self.data.extend), **options)

    def send(self, command):
        self.match.update(command, self.now)
        return self.match.take_events()

    def wait(self, seconds):
        until, events = self.now + seconds, []
        while self.match.deadline <= until:
            self.now = max(self.now, self.match.deadline)
            events += self.send(Tick())
        self.now = until
        return events

    def running(self):
        self.send(Start())
        self.wait(COUNTDOWN_SECONDS)
        return self

    def replayed(self):
        return play(decode(bytes(self.data)), self.match.spec)


def test_a_match_counts_down_runs_pauses_and_ends():
    driven = Driven()
    assert driven.send(Start()) == [Entered(State.COUNTDOWN)]
    assert driven.wait(COUNTDOWN_SECONDS) == [Entered(State.RUNNING)]
    assert driven.send(Pause(0)) == [Paused(0, "choice"), Entered(State.PAUSED)]
    assert driven.match.deadline == math.inf
    assert driven.send(Resume(0)) == [Entered(State.COUNTDOWN)]
    assert driven.send(Stop()) == [Entered(State.OVER)]
    assert driven.send(Close()) == []


def test_a_remote_pause_runs_out():
    driven = Driven(remote=True).running()
    driven.send(Pause(1))
    assert driven.wait(PAUSE_SECONDS) == [PauseRanOut(1), Entered(State.COUNTDOWN)]
    assert driven.send(Pause(1)) == []


def test_a_seat_that_stays_disconnected_forfeits():
    driven = Driven(remote=True).running()
    driven.send(Disconnect(0))
    assert driven.wait(GRACE_SECONDS) == [Entered(State.OVER)]
    assert driven.replayed().outcome.winner == 1


SEATS = st.integers(0, 1)
COMMANDS = st.one_of(
    st.builds(Act, SEATS, st.sampled_from(["left", "hard"]), st.sampled_from(["tap", "press"])),
    *(st.builds(kind, SEATS) for kind in (Pause, Resume, Resume, Disconnect, Reconnect)),
    st.sampled_from([Start(), Tick()] * 6 + [Forfeit(0), Stop(), Close()]),
)


@pytest.mark.parametrize("remote", [False, True])
@given(st.lists(st.tuples(st.sampled_from([0, 0.02, 1.3, 25]), COMMANDS), max_size=30))
def test_any_commands_keep_to_the_transitions_and_leave_a_true_replay(remote, steps):
    driven, state = Driven(remote=remote), State.READY
    for seconds, command in [(0, Start()), *steps, (0, Close())]:
        for event in driven.wait(seconds) + driven.send(command):
            if isinstance(event, Entered):
                assert event.state in TRANSITIONS[state]
                state = event.state
    assert state is driven.match.state in ENDS
    assert driven.replayed().result() == driven.match.simulation.result()

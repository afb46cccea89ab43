"""The state machine by itself, with no event loop."""

import math
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.driven_match import Driven
from ttycade.match.match import COUNTDOWN_SECONDS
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
    SetDelay,
    Start,
    State,
    Stop,
    Tick,
)
from ttycade.match.pause_policy import GRACE_SECONDS, PAUSE_SECONDS

ENDS = {State.OVER, State.CLOSED}
TRANSITIONS = {
    State.READY: {State.COUNTDOWN, *ENDS},
    State.COUNTDOWN: {State.RUNNING, State.PAUSING, State.PAUSED, *ENDS},
    State.RUNNING: {State.PAUSING, State.PAUSED, *ENDS},
    State.PAUSING: {State.PAUSED, *ENDS},
    State.PAUSED: {State.COUNTDOWN, *ENDS},
}


def test_messages_differ_by_their_kind_and_by_each_field():
    messages = [Start(), Tick(), Stop(), Close(), Paused(0, "choice"), Paused(0, "interruption")]
    messages += map(Entered, State)
    for kind in (Pause, Resume, Forfeit, Disconnect, Reconnect, PauseRanOut):
        messages += kind(0), kind(1)
    assert [pair for pair in combinations(messages, 2) if pair[0] == pair[1]] == []


def test_a_match_counts_down_runs_pauses_and_ends():
    driven = Driven()
    assert driven.send(Start()) == [Entered(State.COUNTDOWN)]
    assert driven.wait(COUNTDOWN_SECONDS) == [Entered(State.RUNNING)]
    assert driven.send(Pause(0)) == [
        Paused(0, "choice"),
        *map(Entered, (State.PAUSING, State.PAUSED)),
    ]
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
    assert driven.wait(GRACE_SECONDS)[-1] == Entered(State.OVER)
    assert driven.replayed().outcome.winner == 1


def test_grace_is_a_budget_for_the_whole_match():
    driven = Driven(remote=True).running()
    for _ in range(3):
        driven.send(Disconnect(0))
        driven.wait(GRACE_SECONDS / 3 - 0.1)
        driven.send(Reconnect(0))
    driven.send(Disconnect(0))
    driven.wait(0.31)
    assert driven.match.simulation.outcome.winner == 1


def test_among_more_than_two_nobody_stops_the_others():
    driven = Driven("snake", 3, {"mode": "arena", "wrap": "on"}, remote=True).running()
    assert driven.send(Pause(0)) == driven.send(Disconnect(1)) == []
    driven.wait(GRACE_SECONDS + 0.01)
    assert driven.match.state is State.RUNNING and driven.replayed().forfeited == (1,)


SEATS = st.integers(0, 1)
COMMANDS = st.one_of(
    st.builds(Act, SEATS, st.sampled_from(["left", "hard"]), st.sampled_from(["tap", "press"])),
    *(st.builds(kind, SEATS) for kind in (Pause, Resume, Resume, Disconnect, Reconnect)),
    st.builds(SetDelay, SEATS, st.sampled_from([0, 80, 400])),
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

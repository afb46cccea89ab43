"""Slow links: keys are played at the instant that was seen, and nothing final is taken back."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.driven_match import Driven
from ttycade.match.match import MOST_DELAY_MS
from ttycade.match.messages import (
    Accepted,
    Act,
    Close,
    HandOver,
    Pause,
    SetDelay,
    Show,
    Sounded,
    State,
)
from ttycade.match.prediction import Prediction
from ttycade.replay.codec import decode


def linked(game, delays, options=None):
    driven = Driven(game, len(delays), options, remote=len(delays) > 1)
    driven.send(Show("screen", True))
    for seat, delay_ms in enumerate(delays):
        driven.send(SetDelay(seat, delay_ms))
    return driven.running()


def recorded(driven):
    return [item[:3] for item in decode(bytes(driven.data)).inputs()]


def shown(driven, fact):
    return driven.match.shown().facts()[0][fact]


def test_each_seat_is_stamped_by_its_own_delay_in_one_replay_of_format_1():
    driven = linked("tetris", [150, 40])
    driven.wait(1)
    driven.send(Act(1, "left"))
    driven.wait(0.05)
    driven.send(Act(0, "right"))
    driven.wait(0.2)
    assert recorded(driven) == [(900, 0, "right"), (960, 1, "left")]
    assert decode(bytes(driven.data)).header.version == 1


def test_a_client_gains_no_more_than_the_cap_by_answering_late():
    driven = linked("tetris", [5000])
    driven.wait(1)
    driven.send(Act(0, "left"))
    assert recorded(driven) == [(1000 - MOST_DELAY_MS, 0, "left")]


def test_a_key_that_a_client_dates_in_the_future_is_played_at_the_present():
    driven = linked("tetris", [0, 0])
    driven.send(HandOver([0]))
    driven.wait(1)
    driven.send(Act(0, "left", ms=60_000))
    driven.wait(0.5)
    assert recorded(driven) == [(1000, 0, "left")]


def test_with_no_delay_nothing_is_predicted():
    driven = linked("tetris", [4])
    driven.wait(1)
    driven.send(Act(0, "left"))
    assert recorded(driven) == [(1000, 0, "left")]
    assert driven.match.shown() is driven.match.simulation.game


def at_the_wall(delay_ms):
    """Just after the step that would be fatal, as the host's clock has it."""
    driven = linked("snake", [delay_ms], {"body": "29,5/28,5/27,5"})
    driven.wait(0.331)
    return driven


@pytest.mark.parametrize("command", [Act(0, "up"), Pause(0), Close()])
def test_a_key_in_flight_saves_a_snake_whose_death_was_never_shown(command):
    driven = at_the_wall(80)
    assert shown(driven, "alive") and list(shown(driven, "body")[0]) == [31, 5]
    driven.wait(0.03)
    driven.send(command)
    driven.wait(0.1)
    assert not driven.match.over and driven.replayed().outcome is None


def test_without_that_key_it_dies_one_round_trip_later():
    driven = at_the_wall(80)
    driven.wait(0.07)
    assert not driven.match.over
    driven.wait(0.01)
    assert driven.match.over and driven.match.simulation.now_ms == 330


def test_a_pause_waits_for_the_slower_seats_keys():
    driven = linked("tetris", [0, 200])
    driven.wait(1)
    driven.send(Act(0, "left"))
    driven.send(Pause(0))
    driven.wait(0.15)
    driven.send(Act(1, "right"))
    driven.wait(0.06)
    driven.send(Act(1, "cw"))  # pressed after the pause was on its screen
    assert driven.match.state is State.PAUSED
    assert recorded(driven) == [(950, 1, "right"), (1000, 0, "left")]


def test_closing_records_the_keys_that_were_waiting():
    driven = linked("tetris", [0, 200])
    driven.wait(1)
    driven.send(Act(0, "left"))
    assert recorded(driven) == []
    driven.send(Close())
    assert recorded(driven) == [(1000, 0, "left")]


GAMES = {
    "tetris": ({"level": 15}, ["left", "right", "cw", "wall_left", "hard"]),
    "snake": ({"size": "8x8"}, ["up", "down", "left", "right"]),
}


@settings(max_examples=40)
@pytest.mark.parametrize("game", GAMES)
@given(st.lists(st.integers(0, 300), min_size=1, max_size=2), st.randoms(use_true_random=True))
def test_for_any_delays_the_replay_is_its_stamped_inputs_and_nothing_is_taken_back(
    game, delays, chance
):
    options, actions = GAMES[game]
    driven, events, ever_shown = linked(game, delays, options), [], set()

    def final_things(game):
        """Each stack that has been locked, and each death."""
        for seat, pane in enumerate(game.panes()):
            facts = pane.facts()
            yield seat, facts.get("pieces"), str(facts.get("board")), facts.get("alive")

    driven.after_each = lambda match: ever_shown.update(final_things(match.shown()))
    for _ in range(40):
        events += driven.wait(chance.random() * 0.4)
        seat = chance.randrange(len(delays))
        jittered = round(delays[seat] * chance.uniform(0.7, 1.3))
        events += driven.send(SetDelay(seat, jittered))
        events += driven.send(Act(seat, chance.choice(actions)))
    driven.after_each = lambda match: None
    events += driven.send(Close())

    inputs = [event.input[:4] for event in events if isinstance(event, Accepted)]
    happened = set()
    simulation = driven.match.simulation
    plain = type(simulation)(simulation.spec, simulation.setup)
    happened.update(final_things(plain.game))
    for ms, *rest in [*sorted(inputs, key=lambda item: item[0]), (simulation.now_ms,)]:
        while plain.due_ms <= ms and not plain.outcome:
            plain.advance(plain.due_ms)
            happened.update(final_things(plain.game))
        plain.apply(ms, *rest) if rest else plain.advance(ms)
        happened.update(final_things(plain.game))
    assert driven.replayed().result() == plain.result() == simulation.result()
    if len(delays) == 1 or not plain.outcome:  # the end of a race cuts the other's pane short
        assert ever_shown <= happened
    sounds = [event.moment for event in events if isinstance(event, Sounded)]
    assert len(sounds) == len(set(sounds))


@settings(max_examples=20)
@pytest.mark.parametrize("game", GAMES)
@given(st.lists(st.integers(0, 300), min_size=1, max_size=2), st.randoms(use_true_random=True))
def test_a_prediction_that_is_kept_shows_what_a_new_one_would(game, delays, chance):
    options, actions = GAMES[game]
    driven = linked(game, delays, options)

    def compare(match):
        if match.live:
            new = Prediction(match.simulation, match.window.waiting)
            new.advance(match.now_ms, match.window.floors)
            for kept, pane in zip(match.shown().panes(), new.shown().panes(), strict=True):
                assert kept.facts() == pane.facts()

    driven.after_each = compare
    for _ in range(40):
        driven.wait(chance.random() * 0.2)
        driven.send(Act(chance.randrange(len(delays)), chance.choice(actions)))


def test_a_key_that_nothing_has_overtaken_costs_no_copy():
    driven = linked("tetris", [20, 200])
    driven.wait(0.3)
    driven.send(Act(0, "left"))
    predicted = driven.match.shown()
    driven.wait(0.05)
    driven.send(Act(0, "hard"))
    assert driven.match.shown() is predicted
    assert (shown(driven, "pieces"), driven.match.simulation.facts()[0]["pieces"]) == (1, 0)

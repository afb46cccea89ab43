import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ttycade import Game, GameSpec, Outcome, simulate
from ttycade.engine import catalog
from ttycade.engine.resolve import player_counts, resolve
from ttycade.engine.simulation import MAX_GAME_MS, Simulation
from ttycade.errors import BrokenGameError

EVERY_SETUP = [
    (spec, mode.name, players)
    for spec in catalog.games()
    for mode in spec.modes
    for players in player_counts(spec, mode)
]


class Diary(Game):
    """Writes down what happens to it. "soon" sets a timer for now; "end" ends it."""

    def __init__(self, setup):
        self.events, self.timers, self.ended = [], [100, 100, 200], False

    def apply(self, now_ms, seat, action, edge):
        self.events.append([now_ms, action, edge])
        self.ended = action == "end"
        if action == "soon":
            self.timers.insert(0, now_ms)

    def due_ms(self):
        return self.timers[0] if self.timers else None

    def fire(self, now_ms):
        self.events.append([self.timers.pop(0), "timer"])

    def facts(self):
        return [{"score": 0, "events": self.events}]

    def outcome(self):
        return Outcome() if self.ended else None


def spec_of(create):
    actions = dict.fromkeys(("a", "b", "soon", "end"), "")
    return GameSpec(
        id="diary",
        title="",
        create=create,
        draw=None,
        size=None,
        actions=actions,
        keys={},
        held=["a"],
    )


def events(inputs, **more):
    return simulate(spec_of(Diary), inputs=inputs, **more)["seats"][0]["events"]


def test_timers_fire_before_the_inputs_of_their_instant():
    assert events([(100, 0, "a")]) == [[100, "timer"], [100, "timer"], [100, "a", "tap"]]


def test_a_timer_that_an_input_makes_due_fires_before_the_next_input():
    assert [event[1] for event in events([(5, 0, "soon"), (5, 0, "a")])] == ["soon", "timer", "a"]


def test_inputs_are_sorted_stably_by_time():
    inputs = [(9, 0, "b"), (3, 0, "b"), (3, 0, "a")]
    assert [event[:2] for event in events(inputs)] == [[3, "b"], [3, "a"], [9, "b"]]


def test_only_held_actions_see_presses_and_releases():
    inputs = [(1, 0, action, edge) for action in "ab" for edge in ("press", "release")]
    assert events(inputs) == [[1, "a", "press"], [1, "a", "release"], [1, "b", "tap"]]


def test_time_and_inputs_stop_at_the_end():
    result = simulate(spec_of(Diary), inputs=[(7, 0, "end"), (8, 0, "a")], until_ms=500)
    assert (result["ms"], result["over"], len(result["seats"][0]["events"])) == (7, True, 1)


def test_inputs_after_until_are_left_out():
    assert events([(10, 0, "a"), (11, 0, "b")], until_ms=10) == [[10, "a", "tap"]]


def test_a_game_ends_at_24_hours():
    result = simulate("2048", until_ms=10 * MAX_GAME_MS)
    assert (result["ms"], result["over"]) == (24 * 3600 * 1000, True)


def test_a_timer_that_never_moves_on_is_an_error_and_not_a_hang():
    class Stuck(Diary):
        def fire(self, now_ms):
            pass

    with pytest.raises(BrokenGameError, match="stuck at 100"):
        simulate(spec_of(Stuck), until_ms=100)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"game": "pong"}, "'pong' is not installed: there are tetris, snake, 2048"),
        ({"seed": -1}, "seed cannot be -1"),
        ({"seed": "7"}, "seed cannot be '7'"),
        ({"players": 7}, "use 1 to 6"),
        ({"options": {"mode": "zen"}}, "option mode cannot be 'zen': use marathon, sprint"),
        ({"options": {"speed": 1}}, "no option 'speed' in mode marathon: use mode, level"),
        ({"options": {"level": 16}}, "option level cannot be 16: use 1 to 15"),
        ({"options": {"level": 1.5}}, "option level cannot be 1.5"),
        ({"options": {"das": "1,2"}}, "option das cannot be '1,2'"),
        ({"options": ["level"]}, "options must map names to values"),
        ({"inputs": [(0, 0)]}, "MS SEAT ACTION"),
        ({"inputs": [(-1, 0, "left")]}, "time cannot be -1"),
        ({"inputs": [(10**9, 0, "left")]}, "24 hours"),
        ({"inputs": [(0, 1, "left")]}, "no seat 1"),
        ({"inputs": [(0, 0, "jump")]}, "no action 'jump': use left, right"),
        ({"inputs": [(0, 0, "left", "hold")]}, "no edge 'hold'"),
        ({"until_ms": -5}, "time cannot be -5"),
    ],
)
def test_bad_arguments_are_named(arguments, complaint):
    with pytest.raises(ValueError, match=complaint):
        simulate(**{"game": "tetris", **arguments})


def test_options_may_be_typed_as_people_type_them():
    typed = {"Mode": "SOLO", "wrap": True, "boost": "no", "difficulty": " Hard "}
    options = simulate("snake", options=typed)["options"]
    assert [options[name.lower()] for name in typed] == ["solo", "on", "off", "hard"]


@pytest.mark.parametrize(("spec", "mode", "players"), EVERY_SETUP)
def test_a_result_is_json_and_its_options_give_the_same_game(spec, mode, players):
    result = simulate(spec.id, seed=3, players=players, options={"mode": mode}, until_ms=900)
    assert json.loads(json.dumps(result)) == result
    assert (
        simulate(spec.id, seed=3, players=players, options=result["options"], until_ms=900)
        == result
    )


@given(st.sampled_from(EVERY_SETUP), st.integers(0, 99), st.data())
def test_any_slicing_of_time_gives_the_same_result(setup, seed, data):
    spec, mode, players = setup
    times = st.integers(0, 6000)
    edges = st.sampled_from(["tap", "press", "release"])
    an_input = st.tuples(
        times, st.integers(0, players - 1), st.sampled_from(list(spec.actions)), edges
    )
    inputs, wakings = (
        data.draw(st.lists(an_input, min_size=5)),
        data.draw(st.lists(st.tuples(times))),
    )
    sliced = Simulation(spec, resolve(spec, seed, players, {"mode": mode}))
    for step in sorted(wakings + inputs, key=lambda step: step[0]):
        (sliced.advance if len(step) == 1 else sliced.apply)(*step)
    sliced.advance(7000)
    whole = simulate(
        spec, seed=seed, players=players, options={"mode": mode}, inputs=inputs, until_ms=7000
    )
    assert sliced.result() == whole

"""Keys held through a countdown, keys at one instant, and bots that are left alone."""

import itertools

import pytest

from tests.support.driven_match import Driven
from ttycade.engine import bots, catalog
from ttycade.engine.game import Input
from ttycade.engine.resolve import resolve
from ttycade.engine.simulation import Simulation
from ttycade.match.match import COUNTDOWN_SECONDS, Match
from ttycade.match.messages import (
    Act,
    Disconnect,
    Finish,
    Forfeit,
    Pause,
    Reconnect,
    Resume,
    Start,
    State,
)
from ttycade.replay.records import Mark
from ttycade.runtime.playing_out import remaining_steps


def column(simulation):
    return min(x for x, _ in simulation.facts()[0]["piece"]["cells"])


@pytest.mark.parametrize(("held_for", "arr", "moved"), [(0.5, 33, 3), (0.5, 0, 4), (0.05, 0, 1)])
@pytest.mark.parametrize("after_a_pause", [False, True])
def test_a_key_held_through_a_countdown_repeats_at_once(held_for, arr, moved, after_a_pause):
    game = Driven(players=1, options={"queue": "O", "arr": arr})
    for command in (Start(), Pause(0), Resume(0)) if after_a_pause else (Start(),):
        game.send(command)
        game.wait(2 if command == Start() and after_a_pause else 0)
    game.wait(COUNTDOWN_SECONDS - held_for)
    for _ in range(2):  # the terminal repeats it
        game.send(Act(0, "left", "press"))
        game.wait(held_for / 2)
    game.wait(0.08)
    game.send(Act(0, "left", "release"))
    assert column(game.match.simulation) == column(game.replayed()) == 4 - moved


@pytest.mark.parametrize(("head_start", "left"), [(0, 1.2), (0.25, 0.95), (30, 0.8)])
def test_a_head_start_shortens_only_the_first_number_of_the_first_countdown(head_start, left):
    game = Driven(players=1)
    for commands, seconds in (([Start(head_start)], left), ([Pause(0), Resume(0)], 1.2)):
        for command in commands:
            game.send(command)
        game.wait(seconds - 0.01)
        assert game.match.state is State.COUNTDOWN
        game.wait(0.02)
        assert game.match.state is State.RUNNING


def test_a_joined_clients_last_keys_are_awaited_while_its_new_link_is_silent():
    game = Driven(players=1)
    game.match = Match(game.match.recorder, game.match.policy, [Mark(0, 0, "awaited", "0 0 0")])
    game.send(Start())
    game.wait(2.5)
    game.send(Disconnect(0))
    game.wait(20)
    game.send(Reconnect(0))
    game.wait(1)
    game.send(Act(0, "left", "tap", None, 500))
    assert game.match.recorder.inputs == 1
    game.wait(5)  # nothing more comes
    assert (game.match.state, game.match.now_ms) == (State.PAUSED, 500)


def test_two_presses_are_two_moves_by_the_first_rules():
    spec = catalog.find("tetris")
    simulation = Simulation(spec, resolve(spec, options={"queue": "O"})._replace(rules_version=1))
    simulation.apply(0, 0, "left", "press")
    simulation.apply(0, 0, "left", "press")
    simulation.advance(100)
    assert column(simulation) == 2


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_of_keys_at_one_instant_the_first_to_arrive_decides(order):
    options = {"mode": "sprint", "goal": 1, "queue": "I", "board": "###....###"}
    game = Driven(players=3, options=options).running()
    for seat in order:
        game.send(Act(seat, "hard"))
    assert game.replayed().outcome.winner == order[0]


def test_bots_that_act_at_one_instant_favour_no_seat(monkeypatch):
    monkeypatch.setattr(bots, "think", lambda *_: [(10, "left")])
    spec = catalog.find("2048")
    games = (Simulation(spec, resolve(spec, seed, 2)) for seed in range(100))
    firsts = [next(bots.steps_of_all(game, {0: "easy", 1: "easy"})).seat for game in games]
    assert 35 < sum(firsts) < 65


def go_out(game, seat):
    game.wait(0.1)
    for _ in range(20):
        game.send(Act(seat, "hard"))


def test_bots_that_do_not_finish_in_time_are_placed_ahead_of_those_who_are_out():
    game = Driven(players=4, bots=(None, None, "best", "best")).running()
    go_out(game, 1)
    assert game.match.state is State.RUNNING
    go_out(game, 0)
    assert game.match.state is State.FINISHING
    game.send(Finish([Input(5000, 3, "hard")]))
    assert game.match.over
    assert game.replayed().places() == game.match.simulation.places() == (3, 4, 2, 1)


@pytest.mark.parametrize(("forfeits", "places"), [(False, (2, 1, 3)), (True, (3, 1, 2))])
def test_a_race_for_points_that_is_cut_short_is_placed_by_points(forfeits, places):
    seats = {"players": 3, "bots": (None, "best", "best"), "remote": True}
    game = Driven(options={"mode": "ultra"}, **seats).running()
    for _ in range(3):
        game.send(Act(0, "hard"))
    game.send(Forfeit(0)) if forfeits else go_out(game, 0)
    assert game.match.state is State.FINISHING
    moves = ["left"] * 4 + ["hard"] + ["right"] * 4 + ["hard", "hard"]
    game.send(Finish([Input(5000, 1, action) for action in moves * 4] + [Input(5000, 2, "hard")]))
    person, ahead, behind = (facts["score"] for facts in game.match.simulation.facts())
    assert ahead > person > behind
    assert game.replayed().places() == game.match.simulation.places() == places


def test_a_team_with_more_bots_still_in_is_ahead():
    players = {"players": 5, "bots": (None, *["best"] * 4), "remote": True}
    game = Driven(options={"team": "1,1,1,2,2"}, **players).running()
    go_out(game, 3)
    game.send(Forfeit(0))
    game.send(Finish([Input(5000, 4, "hard")]))
    assert game.replayed().winners() == (0, 1, 2)


def test_a_race_is_played_to_its_end_and_not_given_to_whoever_led():
    game = Driven("2048", options={"size": 3, "goal": 64}, bots=(None, "easy")).running()
    simulation = game.match.simulation
    simulation.game.boards[0].score, simulation.game.boards[0].over = 100_000, True
    game.send(Act(1, "left"))
    steps = remaining_steps(simulation.spec, simulation.setup, simulation.snapshot(), {1: "easy"})
    game.send(Finish(steps))
    assert game.match.over and simulation.game.outcome() == simulation.outcome

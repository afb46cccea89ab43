"""Teams in Tetris battles and the Snake arena, and modes in which all are one team."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from tests.games.test_tetris_battles import FOUR, READY, TOP_OUT, play, waiting
from ttycade import Game, Mode, Outcome, simulate
from ttycade.engine import catalog
from ttycade.engine.resolve import resolve
from ttycade.engine.simulation import Simulation
from ttycade.replay.describing import who_wins
from ttycade.testing import screen_text


def game_of(game, players, **options):
    spec = catalog.find(game)
    return Simulation(spec, resolve(spec, 0, players, options))


def test_attacks_go_only_to_other_teams():
    assert waiting(play(4, (0, 0, FOUR * 3), team="1,2,1,2", **READY)) == [0, 10, 0, 5]


@pytest.mark.parametrize("mode", ["marathon", "classic", "ladder"])
def test_a_team_is_out_when_all_of_it_is_and_shares_its_place(mode):
    turns = [(1, 0, TOP_OUT), (2, 1, TOP_OUT), (3, 3, TOP_OUT)]
    assert not play(4, *turns[:2], team="1,2,1,2", mode=mode)["over"]
    result = play(4, *turns, team="1,2,1,2", mode=mode)
    assert (result["places"], result["winners"], result["winner"]) == ([1, 2, 1, 2], [0, 2], None)


def test_a_seat_on_its_own_can_beat_a_team():
    result = play(4, (1, 0, TOP_OUT), (2, 2, TOP_OUT), (3, 1, TOP_OUT), team="1,1,0,0")
    assert (result["places"], result["winner"]) == ([2, 2, 3, 1], 3)


@pytest.mark.parametrize(("game", "mode"), [("tetris", "marathon"), ("snake", "arena")])
def test_a_team_plays_on_when_one_of_it_leaves(game, mode):
    simulation = game_of(game, 4, mode=mode, team="1,1,2,2")
    simulation.forfeit(2)
    assert simulation.outcome is None
    simulation.forfeit(3)
    assert (simulation.winners(), simulation.places()) == ((0, 1), (1, 1, 2, 2))


def test_the_arena_ends_when_one_team_is_left():
    options = {"mode": "arena", "team": "1,2,2,1"}
    inputs = [(0, 1, "up"), (0, 2, "down")]
    result = simulate("snake", players=4, options=options, inputs=inputs, until_ms=2000)
    assert result["places"] == [1, 2, 2, 1]
    assert [facts["alive"] for facts in result["seats"]] == [True, False, False, True]


def test_snakes_collide_with_their_own_team():
    options = {"mode": "arena", "team": "1,1,2", "size": "32x8", "speed": "100,100,50"}
    inputs = [(880, 0, "down"), (1100, 0, "right")]  # into the row of seat 1, head on
    result = simulate("snake", players=3, options=options, inputs=inputs, until_ms=2500)
    assert result["winners"] == [2]


@pytest.mark.parametrize(("team", "words"), [("2", "nobody to play against"), ("1,2", "2 values")])
def test_a_bad_line_up_is_refused(team, words):
    with pytest.raises(ValueError, match=words):
        play(4, team=team)


def test_teams_can_be_seen_without_colour():
    options = {"team": "1,1,2,2"}
    wells = screen_text("tetris", players=4, options=options, viewers=(0,))
    assert all(plate in wells for plate in ("Team 1", "1 Player 2", "2 Player 3", "2 Player 4"))
    snakes = screen_text("snake", players=4, options=options | {"mode": "arena"})
    assert all(body in snakes for body in ("1111", "1=1=", "2222", "2=2="))


class Together(Game):
    def __init__(self, setup):
        self.end = None

    def apply(self, now_ms, seat, action, edge):
        self.end = Outcome(places=(1, 1)) if action == "up" else Outcome()

    def facts(self):
        return [{"score": 0}] * 2

    def outcome(self):
        return self.end


def together(cooperative=True):
    modes = [Mode("together", players=(2,), cooperative=cooperative)]
    drawing = {"draw": lambda *_: None, "size": lambda _: (9, 9), "sizes": None}
    return replace(
        catalog.find("2048"), create=Together, modes=modes, **drawing, unused_actions=lambda _: ()
    )


@pytest.mark.parametrize(
    ("cooperative", "action", "winners"),
    [(True, "up", (0, 1)), (True, "down", ()), (False, "up", ())],
)
def test_a_shared_first_place_wins_only_in_a_cooperative_mode(cooperative, action, winners):
    simulation = game_of(together(cooperative), 2)
    simulation.apply(0, 0, action)
    assert simulation.outcome and simulation.winners() == winners


def test_three_who_win_together_are_listed():
    won = SimpleNamespace(winners=lambda: (0, 1, 2), cooperative=True)
    assert who_wins(won, ["Ann", "Bob", "Cy"]) == "Ann, Bob and Cy win"


def test_nobody_wins_a_cooperative_game_by_forfeit():
    simulation = game_of(together(), 2)
    simulation.forfeit(0)
    assert simulation.outcome and simulation.winners() == ()

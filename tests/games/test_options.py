"""Handicaps, personal settings and typed positions, across the games."""

import pytest

from tests.games.test_tetris_battles import FOUR, READY, play
from ttycade import ranking, simulate
from ttycade.config.settings import Settings
from ttycade.engine import catalog, keymaps
from ttycade.engine.resolve import resolve


@pytest.mark.parametrize("game", ["tetris", "snake", "2048"])
def test_every_mode_for_two_offers_a_handicap(game):
    for mode in catalog.find(game).modes:
        assert 2 not in mode.players or any(o.handicap and o.menu for o in mode.options), mode.name


@pytest.mark.parametrize(("seat", "winner"), [(0, 0), (1, None)])
def test_each_sprinter_has_their_own_goal(seat, winner):
    assert play(2, (0, seat, FOUR), mode="sprint", goal="4,40", **READY)["winner"] == winner


def test_each_seat_starts_at_its_own_level():
    assert [facts["level"] for facts in play(2, level="1,5")["seats"]] == [1, 5]


@pytest.mark.parametrize("mode", ["duel", "arena"])
def test_snakes_in_one_field_move_at_their_own_speeds(mode):
    options = {"mode": mode, "speed": "50,100"}
    before, after = (simulate("snake", players=2, options=options, until_ms=ms) for ms in (0, 880))
    seats = zip(before["seats"], after["seats"], strict=True)
    assert [abs(old["body"][0][0] - new["body"][0][0]) for old, new in seats] == [4, 8]


def test_endless_2048_has_a_head_start():
    result = simulate("2048", players=2, options={"mode": "endless", "head_start": "500,0"})
    assert [facts["score"] for facts in result["seats"]] == [500, 0]


def test_boosting_is_each_players_own_choice_and_keeps_the_rank():
    inputs = [(10, 0, "right"), (10, 1, "right")]
    first, second = simulate("snake", players=2, options={"boost": "off,on"}, inputs=inputs)[
        "seats"
    ]
    assert second["body"][0][0] == first["body"][0][0] + 1
    spec = catalog.find("snake")
    assert ranking.why_setup_unranked(spec, resolve(spec, options={"boost": "off"})) is None


def test_each_side_has_a_flip_key_unless_a_player_uses_it_already():
    spec = catalog.find("tetris")
    assert [Settings().layouts(spec)[side]["flip"] for side in keymaps.SIDES] == [("f",), ("l",)]
    own = Settings({("games", "tetris", "keys", "left", "hold"): ("f",)}).layouts(spec)
    assert own["left"]["flip"] == () and not keymaps.clash(own)


@pytest.mark.parametrize(
    ("game", "option", "plain", "typed"),
    [
        ("tetris", "queue", "TIO", "T,I,O"),
        ("tetris", "queue", "TIO", "t i; o"),
        ("tetris", "board", ".#########/#.########", ".#########, #.########"),
        ("tetris", "place", "0,3,5", "0 3 5"),
        ("2048", "board", "2,2,0/0,0,0/0,0,4", "2 2 0; 0 0 0; 0, 0, 4"),
        ("snake", "body", "5,5/4,5/3,5", "5,5 4,5; 3, 5"),
    ],
)
def test_a_position_takes_any_usual_separator(game, option, plain, typed):
    assert (
        simulate(game, options={option: typed})["hash"]
        == simulate(game, options={option: plain})["hash"]
    )


@pytest.mark.parametrize(
    ("game", "option", "typed"),
    [
        ("tetris", "queue", "T,x,O"),
        ("tetris", "board", "x########."),
        ("tetris", "place", "0,x,5"),
        ("2048", "board", "2,x,0/0,0,0/0,0,4"),
        ("snake", "body", "5,5/x,5"),
        ("snake", "food", "5,x"),
    ],
)
def test_a_bad_character_is_named(game, option, typed):
    with pytest.raises(ValueError, match="'x'"):
        simulate(game, options={option: typed})

"""Games of up to six seats: places, forfeits, bots, handicaps, replays and panes."""

from dataclasses import replace

import pytest

from tests.engine.test_check_game import spec_of
from tests.support.recordings import objects_of, packed, record
from ttycade import Board, Mode, Option, Ranking, SideBySide, read_replay, simulate
from ttycade.engine.resolve import (
    is_handicapped,
    leaderboard_mode,
    leaderboard_modes,
    rankings_of,
    resolve,
)
from ttycade.engine.simulation import Simulation
from ttycade.replay import script
from ttycade.replay.codec import decode
from ttycade.replay.headless import play_script
from ttycade.replay.playback import play
from ttycade.replay.records import ReplayError
from ttycade.replay.resuming import Place, branch
from ttycade.replay.timeline import Timeline, survey
from ttycade.testing import screen_text


class Runner(Board):
    def __init__(self, setup):
        pass

    def apply(self, now_ms, action, edge):
        self.score += action == "roll"
        self.won, self.over = action == "win", action != "roll"

    def facts(self):
        return {"score": self.score, "over": self.over}


def draw(runner, canvas, view):
    canvas.text(0, 0, f"{view.seat}:{canvas.width}x{canvas.height}")


RACE = spec_of(
    Runner,
    actions=dict.fromkeys(("roll", "fall", "win"), ""),
    modes=[Mode("race", players=range(1, 7))],
    draw=draw,
    size=lambda runner: (38, 20),
)
BY_SCORE = replace(
    RACE, create=lambda s: SideBySide([Runner(s) for _ in range(s.players)], by_score=True)
)


@pytest.mark.parametrize(
    ("spec", "inputs", "winner", "places"),
    [
        (RACE, [(1, 0, "fall"), (2, 1, "fall")], None, None),
        (RACE, [(1, 2, "fall"), (2, 0, "fall"), (3, 3, "fall")], 1, [3, 1, 4, 2]),
        (RACE, [(1, 2, "fall"), (1, 0, "fall"), (3, 3, "fall")], 1, [3, 1, 3, 2]),
        (RACE, [(1, 2, "fall"), (2, 0, "roll"), (3, 3, "win")], 3, [2, 3, 4, 1]),
        (BY_SCORE, [(0, 0, "roll"), (1, 0, "fall"), (2, 1, "fall"), (3, 2, "fall")], None, None),
        (BY_SCORE, [(0, 0, "roll"), *((1, seat, "fall") for seat in range(4))], 0, [1, 2, 2, 2]),
    ],
)
def test_places(spec, inputs, winner, places):
    result = simulate(spec, players=4, inputs=inputs)
    assert (result["winner"], result["places"]) == (winner, places)


def test_two_seats_have_no_places_and_keep_the_first_format():
    assert "places" not in simulate(RACE, players=2, inputs=[(0, 0, "fall")])
    assert objects_of(record(RACE, players=2))[0]["version"] == 1
    assert objects_of(record(RACE, players=3))[0]["version"] == 2


class Heedless(SideBySide):
    def forfeit(self, now_ms, seat):
        pass


@pytest.mark.parametrize("kind", [SideBySide, Heedless])
def test_the_rest_play_on_after_a_forfeit_until_one_is_left(kind):
    spec = replace(RACE, create=lambda setup: kind(Runner(setup) for _ in range(3)))
    simulation = Simulation(spec, resolve(spec, 0, 3))
    simulation.forfeit(1)
    for seat in range(3):
        simulation.apply(5, seat, "roll")
    assert simulation.outcome is None
    assert [seat["score"] for seat in simulation.facts()] == [1, 0, 1]
    simulation.forfeit(0)
    assert (simulation.outcome.winner, simulation.places()) == (2, (2, 3, 1))


def test_a_scripts_forfeit_by_no_seat_is_named_by_its_line():
    with pytest.raises(ValueError, match="line 2: there is no seat 3"):
        script.parse(b"5 0 roll\n# forfeit: 9 3\n", RACE, 3)


def test_a_forfeit_is_there_when_seeking_branching_reading_and_scripting(tmp_path):
    data = record(RACE, [(5, 0, "roll")], players=3) + packed([5, "forfeit", "1"], [5, 2, 1])
    replay = decode(data)
    line = Timeline(survey(replay, RACE))
    for ms in (15, 9, 10, 0, 12):
        line.seek(ms)
        assert line.simulation.facts()[1]["over"] == (ms >= 10)
    assert play(decode(branch(replay, RACE, Place(12), {}).data), RACE).forfeited == (1,)
    (tmp_path / "a").write_bytes(data)
    assert read_replay(tmp_path / "a", game=RACE).at(12).facts()[1]["over"]
    inputs, until_ms = script.parse("\n".join(script.lines(replay, 15)).encode(), RACE, 3)
    again = play_script(RACE, replay.header.setup, inputs, until_ms, None, len)
    assert again.result() == play(replay, RACE).result()
    with pytest.raises(ReplayError, match="differs"):
        play(decode(data + packed([0, "forfeit", "1"])), RACE)


def test_bots_fill_the_other_seats_and_only_those_that_ask_get_a_speed():
    def bot(game, seat, level, now_ms, generator, speed=1):
        return [(int(100 * seat / speed), "roll")]

    for unit, scores in (("", [0, 6, 3, 2]), ("rolls", [0, 12, 6, 4])):
        spec = replace(RACE, bot=bot, bot_speed=unit)
        replay = decode(record(spec, players=4, bot="best@2", until_ms=600))
        assert [seat["score"] for seat in play(replay, spec).facts()] == scores


def test_handicaps_differ_by_seat():
    options = [
        Option("goal", 5, range(9), handicap=True),
        Option("pace", "slow", ("slow", "fast"), handicap=True),
        Option("size", 1, range(9)),
    ]
    spec = replace(RACE, modes=[Mode("race", options=options)])
    setup = resolve(spec, 0, 2, {"goal": "3, 4", "pace": "FAST,slow"})
    assert (setup.number("goal", 1), setup.text("pace", 0)) == (4, "fast")
    assert is_handicapped(spec, setup)
    assert not is_handicapped(spec, resolve(spec, 0, 2, {"goal": "3,3"}))
    for bad in ({"size": "1,2"}, {"goal": "1,2,3"}, {"pace": "slow,"}):
        with pytest.raises(ValueError, match="cannot be"):
            resolve(spec, 0, 2, bad)


def test_leaderboards_of_option_values_and_the_short_forms_of_rankings():
    goal = Option("goal", 40, range(101), leaderboards=(20,))
    wrap = Option("wrap", "off", ("off", "on"), leaderboards=("on",))
    mode = Mode("race", options=[goal, wrap], rankings=["time", "score"])
    assert list(leaderboard_modes(mode)) == ["race", "race-20", "race-wrap", "race-20-wrap"]
    spec = replace(RACE, modes=[mode])
    for name, options in leaderboard_modes(mode).items():
        assert leaderboard_mode(spec, resolve(spec, options=options)) == name
    assert rankings_of(mode) == [
        Ranking("time", "Time", lowest_first=True, needs_win=True),
        Ranking("score", "Score"),
    ]


def panes(spec, players, size, viewers):
    return sorted(screen_text(spec, players=players, size=size, viewers=viewers).split())


SCALING = replace(RACE, sizes=lambda runner: [(14, 12), (38, 20), (60, 40)])


def test_six_panes_fit_with_the_viewers_own_large():
    small = [f"{seat}:14x12" for seat in range(6)]
    assert panes(SCALING, 6, (80, 24), []) == small
    assert panes(SCALING, 6, (80, 24), [3]) == [*small[:3], "3:38x20", *small[4:]]
    assert panes(SCALING, 6, (200, 55), [0]) == ["0:60x40", *(f"{n}:38x20" for n in range(1, 6))]


def test_two_panes_are_alike_where_they_fit():
    assert panes(SCALING, 2, (80, 24), [1]) == ["0:38x20", "1:38x20"]
    assert panes(SCALING, 2, (60, 24), [1]) == ["0:14x12", "1:38x20"]


def test_a_game_without_sizes_gets_half_the_window():
    line = screen_text(RACE, players=2, size=(300, 55)).strip("\n")
    assert (line.index("0:150x55"), line.index("1:150x55")) == (0, 150)


def test_panes_stay_together_in_the_middle():
    line = screen_text(SCALING, players=2, size=(300, 55)).strip("\n")
    assert 85 <= line.index("0:") < line.index("1:") <= 155


def test_a_game_with_one_size_lists_the_panes_that_do_not_fit():
    screen = screen_text(RACE, players=4, viewers=[2])
    assert "2:38x20" in screen and "0:38x20" in screen
    assert screen.splitlines()[-1].strip() == "Player 2 0   Player 4 0"

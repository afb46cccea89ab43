import json

from tests.support.data_folders import BOARD
from ttycade.engine import bots
from ttycade.ranking import Leaderboard
from ttycade.store import indexing, leaderboards
from ttycade.store.records import Entry

SPRINT = Leaderboard("tetris", "sprint", "", "time")


def add(folder, board, *results):
    """The games are called g0, g1 and so on, and played in that order."""
    for number, (name, value) in enumerate(results):
        kind = board.game, board.mode, "", board.daily, 1, "finished", None
        entry = Entry(f"g{number}", name, name, *kind, value, None, value, 1e9 + number, 100)
        folder.write(indexing.store, indexing.Summary(entry.replay, [entry], {board: value}))


def test_ties_go_to_the_earlier_game_and_placings_agree_with_the_board(folder):
    add(folder, BOARD, ("ann", 50), ("bob", 80), ("bob", 50), ("ann", 50), ("cy", 0))
    assert folder.listed() == ["g1", "g0", "g2", "g3", "g4"]
    placings = [folder.read(leaderboards.placing, BOARD, replay) for replay in folder.listed()]
    assert [placing.rank for placing in placings] == [1, 2, 3, 4, 5]
    assert [placing.personal_best for placing in placings] == [True, True, False, False, False]
    assert folder.read(leaderboards.placing, BOARD, "nothing") is None


def test_averages_are_of_every_record_not_of_the_page(folder):
    add(folder, BOARD, ("ann", 10), ("bob", 90), ("ann", 20))
    page = folder.read(leaderboards.standings, BOARD, None, 1, 1)
    assert ([score.value for score in page.scores], page.records, page.average) == ([20], 3, 40)
    assert folder.read(leaderboards.standings, BOARD, "ann", 9)[1:] == (2, 15)
    assert folder.read(leaderboards.standings, BOARD, "nobody", 9) == ([], 0, 0)


def test_on_a_time_board_less_is_better(folder):
    add(folder, SPRINT, ("ann", 70_000), ("ann", 61_230), ("ann", 80_000))
    assert folder.listed(SPRINT) == ["g1", "g0", "g2"]
    assert folder.read(leaderboards.standings, SPRINT, None, 9).average == 70_410
    assert [ms for _, ms in folder.read(leaderboards.history, SPRINT, "ann", 2)] == [61_230, 80_000]
    assert "1:01.23" in folder.report(None, False, 9)
    assert json.loads(folder.report("tetris", True, 9))[0]["value"] == 61_230


def test_a_game_that_reaches_its_goal_is_ranked_by_its_time(folder):
    def dig(recorder):
        for step in bots.steps(recorder.simulation, 0, "best"):
            recorder.advance(step) if isinstance(step, int) else recorder.apply(*step)

    folder.play("ann", game="tetris", options={"mode": "dig"}, moves=0, end=dig)
    (score,) = folder.read(leaderboards.top, SPRINT._replace(mode="dig"), None, 9)
    assert score.value == score.ms > 0


def test_daily_boards_come_last_and_are_not_in_the_statistics(folder):
    for day in ("2030-01-01", None, "2030-01-02"):
        folder.play("ann", game="snake", daily=day)
    assert [b.daily for b in folder.read(leaderboards.in_use)] == ["", "2030-01-02", "2030-01-01"]
    assert [board.daily for board in folder.read(leaderboards.played_by, "ann")] == [""]
    assert (
        folder.read(leaderboards.played_by, "bob") == folder.read(leaderboards.in_use, "2048") == []
    )

import json
from dataclasses import replace

import pytest

from tests.support.data_folders import BOARD, finished, header_for, run
from ttycade import Ranking, ranking
from ttycade.engine import bots, catalog
from ttycade.ranking import Leaderboard
from ttycade.store import scores
from ttycade.store.index import rows
from ttycade.store.records import Entry
from ttycade.store.results import Result

SPRINT = Leaderboard("tetris", "sprint", "", "time")


def add(folder, board, *results):
    """The games are called g0, g1 and so on, and played in that order."""
    for number, (name, value) in enumerate(results):
        kind = board.game, board.mode, "", board.daily, 1, "finished", None
        entry = Entry(f"g{number}", name, name, *kind, value, None, value, 1e9 + number, 100)
        folder.write(rows.put, entry.replay, Result([entry], {board: value}))


def test_ties_go_to_the_earlier_game_and_placings_agree_with_the_board(folder):
    add(folder, BOARD, ("ann", 50), ("bob", 80), ("bob", 50), ("ann", 50), ("cy", 0))
    assert folder.listed() == ["g1", "g0", "g2", "g3", "g4"]
    placings = [folder.read(scores.placing, BOARD, replay) for replay in folder.listed()]
    assert [placing.rank for placing in placings] == [1, 2, 3, 4, 5]
    assert [placing.personal_best for placing in placings] == [True, True, False, False, False]
    assert folder.read(scores.placing, BOARD, "nothing") is None


def test_averages_are_of_every_record_not_of_the_page(folder):
    add(folder, BOARD, ("ann", 10), ("bob", 90), ("ann", 20))
    page = folder.scores.standings(BOARD, None, 1, 1)
    assert ([score.value for score in page.scores], page.records, page.average) == ([20], 3, 40)
    assert folder.scores.standings(BOARD, "ann", 9)[1:] == (2, 15)
    assert folder.scores.standings(BOARD, "nobody", 9) == ([], 0, 0)


def test_on_a_time_board_less_is_better(folder):
    add(folder, SPRINT, ("ann", 70_000), ("ann", 61_230), ("ann", 80_000))
    assert folder.listed(SPRINT) == ["g1", "g0", "g2"]
    assert folder.scores.standings(SPRINT, None, 9).average == 70_410
    assert [ms for _, ms in folder.scores.history(SPRINT, "ann", 2)] == [61_230, 80_000]
    assert "1:01.23" in folder.report(None, False, 9)
    assert json.loads(folder.report("tetris", True, 9))[0]["value"] == 61_230


def test_a_game_that_reaches_its_goal_is_ranked_by_its_time(folder):
    def dig(recorder):
        for step in bots.steps(recorder.simulation, 0, "best"):
            recorder.advance(step) if isinstance(step, int) else recorder.apply(*step)

    folder.play("ann", game="tetris", options={"mode": "dig"}, moves=0, end=dig)
    (score,) = folder.scores.standings(SPRINT._replace(mode="dig"), None, 9).scores
    assert score.value == score.ms > 0


def test_daily_boards_come_last_and_have_no_page_of_their_own_in_the_statistics(folder):
    for day in ("2030-01-01", None, "2030-01-02"):
        folder.play("ann", game="snake", daily=day)
    assert [b.daily for b in folder.scores.leaderboards()] == ["", "2030-01-02", "2030-01-01"]
    assert [board.daily for board in folder.scores.played_by("ann")] == [""]
    assert folder.scores.played_by("bob") == []
    assert folder.report("2048", True, 9) == "[]\n"


def test_each_players_best(folder):
    add(folder, BOARD, ("ann", 50), ("bob", 80), ("bob", 90), ("ann", 50), ("cy", 10))
    best = folder.scores.standings(BOARD, None, 9, 0, True)
    assert ([score.replay for score in best.scores], *best[1:]) == (["g2", "g0", "g4"], 3, 50)
    printed = json.loads(run("scores", "--best", "--json"))
    assert [(row["rank"], row["value"]) for row in printed] == [(1, 90), (2, 50), (3, 10)]
    assert folder.read(scores.placing, BOARD, "g2")[1:] == (1, True, 90, 80)


def test_when_a_best_score_goes_the_next_takes_its_place(folder):
    add(folder, BOARD, ("ann", 50), ("bob", 80), ("bob", 90), ("ann", 50), ("cy", 10))
    for replay in ("g0", "g2", "g4"):
        folder.admin.remove_score(replay)
    best = folder.scores.standings(BOARD, None, 9, 0, True)
    assert ([score.replay for score in best.scores], *best[1:]) == (["g1", "g3"], 2, 65)


@pytest.mark.parametrize("as_json", [False, True])
def test_a_report_is_the_same_however_it_is_cut(folder, monkeypatch, as_json):
    for moves in range(10, 60, 10):
        folder.play("ann", moves=moves)
    whole = folder.report(None, as_json, 4)
    monkeypatch.setattr(scores, "REPORT_ROWS", 3)
    assert folder.report(None, as_json, 4) == whole
    if as_json:
        assert whole == json.dumps(json.loads(whole), indent=2) + "\n"


def test_an_options_value_has_a_leaderboard_with_a_mode_of_its_own(folder):
    for size in (4, 5):
        folder.play("ann", options={"size": size})
    modes = {row["mode"] for row in json.loads(run("scores", "--json"))}
    assert modes == {"standard", "standard-5"}


def test_a_ranking_can_be_lowest_first_need_a_win_and_have_a_label(folder):
    spec, header = header_for("ann")
    fewest = Ranking("moves", "Fewest moves", lowest_first=True, needs_win=True)
    spec = replace(spec, modes=[replace(spec.modes[0], rankings=[fewest, Ranking("time")])])
    (longest,) = ranking.values(spec, header.setup, {"moves": 0}, 9)
    moves, _ = ranking.values(spec, header.setup, {"moves": 7, "won": True}, 9)
    assert (longest.ranking, longest.lowest_first) == ("time", False)
    add(folder, moves, ("ann", 9), ("bob", 7))
    assert folder.listed(moves) == ["g1", "g0"]
    assert folder.scores.leaderboards() == [moves]
    assert (moves.label, moves.title) == ("Fewest moves", "standard, by fewest moves")


async def test_a_score_of_nothing_is_not_announced(store):
    assert await finished(await store.games.start(*header_for("ann")), 0) == (None, "")


async def test_figures_are_kept_for_plotting_and_for_the_personal_best(store, folder):
    for moves in (30, 60, 10):
        folder.play("ann", moves=moves)
    results = await store.scores.history(BOARD, "ann", 9)
    assert await store.scores.history(BOARD, "ann", 9, "Score") == results
    assert (await store.scores.figure_labels(BOARD, "ann"))[:2] == ["Score", "Time"]
    assert (await store.scores.best_figures(*header_for("ann")))["Score"] == str(results[1][1])
    assert await store.scores.best_figures(*header_for("bob")) == {}


@pytest.mark.parametrize(
    ("text", "number"),
    [("2.15", 2.15), ("1,200", 1200), ("87%", 87), ("1:02.50", 62.5), ("3/40", None)],
)
def test_which_figures_are_numbers(text, number):
    assert ranking.number_in(text) == number


def test_old_leaderboards_stay_beside_those_of_new_rules(folder, monkeypatch):
    old = folder.play("ann")
    spec = catalog.find("2048")
    version = spec.rules_version + 1
    rebalanced = replace(spec, rules_version=version, new_leaderboards=[version])
    monkeypatch.setattr(catalog, "find", lambda game: rebalanced)
    new = folder.play("bob")
    listed = {
        board.title: [score.replay for score in folder.scores.standings(board, None, 9).scores]
        for board in folder.scores.leaderboards()
        if board.ranking == "score"
    }
    assert listed == {"standard": [old], f"standard, rules {version}": [new]}

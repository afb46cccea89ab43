from datetime import UTC, datetime

import pytest

from tests.support.data_folders import BOARD, Folder
from ttycade.errors import UserError
from ttycade.store import (
    daily,
)

DAY = "2030-01-01"


@pytest.fixture(autouse=True)
def today(monkeypatch):
    monkeypatch.setattr(daily, "now", lambda: datetime(2030, 1, 1, 12, tzinfo=UTC))


def may_see(folder, replay, account):
    try:
        folder.ask(lambda store: store.games.viewable(replay, account))
    except UserError:
        return False
    return True


def test_a_seed_for_each_game_day_and_folder(folder, tmp_path):
    cases = [
        (folder.paths, "2048", DAY),
        (folder.paths, "snake", DAY),
        (folder.paths, "2048", "2030-01-02"),
        (Folder(tmp_path / "other").paths, "2048", DAY),
    ]
    assert len({daily.seed(*case) for case in cases * 2}) == 4
    assert folder.paths.daily_secret.stat().st_mode & 0o777 == 0o600


def test_only_the_first_attempt_counts_even_if_it_is_deleted(folder):
    first = folder.play("ann", daily=DAY)
    assert (folder.listed(BOARD._replace(daily=DAY)), folder.listed()) == ([first], [])
    folder.games.delete(first, "ann")
    assert folder.write(daily.begin, "ann", "2048", DAY, "second") == first
    assert folder.write(daily.begin, "bob", "2048", DAY, "his") == "his"


def test_a_rebuild_tells_the_first_attempt_from_the_later_ones(folder):
    folder.record("ann", daily=DAY, id="a", unranked="a second attempt", end=None)
    folder.record("ann", daily=DAY, id="b")
    folder.catch_up()
    assert folder.read(daily.first_attempt, "ann", "2048", DAY) == "b"


def test_todays_game_is_hidden_until_ones_own_is_over(folder):
    replay = folder.play("ann", daily=DAY)
    folder.play("bob", daily=DAY, end=None)
    folder.play("cy", daily=DAY)
    seen = [may_see(folder, replay, who) for who in ("ann", "bob", "cy", "di", None)]
    assert seen == [True, False, True, False, False]
    assert may_see(folder, folder.play("ann", daily="2029-12-31"), "di")


def test_a_ranked_game_is_hidden_until_it_ends(folder):
    assert not may_see(folder, folder.play("ann", end=None), "ann")
    assert may_see(folder, folder.play("ann", end=None, unranked="practice"), "bob")
    assert not may_see(folder, "../arcade", "ann")

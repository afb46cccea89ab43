import math

import pytest

from tests.support.data_folders import BOARD
from ttycade.graphics.text import relative_time
from ttycade.store import news
from ttycade.store.index import game_news


@pytest.fixture(autouse=True)
def members(folder):
    for name in ("Ann", "Bob", "Cy"):
        folder.players.create(name, "password")


def post(folder, key, **named):
    folder.write(lambda sql: news.post(sql, key, "test", key, **named))


def texts(folder, account, after=0):
    return [event.text for event in folder.news.visible(account, after)]


def test_an_event_is_seen_only_by_its_audience_and_once(folder):
    for _ in range(2):
        post(folder, "public", accounts=["ann", "bob"])
        post(folder, "private", accounts=["ann"], audience=["bob"])
    assert texts(folder, "bob") == ["public", "private"]
    assert texts(folder, "ann") == texts(folder, "cy") == texts(folder, None) == ["public"]
    first = folder.news.visible("bob")[0]
    assert (first.names, first.personal) == (("Ann", "Bob"), True)
    assert not folder.news.visible("cy")[0].personal
    assert texts(folder, "bob", first.id) == ["private"]


def test_old_news_is_dropped_but_not_a_players_own(folder, monkeypatch):
    monkeypatch.setattr(news, "KEPT_FOR_EVERYBODY", 3)
    post(folder, "own", accounts=["ann"], at=0)
    for number in (1, 2, 3, 4, 5, 1):
        post(folder, str(number), at=number)
    assert texts(folder, "bob") == ["3", "4", "5"]
    assert texts(folder, "ann") == ["own", "3", "4", "5"]


def test_a_removed_player_is_in_no_news(folder):
    post(folder, "won", accounts=["bob", "ann"])
    folder.admin.remove_player("ann")
    assert texts(folder, "bob") == []


def test_times_are_relative():
    seconds = (0, -59, -60, -3 * 3600, -47 * 3600, -49 * 3600, 30, 5 * 3600 + 9)
    assert [relative_time(each, 0) for each in seconds] == [
        *("just now", "just now", "1 min ago", "3 h ago", "47 h ago", "2 days ago"),
        *("in under 1 min", "in 5 h"),
    ]


@pytest.fixture
def any_date(monkeypatch):
    """`Folder.play` dates its games in 2001."""
    monkeypatch.setattr(game_news, "FRESH_SECONDS", math.inf)


def test_a_beaten_record_is_news_once_and_until_the_owner_removes_it(folder, any_date):
    folder.play("Ann", moves=12)
    folder.play("Cy", moves=12)  # level, so Ann keeps it
    best = folder.play("Bob", moves=40)
    score = folder.scores.standings(BOARD, None, 1).scores[0].value
    folder.admin.rebuild(lambda *_: None)
    (event,) = folder.news.visible("ann")
    assert event.text == f"Bob beat Ann's record in 2048 standard: {score}"
    assert (event.kind, event.personal, event.target.id) == ("record", True, BOARD.key)
    folder.admin.rename("bob", "Rob")
    assert texts(folder, None) == [f"Rob beat Ann's record in 2048 standard: {score}"]
    folder.admin.remove_score(best)
    assert texts(folder, "ann") == []


def test_a_lost_database_invents_no_news(folder, any_date):
    for name, moves in (("Ann", 12), ("Bob", 40), ("Cy", 80)):
        folder.play(name, moves=moves)
    folder.lose_database()
    folder.catch_up()
    assert folder.scores.standings(BOARD, None, 1).records == 3
    assert texts(folder, "ann") == []


def test_only_a_public_match_between_members_is_news(folder, any_date):
    how = {"game": "snake", "end": lambda recorder: recorder.forfeit(0)}
    folder.play("Ann", "Bob", **how)
    folder.play("Ann", "Cy", audience=("ann", "cy"), **how)
    folder.play("Ann", None, **how)
    assert texts(folder, "ann") == ["Bob beat Ann at Snake"]

import time
from itertools import permutations

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from openskill.models import PlackettLuce

from tests.support.data_folders import PUBLIC_KEY, header_for, move, run
from ttycade import ranking
from ttycade.store.index import matches, ratings, rows
from ttycade.store.index.ratings import Skill


def match(folder, winner, *losers, **how):
    """The losers forfeit in the order given."""

    def forfeits(recorder):
        for seat in range(1, len(losers) + 1):
            recorder.advance(100 * seat)
            recorder.forfeit(seat)

    replay = folder.play(winner, *losers, end=forfeits, **how)
    folder.catch_up()
    return replay


def table(folder):
    return [rating[1:] for rating in folder.scores.ratings("2048", 9)]


async def test_a_match_is_rated_as_it_ends(store):
    recording = await store.games.start(*header_for("ann", "bob"))
    move(recording.recorder)
    recording.recorder.forfeit(0)
    recording.close()
    await recording.closed()
    model = PlackettLuce()
    (won,), (lost,) = model.rate([[model.rating()], [model.rating()]])
    assert await store.scores.ratings_of(["ann", "bob", "cy"]) == {
        ("bob", "2048"): 1000 + round(40 * won.ordinal()),
        ("ann", "2048"): 1000 + round(40 * lost.ordinal()),
    }


def test_six_seats_are_listed_and_rated_by_place(folder):
    names = ("ann", "bob", None, "di", "ed", "flo")
    match(folder, *names)
    (entry,) = folder.games.page("ed", None, "all", "date", 9)
    assert (entry.names, entry.winners) == (tuple(name or "Player 2" for name in names), (0,))
    assert [name for name, *_ in table(folder)] == ["ann", "flo", "ed", "di", "bob"]


@pytest.mark.parametrize(
    ("loser", "how"),
    [
        (None, {}),
        ("bob", {"bots": (None, "best")}),
        ("bob", {"options": {"goal": "2048,512"}}),
        ("bob", {"unranked": "the seed was chosen", "audience": None}),
    ],
    ids=["guest", "bot", "handicap", "seed, in an older replay"],
)
def test_what_is_not_rated(folder, loser, how):
    match(folder, "ann", loser, **how)
    assert table(folder) == []
    assert folder.scores.head_to_head("ann") == [("2048", loser or "Player 2", 1, 0, 0)]


def test_head_to_head_counts_finished_matches(folder):
    for pair in (("ann", "bob"), ("ann", "bob"), ("bob", "ann"), ("cy", "ann")):
        match(folder, *pair)
    folder.play("ann", "bob", end=None)
    folder.play("ann", "bob", moves=0)
    expected = [("2048", "bob", 2, 1, 1), ("2048", "cy", 0, 1, 0)]
    assert folder.scores.head_to_head("ann") == expected


def test_ratings_follow_the_dates_whatever_order_matches_are_indexed_in(folder, monkeypatch):
    monkeypatch.setattr(matches, "BATCH", 2)
    for pair in (("ann", "bob"), ("bob", "cy"), ("cy", "ann"), ("ann", "bob"), ("bob", "ann")):
        replay = folder.record(*pair, end=lambda recorder: recorder.forfeit(1))
        folder.catch_up()
    before = table(folder)
    assert len({rating for _, rating, _ in before}) == 3
    folder.lose_database()
    folder.ask(lambda store: store._indexer.index_now(replay))
    folder.ask(lambda store: store._indexer.count_matches())
    folder.catch_up()
    assert table(folder) == before


def test_deleting_a_lost_match_does_not_take_it_back(folder):
    replay, before = match(folder, "ann", "bob"), table(folder)
    folder.ask(lambda store: store.games.delete(replay, "bob"))
    folder.rebuild()
    assert folder.games_of("bob") == set()
    assert table(folder) == before != []
    run("admin", "remove", "bob")
    folder.rebuild()
    assert table(folder) == [] == folder.scores.head_to_head("bob")
    assert folder.games_of("ann") == {replay}


def test_a_match_that_the_owner_removes_is_taken_out_of_the_ratings(folder):
    match(folder, "ann", "bob")
    before = table(folder)
    run("admin", "remove-score", match(folder, "bob", "ann"))
    assert table(folder) == before


def test_a_match_with_a_known_seed_counts_for_nothing(folder):
    replay = match(folder, "ann", "bob", unranked=ranking.RETRIED)
    assert table(folder) == [] == folder.scores.head_to_head("ann")
    assert folder.games.page("ann", None, "all", "date", 9)[0].winners == (0,)
    assert folder.scores.rating_changes(replay)[0].unrated == ranking.RETRIED


def test_a_match_forfeited_before_it_began_is_not_rated(folder):
    replay = folder.play("ann", "bob", game="tetris", moves=0, end=lambda game: game.forfeit(1))
    folder.catch_up()
    assert folder.scores.ratings("tetris", 9) == []
    assert folder.scores.rating_changes(replay)[0].unrated == ranking.NOT_BEGUN


def test_names_that_share_a_proved_key_are_rated_only_against_others(folder):
    for name in ("ann", "bob"):
        folder.logins.claim(name, PUBLIC_KEY)
    assert (
        folder.scores.rating_changes(match(folder, "ann", "bob"))[0].unrated == ranking.SHARED_KEY
    )
    assert table(folder) == []
    ann, bob, _ = folder.scores.rating_changes(match(folder, "ann", "bob", "cy"))
    won, lost = folder.scores.rating_changes(match(folder, "di", "ed"))
    assert (ann, bob) == (won, lost), "each has met only cy"
    before = table(folder)
    folder.lose_database()
    folder.catch_up()
    assert table(folder) == before


def test_pasting_in_the_winners_key_escapes_no_loss(folder):
    folder.logins.identify("ann", PUBLIC_KEY)
    match(folder, "bob", "cy")
    folder.logins.add_key("bob", PUBLIC_KEY)
    assert folder.scores.rating_changes(match(folder, "ann", "bob"))[1].change < 0


def test_the_change_is_from_the_rating_before(folder):
    match(folder, "ann", "bob")
    before = folder.scores.ratings_of(["ann"])["ann", "2048"]
    _, ann, guest = folder.scores.rating_changes(match(folder, "cy", "ann", None))
    assert ann.rating == folder.scores.ratings_of(["ann"])["ann", "2048"] == before + ann.change
    assert guest.unrated == ranking.GUEST_UNRATED


async def test_a_match_is_dated_when_it_ends_and_not_at_its_last_pause(store, folder, monkeypatch):
    move((recording := await store.games.start(*header_for("ann", "bob"))).recorder)
    recording.recorder.mark("pause")
    later = time.time() + 50
    monkeypatch.setattr(time, "time", lambda: later)
    recording.recorder.forfeit(0)
    recording.close()
    await recording.closed()
    folder.rebuild()
    assert folder.read(rows.entry, recording.id).played == later


def test_ratings_stay_while_a_change_to_the_past_is_counted(folder, monkeypatch):
    first, *_ = [match(folder, *pair.split()) for pair in ("a b", "b c", "c a", "a b", "x y")]
    counted, count = [], matches._count
    monkeypatch.setattr(matches, "_count", lambda *at: (counted.append(at), count(*at)))
    monkeypatch.setattr(matches, "BATCH", 1)
    before = table(folder)
    folder.write(rows.remove, first)
    while folder.read(matches.next_uncounted):
        assert {row[0] for row in table(folder)} == set("abcxy")
        folder.write(matches.count)
    assert len(counted) == 3, "x and y have no part in it"
    after = table(folder)
    folder.lose_database()
    folder.catch_up()
    assert table(folder) == after != before


def rated(before, places):
    return [each.rating for each in ratings.after_match(before, places, lambda *_: True)]


def test_shared_winners_earn_more_than_third_place():
    first, joint, third, last = rated([Skill()] * 4, [1, 1, 3, 4])
    assert first == joint > third > last


skills = st.builds(Skill, st.floats(-20, 70), st.floats(0.3, 25 / 3))
results = st.lists(st.tuples(skills, st.integers(1, 8)), min_size=2, max_size=8)


@given(results, skills, st.integers(1, 8), st.integers(1, 8))
def test_among_equal_ratings_a_better_place_never_earns_less(others, skill, one, other):
    before, places = zip((skill, min(one, other)), (skill, max(one, other)), *others, strict=True)
    better, worse, *_ = rated(before, places)
    assert better >= worse


@given(results)
def test_a_win_never_lowers_the_winner(seats):
    before, places = zip(*seats, strict=True)
    for skill, place, after in zip(before, places, rated(before, places), strict=True):
        assert after >= skill.rating or not place == min(places) < max(places)


@given(st.lists(st.tuples(st.integers(1, 6), st.integers(0, 3)), min_size=2, max_size=6))
@example([(1, 0), (2, 1), (3, 2), (4, 1), (5, 1), (6, 1)])
def test_a_better_place_never_earns_less_where_names_share_keys(seats):
    places, keys = zip(*seats, strict=True)
    after = ratings.after_match([Skill()] * len(seats), places, lambda a, b: keys[a] != keys[b])
    for (place, skill), (other_place, other) in permutations(zip(places, after, strict=True), 2):
        assert place >= other_place or skill.rating >= other.rating


@pytest.mark.parametrize(
    ("names", "team", "why"),
    [
        (("ann", "bob", "cy"), "1,1,2", ranking.UNEQUAL_TEAMS),
        (("ann", "bob", "cy", None), "1,1,2,2", ranking.GUEST_IN_TEAMS),
        (("ann", "bob", "cy", "di"), "1,1,2,2", None),
    ],
)
def test_which_matches_of_teams_are_rated(names, team, why):
    spec, header = header_for(*names, game="tetris", options={"team": team})
    assert ranking.why_unrated(spec, header, header.setup, None) == why

import pytest
from openskill.models import PlackettLuce

from tests.support.data_folders import header_for, run
from ttycade.store import library, matches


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
    return [rating[1:] for rating in folder.read(matches.ratings, "2048", 9)]


async def test_a_match_is_rated_as_it_ends(store):
    recording = await store.games.start(*header_for("ann", "bob"))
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
    (entry,) = folder.read(library.page, "ed", None, "all", "date", 9)
    assert (entry.names, entry.winner) == (tuple(name or "Guest" for name in names), 0)
    assert [name for name, *_ in table(folder)] == ["ann", "flo", "ed", "di", "bob"]


@pytest.mark.parametrize(
    ("loser", "how"),
    [
        (None, {}),
        ("bob", {"bots": (None, "best")}),
        ("bob", {"options": {"goal": "2048,512"}}),
        ("bob", {"unranked": "the seed was chosen"}),
    ],
    ids=["guest", "bot", "handicap", "seed"],
)
def test_what_is_not_rated(folder, loser, how):
    match(folder, "ann", loser, **how)
    assert table(folder) == []
    assert folder.read(matches.head_to_head, "ann") == [("2048", loser or "Guest", 1, 0, 0)]


def test_head_to_head_counts_finished_matches(folder):
    for pair in (("ann", "bob"), ("ann", "bob"), ("bob", "ann"), ("cy", "ann")):
        match(folder, *pair)
    folder.play("ann", "bob", end=None)
    folder.play("ann", "bob", moves=0)
    expected = [("2048", "bob", 2, 1, 1), ("2048", "cy", 0, 1, 0)]
    assert folder.read(matches.head_to_head, "ann") == expected


def test_ratings_follow_the_dates_whatever_order_matches_are_indexed_in(folder, monkeypatch):
    monkeypatch.setattr(matches, "BATCH", 2)
    for pair in (("ann", "bob"), ("bob", "cy"), ("cy", "ann"), ("ann", "bob"), ("bob", "ann")):
        replay = folder.record(*pair, end=lambda recorder: recorder.forfeit(1))
        folder.catch_up()
    before = table(folder)
    assert len({rating for _, rating, _ in before}) == 3
    folder.database.close()
    for path in folder.paths.data.glob("arcade.sqlite3*"):
        path.unlink()
    folder.ask(lambda store: store._backend.index_now(replay))
    folder.ask(lambda store: store._backend.count_matches())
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
    assert table(folder) == [] == folder.read(matches.head_to_head, "bob")
    assert folder.games_of("ann") == {replay}


def test_a_match_that_the_owner_removes_is_taken_out_of_the_ratings(folder):
    match(folder, "ann", "bob")
    before = table(folder)
    run("admin", "remove-score", match(folder, "bob", "ann"))
    assert table(folder) == before

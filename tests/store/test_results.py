"""A result that was stored stays, until the owner takes it back."""

import pytest

from tests.support.data_folders import (
    BOARD,
    Folder,
    attempt,
    change_2048,
    daily,
    finished,
    left,
    run,
)
from ttycade import ranking
from ttycade.engine import catalog
from ttycade.errors import UserError
from ttycade.store import library, results
from ttycade.store.index import rows


def won(folder, winner, loser):
    replay = folder.play(winner, loser, end=lambda recorder: recorder.forfeit(1))
    folder.catch_up()
    return replay


def records(folder):
    return (
        folder.report(None, True, 9),
        folder.scores.ratings("2048", 9),
        folder.scores.head_to_head("ann"),
    )


def delete_everything(folder):
    for account in ("ann", "bob"):
        for replay in folder.games_of(account):
            folder.games.delete(replay, account)
    assert list(folder.paths.replays.iterdir()) == []


def test_deleted_games_keep_their_results_through_any_rebuild(folder, tmp_path):
    folder.play("ann"), won(folder, "ann", "bob")
    before = records(folder)
    assert all(before)
    delete_everything(folder)
    assert records(folder) == before
    assert run("admin", "rebuild") == "2 of 2 replays are indexed\n"
    assert records(folder) == before
    folder.damage("scores_by_board")
    assert records(folder) == before
    run("admin", "backup", tmp_path / "copy")
    (copy := Folder(tmp_path / "copy")).lose_database()
    assert copy.players.find("bob").kind == "lost"
    copy.catch_up()
    assert records(copy) == before
    assert copy.games.page("ann", None, "all", "date", 9) == []
    assert max(path.stat().st_size for path in folder.paths.results.iterdir()) < 1024


def test_a_storage_limit_takes_back_no_win(folder):
    won(folder, "ann", "bob")
    before = records(folder)
    for account in ("ann", "bob"):
        assert folder.write(library.evict, account, rows.RESULT_BYTES)
    assert list(folder.paths.replays.iterdir()) == []
    assert records(folder) == before
    assert not folder.write(library.evict, "ann", rows.RESULT_BYTES - 1), "results are bounded"


def test_a_listed_game_with_no_replay_says_so(folder):
    folder.games.delete(replay := folder.play("ann"), "ann")
    with pytest.raises(UserError, match="replay was deleted"):
        folder.games.viewable(replay, "bob")


def test_a_game_that_did_not_count_leaves_nothing(folder):
    folder.play("ann", unranked=ranking.HINT), folder.play("ann", end=None)
    delete_everything(folder)
    assert folder.read(library.bytes_used, "ann") == 0
    assert list(folder.paths.results.glob("*")) == []


def test_a_game_deleted_before_it_is_indexed_keeps_its_result(folder):
    folder.games.delete(replay := folder.record("ann"), "ann")
    assert folder.listed() == [replay]


def test_the_owner_takes_back_the_results_of_deleted_games(folder):
    solo, his, _ = folder.play("ann"), folder.play("bob"), won(folder, "ann", "bob")
    delete_everything(folder)
    run("admin", "remove-score", solo)
    assert folder.listed() == [his]
    run("admin", "remove", "bob")
    for _ in ("as it is", "from the files"):
        assert records(folder) == ("[]\n", [], [("2048", "bob", 1, 0, 0)])
        assert folder.players.find("bob") is None
        folder.lose_database()
        folder.catch_up()


async def test_deleting_an_open_daily_does_not_give_the_attempt_back(folder):
    async with folder.store() as store:
        await store.games.delete((await left(await daily(store, "ann"))).id, "ann")
    folder.lose_database()
    folder.catch_up()
    async with folder.store() as store:
        with pytest.raises(UserError, match="had your one attempt"):
            await daily(store, "ann")


@pytest.mark.parametrize("change", [{"goal": 512}, {"rankings": ["moves"]}, {"name": "classic"}])
def test_a_result_is_judged_once(folder, monkeypatch, change):
    replay, before = folder.play("ann"), records(folder)
    change_2048(monkeypatch, **change)
    for _ in ("with the database", "without it"):
        folder.rebuild()
        assert records(folder) == before
        assert folder.games_of("ann") == {replay}
        folder.lose_database()


def test_a_newer_default_lists_no_game_that_was_unranked(folder, monkeypatch):
    folder.play("ann", options={"goal": 512})
    change_2048(monkeypatch, goal=512)
    folder.rebuild()
    assert folder.listed(BOARD) == []


async def test_a_newer_default_spoils_no_attempt_at_a_challenge(store, folder, monkeypatch):
    for name in ("ann", "bob"):
        folder.players.create(name, "password")
    sent = await store.challenges.send("ann", ["bob"], catalog.find("2048"), {})
    begun = await left(await attempt(store, sent, "ann"))
    change_2048(monkeypatch, goal=512)
    await finished(await store.games.resume(begun.id, ["ann"]))
    (entry,) = (await store.contests.table(sent, "ann")).standings
    assert entry.value


@pytest.mark.parametrize("part", ["replay", "result"])
def test_a_damaged_file_takes_back_no_score(folder, part):
    replay = folder.play("ann")
    getattr(folder.paths, part)(replay).write_bytes(b"junk")
    run("admin", "rebuild")
    folder.lose_database()
    folder.catch_up()
    assert folder.listed() == [replay]


@pytest.mark.parametrize(
    ("field", "value"), [("name", 7), ("account", []), ("played", 1e18), ("score", 1 << 63)]
)
def test_a_result_with_an_impossible_value_is_made_again_from_its_replay(folder, field, value):
    replay = folder.play("ann")
    result = results.load(folder.paths, replay)
    entries = [result.entries[0]._replace(**{field: value})]
    results.save(folder.paths, replay, result._replace(entries=entries))
    folder.lose_database()
    folder.catch_up()
    assert "ann" in run("scores") and results.load(folder.paths, replay).values == result.values

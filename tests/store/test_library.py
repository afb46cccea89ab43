import pytest

from tests.support.data_folders import header_for, left
from ttycade.store import (
    leases,
    library,
)
from ttycade.store.records import Slot


def slot(name, replay, saved=1.0, account="ann"):
    return Slot(account, "2048", name, replay, 3, 3, 8, 3, saved)


def test_the_list_in_each_order_and_filter(folder):
    long = folder.play(
        "ann", game="snake", end=lambda recorder: recorder.apply(99, 0, "up"), moves=0
    )
    high, low = folder.play("ann", moves=60), folder.play("ann", moves=20)
    folder.play("bob")
    folder.games.keep(high, "ann", True)

    def page(game=None, which="all", order="date", limit=9, offset=0):
        entries = folder.games.page("ann", game, which, order, limit, offset)
        return [entry.replay for entry in entries]

    assert page() == [low, high, long]
    assert page(order="score") == [high, low, long]
    assert page(order="length") == [long, high, low]
    assert page(limit=1, offset=1) == page(which="kept") == [high]
    assert page(game="snake") == page(which="unfinished") == [long]
    folder.rebuild()
    assert page(which="kept") == [high]


async def test_slots_are_per_player_and_go_with_their_game(store):
    first, second, his = [await store.games.start(*header_for(n)) for n in ("ann", "ann", "bob")]
    for each in (first, "ann", "a"), (first, "ann", "b"), (his, "bob", "a"):
        await store.games.save_slot(*each)
    await store.games.save_slot(second, "ann", "存档", "a")
    assert [each.name for each in await store.games.slots("ann", "2048")] == ["存档", "b"]
    await left(first)
    await store.games.delete(first.id, "ann")
    assert [each[2:4] for each in await store.games.slots("ann", "2048")] == [("存档", second.id)]
    assert len(await store.games.slots("bob", "2048")) == 1


def test_a_shared_game_goes_only_when_both_have_deleted_it(folder):
    replay = folder.play("ann", "bob")
    folder.games.delete(replay, "ann")
    assert folder.rebuild()[replay].fault is None
    assert (folder.games_of("ann"), folder.games_of("bob")) == (set(), {replay})
    folder.games.delete(replay, "bob")
    assert not folder.paths.replay(replay).exists()
    assert leases.pending(folder.paths) == []


def test_a_quota_evicts_the_oldest_spare_games_and_nothing_else(folder):
    listed, saved_for_later = folder.play("ann"), folder.play("ann", end=None)
    kept, saved, old, new = (folder.play("ann", unranked="practice") for _ in range(4))
    others = folder.play("bob", unranked="practice")
    folder.games.keep(kept, "ann", True)
    folder.add_slot(slot("a", saved))
    used = sum(folder.paths.replay(each).stat().st_size for each in folder.games_of("ann"))
    assert folder.write(library.evict, "ann", used)
    assert old in folder.games_of("ann")
    assert folder.write(library.evict, "ann", used - 1)
    assert folder.games_of("ann") == {listed, saved_for_later, kept, saved, new}
    assert not folder.write(library.evict, "ann", 1)
    remaining = {path.stem for path in folder.paths.replays.iterdir()}
    assert remaining == {listed, saved_for_later, kept, saved, others}


@pytest.mark.parametrize("end", ["stop", None])
def test_any_game_of_a_guests_is_spare_unless_it_is_in_play(folder, end):
    playing, _ = folder.play(None, end=end), folder.play(None, end=end)
    lease = leases.ReplayLease(folder.paths, playing)
    folder.write(library.evict, "", 1)
    lease.release()
    assert folder.games_of("") == {playing}


def test_a_lowered_quota_is_met_a_few_games_at_a_time(folder, monkeypatch):
    monkeypatch.setattr(library, "EVICTIONS", 2)
    for _ in range(3):
        folder.play(None)
    for remaining in (1, 0):
        assert folder.write(library.evict, "", 1)
        assert len(folder.games_of("")) == remaining


def test_a_watched_bot_game_is_not_offered_to_be_continued(folder):
    folder.play("ann", bots=("best",), end=None)
    against = folder.play("ann", None, bots=(None, "best"), end=None)
    assert folder.games.latest_unfinished("ann").replay == against


def test_the_options_of_won_games_are_known(folder):
    def win(name, goal, **how):
        row = f"{goal // 2},{goal // 2},0,0" + "/0,0,0,0" * 3
        folder.play(name, options={"goal": goal, "board": row}, **how)

    win("ann", 64)
    win("ann", 128, moves=0)
    win("ann", 256, bots=("best",))
    win("bob", 512)
    assert folder.games.solved("ann", "2048", "standard", "goal") == {"64"}
    assert folder.games.solved("ann", "2048", "other", "goal") == set()

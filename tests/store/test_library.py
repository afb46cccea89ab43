import pytest

from ttycade.store import leases, library
from ttycade.store.records import Slot


def slot(name, replay, saved=1.0, account="ann"):
    return Slot(account, "2048", name, replay, 3, 3, 8, 3, saved)


def test_the_list_in_each_order_and_filter(folder):
    long = folder.play(
        "ann", game="snake", end=lambda recorder: recorder.apply(99, 0, "up"), moves=0
    )
    high, low = folder.play("ann", moves=60), folder.play("ann", moves=20)
    folder.play("bob")
    folder.write(library.keep, high, "ann", True)

    def page(game=None, which="all", order="date", limit=9, offset=0):
        entries = folder.read(library.page, "ann", game, which, order, limit, offset)
        return [entry.replay for entry in entries]

    assert page() == [low, high, long]
    assert page(order="score") == [high, low, long]
    assert page(order="length") == [long, high, low]
    assert page(limit=1, offset=1) == page(which="kept") == [high]
    assert page(game="snake") == page(which="unfinished") == [long]
    folder.rebuild()
    assert page(which="kept") == [high]


def test_slots_are_per_player_and_go_with_their_game(folder):
    first, second = folder.play("ann", end=None), folder.play("ann", end=None)
    for each in (slot("a", first), slot("b", first, 2.0), slot("a", "other", account="bob")):
        folder.write(library.save_slot, each)
    folder.write(library.save_slot, slot("存档", second, 3.0), "a")
    assert [each.name for each in folder.read(library.slots, "ann", "2048")] == ["存档", "b"]
    folder.write(library.discard, folder.paths, first, "ann")
    assert folder.read(library.slots, "ann", "2048") == [slot("存档", second, 3.0)]
    assert len(folder.read(library.slots, "bob", "2048")) == 1


def test_a_shared_game_goes_only_when_both_have_deleted_it(folder):
    replay = folder.play("ann", "bob")
    folder.write(library.discard, folder.paths, replay, "ann")
    assert folder.rebuild()[replay].fault is None
    assert (folder.games_of("ann"), folder.games_of("bob")) == (set(), {replay})
    folder.write(library.discard, folder.paths, replay, "bob")
    assert not folder.paths.replay(replay).exists()
    assert leases.pending(folder.paths) == []


def test_a_quota_evicts_the_oldest_spare_games_and_nothing_else(folder):
    listed, left = folder.play("ann"), folder.play("ann", end=None)
    kept, saved, old, new = (folder.play("ann", unranked="practice") for _ in range(4))
    others = folder.play("bob", unranked="practice")
    folder.write(library.keep, kept, "ann", True)
    folder.write(library.save_slot, slot("a", saved))
    used = sum(folder.paths.replay(each).stat().st_size for each in folder.games_of("ann"))
    assert folder.write(library.make_room, folder.paths, "ann", used)
    assert old in folder.games_of("ann")
    assert folder.write(library.make_room, folder.paths, "ann", used - 1)
    assert folder.games_of("ann") == {listed, left, kept, saved, new}
    assert not folder.write(library.make_room, folder.paths, "ann", 1)
    remaining = {path.stem for path in folder.paths.replays.iterdir()}
    assert remaining == {listed, left, kept, saved, others}


@pytest.mark.parametrize("end", ["stop", None])
def test_any_game_of_a_guests_is_spare_unless_it_is_in_play(folder, end):
    playing, _ = folder.play(None, end=end), folder.play(None, end=end)
    lease = leases.ReplayLease(folder.paths, playing)
    folder.write(library.make_room, folder.paths, "", 1)
    lease.release()
    assert folder.games_of("") == {playing}


def test_a_lowered_quota_is_met_a_few_games_at_a_time(folder, monkeypatch):
    monkeypatch.setattr(library, "EVICTIONS", 2)
    for _ in range(3):
        folder.play(None)
    for left in (1, 0):
        assert folder.write(library.make_room, folder.paths, "", 1)
        assert len(folder.games_of("")) == left


def test_a_watched_bot_game_is_not_offered_to_be_continued(folder):
    folder.play("ann", bots=("best",), end=None)
    against = folder.play("ann", None, bots=(None, "best"), end=None)
    assert [entry.replay for entry in folder.read(library.unfinished, "ann")] == [against]


def test_the_options_of_won_games_are_known(folder):
    def win(name, goal, **how):
        row = f"{goal // 2},{goal // 2},0,0" + "/0,0,0,0" * 3
        folder.play(name, options={"goal": goal, "board": row}, **how)

    win("ann", 64)
    win("ann", 128, moves=0)
    win("ann", 256, bots=("best",))
    win("bob", 512)
    assert folder.read(library.solved, "ann", "2048", "standard", "goal") == {"64"}
    assert folder.read(library.solved, "ann", "2048", "other", "goal") == set()

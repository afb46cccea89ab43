import shutil

import pytest

from tests.support.data_folders import BOARD, daily, finished, header_for, left, move
from ttycade import ranking
from ttycade.config.reading import Config
from ttycade.errors import UserError
from ttycade.replay.playback import load
from ttycade.replay.resuming import Place
from ttycade.runtime.workers import Workers
from ttycade.store.store import open_store


async def test_a_game_is_left_continued_and_ranked_through_real_workers(folder):
    async with open_store(folder.paths, Config(), workers := Workers()) as store:
        first = await store.games.start(*header_for("ann"))
        with pytest.raises(UserError, match="being played"):
            await store.games.resume(first.id, ["ann"])
        move(first.recorder)
        first.close()
        assert (await store.games.latest_unfinished("ann")).replay == first.id
        again = await store.games.resume(first.id, ["ann"])
        assert await store.games.latest_unfinished("ann") is None
        assert again.recorder.simulation.hash() == first.recorder.simulation.hash()
        placing, note = await finished(again)
        assert (placing[:3], note) == ((BOARD, 1, True), "")
    workers.close()
    assert folder.listed() == [first.id]


async def test_the_result_says_why_a_game_is_unranked(store):
    recording = await store.games.start(*header_for("ann"))
    recording.unrank(ranking.HINT)
    await left(recording)
    again = await store.games.resume(recording.id, ["ann"])
    assert again.stakes.unranked == ranking.HINT
    assert await finished(again) == (None, "unranked: a hint was used")


async def test_a_closed_recording_writes_no_more(store):
    recording = await left(await store.games.start(*header_for("ann")))
    before = recording.path.read_bytes()
    move(recording.recorder)
    recording.close()
    assert recording.path.read_bytes() == before


async def test_a_branch_is_a_new_unranked_game_of_whoever_takes_it(store, folder):
    path = folder.paths.replay(folder.play("ann"))
    branch = await store.games.branch(path, Place(5), ranking.TAKEN_OVER, "Bob", "bob")
    assert (branch.recorder.inputs, branch.stakes.unranked) == (6, ranking.TAKEN_OVER)
    await finished(branch)
    assert folder.games_of("bob") == {branch.id}


async def test_a_copy_of_ours_goes_on_ranked_and_any_other_file_does_not(store, tmp_path):
    copy, other = tmp_path / "copy", tmp_path / "other"
    own = await left(await store.games.start(*header_for("ann"), copy))
    shutil.copy(copy, other)
    again = await store.games.resume_file(copy, "ann")
    assert (again.id, again.stakes.unranked) == (own.id, None)
    await finished(again)
    assert copy.read_bytes() == own.path.read_bytes()
    stale = await store.games.resume_file(other, "bob")
    assert stale.id != own.id and stale.stakes.unranked == ranking.FROM_A_FILE
    await left(stale, 3)
    assert len(load(other).times) == len(load(stale.path).times) == 15


async def test_the_daily_goes_on_until_it_ends_and_then_is_refused(store):
    first = await left(await daily(store, "ann"))
    again = await daily(store, "ann")
    assert (again.id, again.stakes.unranked) == (first.id, None)
    await finished(again)
    with pytest.raises(UserError, match="had your one attempt"):
        await daily(store, "ann")


async def test_a_slot_is_current_until_its_game_moves_on(store):
    recording = await store.games.start(*header_for("ann"))
    await store.games.save_slot(recording, "ann", "one")
    (slot,) = await store.games.slots("ann", "2048")
    assert await store.games.slot_is_current(slot)
    await left(recording)
    assert not await store.games.slot_is_current(slot)


async def test_a_download_comes_in_chunks(store, folder):
    replay = folder.play("ann", unranked="why " * 9999)
    chunks = [chunk async for chunk in store.games.download(replay, None)]
    assert len(chunks) == 3 and b"".join(chunks) == folder.paths.replay(replay).read_bytes()

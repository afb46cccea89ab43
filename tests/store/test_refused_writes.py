"""What the disk refuses is kept and written later, and a game that lost moves never counts."""

import errno
import math
import os
import sys

import pytest
import trio

from tests.support.data_folders import Folder, finished, header_for, left, move
from tests.support.programs import ROOT
from ttycade import files, ranking
from ttycade.errors import UserError
from ttycade.store.index import indexer
from ttycade.store.leases import ReplayLease


class Disk:
    """Stands in for `os` where replays are written."""

    full = False

    def __getattr__(self, name):
        return getattr(os, name)

    def write(self, descriptor, data):
        if self.full:
            raise OSError(errno.ENOSPC, "No space left on device")
        return os.write(descriptor, data)


@pytest.fixture
def disk(monkeypatch):
    monkeypatch.setattr(files, "os", disk := Disk())
    return disk


async def fill_during(store, disk, *names):
    disk.full = False
    move((recording := await store.games.start(*header_for(*names))).recorder)
    disk.full = True
    return recording


async def test_a_game_that_ends_on_a_full_disk_is_listed_later(host, folder, disk, autojump_clock):
    recording = await fill_during(host, disk, "ann")
    assert (await finished(recording, 30)).note.startswith("not listed yet")
    with pytest.raises(UserError, match="disk is full"):
        await host.games.resume(recording.id, ["ann"])
    await trio.sleep(3600)
    disk.full = False
    await trio.sleep(indexer.LAST_RETRY_SECONDS + 1)
    assert (await recording.result()).placing.value == recording.recorder.simulation.facts()[0][
        "score"
    ]
    assert folder.listed() == [recording.id]


async def test_a_match_is_rated_once_there_is_room(host, disk, autojump_clock):
    recording = await fill_during(host, disk, "ann", "bob")
    recording.recorder.forfeit(1)
    recording.close()
    assert "could not be written" in await host.games.why_not_stored(recording.id)
    disk.full = False
    assert await host.games.stored(recording.id)
    assert (await host.scores.rating_changes(recording.id))[0].change > 0


async def test_a_game_left_on_a_full_disk_goes_on_whole_and_ranked(host, disk):
    recording = await fill_during(host, disk, "ann")
    move(recording.recorder)
    with pytest.raises(UserError, match="cannot be saved"):
        await host.games.save_slot(recording, "ann", "one")
    await left(recording, 0)
    disk.full = False
    again = await host.games.resume(recording.id, ["ann"])
    assert again.recorder.inputs == 24
    assert (await finished(again)).placing


async def test_the_last_try_is_at_shutdown(folder, disk):
    async with folder.store() as store:
        await finished(recording := await fill_during(store, disk, "ann"))
        disk.full = False
    folder.catch_up()
    assert folder.listed() == [recording.id]


async def test_only_so_many_games_wait_in_memory(host, folder, disk, monkeypatch, autojump_clock):
    monkeypatch.setattr(indexer, "UNWRITTEN_GAMES", 1)
    guests, kept, dropped = [await fill_during(host, disk, n) for n in (None, "ann", "ann")]
    notes = [(await finished(each)).note.partition(":")[0] for each in (guests, kept, dropped)]
    assert notes == ["not listed yet", "not listed yet", "not ranked"]
    disk.full = False
    await trio.sleep(60)
    assert (
        ranking.RECORDS_LOST in (await finished(await host.games.resume(dropped.id, ["ann"]))).note
    )
    assert folder.listed() == [kept.id]


KILLED = """
import os, resource, sys, trio
from pathlib import Path
from tests.support.data_folders import Folder, header_for, move
async def main():
    async with Folder(Path(sys.argv[1])).store() as store:
        recording = await store.games.start(*header_for(*sys.argv[3:]))
        move(recording.recorder)
        print(recording.id, flush=True)
        if sys.argv[2] == "full":
            resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
        move(recording.recorder)
        os.kill(os.getpid(), 9)
trio.run(main)
"""


@pytest.mark.parametrize(
    ("disk_is", "names", "caught_up", "counts"),
    [
        ("full", ["ann"], False, False),
        ("full", ["ann", "bob"], True, False),
        ("free", ["ann"], True, True),
    ],
)
async def test_after_kill_9_a_game_counts_only_if_it_lost_no_moves(
    folder, disk_is, names, caught_up, counts
):
    command = [sys.executable, "-c", KILLED, folder.paths.data, disk_is, *names]
    done = await trio.run_process(command, cwd=ROOT, capture_stdout=True, check=False)
    if caught_up:
        folder.catch_up()
    async with folder.store() as store:
        await finished(await store.games.resume(done.stdout.decode().strip(), names))
        assert bool(folder.listed() or await store.scores.head_to_head("ann")) == counts


async def test_a_backup_knows_which_games_lost_moves(host, folder, disk, tmp_path):
    move((recording := await fill_during(host, disk, "ann")).recorder)
    await host.admin.back_up(tmp_path / "copy")
    disk.full = False
    await left(recording)
    async with Folder(tmp_path / "copy").store() as copy:
        result = await finished(await copy.games.resume(recording.id, ["ann"]))
    assert ranking.RECORDS_LOST in result.note


async def test_a_match_that_the_disk_will_not_let_go_stays_listed(host, folder, monkeypatch):
    match, alone = folder.play("ann", "bob"), folder.play("bob")
    await host.catch_up()

    def open_old_files(path, flags, *mode, real_open=os.open, **where):
        if flags & os.O_CREAT and not os.path.exists(path):
            raise OSError(errno.ENOSPC, "No space left on device")
        return real_open(path, flags, *mode, **where)

    monkeypatch.setattr(os, "open", open_old_files)
    with pytest.raises(UserError, match="disk"):
        await host.games.delete(match, "bob")
    await host.games.delete(alone, "bob")
    assert [each.replay for each in await host.games.page("bob", None, "all", "date", 9)] == [match]


async def test_an_attempt_that_is_only_in_memory_is_not_begun_again(host, disk, monkeypatch):
    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    spec, header = header_for("ann")
    disk.full = True
    with monkeypatch.context() as patch:
        patch.setattr(ReplayLease, "_lock", no_room)
        await left(await host.games.start_once(spec, header, math.inf))
        with pytest.raises(UserError, match="disk is full"):
            await host.games.start_once(spec, header, math.inf)
    disk.full = False
    again = await left(await host.games.start_once(spec, header, math.inf), 0)
    assert again.recorder.inputs == 12

import contextlib
import errno
import shutil
import sqlite3
import subprocess
from pathlib import Path

import pytest
import trio

from tests.support.data_folders import PUBLIC_KEY, Folder, daily, finished, header_for, run, ttycade
from tests.support.programs import ROOT, need
from ttycade.config.reading import Config
from ttycade.errors import UserError
from ttycade.replay import playback
from ttycade.runtime.workers import Workers
from ttycade.store import admin, gateway, library
from ttycade.store.index import indexer, judging, storing
from ttycade.store.paths import Paths
from ttycade.store.store import open_store

RELEASED = ROOT / "tests/released/v1"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("step", "error"),
    [
        ("store", OSError(errno.ENOSPC, "No space left on device")),
        ("summarise", UserError("a worker process was ended from outside")),
        ("load", MemoryError()),
    ],
)
async def test_indexing_is_tried_again_ever_more_rarely(
    folder, monkeypatch, caplog, autojump_clock, step, error
):
    module = storing if step == "store" else judging
    tries, real = [], getattr(module, step)

    def fail_at_first(*arguments):
        tries.append(trio.current_time())
        if len(tries) < 4:
            raise error
        return real(*arguments)

    monkeypatch.setattr(module, step, fail_at_first)
    async with folder.store(hosted=True) as host:
        recording = await host.games.start(*header_for("ann"))
        assert (await finished(recording)).note.startswith("not listed yet")
        assert (await host.status()).pending == 1
        await trio.sleep(1000)
        assert (await host.status())[:3] == (1, 1, 0)
    assert [round(at - tries[0]) for at in tries] == [0, 2, 6, 14]
    assert folder.listed() == [recording.id]
    assert caplog.text.count("is not indexed yet") == 1


async def test_games_that_wait_for_the_database_try_rarely_and_all_follow_the_first(
    folder, monkeypatch, autojump_clock
):
    tries, full, store = [], True, storing.store

    def store_if_room(*arguments):
        tries.append(trio.current_time())
        if full:
            raise OSError(errno.ENOSPC, "No space left on device")
        store(*arguments)

    monkeypatch.setattr(storing, "store", store_if_room)
    async with folder.store(hosted=True) as host:
        for _ in range(10):
            await finished(await host.games.start(*header_for("ann")))
        await trio.sleep(200)
        assert sum(at > 100 for at in tries) < 40  # each for itself would make 100
        full = False
        await trio.sleep(indexer.LAST_RETRY_SECONDS + 1)
        assert len(folder.listed()) == 10


async def test_nobody_waits_behind_another_programs_write_lock(folder, monkeypatch):
    monkeypatch.setattr(indexer, "BUSY_SECONDS", 0.05)
    folder.admin.reserve("ann", [PUBLIC_KEY])
    folder.players.local("bob")
    with contextlib.closing(Workers()) as workers:
        async with open_store(folder.paths, Config(), workers, hosted=True) as host:
            with contextlib.closing(sqlite3.connect(folder.paths.database)) as other:
                other.execute("BEGIN IMMEDIATE")
                host.players.remember("ann", "game", "snake")
                with trio.fail_after(8):  # a write gives up after ten
                    assert (await host.logins.identify("ann", PUBLIC_KEY)).player
                    assert await host.players.local("bob")
                    (await host.games.start(*header_for("ann"))).close()
                    assert await host.scores.leaderboards("ann") == []
    assert folder.players.notes("ann") == {"game": "snake"}


def test_a_folder_that_is_no_arcade_is_not_backed_up(home, tmp_path):
    with pytest.raises(UserError, match=r"no arcade in .*home: check TTYCADE_HOME"):
        run("admin", "backup", tmp_path / "copy")
    assert list(tmp_path.iterdir()) == []


def test_reading_and_backing_up_upgrade_nothing(home, tmp_path):
    before = contents(shutil.copytree(RELEASED, home))
    listing = run("admin", "players")
    run("admin", "backup", tmp_path / "copy")
    assert contents(home) == before
    with contextlib.closing(sqlite3.connect(tmp_path / "copy/arcade.sqlite3")) as sql:
        assert sql.execute("PRAGMA user_version").fetchone() == (1,)
    assert listing and ttycade(tmp_path / "copy", "admin", "players").stdout == listing


@pytest.fixture
def small_disk(home):
    home.mkdir()
    mount = [need("mount"), "-t", "tmpfs", "-o", "size=1m", "tmpfs", home]
    if subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("this user cannot mount a file system")
    yield home
    subprocess.run([need("umount"), "-l", home], check=True)


@pytest.mark.parametrize("upgraded", [False, True])
def test_commands_that_read_work_on_a_really_full_disk(small_disk, tmp_path, upgraded):
    shutil.copytree(RELEASED, small_disk, dirs_exist_ok=True)
    if upgraded:
        run("scores")
    listing = run("admin", "players")
    with pytest.raises(OSError, match="No space"):
        (small_disk / "filler").write_bytes(bytes(1 << 20))
    assert run("admin", "players") == listing
    assert "2048 standard" in run("scores")
    run("admin", "backup", tmp_path / "copy")
    assert ttycade(tmp_path / "copy", "admin", "players").stdout == listing


async def test_a_folder_that_cannot_be_made_names_the_cause_everywhere(home, monkeypatch):
    def read_only(path, *_, **__):
        raise OSError(errno.EROFS, "Read-only file system", str(path))

    monkeypatch.setattr(Path, "mkdir", read_only)
    async with open_store(Paths.under(home), Config(), gateway.InlineWorkers()) as store:
        for call in (
            lambda: store.players.local("ann"),
            lambda: daily(store, "ann"),
            lambda: store.settings.save("ann", {("theme",): "dark"}),
        ):
            with pytest.raises(UserError, match="Read-only file system"):
                await call()
        recording = await store.games.start(*header_for("ann"))
        assert "Read-only file system" in recording.disk_error
        assert "Read-only file system" in (await finished(recording)).note


def test_a_file_past_the_size_limit_counts_against_the_quota(folder, monkeypatch):
    listed, big = folder.play("ann"), folder.record("ann", unranked="why " * 999)
    monkeypatch.setattr(playback, "MAX_FILE_BYTES", 2000)
    assert "past the limit" in folder.catch_up()[0].fault
    sizes = [folder.paths.replay(each).stat().st_size for each in (listed, big)]
    assert folder.read(library.bytes_used, "ann") == sum(sizes)
    assert folder.write(library.evict, "ann", 2000)
    assert [path.stem for path in folder.paths.replays.iterdir()] == [listed]


def outdated(sql):
    return sql.execute("SELECT * FROM outdated").fetchall()


async def test_old_games_get_their_figures_in_the_background_and_keep_their_scores(home):
    with contextlib.closing((folder := Folder(shutil.copytree(RELEASED, home))).database):
        before = folder.report(None, True, 9)
        gone = next(each for each in folder.read(admin.replays_of) if f'"{each}"' in before)
        folder.paths.replay(gone).unlink()
        assert folder.read(outdated)
        async with folder.store() as store:
            await store.catch_up()
            await trio.testing.wait_all_tasks_blocked()
        assert not folder.read(outdated)
        assert folder.report(None, True, 9) == before
        rows = folder.read(lambda sql: sql.execute("SELECT figures FROM details").fetchall())
        assert rows and all('"Score"' in figures for (figures,) in rows)

import contextlib
import fcntl
import os
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.support.data_folders import PUBLIC_KEY, Folder
from tests.support.programs import ROOT
from ttycade.errors import UserError
from ttycade.store import database, players, ssh_keys
from ttycade.store.index import rows
from ttycade.store.records import Player, Slot, StorageError
from ttycade.store.schema import MIGRATIONS

ADDED_STEP = "CREATE TABLE novelties (name TEXT); INSERT INTO novelties SELECT name FROM players"


def add_player(sql, name):
    """On the folder's own connection, which stays open."""
    players.save(sql, Player(name, name, "local", unix_user=name))


def dump(folder):
    with contextlib.closing(sqlite3.connect(folder.paths.database)) as sql:
        return sql.execute("PRAGMA user_version").fetchone()[0], list(sql.iterdump())


def test_an_added_step_runs_once_and_keeps_the_data(folder, monkeypatch):
    replay = folder.play("ann")
    folder.write(add_player, "ann")
    monkeypatch.setattr(database, "MIGRATIONS", (*MIGRATIONS, ADDED_STEP))
    for _ in range(2):
        folder.database.close()
        rows = folder.read(lambda sql: sql.execute("SELECT * FROM novelties").fetchall())
        assert rows == [("ann",)]
    assert folder.listed() == [replay]
    assert dump(folder)[0] == len(MIGRATIONS) + 1


@pytest.mark.parametrize("fault", ["SELECT * FROM nowhere", "UPDATE games SET name = NULL"])
def test_a_failed_step_leaves_what_the_older_version_can_open(folder, monkeypatch, fault):
    replay, before = folder.play("ann"), dump(folder)
    folder.database.close()
    with monkeypatch.context() as patch, pytest.raises(StorageError):
        patch.setattr(
            database, "MIGRATIONS", (*MIGRATIONS, ADDED_STEP, f"DELETE FROM scores; {fault}")
        )
        folder.listed()
    assert dump(folder) == before
    assert folder.listed() == [replay]


def test_a_newer_version_is_refused_even_by_a_process_that_has_it_open(folder):
    folder.play("ann")
    with contextlib.closing(sqlite3.connect(folder.paths.database)) as sql:
        sql.execute("PRAGMA user_version = 99")
    before = dump(folder)
    for _ in range(2):
        with pytest.raises(UserError, match="newer ttycade"):
            folder.write(add_player, "ann")
        folder.database.close()
    assert dump(folder) == before


def test_a_file_that_is_no_database_is_set_aside(folder):
    replay = folder.play("ann")
    folder.database.close()
    folder.paths.database.write_bytes(junk := b"junk" * 999)
    folder.catch_up()
    (aside,) = folder.paths.data.glob("*.damaged-*[!ml]")
    (message,) = folder.database.messages
    assert aside.read_bytes() == junk
    assert aside.name in message and "need a backup" in message
    assert folder.listed() == [replay]


def test_damage_met_in_a_query_loses_nothing_that_can_still_be_read(folder):
    ann = folder.players.create("Ann", "password", "hash")
    replay = folder.play("ann")
    slot = Slot("ann", "2048", "one", replay, 1, 1, 1, 1, 1.0)
    folder.admin.add_key("ann", [PUBLIC_KEY])
    folder.add_slot(slot)
    folder.games.keep(replay, "ann", True)
    folder.damage("scores_by_board")
    assert folder.players.find("ann") == ann and not folder.database.messages
    assert replay in folder.report(None, False, 9)
    assert "as they were" in folder.database.messages[0]
    assert folder.players.find("ann") == ann
    assert folder.read(ssh_keys.keys_of, "ann") == [PUBLIC_KEY]
    assert folder.games.slots("ann", "2048") == [slot]
    assert folder.read(rows.entry, replay).kept


def test_a_new_subjects_table_is_rescued_and_loses_a_removed_player(folder, monkeypatch):
    monkeypatch.setattr(database, "MIGRATIONS", (*MIGRATIONS, "CREATE TABLE visits (account TEXT)"))
    folder.play("ann")
    folder.write(database.Sql.rows, "INSERT INTO visits VALUES ('ann'), ('bob')")
    folder.damage("scores_by_board")
    folder.report(None, False, 9)
    assert "as they were" in folder.database.messages[0]
    folder.admin.remove_player("ann")
    assert folder.read(database.Sql.column, "SELECT * FROM visits") == ["bob"]


def test_garbled_text_counts_as_damage(folder):
    folder.write(add_player, "ann")
    folder.write(lambda sql: sql.execute("UPDATE players SET name = CAST(x'ff' AS TEXT)"))
    assert [player for player, _ in folder.admin.players()] == []
    assert "set aside" in folder.database.messages[0]


def test_a_process_follows_when_another_sets_the_database_aside(folder, home):
    replay = folder.play("ann")
    folder.damage("scores_by_board")
    host = Folder(home)
    host.write(add_player, "ann")
    assert replay in folder.report(None, False, 9)
    host.write(add_player, "bob")
    assert "another program" in host.database.messages[0]
    host.database.close()
    assert [player.name for player in [player for player, _ in folder.admin.players()]] == [
        "ann",
        "bob",
    ]


def test_a_deleted_database_is_rebuilt(folder):
    replay = folder.play("ann")
    for path in folder.paths.data.glob("arcade.sqlite3*"):
        path.unlink()
    folder.catch_up()
    assert folder.listed() == [replay]


def test_a_full_disk_leaves_what_was_there_and_the_game_is_indexed_later(folder):
    first = folder.play("ann")
    big = folder.record("ann", unranked="why " * 9999)
    before = dump(folder)
    folder.read(lambda sql: sql.execute("PRAGMA max_page_count = 1").fetchall())
    assert "full" in folder.catch_up()[0].fault
    assert dump(folder) == before
    folder.database.close()
    folder.catch_up()
    assert folder.games_of("ann") == {first, big}


def test_a_delete_that_fails_keeps_the_file_and_the_score(folder):
    def delete_then_fail(sql):
        rows.discard(sql, replay, "ann")
        raise sqlite3.OperationalError("database or disk is full")

    replay = folder.play("ann")
    with pytest.raises(StorageError):
        folder.write(delete_then_fail)
    assert [summary.fault for summary in folder.catch_up()] == [None]
    assert folder.listed() == [replay]


def test_password_hashes_are_private_even_in_an_open_folder(tmp_path):
    tmp_path.chmod(0o755)
    folder = Folder(tmp_path)
    folder.write(add_player, "ann")
    assert {path.stat().st_mode & 0o777 for path in tmp_path.glob("arcade.*")} == {0o600}
    folder.database.close()


PLAYER = """
import os, sys, tomlkit, tomllib
from pathlib import Path
from tests.support.data_folders import Folder, catalog
from ttycade.config import editing
from ttycade.store import contest_files
home, name, uid = Path(sys.argv[1]), sys.argv[2], int(sys.argv[3])
catalog.games()
if uid:
    os.setgroups([home.stat().st_gid]), os.setgid(uid), os.setuid(uid), os.umask(0o077)
print(flush=True), input()
folder = Folder(home)
folder.players.local(name)
for game in range(8):
    folder.record(name)
    folder.catch_up()
    editing.save(folder.paths.config, name, {("games", "tetris", "das"): game})
folder.rebuild()
print(contest_files.secret_bytes(folder.paths, "a contest"))
"""


def play_at_once(home, **uids):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    processes = [
        subprocess.Popen([sys.executable, "-c", PLAYER, home, name, str(uid)], cwd=ROOT, **pipes)
        for name, uid in uids.items()
    ]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        print(file=process.stdin, flush=True)
    seeds = {process.communicate(timeout=120)[0] for process in processes}
    assert [process.returncode for process in processes] == [0, 0]
    assert len(seeds) == 1
    with contextlib.closing((folder := Folder(home)).database):
        assert [len(folder.listed(account=name)) for name in uids] == [8, 8]
    assert folder.paths.config.read_text().count("das = 7") == 2


def test_two_processes_that_start_in_a_fresh_folder_both_keep_their_scores(home):
    play_at_once(home, ann=0, bob=0)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can become two users")
def test_two_unix_users_share_a_groups_folder():
    umask = os.umask(0o022)
    with tempfile.TemporaryDirectory() as name:  # others cannot reach pytest's own
        os.chown(name, 0, 61000)
        os.chmod(name, 0o2770)
        try:
            play_at_once(Path(name), ann=61001, bob=61002)
        finally:
            os.umask(umask)


def test_no_other_process_can_write_until_a_commit_and_its_checkpoint_are_over(folder, monkeypatch):
    """Or SQLite up to 3.51.2 could corrupt the file. Its own lock is gone during a checkpoint."""
    other, seen = os.open(folder.database.write(lambda sql: sql.paths.data), os.O_RDONLY), []

    def at_each_statement(text):
        try:
            fcntl.flock(other, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            seen.append(text.strip())

    folder.database.write(lambda sql: sql.set_trace_callback(at_each_statement))
    assert seen == ["COMMIT"]
    fcntl.flock(other, fcntl.LOCK_EX)
    monkeypatch.setattr("ttycade.store.database.BUSY_SECONDS", 0.02)
    with pytest.raises(UserError, match="another program has locked it"):
        folder.database.write(lambda sql: None)
    os.close(other)

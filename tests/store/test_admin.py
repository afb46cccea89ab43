import errno
import json
import shutil

import pytest

from tests.support.data_folders import PUBLIC_KEY, Folder, run, ttycade
from ttycade.config import reading
from ttycade.errors import UserError
from ttycade.graphics.text import width
from ttycade.store import admin, contest_files, leases, passwords, ssh_keys
from ttycade.store.index import rows
from ttycade.store.records import Credentials


@pytest.fixture
def folder(folder):
    for name in ("Ann", "Bob"):
        folder.players.create(name, "key")
    return folder


def test_bans_passwords_and_keys(folder, tmp_path):
    (key := tmp_path / "ann.pub").write_text(f"{PUBLIC_KEY} ann@pc\r\n", "utf-16")
    run("admin", "ban", "ANN")
    run("admin", "password", "ann", stdin="new secret\r\n")
    run("admin", "add-key", "ann", key)
    fingerprint = ssh_keys.fingerprint(PUBLIC_KEY)
    assert run("admin", "players").split() == ["Ann", "password", "banned", fingerprint, "Bob"]
    assert passwords.matches("new secret", folder.players.find("ann").password)
    ann, bob, gone = folder.logins.why_unwelcome(map(Credentials, ["ann", "bob", "gone"]))
    assert "banned" in ann and bob is None and "removed" in gone
    run("admin", "unban", "ann")
    run("admin", "remove-key", "ann", fingerprint)
    assert run("admin", "players").split() == ["Ann", "password", "Bob"]


@pytest.mark.parametrize(
    "command",
    ["ban cy", "unban cy", "remove cy", "password cy", "remove-key ann x", "remove-score ../x"],
)
def test_what_is_not_there_is_named(folder, command):
    with pytest.raises(UserError, match=r"no (player|key|replay) '"):
        run("admin", *command.split())


def test_a_removed_score_stays_removed(folder):
    bad, good = folder.play("ann"), folder.play("bob")
    run("admin", "remove-score", bad)
    assert run("admin", "rebuild") == "1 of 1 replays are indexed\n"
    assert folder.listed() == [good]
    assert (folder.paths.removed / f"{bad}.replay").exists()


def test_rebuild_names_what_it_leaves_out(folder):
    folder.paths.replay(replay := folder.play("ann")).write_bytes(b"junk")
    assert f"{replay}: left out, it is not a ttycade replay" in run("admin", "rebuild")


def test_removing_a_player_leaves_others_their_games_and_the_next_owner_nothing(folder):
    own, shared, his = folder.play("Ann"), folder.play("Ann", "Bob"), folder.play("Bob")
    waiting = folder.record("Ann")
    path = folder.paths.replay(waiting)
    path.write_bytes(path.read_bytes().replace(b"game\xa42048", b"game\xa4pong"))
    folder.admin.add_key("ann", [PUBLIC_KEY])
    folder.games.keep(shared, "bob", True)
    folder.paths.config.write_text("[players.Ann]\nbell = true\n[players.bob]\nbell = true\n")
    run("admin", "remove", "ann")
    folder.players.create("ann", "key")
    for _ in ("before a rebuild", "after"):
        assert (folder.games_of("ann"), folder.games_of("bob")) == (set(), {shared, his})
        assert folder.listed() == [his]
        assert run("admin", "rebuild") == "2 of 2 replays are indexed\n"
    assert folder.read(rows.entry, shared).kept
    assert folder.read(ssh_keys.keys_of, "ann") == []
    assert list(reading.load(folder.paths.config).players) == ["bob"]
    assert {path.stem for path in folder.paths.removed.iterdir()} == {own, waiting}


def test_a_player_is_not_removed_from_under_a_game(folder, monkeypatch):
    monkeypatch.setattr(admin, "LEAVING_SECONDS", 0)
    lease = leases.ReplayLease(folder.paths, folder.record("ann"))
    with pytest.raises(UserError, match="still playing"):
        run("admin", "remove", "ann")
    assert folder.players.find("ann").banned
    lease.release()
    run("admin", "remove", "ann")
    assert (folder.players.find("ann"), folder.catch_up(), folder.listed()) == (None, [], [])


def test_a_backup_works_as_a_home(folder, tmp_path):
    folder.record("ann")
    playing = leases.ReplayLease(folder.paths, folder.record("bob", end=None))
    folder.paths.config.write_text("bell = true\n")
    seed = contest_files.secret_bytes(folder.paths, "a contest")
    run("admin", "backup", tmp_path / "copy")
    playing.release()
    assert ttycade(tmp_path / "copy", "scores", "--json").stdout == run("scores", "--json")
    copy = Folder(tmp_path / "copy")
    assert [player for player, _ in copy.admin.players()] == [
        player for player, _ in folder.admin.players()
    ]
    assert copy.games.latest_unfinished("bob").replay == playing.id
    assert contest_files.secret_bytes(copy.paths, "a contest") == seed
    assert copy.paths.config.read_text() == "bell = true\n"
    copy.database.close()
    with pytest.raises(UserError, match="not an empty folder"):
        run("admin", "backup", tmp_path / "copy")


def test_a_failed_backup_leaves_nothing_to_mistake_for_one(folder, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    folder.play("ann")
    monkeypatch.setattr(shutil, "copy2", full)
    with pytest.raises(UserError, match="No space"):
        run("admin", "backup", tmp_path / "copy")
    assert [path.name for path in tmp_path.iterdir()] == ["home"]


def test_scores(folder):
    assert (run("scores"), run("scores", "--json")) == ("No scores yet.\n", "[]\n")
    names = ["李雷", "👩‍👩‍👧‍👦", "🇯🇵 Zoë", "ann"]
    replays = [folder.record(name, moves=60 - 12 * n) for n, name in enumerate(names)]
    rows = [row for row in json.loads(run("scores", "2048", "--json")) if row["ranking"] == "score"]
    assert [(r["name"], r["replay"]) for r in rows] == list(zip(names, replays, strict=True))
    assert rows[0]["average"] == sum(row["score"] for row in rows) / 4
    assert (rows[0]["game"], rows[0]["mode"]) == ("2048", "standard")
    assert len({width(line) for line in run("scores").splitlines() if line[:1] == " "}) == 1
    assert run("scores", "snake") == "No scores yet.\n"


def test_scores_are_whole_the_first_time_after_damage(folder, home):
    replay = folder.play("ann")
    folder.damage("scores_by_board")
    result = ttycade(home, "scores")
    assert result.returncode == 0 and replay in result.stdout
    assert "set aside" in result.stderr


def test_a_failure_is_one_line(folder, home):
    result = ttycade(home, "admin", "add-key", "ann", home / "missing.pub")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "missing.pub" in result.stderr

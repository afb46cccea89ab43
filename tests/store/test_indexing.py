import errno
import shutil
from pathlib import Path

import msgpack
import pytest

from tests.support.data_folders import BOARD
from ttycade import ranking
from ttycade.ranking import Leaderboard
from ttycade.store import headers, leases
from ttycade.store.index import rows
from ttycade.store.records import InUseError


def rewrite_header(path, **changes):
    fields, size = headers.read(path)
    path.write_bytes(msgpack.packb(fields | changes) + path.read_bytes()[size:])


def test_a_finished_game_is_on_both_boards_of_2048(folder):
    replay = folder.play("Ann", moves=30)
    (by_score,) = folder.scores.standings(BOARD, None, 9).scores
    (by_moves,) = folder.scores.standings(BOARD._replace(ranking="moves"), "ann", 9).scores
    assert (by_score.replay, by_score.name) == (replay, "Ann")
    assert by_score.value == by_score.score == by_moves.score > 30
    assert 20 < by_moves.value <= 30


def hinted(recorder):
    recorder.mark("unranked", "a hint was used")
    recorder.stop()


@pytest.mark.parametrize(
    ("names", "how", "reason"),
    [
        (["ann"], {"unranked": "the seed was chosen"}, "seed"),
        (["ann"], {"options": {"undo": "on"}}, "undo"),
        (["ann"], {"options": {"size": 7}}, "size"),
        (["ann"], {"options": {"board": "2,2,0,0/0,0,0,0/0,0,0,0/0,0,0,4"}}, "board"),
        (["ann"], {"game": "tetris", "options": {"queue": "III"}}, "queue"),
        (["ann"], {"game": "tetris", "options": {"mode": "sprint"}}, "goal was not reached"),
        (["ann"], {"bots": ("best",)}, "bot"),
        (["ann"], {"end": hinted}, "hint"),
        (["ann", "bob"], {}, "two-player"),
        ([None], {}, "guests"),
    ],
)
def test_why_a_game_is_unranked(folder, names, how, reason):
    replay = folder.play(*names, **how)
    assert reason in folder.read(rows.entry, replay).unranked
    assert folder.scores.leaderboards() == []


@pytest.mark.parametrize(
    ("game", "options", "board"),
    [
        ("tetris", {"level": 9, "das": 50}, ("tetris", "marathon", "", "score")),
        ("snake", {"difficulty": "hard"}, ("snake", "solo", "hard", "score")),
    ],
)
def test_options_that_are_ranked(folder, game, options, board):
    folder.play("ann", game=game, options=options)
    assert folder.scores.leaderboards() == [Leaderboard(*board)]


def test_a_game_is_listed_only_once_it_is_over(folder):
    left = folder.play("ann", end=None)
    folder.play("ann", end=lambda recorder: recorder.mark("quit", ranking.RESTARTED))
    assert folder.listed() == []
    assert folder.games.latest_unfinished("ann").replay == left


@pytest.mark.parametrize(
    "tamper",
    [
        lambda path: rewrite_header(path, seed=2),
        lambda path: rewrite_header(path, options={"mode": "newer"}),
        lambda path: rewrite_header(path, seed="newer"),
        lambda path: path.write_bytes(path.read_bytes().replace(b"\x93\1\0\2", b"\x93\1\0\4")),
        lambda path: path.write_bytes(path.read_bytes() + b"\x93\1\0\2"),
        lambda path: path.write_bytes(b"newer"),
        lambda path: path.write_bytes(b""),
        Path.unlink,
    ],
    ids=["seed", "mode", "header", "inputs", "appended", "junk", "empty", "gone"],
)
def test_a_file_with_a_lasting_fault_is_never_listed(folder, tamper):
    bad, good = folder.record("ann", moves=30), folder.play("bob")
    tamper(folder.paths.replay(bad))
    summary = folder.rebuild()[bad]
    assert summary.fault and not summary.retry
    assert folder.listed() == [good]
    assert leases.pending(folder.paths) == []


@pytest.mark.parametrize("change", [{"game": "pong"}, {"version": 99}, {"rules": 99}])
def test_a_replay_that_needs_what_is_not_installed_waits(folder, change):
    path = folder.paths.replay(replay := folder.play("ann"))
    original = path.read_bytes()
    rewrite_header(path, **change)
    assert folder.rebuild()[replay].retry
    assert folder.listed() == leases.pending(folder.paths) == [replay]
    path.write_bytes(original)
    folder.catch_up()
    assert (folder.listed(), leases.pending(folder.paths)) == ([replay], [])


def test_a_file_that_cannot_be_read_for_now_keeps_its_score(folder, monkeypatch):
    def denied(*_):
        raise OSError(errno.EACCES, "Permission denied")

    replay = folder.play("ann")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", denied)
        assert folder.rebuild()[replay].retry
    assert folder.listed() == [replay]


def test_a_copy_is_not_listed_twice(folder):
    replay = folder.play("ann")
    for name in ("copy", "Not an id"):
        shutil.copy(folder.paths.replay(replay), folder.paths.replay(name))
    assert "its own name" in folder.rebuild()["copy"].fault
    assert folder.listed() == [replay]
    assert list(folder.paths.pending.iterdir()) == []


def test_a_torn_file_can_be_continued(folder):
    path = folder.paths.replay(replay := folder.record("ann", end=None))
    path.write_bytes(path.read_bytes()[:-2] + bytes(99))
    folder.catch_up()
    assert folder.read(rows.entry, replay).status == "unfinished"


def test_a_game_in_play_is_left_alone(folder):
    lease = leases.ReplayLease(folder.paths, replay := folder.record("ann"))
    assert folder.catch_up() == []
    with pytest.raises(InUseError):
        folder.games.delete(replay, "ann")
    lease.release()
    folder.catch_up()
    assert folder.listed() == [replay]


def test_control_characters_in_a_file_never_reach_the_index(folder):
    replay = folder.play("a\x1b[2J")
    assert folder.read(rows.entry, replay).name == "a?[2J"

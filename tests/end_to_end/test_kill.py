import subprocess

import pytest

import ttycade
from tests.benchmarks import kill_rounds
from tests.support.programs import TTYCADE
from ttycade.replay.codec import encode_header
from ttycade.replay.playback import load


def test_kill_9_in_play_and_in_each_kind_of_saving_loses_nothing(home, monkeypatch):
    play_and_kill, shown, kept = kill_rounds._play_and_kill, [], []

    def watched(*arguments):
        moves, screen = play_and_kill(*arguments)
        latest = max(home.glob("**/replays/*.replay"), key=lambda path: path.stat().st_mtime_ns)
        shown.append(moves)
        kept.append(ttycade.read_replay(latest).result()["seats"][0]["moves"])
        return moves, screen

    monkeypatch.setattr(kill_rounds, "_play_and_kill", watched)
    kill_rounds.run(home, len(kill_rounds.LAST_KEYS))
    assert any(shown) and all(on_disk >= seen for on_disk, seen in zip(kept, shown, strict=True))
    subprocess.run([*TTYCADE, "verify", *home.glob("**/replays")], check=True)


def test_the_rounds_notice_lost_moves(home, monkeypatch):
    play_and_kill = kill_rounds._play_and_kill

    def losing_the_moves(*arguments):
        moves, screen = play_and_kill(*arguments)
        [path] = home.glob("**/replays/*.replay")
        path.write_bytes(encode_header(load(path).header))
        return max(1, moves), screen  # a busy machine may be killed before it shows one

    monkeypatch.setattr(kill_rounds, "_play_and_kill", losing_the_moves)
    with pytest.raises(AssertionError, match="moves were shown, 0 kept"):
        kill_rounds.run(home, 1)

import subprocess

import pytest

from tests.benchmarks import kill_rounds
from tests.support.programs import TTYCADE
from tests.support.real_pty import Pty
from ttycade.replay.codec import encode_header
from ttycade.replay.playback import load


def test_kill_9_in_play_and_in_each_kind_of_saving_loses_nothing(home):
    counts = kill_rounds.run(home, len(kill_rounds.ROUNDS))
    assert counts["contests settled, all listed"] and counts["team matches, all listed"]
    replays = [path for path in home.glob("replays/*.replay") if path.stat().st_size]
    subprocess.run([*TTYCADE, "verify", *replays], check=True)


def test_the_rounds_notice_lost_moves(home, monkeypatch):
    kill = Pty.kill

    def losing_the_moves(terminal):
        kill(terminal)
        [path] = home.glob("**/replays/*.replay")
        path.write_bytes(encode_header(load(path).header))

    monkeypatch.setattr(Pty, "kill", losing_the_moves)
    with pytest.raises(AssertionError, match=r"moves: \d+ shown, 0 kept"):
        kill_rounds.run(home, 1)

import json
import re
import subprocess

from tests.support.programs import TTYCADE
from tests.support.real_pty import Pty

MOVES = ("left", "down", "right", "up")


def choose(pty, label):
    pty.expect(re.escape(label))
    while (marked := pty.expect(r"▸ (\w+(?: \w+)*)")[1]) != label:
        pty.send("down")
        pty.expect(rf"▸ (?!{marked}(?! ?\w))\w")
    pty.send("enter")


def test_register_play_save_leave_resume_finish_and_find_the_score(home):
    with Pty(TTYCADE, home) as pty:
        choose(pty, "Player")
        choose(pty, "Register")
        pty.send("Zoë", "enter", "hunter2", "enter", "hunter2", "enter")
        pty.expect("Hello, Zoë")
        choose(pty, "2048")
        pty.expect("Today's daily")
        pty.send("enter", *MOVES * 5, "i", "enter", "first", "enter")
        pty.expect("Saved to first")
        pty.send("q")
        pty.expect("Continue")
        choose(pty, "Quit")
        assert pty.wait() == 0
    with Pty(TTYCADE, home) as pty:
        choose(pty, "Player")
        choose(pty, "Switch player")
        pty.send("zoë", "enter", "hunter2", "enter")
        pty.expect("Continue")
        choose(pty, "2048")
        choose(pty, "Load a slot")
        score = pty.expect(r"first +score (\d+) +moves")[1]
        pty.send("escape")
        pty.expect(r"\A(?s:(?!.*first))")
        choose(pty, "Continue")
        pty.expect("Best")
        pty.send("p")
        pty.expect("Paused")
        choose(pty, "End game")
        pty.expect(rf"(?s)Score +{score}\b.*NEW RECORD")
        pty.drain(0.6)  # the results are deaf at first
        pty.send("n")
        pty.expect("Today's daily")
        pty.send("escape")
        pty.expect("Statistics")
        choose(pty, "Leaderboards")
        pty.expect("Leader +Best")
        pty.send("enter")
        pty.expect(rf"1 Zoë +{score} ")
        pty.send("ctrl+c")
        assert pty.wait() is not None
    listed = subprocess.check_output([*TTYCADE, "scores", "--json"])
    assert int(score) > 0 and "Zoë" in json.dumps(json.loads(listed), ensure_ascii=False)

"""Games that are not installed, on a real pty: from a file, in a program and as a command."""

import json
import os
import signal
import sys
from dataclasses import replace

import pytest

import ttycade
from tests.support.playing import assert_restored, started
from tests.support.real_pty import Pty
from ttycade.engine import catalog

GAME = """
import ttycade

class Counter(ttycade.Board):
    def apply(self, now_ms, action, edge):
        self.score += 1
        self.over = self.score == 3

    def facts(self):
        return {"score": self.score}

SPEC = ttycade.GameSpec(
    id="count", title="Count", timed=False, actions={"add": "add"}, keys={"add": "a", "hint": "h"},
    create=lambda setup: ttycade.SideBySide([Counter()]), size=lambda board: (60, 20),
    draw=lambda board, canvas, view: canvas.text(0, 0, f"Score {board.score}"),
    bot=lambda game, seat, level, now_ms, generator: [(50, "add")],
)
"""
PROGRAM = """
import json, sys, trio

async def main():
    with trio.move_on_after(float(sys.argv[1])):
        result = await ttycade.play(SPEC, record=sys.argv[2])
        print("result", json.dumps([result["over"], result["seats"]]))
    print("back again")

trio.run(main)
"""


def script(tmp_path, ending=""):
    (path := tmp_path / "count.py").write_text(GAME + ending)
    return path


def test_a_game_file_is_played_watched_and_keeps_only_its_record(tmp_path, home):
    game, record = script(tmp_path), tmp_path / "count.replay"
    with started(home, "play", game, "--bot", "best", "--record", record) as terminal:
        terminal.expect(r"(?s)Score +3.*Play again")
        terminal.send("ctrl+c")
        assert terminal.wait() == 0
        assert_restored(terminal)
    with started(home, "replay", record, "--game", game) as terminal:
        terminal.send("end")
        terminal.expect("Score 3")
        terminal.send("home", ".")
        terminal.expect("Score 1")
    assert not home.exists()


def test_a_game_file_offers_no_slot_that_it_could_not_keep(tmp_path, home):
    with started(home, "play", script(tmp_path)) as terminal:
        terminal.expect("Score 0")
        terminal.send("p")
        terminal.expect("End game")
        assert "slot" not in terminal.text()


def test_play_returns_the_result_to_a_trio_program(tmp_path, home):
    record = tmp_path / "count.replay"
    with Pty([sys.executable, script(tmp_path, PROGRAM), 60, record], home) as terminal:
        terminal.expect("Score 0")
        terminal.send("a", "h")
        terminal.expect("Hint: add")
        terminal.send("p")
        terminal.expect("Help")
        assert "Restart" not in terminal.text()
        terminal.send("p", "a", "a")
        assert terminal.wait() == 0
        assert f"result {json.dumps([True, [{'score': 3}]])}" in terminal.text()
        assert_restored(terminal)
    assert record.exists() and not home.exists()


@pytest.mark.parametrize("signalled", [False, True])
def test_play_gives_the_terminal_back_when_cancelled_or_signalled(tmp_path, home, signalled):
    arguments = script(tmp_path, PROGRAM), 60 if signalled else 2, tmp_path / "count.replay"
    with Pty([sys.executable, *arguments], home) as terminal:
        if signalled:
            terminal.expect("Score 0")
            os.kill(terminal.pid, signal.SIGTERM)
        assert terminal.wait() == (-signal.SIGTERM if signalled else 0)
        assert ("back again" in terminal.text()) != signalled
        assert_restored(terminal)


def test_a_game_is_a_command_of_its_own_with_scores(tmp_path, home):
    command = sys.executable, script(tmp_path, "raise SystemExit(ttycade.main(SPEC))")
    with Pty(command, home) as terminal:
        terminal.expect("WELCOME to count")
        terminal.send("enter", "enter")
        terminal.expect("Score 0")
        terminal.send("a", "a", "a")
        terminal.expect("NEW RECORD")
        terminal.send("ctrl+c")
        assert terminal.wait() == 0
        assert b"Watch it again with: count replay" in terminal.output


def test_play_gives_bots_the_seats_beyond_the_keyboard(home):
    program = "import functools, trio, ttycade\n"
    program += "trio.run(functools.partial(ttycade.play, 'snake', players=3))"
    with Pty([sys.executable, "-c", program], home) as terminal:
        terminal.expect("Bot 3")
        terminal.send("ctrl+c")
        assert terminal.wait() == 0


async def test_play_refuses_seats_that_nobody_can_take():
    without_a_bot = replace(catalog.find("snake"), bot=None)
    with pytest.raises(ValueError, match="no bot to take the other seats"):
        await ttycade.play(without_a_bot, players=3)

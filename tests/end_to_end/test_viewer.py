import re

from tests.support.playing import PAIR, actions, started, stored
from tests.support.recordings import record
from ttycade.replay.playback import load

MOVES = [(100_000, 0, "left"), (200_000, 0, "down"), (300_000, 0, "right")]


def slow_game(folder):
    data = record("2048", MOVES, until_ms=600_000, board=PAIR.partition("=")[2])
    (folder / "slow.replay").write_bytes(data)
    return folder / "slow.replay"


def test_pause_speed_seek_and_step(home, tmp_path):
    with started(home, "replay", slow_game(tmp_path), size=(80, 26)) as viewer:
        for keys, shown in (
            ((), r" 1x +0:\d\d/10:00"),
            (("down",) * 3, r" 0\.25x "),
            (("up",) * 7, r" 16x +(?!0:0)\d:\d\d/"),
            (("space", "4"), r"Moves +2\b.* Paused +4:00/"),
            (("right", "right", "left"), "Paused +4:05/"),
            ((".",), r"Moves +3\b.* 5:00/10:00.* right"),
            ((",", ","), r"Score +16\b.*Moves +1\b.* 1:40/"),
            (("home",), r"Score +0\b.* 0:00/"),
            (("end",), "End +10:00/10:00"),
            (("space",), r" 16x +0:\d\d/"),
        ):
            viewer.send(*keys)
            viewer.expect(f"(?s){shown}")
        viewer.send("q")
        assert viewer.wait() == 0
    assert stored(home) == []


def test_taking_over_makes_a_new_unranked_replay(home, tmp_path):
    original = (path := slow_game(tmp_path)).read_bytes()
    with started(home, "replay", path) as terminal:
        terminal.send("space", "2", "t")
        terminal.expect(r"hint +\?")
        terminal.send("up", "q")
        assert terminal.wait() == 0
    (branch,) = stored(home)
    assert actions(branch) == ["left", "up"]
    assert load(branch).times[1] >= 120_000
    assert "taken over" in load(branch).unranked()
    assert path.read_bytes() == original


def test_racing_a_ghost(home, tmp_path):
    original = (path := slow_game(tmp_path)).read_bytes()
    with started(home, "play", "2048", "--race", path) as terminal:
        terminal.expect("dead heat")
        terminal.send("left")
        terminal.expect("16 ahead")
        terminal.send("q")
        assert terminal.wait() == 0
    race = load(*stored(home))
    assert race.header.setup == load(path).header.setup
    assert "race" in race.unranked()
    assert path.read_bytes() == original


def test_a_finished_game_is_watched_by_the_id_that_it_prints(home):
    with started(
        home, "play", "2048", "--mode", "classic", "--set", PAIR, "--set", "goal=16"
    ) as game:
        game.send("left")
        game.expect(r"Play again\?")
        game.until(lambda: game.send("n") or b"Watch it again" in game.output)
        assert game.wait() == 0
        replay_id = re.search(rb"ttycade replay (\S+)", game.output)[1].decode()
    with started(home, "replay", replay_id) as viewer:
        viewer.expect(r"(?s)Score +16\b.* End ")

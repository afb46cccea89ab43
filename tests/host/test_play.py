"""Playing through the host, with the OpenSSH client."""

import json
import re

import pytest

from tests.support.hosting import RANKED, Relay, choose, finish_a_game, press_until, until
from tests.support.real_pty import KITTY
from ttycade.replay.playback import load

SCORED = r"Score +([1-9]\d*)"


def last_replay(host, state, name):
    replay = host.logged(rf"game (\S+) {state} by \['{name}'")[1]
    return host.home / "replays" / f"{replay}.replay"


def test_play_then_scores_then_download_then_verify(host, tmp_path):
    with host.terminal("fay", "play tetris --mode ultra") as terminal:
        press_until(terminal, "space", r"Play again\?")
        terminal.expect(RANKED)
        terminal.until(lambda: terminal.send("n") or terminal.wait(0.1) is not None)
        assert terminal.wait() == 0
    (row,) = host.scores("fay")
    assert (row["game"], row["mode"]) == ("tetris", "ultra")
    assert row["replay"] in host.run("fay", "scores tetris").stdout.decode()
    done = host.run("guest", f"replay {row['replay']}", keys=[])
    (tmp_path / "game.replay").write_bytes(done.stdout)
    result = json.loads(host.ttycade("inspect", tmp_path / "game.replay", "--json"))
    assert (result["status"], result["seats"][0]["score"]) == ("finished", row["score"])
    assert host.log.count(f"game {row['replay']}") == 1
    done = host.run("fay", f"replay {row['replay']}", flags=["-tt"])
    assert done.returncode == 1 and b"leave out -t" in done.stderr


def test_an_unfinished_ranked_replay_is_hidden(host):
    with host.terminal("gus", "play 2048") as terminal:
        terminal.expect("Score")
        (replay,) = (p.stem for p in host.home.glob("replays/*") if "gus" in load(p).header.names)
        live = host.run("gus", f"replay {replay}")
        terminal.send("left", "down", "ctrl+c")
        assert terminal.wait() == 0
    saved = host.run("gus", f"replay {replay}")
    for done, why in ((live, b"hidden until it ends"), (saved, b"is still open")):
        assert (done.returncode, done.stdout) == (1, b"") and why in done.stderr


def test_a_daily_replay_cannot_be_downloaded_until_the_close(host):
    command = f"replay {finish_a_game(host, 'hal', '--daily')['replay']}"
    for done in (host.run("ida", command), host.run("guest", command, keys=[])):
        assert (done.returncode, done.stdout) == (
            1,
            b"",
        ) and b"finish your own attempt" in done.stderr
    finish_a_game(host, "ida", "--daily")
    done = host.run("ida", command)
    assert (done.returncode, done.stdout) == (1, b"") and b"can only be watched" in done.stderr


def test_split_screen_with_two_keys_held(host):
    with host.terminal(
        "jo", "play tetris --players 2", replies=KITTY, env={"TERM": "xterm"}
    ) as terminal:
        terminal.until(lambda: b"\x1b[>31u" in terminal.output)
        terminal.send("\x1b[97;1:1u", "\x1b[1;1:1C")
        terminal.expect(r"(?m)^[^│\n]*│::")  # a ghost piece at each outer wall
        terminal.expect(r"(?m)::│[^│\n]*$")
        terminal.send("\x1b[97;1:3u", "\x1b[1;1:3C", "\x1b[99;5u")
        assert terminal.wait() == 0
        assert b"\x1b[<u" in terminal.output
    rows = json.loads(host.ttycade("inspect", last_replay(host, "saved", "jo"), "--json"))["inputs"]
    held = [(0, "left"), (1, "right")]
    assert [tuple(row[1:]) for row in rows] == [
        (*key, edge)
        for edge in ("press", "release")
        for key in held
        for _ in range(2 if edge == "press" else 1)  # held through the countdown, and so charged
    ]


def test_a_remote_match_with_a_watcher_a_drop_and_a_return(start_host):
    host = start_host()
    with (
        host.terminal("alice") as alice,
        host.terminal("bob", env={"TERM": "vt100"}) as bob,
        host.terminal("carol", size=(120, 40)) as carol,
    ):
        bob.expect("Lobby")
        assert bob.output.isascii()
        choose(alice, "Lobby")
        choose(alice, "Open a room")
        alice.expect("Its name")
        alice.send("den", "enter", "enter")
        alice.expect("Room den")
        alice.send("i")
        choose(alice, "bob")
        bob.expect("alice invites you")
        bob.send("down", "down", "down", "enter", "enter", "enter")
        for player in (alice, bob):
            player.expect("2 +bob")
            player.send("enter")
        score = press_until(bob, "space", SCORED)[1]
        choose(carol, "Lobby")
        choose(carol, "alice")
        carol.expect("watching")
        assert int(carol.expect(SCORED)[1]) >= int(score)
        bob.kill()
        alice.expect("bob has lost the connection: forfeit in")
        with host.terminal("bob") as bob:
            press_until(bob, "space", "alice wins!")
        alice.expect("alice wins!")
        carol.expect("alice wins")
    (replay,) = host.home.glob("replays/*")
    assert load(replay).header.names == ("alice", "bob")
    host.ttycade("verify", replay)


@pytest.mark.parametrize("name", ["killed", "silent"])
def test_a_solo_game_survives_its_connection(host, name):
    with (
        Relay(host) as relay,
        host.terminal(name, "play tetris", port=relay.port) as first,
        host.terminal(f"fan-{name}") as watcher,
    ):
        score = int(press_until(first, "space", SCORED)[1])
        choose(watcher, "Lobby")
        choose(watcher, name)
        watcher.expect("watching")
        if name == "killed":
            first.kill()
            watcher.expect("The player has left")
        else:
            relay.die()
            watcher.expect("Paused")
        with host.terminal(name) as second:
            choose(second, "Continue")
            assert int(second.expect(SCORED)[1]) >= score


def test_seek_take_over_and_race(start_host):
    host = start_host()
    row = finish_a_game(host, "alice")
    original = host.home / "replays" / f"{row['replay']}.replay"
    recorded = original.read_bytes()
    with host.terminal("bob") as bob:
        choose(bob, "Leaderboards")
        bob.expect("Leader +Best")
        bob.send("enter")
        bob.expect("1 alice")
        bob.send("enter", "end")
        bob.expect(rf"Score\s+{row['score']}\b")
        bob.send("home", "space", *"," * 20)
        bob.expect(r"Score\s+0\b")
        bob.send("t", "left", "down", "p")
        choose(bob, "End game")
        bob.expect("Unranked: it was taken over")
        press_until(bob, "n", "Today's daily")
        bob.send("escape")
        choose(bob, "Leaderboards")
        bob.expect("Leader +Best")
        bob.send("enter")
        bob.expect("1 alice")
        bob.send("r")
        bob.expect("(?i)ahead|behind|level|even")
        bob.send("left", "down", "p")
        choose(bob, "End game")
        bob.expect("Unranked: it was a race")
    seeds = [load(path).header.setup.seed for path in host.home.glob("replays/*")]
    assert len(seeds) == 3 and len(set(seeds)) == 1
    assert original.read_bytes() == recorded and not host.scores("bob")
    assert until(lambda: len(re.findall(r"game \S+ finished", host.log)) == 3)


def test_no_filler_packets_are_sent(host):
    log = host.run("guest", "scores", keys=[], flags=["-vvv"]).stderr.decode()
    kinds = re.findall(r"receive packet: type (\d+)", log)
    assert "91" in kinds and "2" not in kinds  # the session's opening, and SSH_MSG_IGNORE


def test_resume_by_id_and_only_ones_own(host):
    with host.terminal("rue", "play tetris") as terminal:
        score = int(press_until(terminal, "space", SCORED)[1])
    command = f"resume {last_replay(host, 'saved', 'rue').stem}"
    with host.terminal("sal", command) as terminal:
        terminal.until(lambda: b"Lobby" in terminal.output or terminal.wait(0.01))
        assert b"Score" not in terminal.output
    with host.terminal("rue", command) as terminal:
        assert int(terminal.expect(SCORED)[1]) >= score


def test_a_room_by_name(host):
    with host.terminal("tom", "room back room") as tom:
        tom.expect("back room")
        with host.terminal("una", "room 'back room'") as una:
            una.expect("tom")
            tom.expect("una")
            assert [row["room"] for row in host.sessions()].count("back room") == 2


def test_six_seats_a_bots_speed_and_each_players_best(host):
    with host.terminal("vi", "play tetris --players 6 --bot-speed 0.5") as terminal:
        terminal.expect("Score")
    header = load(last_replay(host, "saved", "vi")).header
    assert list(header.bots[1:]) == ["best@0.5"] * 5
    for _ in range(2):
        finish_a_game(host, "vi")
    for flag, count in (("--best", 1), ("", 2)):
        rows = json.loads(host.run("vi", f"scores --json {flag}").stdout)
        assert [(row["name"], row["ranking"]) for row in rows].count(("vi", "score")) == count

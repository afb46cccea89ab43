"""An evening with friends, on real terminals: at one keyboard, and over real ssh."""

import re

from tests.support.delay_proxy import DelayProxy
from tests.support.hosting import Host, choose, press_until, select_row
from tests.support.joining import ANSWERS, joined
from tests.support.playing import assert_restored, started, stored
from tests.support.recordings import play
from ttycade.replay.playback import load


def answer(terminal, key, then):
    """The results wait for a press that is not part of the game's last flurry."""
    terminal.drain(1)
    terminal.send(key)
    terminal.expect(then)


def test_a_split_screen_series(home):
    with started(home, "play", "tetris", "--players", "2", showing="Player 2") as terminal:
        press_until(terminal, "enter", "Play again")
        terminal.expect("1 - 0 Player 2")
        answer(terminal, "y", r"Ready\?")
        terminal.send("tab")
        select_row(terminal, "Series")
        terminal.send("left", "left", "escape")
        terminal.expect("first to 1")
        terminal.send("a")
        terminal.expect(r"Ready +Ready\?")
        assert len(stored(home)) == 1
        terminal.send("left")
        press_until(terminal, "space", "2 wins the series")
        terminal.drain(1)
        terminal.send("n")
        assert terminal.wait() == 0
        assert_restored(terminal)
    assert sorted(play(load(path)).outcome.winner for path in stored(home)) == [0, 1]


def entered(terminal):
    terminal.expect("Room den")
    return terminal


def test_a_room_of_four_with_one_slow_and_one_dropping(tmp_path):
    def enter(name, **how):
        return entered(host.terminal(name, "room den", replies=ANSWERS, **how))

    with (
        Host(tmp_path) as host,
        DelayProxy(host.port, 150) as slow_link,
        enter("alice") as alice,
        entered(joined(host, "bob", "room", "den")) as bob,
        enter("slow", port=slow_link.port) as slow,
        enter("dave") as dave,
    ):
        slow.send("tab", "привет", "enter")
        for terminal in (alice, bob, slow, dave):
            terminal.expect("slow: привет")
            terminal.send("enter")
        press_until(dave, "space", r"Score +[1-9]")
        dave.kill()
        # Nobody waits for dave: alice plays on, all the way to the top of her well.
        (path,) = stored(host.home)
        while not play(load(path)).game.panes()[0].over:
            alice.send("space")
            alice.drain(0.03)
        with host.terminal("dave") as dave:
            while not play(load(path)).game.panes()[3].over:
                dave.send("space")
                dave.drain(0.03)
            press_until(slow, "space", "bob wins")
            for terminal in (alice, bob, dave):
                terminal.expect("bob wins")
            answer(alice, "n", "Room den")
            assert re.search(r"2 +bob +● ○ ○ +1 +1", alice.text())
            alice.send("m")
            choose(alice, "Standings")
            alice.expect(r"dave +0 +0 +1")
    assert load(path).header.names == ("alice", "bob", "slow", "dave")
    assert play(load(path)).places() == (4, 1, 2, 3)
    assert "Traceback" not in host.log


def test_a_second_player_signs_in_through_join_and_a_ban_takes_their_seat(tmp_path):
    with Host(tmp_path) as host:
        host.run("sam", "scores")
        host.ttycade("admin", "password", "sam", typed="sesame-77\nsesame-77\n")
        with entered(joined(host, "ann", "room", "den")) as ann:
            ann.send("m")
            choose(ann, "Add a second player")
            ann.expect("Name")
            answer(ann, "enter", "2 +Player 2")
            answer(ann, "enter", "not signed in")
            answer(ann, "f3", "sign in ─")
            ann.send("sam", "enter", "sesame-77", "enter")
            ann.expect("F3 sign out")
            ann.send("a", "left")
            press_until(ann, "enter", "ann wins")
            ann.expect("shared a")
            host.ttycade("admin", "ban", "sam")
            ann.until(lambda: b"sam is banned" in ann.output)
            assert b"sesame" not in ann.output and "sesame" not in host.log
        with entered(host.terminal("ann")) as ann:
            ann.expect("2 +free")

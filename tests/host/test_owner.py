"""Starting, stopping and looking after a host."""

import asyncio
import re
import stat

from tests.support.hosting import choose, finish_a_game, in_time, press_until, who_is
from tests.support.programs import TTYCADE

SCORED = r"Score +([1-9]\d*)"


def test_it_says_how_to_connect_and_keeps_its_key_private(host):
    assert f"ssh -p {host.port} " in host.process.stdout.readline()
    assert "--host 0.0.0.0" in host.process.stdout.readline()
    assert stat.S_IMODE((host.home / "ssh_host_key").stat().st_mode) == 0o600


def test_a_port_in_use_or_a_bad_file_is_one_line(host, tmp_path):
    (tmp_path / "keys").write_text("nonsense\n")
    for options, cause in (
        (["--port", str(host.port)], b"try another --host or --port"),
        (["--port", "0", "--authorized-keys", tmp_path / "keys"], b"file of SSH public keys"),
    ):
        done = host.run_program([*TTYCADE, "serve", *options], {"TTYCADE_HOME": str(tmp_path)})
        (line,) = done.stderr.splitlines()
        assert done.returncode == 1 and cause in line


def test_sigterm_saves_games_and_restores_terminals(start_host):
    host = start_host()
    with host.terminal("alice", "play tetris") as alice, host.terminal("bob") as bob:
        bob.expect("Lobby")
        score = int(press_until(alice, "space", SCORED)[1])
        host.process.terminate()
        assert host.process.wait(30) == 0
        for terminal in (alice, bob):
            assert terminal.wait() == 0
            goodbye = terminal.output.rpartition(b"\x1b[?2004l")[2]
            assert b"\x1b[?25h" in goodbye and b"\x1b[?1049l" in goodbye
            assert b"shutting down; any game is saved: come back soon" in goodbye
    assert re.search(r"logout 'alice' from \S+ after \d+ s: 'the host is shutting", host.log)
    assert host.log.endswith(" stopped\n")
    assert not any((host.home / "hosts").iterdir())
    with start_host().terminal("alice") as alice:  # and the host's key is the same
        choose(alice, "Continue")
        assert int(alice.expect(SCORED)[1]) >= score


def test_after_kill_9_scores_are_there_and_games_go_on(start_host):
    host = start_host()
    finish_a_game(host, "alice")
    scores = host.scores("alice")
    with host.terminal("alice", "play tetris") as alice:
        score = int(press_until(alice, "space", SCORED)[1])
        host.process.kill()
        assert alice.wait() == 255
    assert "no host is running" in host.admin("status").stderr
    host = start_host()
    assert len(list((host.home / "hosts").iterdir())) == 1
    assert host.scores("alice") == scores
    with host.terminal("alice") as alice:
        choose(alice, "Continue")
        assert int(alice.expect(SCORED)[1]) >= score


def test_a_ban_closes_sessions_until_it_is_lifted(host):
    with host.terminal("olga", "play tetris") as terminal:
        terminal.expect("Score")
        host.ttycade("admin", "ban", "olga")
        terminal.until(lambda: b"olga is banned" in terminal.output)
        assert terminal.wait() == 1
    done = host.run("olga", "scores")
    assert done.returncode == 1 and b"olga is banned" in done.stderr
    host.ttycade("admin", "unban", "olga")
    assert who_is(host, "olga") == "olga"


def test_removing_a_score(host):
    replay = finish_a_game(host, "pat")["replay"]
    host.ttycade("admin", "remove-score", replay)
    assert not host.scores("pat")
    assert host.run("pat", f"replay {replay}").returncode == 1


def test_removing_a_player_in_the_middle_of_a_game_leaves_nothing_to_inherit(host):
    finish_a_game(host, "quin")
    with host.terminal("quin", "play tetris") as terminal:
        press_until(terminal, "space", SCORED)
        host.ttycade("admin", "remove", "quin")
        terminal.until(lambda: b"quin is banned" in terminal.output)
    assert not host.scores("quin")
    with host.terminal("quin", keys=["newcomer"]) as terminal:
        terminal.expect("now yours")
        terminal.expect("Lobby")
        assert "Continue" not in terminal.text()


def test_an_open_connection_does_not_become_the_next_owner_of_its_name(host):
    async def linger():
        async with host.connect("rex") as link:
            assert (await link.run("scores")).returncode == 0
            await asyncio.to_thread(host.ttycade, "admin", "remove", "rex")
            assert await asyncio.to_thread(who_is, host, "rex", keys=["heir"]) == "rex"
            return await link.run("scores")

    done = in_time(linger())
    assert done.returncode == 1 and b"no longer rex's" in done.stderr

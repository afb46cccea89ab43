"""What the owner can see and do while the host runs."""

import json
import re
import stat

from tests.support.hosting import LOOPBACK, Host, choose, finish_a_game, who_is


def fingerprint(host, name):
    return re.search(rf"(?m)^{name} .*(SHA256:\S+)", host.ttycade("admin", "players"))[1]


def told(terminal, words):
    """The session has ended, and this was why."""
    return terminal.wait() == 1 and words in terminal.output.rpartition(b"\x1b[?1049l")[2]


def test_status_say_and_kick(host):
    with (
        host.terminal("Sam", "play tetris --mode sprint") as sam,
        host.terminal("guest", keys=[]) as guest,
    ):
        sam.expect("Score")
        guest.expect("Lobby")
        report = json.loads(host.ttycade("admin", "status", "--json"))
        rows = {row["account"]: row for row in report["sessions"]}
        assert (rows["sam"]["address"], rows["sam"]["slowed"]) == (LOOPBACK, False)
        assert rows["sam"]["activity"] == "playing Tetris sprint"
        assert report["hosts"][0]["pid"] == host.process.pid and report["free_bytes"] > 0
        assert re.search(r"Sam +127.0.0.1 +playing .* SHA256:", host.ttycade("admin", "status"))
        host.ttycade("admin", "say", "Back at nine,\x1b[2J", "José")
        for terminal in (sam, guest):
            terminal.expect("owner: Back at nine,.* José")
        assert host.ttycade("admin", "kick", "SAM", "bed", "time") == "Closed 1 session\n"
        assert told(sam, b"kicked you out: bed time")
        host.ttycade("admin", "kick", rows[None]["name"])
        assert told(guest, b"kicked you out")
    assert "'Sam' is not on" in host.admin("kick", "Sam").stderr
    host.logged(r"logout 'Sam' from 127.0.0.1 after \d+ s: 'the host has kicked you out: bed time'")


def test_two_hosts_on_one_folder_with_a_long_path(tmp_path):
    (folder := tmp_path / ("long" * 30)).mkdir()
    with Host(folder) as first, Host(folder) as second:
        with first.terminal("ann") as ann, second.terminal("ben") as ben:
            ann.expect("Lobby")
            ben.expect("Lobby")
            report = json.loads(first.ttycade("admin", "status", "--json"))
        assert sorted(row["name"] for row in report["sessions"]) == ["ann", "ben"]
        paths = [first.home / "hosts", *(first.home / "hosts").iterdir()]
        assert [stat.S_IMODE(path.stat().st_mode) for path in paths] == [0o700, 0o600, 0o600]


def test_a_removed_key_has_lost_its_session_when_the_command_returns(host):
    with host.terminal("tia") as terminal:
        choose(terminal, "Player")
        choose(terminal, "Add an SSH key")
        terminal.send(host.public_key("tia"))
        host.ttycade("admin", "remove-key", "tia", fingerprint(host, "tia"))
        terminal.send("enter")
        assert told(terminal, b"your key is no longer tia's")
    assert who_is(host, "tia").startswith("Guest")


def test_a_banned_players_key_gets_no_other_name(host):
    host.run("uma", "scores")
    host.ttycade("admin", "ban", "uma")
    done = host.run("uma2", "scores", keys=["uma"])
    assert done.returncode and b"your key is banned" in done.stderr
    assert who_is(host, "uma2") == "uma2"


def test_bans_by_key_and_address_reach_guests_and_idle_connections(start_host):
    host = start_host()
    with (
        host.terminal("ann") as ann,
        host.terminal("guest", keys=[]) as guest,
        host.terminal("ben", flags=["-N"]) as idle,
    ):
        ann.expect("Lobby")
        guest.expect("Lobby")
        host.logged("login 'ben'")
        host.ttycade("admin", "ban", "--key", fingerprint(host, "ann"))
        assert told(ann, b"your key is banned")
        host.ttycade("admin", "ban", "--address", "127.0.0.0/8")
        assert told(guest, b"your address is banned")
        assert idle.wait() == 255 and b"your address is banned" in idle.output
    for name, keys in (("guest", []), ("cat", ["cat"])):
        done = host.run(name, "scores", keys=keys)
        assert done.returncode == 255 and b"your address is banned" in done.stderr
    assert "login 'cat'" not in host.log


def test_the_message_of_the_day_and_edits_to_the_limits(start_host):
    host = start_host()
    host.ttycade("admin", "motd", "Finals on Friday")
    with host.terminal("ann") as ann:
        ann.expect("(?s)Message of the day.*Finals on Friday")
        ann.send("enter")
        ann.expect("Lobby")
        assert who_is(host, "ann") == "ann"  # she has seen it today
        limits = "max_per_address = 1\nidle_seconds = 1"
        (host.home / "config.toml").write_text(f"[host]\n{limits}\n")
        ann.until(lambda: b"from your address (1)" in host.run("ben", "scores").stderr)
        assert told(ann, b"idle for 1 s")


def test_the_log_has_scores_and_logouts(host):
    row = finish_a_game(host, "val")
    host.logged(rf"score {row['score']:,} by 'val' in .*2048")
    host.logged(r"logout 'val' from 127.0.0.1 after \d+ s: 'the connection closed'")

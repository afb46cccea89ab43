"""Who a client is taken for."""

import re

import pytest

from tests.support.hosting import asyncssh, choose, in_time, log_in, who_is


def test_the_first_key_claims_a_name(host):
    with host.terminal("Ada") as terminal:
        terminal.expect("The name Ada is now yours")
    assert who_is(host, "ADA", keys=["Ada"]) == "Ada"
    with host.terminal("ada", keys=["stranger"]) as terminal:
        terminal.expect(r"You are a guest \(that name is another's\)")
    assert len(re.findall(r"(?i)login 'ada' from", host.log)) == 3


def test_a_client_with_several_keys_gets_to_the_right_one(host):
    host.run("bea", "scores")
    assert who_is(host, "bea", keys=["work", "old", "bea"]) == "bea"


def test_a_client_with_no_key_is_a_guest_and_claims_nothing(host):
    with host.terminal("cy", keys=[]) as terminal:
        terminal.expect("You are a guest")
    assert who_is(host, "cy") == "cy"


def test_guest_needs_no_method_at_all(host):
    done = host.run("guest", "scores --json", keys=[], flags=["-oBatchMode=yes"])
    assert (done.returncode, done.stdout[:1]) == (0, b"[")


def test_no_key_claims_a_local_players_name(host):
    script = (
        "from ttycade.store import database, paths, players, records\n"
        "owner = records.Player('owner', 'owner', 'local', unix_user='owner')\n"
        "database.Database(paths.Paths.find()).write(players.save, owner)"
    )
    assert host.run_program([host.process.args[0], "-c", script]).returncode == 0
    assert who_is(host, "owner").startswith("Guest")


def test_a_guest_registers_and_the_name_is_the_passwords_until_a_key_is_added(host):
    with host.terminal("guest", keys=[]) as terminal:
        choose(terminal, "Player")
        choose(terminal, "Register")
        terminal.send("dee", "enter", "sesame", "enter", "sesame", "enter")
        terminal.expect("Player +dee")
        assert who_is(host, "dee").startswith("Guest")
        choose(terminal, "Player")
        choose(terminal, "Add an SSH key")
        terminal.send(host.key("dee").with_suffix(".key.pub").read_text().strip(), "enter")
        terminal.expect("Key added")
    assert who_is(host, "dee") == "dee"
    assert "sesame" not in host.log


def test_a_player_adds_a_second_key(host):
    with host.terminal("eve") as terminal:
        choose(terminal, "Player")
        choose(terminal, "Add an SSH key")
        line = host.key("laptop").with_suffix(".key.pub").read_text()
        terminal.send(f"\x1b[200~{line}\x1b[201~", "enter")
        terminal.expect("Key added")
    assert who_is(host, "eve", keys=["laptop"]) == who_is(host, "eve") == "eve"


def test_a_public_key_alone_neither_becomes_bob_nor_claims_a_name(host):
    host.run("bob", "scores")
    public = host.folder / "only-public"
    public.write_text(host.key("bob").with_suffix(".key.pub").read_text())
    public.chmod(0o600)
    flags = ["-i", public]  # OpenSSH offers it, is told yes, cannot sign, and moves on
    assert who_is(host, "bob", keys=["stranger"], flags=flags).startswith("Guest")
    flags += ["-oPubkeyAuthentication=yes"]
    assert who_is(host, "bob", keys=[], flags=flags).startswith("Guest")
    assert who_is(host, "unclaimed", keys=[], flags=flags).startswith("Guest")
    assert who_is(host, "unclaimed") == "unclaimed"


def test_bobs_public_key_with_another_signature_is_a_guest(host):
    host.run("bob", "scores")
    (bob,), (forged,) = (asyncssh.load_keypairs(host.key(name)) for name in ("bob", "stranger"))
    forged.public_data = bob.public_data

    async def greeting():
        async with host.connect("bob", client_keys=[forged], password="") as link:
            process = await link.create_process(term_type="xterm")
            return await process.stdout.readuntil((b"another's", b"Lobby"))

    assert in_time(greeting()).endswith(b"another's")


@pytest.mark.parametrize(
    "name", ["\x1b[2Jx", "a\nlogin 'root'", "n" * 500, "../..", " ", "Guest 1"]
)
def test_odd_user_names_reach_neither_the_screen_nor_the_log_raw(host, name):
    async def visit():
        async with host.connect(name, keys=[name.encode().hex()[:20]], password="") as link:
            process = await link.create_process(term_type="xterm")
            return await process.stdout.readuntil((b"a guest", b"now yours"))

    if name.isprintable():
        assert in_time(visit()).endswith(b"now yours" if name == "../.." else b"a guest")
    else:
        done = host.run("x", "scores", keys=[], flags=["-l", name])
        assert done.returncode == 255 and b"\x1b" not in done.stderr
    assert all(re.match(r"\d{4}-[ -~]{1,400}$", line) for line in host.log.split("\n")[:-1])


def test_authorized_keys_let_in_only_the_invited_and_edits_count_at_once(start_host, tmp_path):
    invited, first = tmp_path / "authorized_keys", asyncssh.generate_private_key("ssh-ed25519")
    first.write_public_key(invited)
    host = start_host("--authorized-keys", invited)
    for name, keys in (("alice", ["alice"]), ("alice", []), ("guest", [])):
        done = host.run(name, "scores", keys=keys)
        assert done.returncode == 255 and b"only invited keys" in done.stderr
    lines = [host.key(name).with_suffix(".key.pub").read_text() for name in ("alice", "bob")]
    invited.write_text("".join(lines))
    assert who_is(host, "alice", keys=["stranger", "alice"]) == "alice"
    assert who_is(host, "alice", keys=["bob"]).startswith("Guest")
    invited.unlink()
    assert host.run("alice", "scores").returncode == 255


def test_require_login_and_password_tries_across_connections(start_host, tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "config.toml").write_text('require_login = "on"\n')
    host = start_host("--password-tries", 2)
    assert who_is(host, "alice") == "alice"
    done = host.run("guest", "scores", keys=[])
    assert done.returncode == 1 and b"requires a login" in done.stderr
    host.ttycade("admin", "password", "alice", typed="sesame\n")
    for password, answer in (
        ("sesame", "Score"),
        ("wrong", "Wrong name or password"),
        ("wrong", "Wrong name or password"),
        ("sesame", "Too many wrong passwords"),
    ):
        with host.terminal("guest", "play 2048", keys=[]) as terminal:
            log_in(terminal, "alice", password)
            terminal.expect(answer)
    with host.terminal("guest", "play 2048", keys=[]) as terminal:  # from the same address
        log_in(terminal, "bob", "wrong")
        terminal.expect("Wrong name or password")


@pytest.mark.parametrize(
    ("name", "greeting"),
    [
        ("jo.smith", "The name jo.smith is now yours"),
        ("firstname.lastname", r"You are a guest \(.*16"),
        ("\u0440\u0430\u0441\u0435", r"You are a guest \(.*looks like pace"),
    ],
)
def test_a_good_key_gets_its_name_or_the_true_cause(host, name, greeting):
    host.run("pace", "scores")
    with host.terminal(name) as terminal:
        terminal.expect(greeting)


def test_a_known_key_under_another_name_is_asked_who_it_is(host):
    assert host.run("fay", "scores").returncode == 0
    assert host.run("ubuntu", "scores", keys=["fay"]).returncode == 0
    for choice, player in (("Go on as fay", "fay"), ("Make a new player, ubuntu", "ubuntu")):
        assert "ubuntu" not in host.ttycade("admin", "players")
        with host.terminal("ubuntu", keys=["fay"]) as terminal:
            choose(terminal, choice)
            terminal.expect("ttycade,|Lobby")
            terminal.send("up")
            terminal.expect(f"Player +{player}")
    assert who_is(host, "ubuntu", keys=["fay"]) == "ubuntu"

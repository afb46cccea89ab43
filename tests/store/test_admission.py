import pytest

from tests.support.data_folders import PUBLIC_KEY, run
from ttycade.errors import UserError
from ttycade.store import (
    passwords,
    players,
    ssh_keys,
)
from ttycade.store.database import Sql
from ttycade.store.records import Credentials, Identity, checked_name

OTHER_KEY = PUBLIC_KEY[:-1] + "A"


@pytest.fixture(autouse=True)
def quick_hashes(monkeypatch):
    monkeypatch.setattr(passwords, "COST", 2)


@pytest.fixture(autouse=True)
def arcade(folder):
    """Admin commands make none."""
    folder.admin.set_motd("")


@pytest.fixture
def key_file(tmp_path):
    (path := tmp_path / "key.pub").write_text(f"{PUBLIC_KEY} José@portátil\n")
    return path


def identify(folder, name, key=PUBLIC_KEY):
    return folder.ask(lambda store: store.logins.identify(name, key), hosted=True)


def why(folder, *visitor):
    return folder.ask(lambda store: store.logins.why_unwelcome([Credentials(*visitor)]))[0]


def test_a_banned_players_key_claims_no_new_name(folder):
    identify(folder, "ann")
    run("admin", "ban", "ann")
    assert identify(folder, "anna") == Identity(None, "", PUBLIC_KEY)
    assert "key is banned" in why(folder, None, PUBLIC_KEY)
    with pytest.raises(UserError, match="key is banned"):
        folder.ask(lambda store: store.logins.register("anna", "secret", PUBLIC_KEY))
    assert identify(folder, "bob", OTHER_KEY).player.name == "bob"


def test_a_key_is_banned_by_its_file_or_its_fingerprint(folder, key_file):
    identify(folder, "ann")
    run("admin", "ban", "--key", key_file)
    assert run("admin", "bans").split() == ["key", ssh_keys.fingerprint(PUBLIC_KEY)]
    assert "key is banned" in why(folder, "ann", PUBLIC_KEY)
    assert identify(folder, "bob").player is why(folder, None, OTHER_KEY) is None
    run("admin", "unban", "--key", ssh_keys.fingerprint(PUBLIC_KEY))
    assert why(folder, "ann", PUBLIC_KEY) is None


@pytest.mark.parametrize(
    ("ban", "inside", "outside"),
    [
        ("192.0.2.7", "::ffff:192.0.2.7", "192.0.2.70"),
        ("192.0.2.9/24", "192.0.2.200", "local"),
        ("2001:DB8::/32", "2001:db8::1%eth0", "192.0.2.7"),
    ],
)
def test_an_address_is_banned_for_guests_too(folder, ban, inside, outside):
    run("admin", "ban", "--address", ban)
    assert "address is banned" in why(folder, None, "", inside)
    assert why(folder, None, "", outside) is None
    run("admin", "unban", "--address", ban)
    assert why(folder, None, "", inside) is None


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("ban --address example", "not an address"),
        ("ban --key missing.pub", "not a key"),
        ("unban --address 192.0.2.7", "not banned"),
    ],
)
def test_a_bad_ban_is_refused(command, complaint):
    with pytest.raises(UserError, match=complaint):
        run("admin", *command.split())


def test_a_removed_key_ends_its_sessions(folder):
    identify(folder, "ann")
    run("admin", "remove-key", "ann", ssh_keys.fingerprint(PUBLIC_KEY))
    assert "no longer ann's" in why(folder, "ann", PUBLIC_KEY)


def test_a_name_that_owns_replays_outlives_the_database(folder, key_file):
    identify(folder, "Ann")
    folder.play("Ann")
    folder.database.close()
    folder.paths.database.write_bytes(b"junk" * 999)
    assert folder.read(Sql.column, "SELECT name FROM players WHERE account = 'ann'") == ["Ann"]
    assert folder.scores.leaderboards() == [], "nothing has been indexed again yet"
    stranger = identify(folder, "ann", OTHER_KEY)
    assert stranger.player is None and "lost the keys" in stranger.greeting
    assert why(folder, "ann", PUBLIC_KEY) is None
    assert "banned" not in why(folder, "gone", OTHER_KEY)
    assert run("admin", "players").split() == ["Ann", "lost"]
    run("admin", "reserve", "ann", key_file)
    assert identify(folder, "ann").player.kind == "key"


def test_a_unix_user_gets_their_name_back_after_the_database_is_lost(folder):
    folder.play("ann")
    assert folder.players.local("ann")[:3] == ("ann", "ann", "local")


@pytest.mark.parametrize(
    ("taken", "wanted"),
    [
        ("pace", "расе"),
        ("расе", "Pace"),
        ("Paul", "PauI"),
        ("bob", "ВОВ"),
        ("bob", "b0b"),
        ("tom", "torn"),
        ("ann", "\u0261uest"),
    ],
)
def test_a_name_that_looks_like_anothers_is_refused(folder, taken, wanted):
    folder.players.create(taken, "key")
    with pytest.raises(UserError, match="looks like"):
        folder.players.create(wanted, "key")
    assert "looks like" in identify(folder, wanted).greeting


def test_names_that_only_resemble_each_other_are_not(folder):
    for name in ("ann", "anna", "Zoe", "Zoë", "Иван", "Ivan", "p1", "p2", "李雷", "李磊"):
        folder.players.create(name, "key")
    assert len([player for player, _ in folder.admin.players()]) == 10


def test_look_alikes_that_are_already_there_stay(folder):
    identify(folder, "pace")
    folder.write(
        lambda sql: sql.execute(
            "INSERT INTO players (account, name, kind) VALUES ('расе', 'расе', 'key')"
        )
    )
    folder.admin.add_key("расе", [OTHER_KEY])
    assert identify(folder, "расе", OTHER_KEY).player.name == "расе"


def test_a_guest_is_told_why_their_key_did_not_get_the_name(folder):
    assert "1 to 16 columns" in identify(folder, "firstname.lastname").greeting


async def test_wrong_passwords_for_one_name_lock_out_no_other(host):
    for name in ("ann", "bob"):
        await host.logins.register(name, "secret")
    for _ in range(10):
        assert await host.logins.log_in("ann", "wrong", "club") is None
    with pytest.raises(UserError, match="too many"):
        await host.logins.log_in("ann", "secret", "club")
    assert (await host.logins.log_in("bob", "secret", "club")).name == "bob"
    for number in range(9):
        assert await host.logins.log_in(f"guess {number}", "wrong", "club") is None
    with pytest.raises(UserError, match="too many"):
        await host.logins.log_in("one more", "wrong", "club")


def test_a_renamed_player_keeps_everything_and_the_first_name_is_not_freed(folder):
    identify(folder, "rude")
    identify(folder, "bob", OTHER_KEY)
    folder.play("rude")
    with pytest.raises(UserError, match="taken"):
        run("admin", "rename", "rude", "BOB")
    run("admin", "rename", "rude", "Polite")
    run("admin", "rebuild")
    assert "Polite" in run("scores") and "rude" not in run("scores")
    assert identify(folder, "polite").player[:2] == ("rude", "Polite")
    assert [identify(folder, name, OTHER_KEY).player for name in ("rude", "polite")] == [None] * 2
    assert run("admin", "remove", "polite").startswith("Polite is removed")


def test_somebody_who_asks_to_be_a_guest_is_given_no_reason(folder):
    assert identify(folder, "Guest")[:2] == (None, "You are a guest: see Player to register")


def test_a_reserved_name_is_only_for_its_key(folder, key_file):
    run("admin", "reserve", "Ann", key_file)
    assert identify(folder, "ann", OTHER_KEY).player is None
    assert identify(folder, "ann").player.name == "Ann"
    with pytest.raises(UserError, match="taken"):
        run("admin", "reserve", "ann", key_file)
    key_file.write_text("junk")
    with pytest.raises(UserError, match="not an SSH public key"):
        run("admin", "reserve", "bob", key_file)
    assert folder.players.find("bob") is None


def test_the_message_of_the_day_is_text(folder):
    run("admin", "motd", "Finals at 8\r\n\x1b[2JBring tea")
    assert run("admin", "motd") == "Finals at 8\n?[2JBring tea\n"
    run("admin", "motd", "")
    assert folder.players.motd() == ""


def test_silencing_and_blocking(folder, monkeypatch):
    monkeypatch.setattr(players, "MAX_BLOCKED", 1)
    identify(folder, "ann")
    identify(folder, "bob", OTHER_KEY)
    run("admin", "silence", "BOB")
    assert folder.players.silenced() == {"bob"}
    run("admin", "unsilence", "bob")
    assert folder.players.silenced() == set()
    folder.players.set_blocked("ann", "bob", True)
    with pytest.raises(UserError, match="at most"):
        folder.players.set_blocked("ann", "cy", True)
    assert [folder.players.blocked(name) for name in ("ann", "bob")] == [{"bob"}, set()]
    run("admin", "remove", "bob")
    assert folder.players.blocked("ann") == set()


@pytest.mark.parametrize("name", ["Host", "host", "H0st", "HOST", "\uff28ost"])
async def test_nobody_takes_the_name_that_the_owner_chats_under(host, name):
    assert (await host.logins.identify(name, PUBLIC_KEY)).player is None
    await host.logins.register("ann", "secret")
    for refused in host.logins.register(name, "secret"), host.admin.rename("ann", name):
        with pytest.raises(UserError, match="choose another"):
            await refused
    with pytest.raises(UserError, match="looks like Host"):
        checked_name(name)


async def test_an_account_that_was_already_called_host_still_opens(folder, host):
    folder.play("Host")
    await host.admin.add_key("Host", [PUBLIC_KEY])
    assert (await host.logins.identify("Host", PUBLIC_KEY)).player.account == "host"


async def test_several_keys_are_taken_together_or_not_at_all(host):
    for call in (
        host.admin.reserve("ann", [PUBLIC_KEY, "x"]),
        host.admin.set_ban("key", [PUBLIC_KEY, "x"], True),
    ):
        with pytest.raises(UserError, match="is not a"):
            await call
    assert await host.admin.players() == await host.admin.bans() == []
    await host.admin.reserve("ann", [PUBLIC_KEY, OTHER_KEY])
    [(_, fingerprints)] = await host.admin.players()
    banned = await host.admin.set_ban("key", [PUBLIC_KEY, OTHER_KEY], True)
    assert len(banned) == 2
    assert set(banned) == set(fingerprints)

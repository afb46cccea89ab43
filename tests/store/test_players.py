import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.data_folders import PUBLIC_KEY
from ttycade.errors import UserError
from ttycade.store import (
    admin,
    logins,
    passwords,
    players,
    ssh_keys,
)

GOOD = [
    "李雷",
    "Zoë",
    "Иван",
    "Ελένη",
    "🙂",
    "👩‍👩‍👧‍👦",
    "🇯🇵",
    "❤️",
    "👍🏽",
    "o'neil 2",
    "猫" * 8,
    "प्रिया",
]
BAD = ["", " ", "a\x1b[2J", "a\nb", "a\0", "\u202eann", "a\u200bnn", "\u3164", "\u2800", "\u0301"]


def test_names_in_any_script(folder):
    for name in GOOD:
        player = folder.players.create(name, "password")
        assert player.name == name
        assert folder.players.find(name) == folder.players.find(player.account) == player


def test_names_that_cannot_be_shown_are_refused(folder):
    for name in (*BAD, "x" * 17, "猫" * 9, "\udc80", "Guest", "GUEST 12"):
        with pytest.raises(UserError, match="choose another"):
            folder.players.create(name, "password")


def test_a_name_that_passes_for_anothers_is_refused(folder):
    folder.players.create("Zoë Ann", "key")
    for name in (
        *("zoë ann", " ZOË  ANN ", "Zoe\u0308 Ann", "Ｚoë Ann", "Zoë\u00a0Ann", "Zoë 𝐀nn"),
        *("Zoë Ann\ufe0f", "Zo\u200dë Ann", "Zoë Ann\u2800", "Zoë \u0410nn", "Z\u03bfë Ann"),
    ):
        with pytest.raises(UserError, match="choose another"):
            folder.players.create(name, "key")


@given(st.text("aAß𝐀ẞİıǰΐᾳ\u0345\u0307\u0323¨ﬁ \u200d"))
def test_an_account_is_its_own_account(name):
    assert players.account_of(players.account_of(name)) == players.account_of(name)


def test_each_unix_user_has_one_player_of_their_own(folder):
    folder.players.create("ann", "password")
    users = ["ann", "ann-2", "Ann", "guest", "x" * 20 + "1", "x" * 20 + "2", "\udcff", "a\u0430"]
    found = [folder.players.local(user) for user in users]
    assert len({player.account for player in found} - {"ann", "guest"}) == len(users)
    folder.write(admin.remove_account, "ann")
    assert [folder.players.local(user) for user in users] == found


def test_passwords_are_salted_scrypt():
    stored = passwords.hashed("pässword")
    assert stored.startswith("scrypt$32768$8$1$") and stored != passwords.hashed("pässword")
    assert passwords.matches("pa\u0308ssword", stored)
    assert not passwords.matches("Pässword", stored)
    assert not passwords.matches("", None)
    with pytest.raises(UserError, match="at least"):
        passwords.hashed("abc")


def test_keys(folder):
    folder.players.local("ann")
    for line in (PUBLIC_KEY, f" {PUBLIC_KEY} ann@laptop\r\n"):
        folder.admin.add_key("ANN", [line])
    assert folder.read(ssh_keys.keys_of, "ann") == [PUBLIC_KEY]
    for line in ("", "hello", "ssh-rsa " + PUBLIC_KEY.split()[1], PUBLIC_KEY[:-1], "é é"):
        with pytest.raises(UserError, match="not an SSH public key"):
            folder.admin.add_key("ann", [line])
    with pytest.raises(UserError, match="at most"):
        for letter in "ABCDEFGHIJKLMNOP":
            folder.admin.add_key("ann", [PUBLIC_KEY[:-1] + letter])
    assert len(folder.read(ssh_keys.keys_of, "ann")) == logins.MAX_KEYS

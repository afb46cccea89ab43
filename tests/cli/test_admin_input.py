"""Admin commands given files of several keys, or the wrong data folder."""

import base64
import hashlib
import os

import pytest

from tests.support.data_folders import PUBLIC_KEY, Folder, run, ttycade
from ttycade.cli.hosting import admin
from ttycade.errors import UserError

KEYS = [PUBLIC_KEY, PUBLIC_KEY[:-1] + "A"]
FINGERPRINTS = [
    "SHA256:" + base64.b64encode(hashlib.sha256(blob).digest()).decode().rstrip("=")
    for blob in (base64.b64decode(key.split()[1]) for key in KEYS)
]
TWO_KEYS = f"# José\r\n{KEYS[0]} José@pc\r\n\r\n{KEYS[1]}"
TAKING_KEYS = ["ban --key", "add-key ann", "reserve bob", "invite bob"]


@pytest.fixture
def file(home, tmp_path):
    """A place for keys, beside an arcade that has a player."""
    (folder := Folder(home)).ask(lambda store: store.players.local("ann"))
    folder.database.close()
    return tmp_path / "keys.pub"


def stored():
    listed = run("admin", "players") + run("admin", "bans")
    return [each for each in FINGERPRINTS if each in listed]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("command", TAKING_KEYS)
def test_every_key_in_a_file_is_taken_and_named(file, command, encoding):
    file.write_bytes(TWO_KEYS.encode(encoding))
    said = run("admin", *command.split(), file)
    assert stored() == [each for each in FINGERPRINTS if each in said] == FINGERPRINTS


@pytest.mark.parametrize("words", [["--key", KEYS[0], "--key", KEYS[1]], ["--key", TWO_KEYS]])
def test_keys_on_the_command_line_are_all_banned_and_a_file_unbans_them_all(file, words):
    run("admin", "ban", *words)
    assert stored() == FINGERPRINTS
    file.write_bytes(TWO_KEYS.encode())
    run("admin", "unban", "--key", file)
    assert stored() == []


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (f"{KEYS[0]}\n\njunk", "line 3: that is not an SSH public key"),
        (f"{KEYS[0]}\n{KEYS[1]}é", "line 2: .*save it as UTF-8"),
        (f"{KEYS[0]} ann@pc{KEYS[1]}", "line 1: it has several keys"),
        (f"{KEYS[0]} ann@pc\r{KEYS[1]}", "line 1: it has several keys"),
        (f"# old\r{KEYS[0]}\n", "there is no key in it"),
        (KEYS[0][:-4], "line 1: that key is cut short"),
        ("-----BEGIN OPENSSH PRIVATE KEY-----", "line 1: that is a private key"),
        (f'from="192.0.2.1" {KEYS[0]}', "line 1: it has options"),
    ],
    ids=["junk", "stray-byte", "joined", "bare-cr", "comment", "cut", "private", "options"],
)
@pytest.mark.parametrize("command", TAKING_KEYS)
def test_one_bad_line_changes_nothing(file, command, text, complaint):
    file.write_bytes(text.encode("cp1252"))
    with pytest.raises(UserError, match=complaint):
        run("admin", *command.split(), file)
    assert stored() == [] and "bob" not in run("admin", "players")


@pytest.mark.parametrize("name", [*admin.list_commands(None), "motd hello"])
def test_no_command_makes_an_arcade(home, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "1").write_text(PUBLIC_KEY)
    words = name.split()
    words += ["1" for each in admin.commands[words[0]].params if each.required]
    words = ["cup", "Winter", "--round", "tetris"] if name == "cup" else words
    words += ["--address", "192.0.2.7"] if name in ("ban", "unban") else []
    for _ in ("no folder", "an empty one"):
        with pytest.raises(UserError, match=r"no (arcade in|host is running on) .*TTYCADE_HOME"):
            run("admin", *words)
        assert not home.exists() or os.listdir(home) == []
        home.mkdir(exist_ok=True)


def test_scores_says_that_there_is_no_arcade_and_lists_none(home):
    done = ttycade(home, "scores", "--json")
    assert (done.returncode, done.stdout, home.exists()) == (0, "[]\n", False)
    assert f"there is no arcade in {home}" in done.stderr


def test_keys_as_putty_saves_them(file):
    first, second = (key.split()[1] for key in KEYS)
    text = f"""---- BEGIN SSH2 PUBLIC KEY ----
Comment: "eddsa-key-20260101 \\
and more"
{first[:64]}
{first[64:]}
---- END SSH2 PUBLIC KEY ----
PuTTY-User-Key-File-3: ssh-ed25519
Encryption: none
Comment: mine
Public-Lines: 2
{second[:64]}
{second[64:]}
Private-Lines: 1
AAAAIA==
Private-MAC: 00
"""
    file.write_bytes(text.replace("\n", "\r\n").encode())
    assert "ssh -p 2222 bob@" in run("admin", "invite", "bob", file)
    assert stored() == FINGERPRINTS

import errno
import os
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from ttycade.accounts import account_of
from ttycade.config import editing, reading
from ttycade.errors import UserError

CHANGES = {
    ("theme",): "light",
    ("ghost",): "off",
    ("games", "tetris", "das"): 90,
    ("games", "tetris", "arr"): 0,
    ("games", "tetris", "keys", "solo", "hold"): ('"', "\\", "#"),
    ("games", "2048", "keys", "left", "up"): ("=",),
}
LAYOUTS = {
    "comment only": "# mine",
    "others only": "bell = true # all\n[players.bob] # him\ntheme = 'dark'",
    "tables": """# top
[players.ann]  # her
  theme   = "dark"  # at night
[players.ann.games.tetris]
das = 100
# about bob
[players.bob]
theme = "dark"
""",
    "out of order": """[players.ann.games.tetris.keys.solo]
hold = [  # two of them
  "v",
  "b",
]
[host]
max_rows = 50 # tall
[players.bob]
ghost = true
[players.ann]
theme = "dark"
[games.pong]
speed = 3
[players.bob.games.tetris]
das = 5
""",
    "dotted at the top": """players.ann.theme = "dark" # one
players.bob.theme = "dark" # two
players . ann . games.tetris.das = 100
bell = true
[host]
max_rows = 50
""",
    "dotted in a table": "[players]\nann.games.tetris.das = 1\nbob.ghost = true # his\n",
    "inline player": "[players]\nann = {theme = 'dark'} # hers\nbob = {ghost = True}\n",
    "inline players": "players = {bob = {ghost = true}, ANN.games.tetris.das = 3} # all\n",
    "inline empty": "players = {}\n",
    "inline games": "[players.ann]\ngames = { tetris = { das = 1 } } # hers\n",
    "two spellings": """[Players.Ann]
Theme = "DARK"
[players.ANN.Games.Tetris]
DAS = 100
[PLAYERS.bob]
ghost = TRUE
""",
    "two inline spellings": "[players]\nAnn = {bell = true}\nann = {theme = 'dark'}\n",
    "header with nothing": "[players.ann]\n[players.bob]\nbell = true\n",
}
layouts = pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "config.toml"


@layouts
def test_saving_changes_nothing_else(path, text):
    path.write_text(text)
    expected = reading.load(path)
    for place, value in CHANGES.items():
        editing.save(path, "ann", {place: value})
        expected.players.setdefault("ann", {})[place] = value
        assert reading.load(path) == expected
    for comment in re.findall(r"# (?!two of).*", text):  # one inside a changed value goes with it
        assert comment in path.read_text()
    one_by_one = path.read_text()
    path.write_text(text)
    editing.save(path, "ann", CHANGES)
    assert path.read_text() == one_by_one


@layouts
def test_forgetting_a_player_leaves_the_others(path, text):
    path.write_text(text)
    expected = reading.load(path)
    expected.players.pop("ann", None)
    editing.forget(path, "ann")
    assert reading.load(path) == expected
    for comment in re.findall(r"(?m)^#.*", text):
        assert comment in path.read_text()


def test_a_new_file_is_laid_out_as_a_person_would(path):
    editing.save(path, "ann", {("theme",): "dark", ("games", "tetris", "das"): 90})
    editing.save(path, "ann", {("theme",): "light", ("ghost",): "off"})
    assert path.read_text() == (
        'version = 1\n\n[players.ann]\ntheme = "light"\nghost = false\n\n'
        "[players.ann.games.tetris]\ndas = 90\n"
    )


def test_odd_names(path):
    names = ["李雷", "Zoë", "👩‍🚀", "a.b", 'q"=\\', "o'neil #1", "[x]", "games", "true", "ẞ"]
    for das, name in enumerate(names):
        for value in (500, das):
            editing.save(path, account_of(name), {("games", "tetris", "das"): value})
    assert reading.load(path).players == {
        account_of(name): {("games", "tetris", "das"): das} for das, name in enumerate(names)
    }


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_notepads_line_ends_are_kept(path, encoding):
    path.write_bytes("# 李雷\r\nbell = true\r\n".encode(encoding))
    editing.save(path, "ann", {("ghost",): "off"})
    expected = "# 李雷\r\nbell = true\r\n\r\n[players.ann]\r\nghost = false\r\n"
    assert path.read_bytes().decode() == expected


def test_a_stray_byte_in_a_comment_changes_no_other_byte(path):
    path.write_bytes(
        before := b"# caf\xe9\n" + '[players."josé"]\nbell = true #'.encode() + b"\xff\n"
    )
    editing.save(path, "josé", {("sound",): "off"})
    assert path.read_bytes() == before + b"sound = false\n"


def test_a_bad_file_is_never_overwritten(path):
    path.write_text(text := "[players.ann]\ntheme = 'pink'\n")
    with pytest.raises(UserError, match="line 2"):
        editing.save(path, "ann", {("theme",): "dark"})
    with pytest.raises(UserError, match="line 2"):
        editing.forget(path, "ann")
    assert path.read_text() == text


def test_a_clash_is_never_written(path):
    with pytest.raises(UserError, match="cannot be both"):
        editing.save(path, "ann", {("games", "tetris", "keys", "solo", "hold"): ("z",)})
    assert not path.exists()


def test_a_full_disk_leaves_the_file(path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "full")

    path.write_text("bell = true\n")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UserError, match="No space"):
        editing.save(path, "ann", CHANGES)
    assert path.read_text() == "bell = true\n"
    assert sorted(os.listdir(path.parent)) == [".config.toml.lock", "config.toml"]


def test_a_link_stays_a_link_and_its_file_keeps_its_mode(path, tmp_path):
    (real := tmp_path / "dotfile").touch(0o600)
    path.symlink_to(real)
    editing.save(path, "ann", CHANGES)
    assert path.is_symlink() and real.stat().st_mode & 0o777 == 0o600
    assert reading.load(real).players == {"ann": CHANGES}


def test_editors_at_once_lose_nothing(path):
    names = [f"p{number}" for number in range(12)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda name: editing.save(path, name, {("bell",): "on"}), names))
    assert set(reading.load(path).players) == set(names)

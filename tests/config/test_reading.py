import codecs

import pytest

from ttycade.config import reading
from ttycade.config.settings import HOST_OPTIONS, PLAYER_OPTIONS, personal_options
from ttycade.engine import catalog
from ttycade.errors import UserError

TETRIS = catalog.find("tetris")
SAMPLE = """\
version = 1
require_login = true
theme = "light"  # for everyone

[host]
max_sessions = 12

[games.tetris]
das = 100

[players."zoë"]
ghost = false
games.tetris = { arr = 0, keys.solo.hard = ["v", "enter"] }
"""


def test_a_players_settings_lie_over_everyones_and_those_over_the_defaults():
    loaded, options = reading.parse_text(SAMPLE), personal_options(TETRIS)
    own, other = loaded.settings("zoë"), loaded.settings("bob")
    assert (loaded.require_login, loaded.host) == (True, {"max_sessions": 12})
    assert [own.personal(TETRIS, option) for option in options.values()] == [100, 0, 20]
    assert [other.personal(TETRIS, option) for option in options.values()] == [100, 33, 20]
    assert (own.get("theme"), own.on("ghost"), other.on("ghost")) == ("light", False, True)
    assert own.layouts(TETRIS)["solo"]["hard"] == ("v", "enter")
    assert other.layouts(TETRIS)["solo"]["hard"] == ("space",)
    assert loaded.settings(None) == other


@pytest.mark.parametrize("option", PLAYER_OPTIONS.values(), ids=PLAYER_OPTIONS)
def test_every_value_of_every_setting(option):
    for value in option.accepts:
        for table in ("", "[players.ann]\n"):
            loaded = reading.parse_text(f'{table}{option.name} = "{value}"')
            assert loaded.settings("ann").get(option.name) == value


@pytest.mark.parametrize("option", HOST_OPTIONS.values(), ids=HOST_OPTIONS)
def test_every_host_limit_has_bounds(option):
    low, high = option.accepts[0], option.accepts[-1]
    for value in (low, high):
        assert reading.parse_text(f"[host]\n{option.name} = {value}").host == {option.name: value}
    for value in (low - 1, high + 1):
        with pytest.raises(UserError, match=f"line 2: .*{option.name}.*{low} to {high}"):
            reading.parse_text(f"[host]\n{option.name} = {value}")


@pytest.mark.parametrize(
    "data",
    [
        codecs.BOM_UTF8 + SAMPLE.replace("\n", "\r\n").encode(),
        SAMPLE.replace("\n", "\r\n").encode("utf-16"),
        codecs.BOM_UTF16_BE + SAMPLE.encode("utf-16-be"),
        SAMPLE.encode().replace(b"for everyone", b"caf\xe9"),
        SAMPLE.replace("\n", "\r").encode() + b"\x1a",
        SAMPLE.replace("ë", "e\u0308").encode(),
        SAMPLE.title().replace(" = ", "\u3000=\u00a0").encode(),
        SAMPLE.upper().encode(),
        SAMPLE.title().encode(),
        SAMPLE.replace("ghost = false\n", "").replace(".tetris = {", ".tetris={").encode()
        + b"GHOST=FALSE",
    ],
    ids=[
        "bom-crlf",
        "utf-16",
        "utf-16-be",
        "stray-byte-in-comment",
        "cr-and-ctrl-z",
        "decomposed",
        "pasted",
        "upper",
        "title",
        "tight",
    ],
)
def test_a_file_as_people_save_it(tmp_path, data):
    (tmp_path / "config.toml").write_bytes(data)
    assert reading.load(tmp_path / "config.toml") == reading.parse_text(SAMPLE)


@pytest.mark.parametrize(
    ("data", "where"),
    [
        (SAMPLE.encode("cp1252"), "line 11"),
        (b"# caf\xe9\r\ntheme = '#d\xe4rk'", "line 2"),
        (b"\ntheme\xa0= 'dark'", "line 2"),
        (SAMPLE.encode("utf-16-le"), "line 1"),
        (SAMPLE.encode("utf-16") + b"\n", "damaged UTF-16"),
    ],
    ids=["name", "value", "space", "no-bom", "odd-length"],
)
def test_another_encoding_is_not_guessed(tmp_path, data, where):
    (tmp_path / "config.toml").write_bytes(data)
    with pytest.raises(UserError, match=f"{where}:.* save it as UTF-8"):
        reading.load(tmp_path / "config.toml")


def test_a_setting_that_is_gone_is_passed_over():
    assert reading.parse_text("[host]\nrank_joined = false") == reading.Config()


def test_capital_booleans_in_an_inline_table():
    loaded = reading.parse_text("players = { 'a=TRUE' = { ghost = False, ascii = TRUE } }")
    assert loaded.players == {"a=true": {("ghost",): "off", ("ascii",): "on"}}


@pytest.mark.parametrize(
    ("value", "keys"),
    [('"v Return"', ("v", "enter")), ('" "', ("space",)), ('""', ()), ("[]", ()), ("5", ("5",))],
)
def test_ways_to_write_keys(value, keys):
    loaded = reading.parse_text(f"games.tetris.keys.solo.hard = {value}")
    assert loaded.settings(None).layouts(TETRIS)["solo"]["hard"] == keys


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('# theme\ntheme = "pink"\n# theme', "line 2: .*theme.*'pink'.*dark"),
        ("\n\nthem = 1", "line 3: there is no setting 'them': use theme"),
        ("theme = dark", 'line 1: .*"quotes"'),
        ("ghost = true\n[players.ann\n", "line 2: .*valid TOML"),
        ("ghost = true\nGhost = true", "line 2: 'Ghost' is set twice"),
        ("[players.a]\nbell = true\n[players.A]\nbell = true", "line 4: .*set twice"),
        ("[players.a]\nghost = true\n[players.b]\nghost = 7", "line 4: .*ghost"),
        ("[host]\nsessions = 3", "line 2: there is no limit"),
        ("[games.tetris]\ndas = 1.5", "line 2: .*das.*0 to 1000"),
        ("[games.tetris]\nlevel = 3", "line 2: there is no tetris setting"),
        ("[games.snake.keys.middle]\nup = 'w'", "line 2: there is no key layout"),
        ("[games.snake.keys.solo]\njump = 'w'", "line 2: there is no action"),
        ("[games.snake.keys.solo]\nup = [\n'w',\n'hyper',\n]\n# up", "line 2: .*no key 'hyper'"),
        ("[games.tetris.keys.solo]\nhold = 'z'", "line 2: the key z cannot be both ccw and hold"),
        ("[games.snake.keys.right]\nup = 'w'", "line 2: .*left player.*right player"),
        (
            "[games.tetris.keys]\nsolo.hold = 'z'\nladder.hard = 'z'",
            "line 2: the key z cannot be both",
        ),
        (
            "players.ann.games.tetris.keys.solo.hold = 'v'\ngames.tetris.keys.solo.flip = 'v'",
            "line 1: the key v cannot be both",
        ),
        ("novelty = 1\nversion = 2", "line 2: it is from a newer ttycade"),
        ("\n[[players]]\nname = 'ann'", "line 2: there is no setting 'players'"),
        ("[players.' ']\nghost = false", "line 2: there is no setting"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, text, complaint):
    (tmp_path / "config.toml").write_text(text)
    with pytest.raises(UserError, match=f"config.toml, {complaint}"):
        reading.load(tmp_path / "config.toml")


def test_two_keys_may_change_places():
    loaded = reading.parse_text("[games.tetris.keys.solo]\nhold = 'z'\nccw = 'c'")
    assert loaded.settings(None).layouts(TETRIS)["solo"]["ccw"] == ("c",)


def test_settings_for_a_missing_game_wait_with_one_warning():
    (warning,) = reading.parse_text("[games.pong]\nspeed = 3\nspin = 1").warnings
    assert "pong" in warning


def test_no_file_means_the_defaults(tmp_path):
    assert reading.load(tmp_path / "config.toml") == reading.Config()


@pytest.mark.parametrize(("text", "value"), [("false", 0), ('"on"', 1), ("0", 0)])
def test_a_hosts_switch_takes_what_any_switch_does(text, value):
    assert reading.parse_text(f"[host]\nchat = {text}").host == {"chat": value}


def test_a_default_key_that_is_newer_than_a_file_gives_way():
    defaults = reading.Config().settings(None).layouts(TETRIS)
    (solo,), (right,) = defaults["solo"]["floor"], defaults["right"]["floor"]
    text = f"[games.tetris.keys]\nsolo.hold = '{solo}'\nleft.hold = '{right}'"
    layouts = reading.parse_text(text).settings(None).layouts(TETRIS)
    assert (layouts["solo"]["floor"], layouts["right"]["floor"]) == ((), ())
    assert layouts["classic"] == defaults["classic"]

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ttycade.terminal.decoder import MAX_PASTE, KeyDecoder
from ttycade.terminal.keys import Key, Mouse, Paste, Report

LEGACY = {
    b"\x1b[A": "up",
    b"\x1bOB": "down",
    b"\x1b[1;5C": "right",
    b"\x1bO2D": "left",
    b"\x1b[H": "home",
    b"\x1b[1~": "home",
    b"\x1b[8~": "end",
    b"\x1b[3~": "delete",
    b"\x1b[6;2~": "pagedown",
    b"\x1bOP": "f1",
    b"\x1b[[B": "f2",
    b"\x1bOR": "f3",
    b"\x1b[14~": "f4",
    b"\x1b[24~": "f12",
    b"\x1bOM": "enter",
    b"\x1bOt": "4",
    b"\x1b[Z": "shift+tab",
    b"\x1b\t": "shift+tab",
    b"\r": "enter",
    b"\n": "enter",
    b"\x7f": "backspace",
    b"\x08": "backspace",
    b" ": "space",
    b"\x03": "ctrl+c",
    b"W": "w",
    "É".encode(): "é",
    "🐍".encode(): "🐍",
}
KITTY = {
    b"\x1b[97u": Key("a", "a", "press"),
    b"\x1b[97;1:2u": Key("a", "a", "repeat"),
    b"\x1b[97;1:3u": Key("a", "a", "release"),
    b"\x1b[97;65u": Key("a", "A", "press"),  # Caps Lock
    b"\x1b[47:63;2;63u": Key("?", "?", "press"),
    b"\x1b[1092::97;;1092u": Key("a", "ф", "press"),
    b"\x1b[1;129A": Key("up", "", "press"),  # Num Lock
    b"\x1b[1;1:3D": Key("left", "", "release"),
    b"\x1b[57403;129u": Key("4", "4", "press"),
    b"\x1b[57417u": Key("left", "", "press"),
    b"\x1b[57414;1:3u": Key("enter", "", "release"),
    b"\x1b[99;133u": Key("ctrl+c", "", "press"),
    b"\x1b[27u": Key("escape", "", "press"),
    b"\x1b[32;;32u": Key("space", " ", "press"),
    b"\x1b[13~": Key("f3", "", "press"),
}
NOT_KEYS = [
    b"\x1b[?62;4c",
    b"\x1b[>41;390;0c",
    b"\x1b[1;1R",
    b"\x1b[0n",
    b"\x1b[?2026;2$y",
    b"\x1b[8;24;80t",
    b"\x1b[<0;12;7M",
    b"\x1b[<0;12;7m",
    b"\x1b[M qw",
    b"\x1b[M \xe0\xff",
    b"\x1bP>|tmux 3.4\x1b\\",
    b"\x1b]10;rgb:0000/0000/0000\x07",
    b"\x1b_Gi=1;OK\x1b\\",
    b"\x1b[57443;3u",  # Alt by itself
    b"\x1b[" + b"1;" * 2000 + b"A",
    b"\x1b]52;c;" + b"w" * 5000 + b"\x07",
    b"\xff\xfe",
    b"\x80",
    b"\xc3",
    b"\xc0\xa1",
    b"\xed\xa0\x80",
    b"\0",
]


def decode(data, *, releases=False):
    """The events, which are the same whole as a byte at a time."""
    results = []
    for pieces in ([data], [bytes([byte]) for byte in data]):
        decoder = KeyDecoder()
        decoder.releases = releases
        results.append([e for piece in pieces for e in decoder.feed(piece)] + decoder.give_up())
    assert results[0] == results[1]
    return results[0]


def names(data):
    return [event.name for event in decode(data) if isinstance(event, Key)]


@pytest.mark.parametrize(("data", "name"), LEGACY.items())
def test_keys_are_taps_where_there_are_no_releases(data, name):
    assert [(key.name, key.edge) for key in decode(data)] == [(name, "tap")]


@pytest.mark.parametrize(("data", "key"), KITTY.items())
def test_the_kitty_protocol(data, key):
    assert [got[:3] for got in decode(data, releases=True)] == [key[:3]]


@pytest.mark.parametrize("data", NOT_KEYS, ids=lambda data: repr(data[:20]))
def test_what_is_not_a_key_leaves_its_neighbours_alone(data):
    assert names(b"a" + data + b"b") == ["a", "b"]


def test_reports():
    assert decode(
        b"\x1b[?31u\x1b[O\x1b[I\x1b]11;rgb:ffff/ffff/dddd\x1b\\\x1b]11;rgb:10/10/10\a"
    ) == [
        Report("keyboard_flags", 31),
        Report("focus", False),
        Report("focus", True),
        Report("light_background", True),
        Report("light_background", False),
    ]


def test_a_paste_is_text_whatever_it_holds():
    assert decode(b"\x1b[200~q\x03\x1b[A\x1b[201~x") == [Paste("q\x03\x1b[A"), Key("x", "x")]


def test_a_long_paste_is_cut_short():
    assert decode(b"\x1b[200~" + b"q" * 3 * MAX_PASTE + b"\x1b[201~") == [Paste("q" * MAX_PASTE)]


def test_keys_work_again_after_a_paste_that_never_ends():
    decoder = KeyDecoder()
    assert decoder.feed(b"\x1b[200~wasd") + decoder.give_up() == []
    assert decoder.feed(b"w") == [Key("w", "w")]


def test_a_lone_escape_waits_long_enough_for_a_split_arrow_and_no_longer():
    decoder = KeyDecoder()
    assert decoder.feed(b"\x1b") == []
    assert 0.02 < decoder.patience < 0.1
    assert decoder.give_up() == [Key("escape")]
    assert decoder.patience is None


def test_escape_and_a_key_together_are_two_keys():
    assert names(b"\x1bw\x1b\x1b[A") == ["escape", "w", "escape", "up"]


@pytest.mark.parametrize("begun", [b"\x1b[1;", b"\x1bO", b"\x1b]11;", b"\x1bP", b"\x1b[M", b"\xe2"])
def test_ctrl_c_breaks_into_an_unfinished_sequence(begun):
    assert names(begun + b"\x03") == ["ctrl+c"]


@given(st.lists(st.sampled_from(list(LEGACY))), st.lists(st.integers(0, 80)))
def test_a_burst_may_be_split_anywhere(keys, cuts):
    data, decoder, cuts = b"".join(keys), KeyDecoder(), sorted(cuts)
    pieces = [data[start:stop] for start, stop in zip([0, *cuts], [*cuts, None], strict=True)]
    assert [key.name for piece in pieces for key in decoder.feed(piece)] == [*map(LEGACY.get, keys)]


def test_clicks_and_the_wheel_but_not_releases_or_motion():
    sent = b"\x1b[<0;10;5M\x1b[<0;10;5m\x1b[<32;9;5M\x1b[<18;300;1M\x1b[<65;1;1M\x1b[M!*%"
    assert decode(sent) == [
        Mouse("left", 9, 4),
        Mouse("right", 299, 0),
        Mouse("wheel_down", 0, 0),
        Mouse("middle", 9, 4),
    ]


@pytest.mark.parametrize("report", [b"\x1b[M \x00!", b"\x1b[<0;0;4M", b"\x1b[<64;4;0M"])
def test_a_mouse_report_from_off_the_screen_is_dropped(report):
    assert KeyDecoder().feed(report) == []


def test_a_key_in_the_same_read_as_the_keyboards_answer_is_held():
    *_, key = KeyDecoder().feed(b"\x1b[?31u\x1b[97;1:1u")
    assert (key.name, key.edge) == ("a", "press")

"""Layouts, input methods and modifiers, from the bytes that terminals send."""

import pytest

from ttycade.engine import catalog, keymaps
from ttycade.terminal.decoder import KeyDecoder

LAYOUTS = keymaps.default_layouts(catalog.find("tetris"))
VERSUS = {
    key: f"{side} {action}"
    for side in keymaps.SIDES
    for action, keys in LAYOUTS[side].items()
    for key in keys
}


def keys(text):
    """Each word with a digit in it is a kitty report; the rest is plain text."""
    decoder = KeyDecoder()
    decoder.releases = True
    words = (f"\x1b[{word}u" if word[0] in "0123456789" else word for word in text.split(" "))
    return decoder.feed("".join(words).encode())


def meanings(text, mapping=VERSUS, own=()):
    return [key.meaning(mapping, own) for key in keys(text)]


@pytest.mark.parametrize(
    ("sent", "name"),
    [
        ("97;1;97 57442;5 97;5:3 57442;1:3", "a"),  # Ctrl went down meanwhile
        ("97;5 97;1:3", "ctrl+a"),
        ("44;1;44 57441;2 44:60;2:3", ","),
        ("47:63;2;63 47;1:3", "?"),
        ("9 9;2:3", "tab"),
        ("57403;129 57417;130:3", "4"),  # the keypad, and then Shift
        ("59::122 1103::122;1:3", ";"),  # the layout changed
    ],
)
def test_a_release_ends_its_press_whatever_has_changed(sent, name):
    edges = [key.edge for key in keys(sent) if key.name == name]
    assert edges == ["press", "release"]


def test_a_held_c_does_not_become_ctrl_c():
    assert [key.name for key in keys("99 57442;5 99;5:2")] == ["c", "left_ctrl", "c"]


@pytest.mark.parametrize(
    "typed",
    [
        "фцвы",
        "ФЦВЫ",
        "фцві",
        "αςδσ",
        "ש'גד",
        "شصيس",
        "ㅁㅈㅇㄴ",
        "ฟไกห",
        "ａｗｄｓ",
        "ＡＷＤＳ",
    ],
)
def test_the_left_player_has_keys_on_any_layout(typed):
    wanted = ["left left", "left cw", "left right", "left soft"]
    assert meanings(typed) == wanted
    assert "".join(key.text for key in keys(typed)) == typed
    from_an_input_method = "0;;" + ":".join(str(ord(char)) for char in typed)
    assert meanings(from_an_input_method) == wanted
    assert {key.edge for key in keys(from_an_input_method)} == {"tap"}


@pytest.mark.parametrize("typed", ["ьбю.", "צתץ.", "ｍ、。・"])
def test_so_has_the_right_player(typed):
    assert meanings(typed) == ["right hold", "right wall_left", "right wall_right", "right ccw"]


def test_the_letters_typed_tell_the_layout():
    assert [key.name for key in keys("/ש/a/")] == ["/", "a", "q", "a", "/"]
    assert [key.name for key in keys("ањаы")] == ["f", "w", "a", "s"]  # Russian, Serbian, Russian


@pytest.mark.parametrize(
    ("sent", "meaning"),
    [
        ("47::113", "left ccw"),  # Hebrew Q
        ("39::119", "left cw"),
        ("59::113", "left ccw"),  # Greek Q
        ("46::47", "right ccw"),  # Russian /
        ("1092", "left left"),  # with no place
        ("1377::97", "left left"),  # a layout that we have no table for
        ("44::119", "right wall_left"),  # Dvorak goes by what is on the key
        ("39::113", None),
        ("111::115", None),
        ("122::121", "left wall_left"),  # and so does QWERTZ
        ("45::47", None),
        ("44::109", "right wall_left"),  # and AZERTY
        ("246::44", "right wall_left"),  # Turkish ö
    ],
)
def test_where_places_are_reported(sent, meaning):
    assert meanings(sent) == [meaning]


@pytest.mark.parametrize("sent", ["1089;5", "1089::99;5", "99::105;5", "968;5", "99;133"])
def test_ctrl_c_on_any_layout(sent):
    assert [key.name for key in keys(sent)] == ["ctrl+c"]


@pytest.mark.parametrize("sent", ["ф", "Ф", "1092::97", "1092:1060:97;2;1060", "1092"])
def test_a_binding_of_ones_own_wins_in_every_terminal(sent):
    [key] = keys(sent)
    assert key.meaning({**VERSUS, key.binding: "own"}) == "own"
    assert key.binding == "ф"


def test_even_if_it_is_punctuation():
    assert meanings("47::113 ש/", {**VERSUS, "/": "own"}, own={"/"}) == ["own", "left left", "own"]


def test_shift_and_ctrl_can_be_bound_and_then_change_no_other_key():
    bound = {**VERSUS, "shift": "either", "right_ctrl": "right one"}
    assert meanings("57441;2 57447;2 57442;5 57448;5", bound) == [
        *("either", "either", None, "right one")
    ]
    assert meanings("47:63;2;63 97;5", bound) == ["right ccw", "left left"]
    assert meanings("47:63;2;63 97;5") == [None, None]

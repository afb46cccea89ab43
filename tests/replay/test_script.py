import pytest

from ttycade.engine import catalog
from ttycade.errors import UserError
from ttycade.replay import script

PLAIN = "0 0 left press\n250 1 wall_right\n"
INPUTS = [(0, 0, "left", "press"), (250, 1, "wall_right", "tap")]


def parse(text):
    return script.parse(
        text if isinstance(text, bytes) else text.encode(), catalog.find("tetris"), 2
    )


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        PLAIN.rstrip(),
        PLAIN.upper(),
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        f"# café\n{PLAIN}".encode("cp1252"),
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace("\n", "  # why\n\n"),
        PLAIN.replace(" ", "\t"),
        PLAIN.replace(" ", ", "),
        PLAIN.replace(" ", "\xa0"),
        PLAIN.replace("250", "250.0"),
        PLAIN + "\x1a",
        'MS;Seat;Action;Edge\n"0";"0";"left";"press"\n250;1;wall_right;\n;;;\n',
    ],
    ids=repr,
)
def test_scripts_as_people_save_them(text):
    assert parse(text) == (INPUTS, None)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("5 0", "MS SEAT ACTION"),
        ("5 0 left tap now", "MS SEAT ACTION"),
        ("-5 0 left", "a time cannot be '-5'"),
        ("1.500 0 left", "a time cannot be '1.500'"),
        ("1.000 0 left", "a time cannot be '1.000'"),
        ("#VALUE!,0,left", "a time cannot be '#value!'"),
        ("1,500 0 left", "no seat 500"),
        ("86400001 0 left", "24 hours"),
        ("9" * 5000 + " 0 left", "a time cannot be"),
        ("5 2 left", "no seat 2: use 0 or 1"),
        ("5 0 jump", "no action 'jump': use left"),
        ("5 0 left hold", "no edge 'hold'"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_line_is_named_by_number(line, cause):
    with pytest.raises(UserError, match=f"^line 4: .*{cause}"):
        parse(f"# first\r\n\r\n0 0 hard\r\n{line}\r\n")


def test_until_never_cuts_off_a_line_that_was_added():
    assert parse(f"# until: 900\n{PLAIN}").until_ms == 900
    assert parse(f"# until: 100\n{PLAIN}").until_ms == 250

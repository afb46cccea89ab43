import pytest

from ttycade.engine import catalog
from ttycade.engine.game import Input
from ttycade.errors import UserError
from ttycade.replay import script

PLAIN = "0 0 left press\n250 1 wall_right\n"
INPUTS = [Input(0, 0, "left", "press"), Input(250, 1, "wall_right", "tap")]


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
        'ms,seat,action,edge,notes\n0,0,left,press,"go, #1\nnow"\n250,1,wall_right,,to the wall\n',
        "My notes\tAction\tEdge\tSeat\tms\nfirst try\tleft\tpress\t0\t0\n\twall_right\t\t1\t250",
        "seat ms action\n0 0 left press\n1 250 wall_right  # why",
        '# a, "b\nms,seat,action,edge\n# c, "d\n0 0 left press\n250,1,wall_right # why, oh why',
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


@pytest.mark.parametrize("line", [b"5 0 l\xe9ft", b"5\xa00 left", b'5 0 left = "caf\xe9"'])
def test_a_stray_byte_outside_a_comment_is_not_guessed(line):
    with pytest.raises(UserError, match=r"^line 2: .*save it as UTF-8"):
        parse(b"# caf\xe9\n" + line)


def test_a_stray_byte_in_a_comment_or_a_note_changes_nothing():
    assert parse(b"# caf\xe9\n" + PLAIN.replace(" ", "\u3000").encode()) == (INPUTS, None)
    assert parse(b"ms,seat,action,r\xe9sum\xe9\n250,1,wall_right,caf\xe9") == (INPUTS[1:], None)


def test_a_column_of_notes_is_not_an_edge():
    assert parse("ms,seat,action,notes\n250,1,wall_right,tap it now\n").inputs == INPUTS[1:]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("time,seat,action\n0,0,left", "line 1: the heading 'time, seat, action' needs .* ms"),
        ("ms,seat,action,seat\n0,0,left,1", "line 1: .* needs one column called seat"),
        ("ms,seat,action,egde\n0,0,left,press", "line 2: call the column 'egde' edge"),
        ("ms,seat,action\n\n,0,left", "line 3: a time cannot be ''"),
        ("ms,seat,action\n#N/A,0,left", "line 2: a time cannot be '#n/a'"),
        ('ms,seat,action,notes\n0,0,left,"oh\n5,0,left,', "line 2: check its quotation marks"),
    ],
)
def test_a_table_that_cannot_be_read_is_refused_by_name(text, cause):
    with pytest.raises(UserError, match=cause):
        parse(text)


def test_until_never_cuts_off_a_line_that_was_added():
    assert parse(f"# until: 900\n{PLAIN}").until_ms == 900
    assert parse(f"# until: 100\n{PLAIN}").until_ms == 250

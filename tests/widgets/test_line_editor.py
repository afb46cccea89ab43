"""Editing a line, from the bytes that terminals send. A bar marks the cursor."""

import pytest

from ttycade import Canvas, Style
from ttycade.graphics.canvas import cells_of
from ttycade.graphics.text import glyphs, printable
from ttycade.store.records import well_formed_name
from ttycade.terminal.decoder import KeyDecoder
from ttycade.widgets.line_editor import LineEditor, SecretEditor

LEFT, RIGHT, HOME, END, DELETE = "\x1b[D", "\x1b[C", "\x1b[H", "\x1b[F", "\x1b[3~"
FAMILY = "👨\u200d👩\u200d👧"
SCOTLAND = "🏴" + "".join(chr(0xE0000 + ord(tag)) for tag in "gbsct\x7f")
PERSIAN = "می\u200cخواهم"


def edited(keys, editor=None):
    editor, decoder = editor or LineEditor(200), KeyDecoder()
    decoder.alt_keys = True
    for key in decoder.feed(keys.encode()):
        editor.press(key)
    return f"{editor.text[: editor.cursor]}|{editor.text[editor.cursor :]}"


@pytest.mark.parametrize(
    ("keys", "line"),
    [
        (f"helo{LEFT}l", "hell|o"),
        (f"ab{HOME}{LEFT}\x7f{RIGHT}", "a|b"),
        (f"ab{HOME}{END}{RIGHT}{DELETE}", "ab|"),
        ("abc\x01\x06\x04\x05\x02", "a|c"),
        (f"abcd{LEFT}{LEFT}\x0b", "ab|"),
        (f"abcd{LEFT}{LEFT}\x15", "|cd"),
        ("one a-b  \x17", "one |"),
        ("one two\x17\x01\x19", "two|one "),
        ("one a-b\x1b\x7f", "one a-|"),
        ("one two\x1b[127;5u", "one |"),
        ("one two\x01\x1bd", "| two"),
        ("one two\x01\x1b[3;5~", "| two"),
        *[(f"a bc, {key}", "a |bc, ") for key in ("\x1b[1;5D", "\x1b[1;3D", "\x1bb", "\x1bOd")],
        *[(f" ab c\x01{key}", " ab| c") for key in ("\x1b[1;5C", "\x1bf", "\x1b[102;3u")],
        ("ab\x1b[97;5u", "|ab"),
        (f"e\u0301{FAMILY}🇮🇱{LEFT}\x7f", "e\u0301|🇮🇱"),
        (f"{SCOTLAND}e\u0301x{HOME}{RIGHT}{DELETE}", f"{SCOTLAND}|x"),
        (f"你好{LEFT}们", "你们|好"),
        ("שָׁלוֹם עוֹלָם\x1bb\x1bb\x1bf", "שָׁלוֹם| עוֹלָם"),
        (f"من {PERSIAN}\x1bb", f"من |{PERSIAN}"),
        ("a\u202e\u200c\u200b\U000e0067b", "ab|"),
    ],
)
def test_keys(keys, line):
    assert edited(keys) == line


def test_typing_replaces_a_suggestion_and_an_editing_key_keeps_it():
    assert edited("x", LineEditor(20, "den")) == "x|"
    assert edited(f"{HOME}x", LineEditor(20, "den")) == "x|den"


def test_a_paste_is_cut_between_glyphs_and_spares_the_rest_of_the_line():
    editor = LineEditor(6)
    edited(f"az{LEFT}", editor)
    editor.paste(f"b{FAMILY}")
    assert editor.text == "abz" and "6 characters" in editor.warning
    assert edited("c", editor) == "abc|z" and not editor.warning


def test_passwords_and_names_are_what_they_were_without_the_non_joiner():
    assert edited(PERSIAN, SecretEditor(20)) == "میخواهم|"
    assert well_formed_name(PERSIAN) == "میخواهم"


def test_a_secret_gives_away_no_words():
    assert edited("one two\x1bb", SecretEditor(20)) == "|one two"


@pytest.mark.parametrize("text", [PERSIAN, SCOTLAND, FAMILY, "क्\u200cष", "स्त्री", "ශ්\u200dරී"])
def test_what_scripts_and_emoji_need_is_drawn(text):
    assert "".join(glyphs(printable(text))) == text


@pytest.mark.parametrize("columns", [9, 10])
def test_the_cursor_shows_wherever_it_is_in_a_long_line(columns):
    editor = LineEditor(200)
    edited((text := "一a二三b四五六cd七八九十") + HOME, editor)
    for glyph in text:
        editor.draw(canvas := Canvas(columns, 1), Style())
        (row,) = cells_of(canvas)
        assert "".join(cell.glyph for cell in row if cell.style.reverse) == glyph
        assert canvas.lines()[0] in text and not canvas.sheet.clipped
        edited(RIGHT, editor)

import unicodedata

import pyte
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.screens import Emulator
from ttycade import Canvas
from ttycade.terminal.capabilities import capabilities_of
from ttycade.terminal.encoder import Encoder

WIDTH = 16


def shown(*frames):
    """What `xterm -cjk_width` would show after these rows, one after another."""
    encoder, emulator = Encoder(capabilities_of("xterm-256color")), Emulator(WIDTH, 2)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            pyte.screens, "wcwidth", lambda c: 1 + (unicodedata.east_asian_width(c) in "AW")
        )
        for row in frames:
            canvas = Canvas(WIDTH, 2)
            canvas.text(0, 0, row)
            emulator.feed(encoder.encode(canvas, wide=True))
    return emulator.text().rstrip()


@pytest.mark.parametrize(
    ("drawn", "wanted"),
    [
        ("┌──────────────┐", "+--------------+"),
        ("│▸ 漢字 ← →    │", "|> 漢字 < >    |"),
        ("│Иван       120│", "|Иван   120|"),
        ("│Best      José│", "|Best     José|"),
        ("┌── Ян ────────┐", "+-- Ян ------+"),
        ("│Александр  120│", "|Алекс 120|"),
        ("│Владимир│ab   │", "|Влад|ab   |"),
    ],
)
def test_walls_stay_in_place_and_names_keep_their_letters(drawn, wanted):
    assert shown(drawn) == wanted


@given(st.lists(st.text("aЯé漢  ─│", max_size=WIDTH), min_size=2, max_size=4))
def test_earlier_frames_leave_no_trace(frames):
    assert shown(*frames) == shown(frames[-1])
    assert "\n" not in shown(*frames)

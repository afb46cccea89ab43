"""What a terminal is asked, and what is done with its answers."""

import re

import pytest
import trio

from ttycade import Canvas
from ttycade.terminal.connection import Connection, profile_of
from ttycade.terminal.decoder import KeyDecoder
from ttycade.terminal.display import Display


class Line(Connection):
    """The far end of a connection, with a display on the near end."""

    def __init__(self, size=(20, 3)):
        super().__init__(profile_of("xterm-256color", {}, unicode=True), size)
        self.output = b""
        self.sending, self.unread = trio.open_memory_channel(100)
        self.display = Display(self)
        self.display.enter()
        self.paint()

    async def receive(self):
        return await self.unread.receive()

    def write(self, data):
        self.output += data

    async def drain(self):
        pass

    def answer(self, data):
        for report in KeyDecoder().feed(data):
            self.display.hear(report)

    def paint(self, text="", **options):
        canvas, start = Canvas(*self.size), len(self.output)
        canvas.text(0, 0, text)
        self.display.paint(canvas, self.display.theme("auto", ascii=False), **options)
        return self.output[start:]


@pytest.mark.parametrize(
    ("term", "colours", "unicode"),
    [
        ("unheard-of", 8, True),
        ("xterm-mono", 0, True),
        ("linux-m", 0, True),
        ("vte-256color", 256, True),
        ("vte", 8, True),
        ("Eterm-256color", 256, True),
        ("xterm-direct", 256, True),
        ("screen.xterm-256color", 256, True),
        ("vt100", 0, False),
        ("vt420", 0, False),
    ],
)
def test_kinds_of_terminal(term, colours, unicode):
    assert profile_of(term, {}, unicode=True)[1:3] == (colours, unicode)


def test_kinds_of_locale():
    names = ["en_IN", "sr_RS@latin", "UTF-8", "de_DE.utf8", "C", "POSIX", "ru_RU.KOI8-R"]
    found = [profile_of("xterm", {"LANG": name}, unicode=False).unicode for name in names]
    assert found == [True] * 4 + [False] * 3


@pytest.mark.parametrize(("column", "shown"), [(6, "│→ 漢"), (8, "|> 漢"), (9, "|> ?")])
async def test_the_cursor_report_decides_which_characters_are_sent(column, shown):
    line = Line()
    assert b"\x1b[6n" in line.output
    line.answer(b"\x1b[1;%dR" % column)
    line.answer(b"\x1b[1;7R")  # Ctrl-Alt-F3
    assert re.sub(r"\x1b(\[[0-9;]*.|\(B)", "", line.paint("│→ 漢").decode()).startswith(shown)


async def test_widths_are_not_asked_until_the_window_has_room_for_the_answer():
    line = Line(size=(8, 3))
    assert b"\x1b[6n" not in line.output
    line.size = 20, 3
    assert re.search(rb"\x1b\[6n.*\x1b\[2J", line.paint(), re.DOTALL)
    assert b"\x1b[6n" not in line.paint("again")


async def test_the_round_trip_is_the_median_of_the_last_nine(autojump_clock):
    line = Line()
    assert line.display.round_trip == 0
    for seconds in [0.9] * 9 + [0.08, 0.07, 0.9, 0.09, 0.01, 0.08]:
        line.display.measure_round_trip()
        line.paint(str(trio.current_time()))
        await trio.sleep(seconds)
        line.answer(b"\x1b[0n" * 20)  # only the first was asked for
    assert line.display.round_trip == pytest.approx(0.09)


async def test_a_terminal_that_does_not_answer_is_seldom_asked(autojump_clock):
    line = Line()
    for _ in range(12):
        line.display.measure_round_trip()
        line.paint(str(trio.current_time()))
        await trio.sleep(1)
    assert line.output.count(b"\x1b[5n") == 2


async def test_the_mouse_is_reported_only_while_it_is_wanted():
    line = Line()
    assert b"1000" not in line.output
    assert line.paint(mouse=True) == b"\x1b[?1000h\x1b[?1006h"
    assert line.paint(mouse=True) == b""
    assert line.paint() == b"\x1b[?1006l\x1b[?1000l"
    line.paint(mouse=True)
    line.display.leave()
    assert line.output.count(b"\x1b[?1000l") == 2


@pytest.mark.parametrize(("state", "sends_arrows"), [(0, True), (1, False), (2, False)])
async def test_the_wheel_is_told_to_send_no_arrows_and_put_back_as_it_was(state, sends_arrows):
    line = Line()
    assert b"\x1b[?1007$p" in line.output
    line.answer(b"\x1b[?0u\x1b[?1007;%d$y" % state)
    assert line.display.wheel_sends_arrows == sends_arrows
    assert (b"\x1b[?1007l" in line.output) == (state == 1)
    line.display.leave()
    assert (b"\x1b[?1007h" in line.output) == (state == 1)


@pytest.mark.parametrize("has_answered", [True, False])
async def test_input_in_flight_is_read_up_to_the_last_answer(has_answered, autojump_clock, nursery):
    line = Line()
    line.answer(b"\x1b[?0u" if has_answered else b"")

    async def far_end():
        await trio.sleep(0.2)
        for data in (b"\x1b[113;1:3u", b"\x1b[?6", b"2;c", b"ls"):
            await line.sending.send(data)

    nursery.start_soon(far_end)
    line.display.leave()
    with trio.CancelScope() as cancelled:
        cancelled.cancel()
        await line.display.discard_input()
    assert line.output.endswith(b"\x1b[c")
    assert trio.current_time() == pytest.approx(0.2)
    assert await line.receive() == b"ls"


@pytest.mark.parametrize(("answer", "wait"), [(b"\x1b[?0u", 1), (b"", 0)])
async def test_the_wait_for_the_last_answer_is_bounded(answer, wait, autojump_clock):
    line = Line()
    line.answer(answer)
    await trio.sleep(10)
    line.display.leave()
    await line.display.discard_input()
    assert trio.current_time() == 10 + wait


@pytest.mark.parametrize(("flags", "releases"), [(0, False), (1, False), (31, True)])
async def test_releases_are_expected_only_once_the_pushed_flags_are_confirmed(flags, releases):
    line = Line()
    line.answer(b"\x1b[?0u")
    assert line.output.endswith(b"\x1b[>31u\x1b[?u") and not line.display.releases
    line.answer(b"\x1b[?%du" % flags)
    assert line.display.releases == releases

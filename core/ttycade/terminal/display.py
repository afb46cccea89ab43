"""The terminal's modes while a session has it, and what it has said about itself."""

import re
import time
from collections import deque
from typing import NamedTuple

import trio

from ttycade.graphics.canvas import Canvas
from ttycade.graphics.theme import Theme, theme_for
from ttycade.terminal.connection import Connection
from ttycade.terminal.decoder import reports_releases
from ttycade.terminal.encoder import Encoder
from ttycade.terminal.keys import Report

PASTE_AND_FOCUS_ON, PASTE_AND_FOCUS_OFF = "\x1b[?2004h\x1b[?1004h", "\x1b[?1004l\x1b[?2004l"
MOUSE_ON, MOUSE_OFF = "\x1b[?1000h\x1b[?1006h", "\x1b[?1006l\x1b[?1000l"
ASK_KEYBOARD, ASK_BACKGROUND, ASK_STATUS = "\x1b[?u", "\x1b]11;?\x1b\\", "\x1b[5n"
# Every terminal answers this, and in order, so nothing that we asked for comes after its answer.
LAST_QUESTION, LAST_ANSWER = "\x1b[c", re.compile(rb"\x1b\[\?[0-9;]*c")

# The kitty protocol, whole: with fewer flags, Enter has no release and letters no repeats.
PUSH_KEYBOARD, POP_KEYBOARD = "\x1b[>31u", "\x1b[<u"
KEYBOARD_ANSWER = re.compile(rb"\x1b\[\?([0-9]{1,3})u")

# "Alternate scroll", in which the wheel sends arrow keys, and the answers to asking about it.
ASK_WHEEL_ARROWS, WHEEL_ARROWS_ON, WHEEL_ARROWS_OFF = "\x1b[?1007$p", "\x1b[?1007h", "\x1b[?1007l"
MODE_ON, MODE_OFF, MODE_ALWAYS_OFF = 1, 2, 4

# Three narrow letters and two signs of ambiguous width take five columns, or up to seven where
# such signs are wide, or more where the terminal does not read UTF-8. Columns count from 1.
ASK_WIDTHS = "\râââ─→\x1b[6n\r"
WIDE_COLUMNS, NOT_UTF8_COLUMNS = range(7, 9), range(9, 14)

ROUND_TRIPS_KEPT = 9
LOST_ANSWER_SECONDS = 5.0
LAST_ANSWER_SECONDS = 1.0
FIRST_ANSWER_SECONDS = 0.5  # a terminal that has said nothing by then is not waited for


class Findings(NamedTuple):
    """What a terminal has turned out to do."""

    releases: bool
    light: bool
    wide: bool
    unicode: bool


class Display:
    """Questions are asked without waiting: a terminal that never answers starts just as fast."""

    def __init__(self, connection: Connection, borrowed: Findings | None = None) -> None:
        """A `borrowed` terminal is another program's to set up and ask: this one only paints."""
        self._borrowed = borrowed is not None
        self._connection, self._capabilities = connection, connection.profile.capabilities
        self._encoder = Encoder(self._capabilities)
        found = borrowed or Findings(False, False, False, connection.profile.unicode)
        self.releases, self.light, self._wide, self._unicode = found
        self.round_trip = 0.0
        """In seconds: the median of the latest measurements, or 0 before the first."""
        self._round_trips: deque[float] = deque(maxlen=ROUND_TRIPS_KEPT)
        self._status_asked_at: float | None = None
        self._status_wanted = False
        self._ascii_for_width = False
        self._wheel_arrows: int | None = None
        self._entered = self._pushed = self._mouse = False
        self._widths_wanted = self._widths_asked = False
        self._asked_at: float | None = None
        self._answers = False
        self.painted_early_at: float | None = None
        """By `time.monotonic`, until the first scene is shown."""

    @property
    def findings(self) -> Findings:
        return Findings(self.releases, self.light, self._wide, self._unicode)

    @property
    def wheel_sends_arrows(self) -> bool:
        """Whether only mouse reporting can keep the wheel from making moves, as in kitty."""
        return self._answers and self._wheel_arrows not in (MODE_ON, MODE_OFF, MODE_ALWAYS_OFF)

    def theme(self, name: str, *, ascii: bool) -> Theme:
        """The theme of that name, as this terminal can show it."""
        ascii = ascii or not self._unicode
        self._ascii_for_width = self._wide and not ascii
        colours = self._connection.profile.colours
        return theme_for(name, colours, ascii=ascii or self._wide, light_terminal=self.light)

    def enter(self) -> None:
        if self._borrowed or self._entered:
            return
        self._entered, self._asked_at = True, None
        self._widths_wanted = self._connection.profile.unicode
        self._send(self._capabilities.enter + PASTE_AND_FOCUS_ON)
        self._encoder.forget()

    def leave(self) -> None:
        """Put every mode back. Follow it with `discard_input`."""
        if not self._entered:
            return
        modes = [PASTE_AND_FOCUS_OFF]
        if self._pushed:
            modes.append(POP_KEYBOARD)
        if self._mouse:
            modes.append(MOUSE_OFF)
        if self._wheel_arrows == MODE_ON:
            modes.append(WHEEL_ARROWS_ON)
        self._send("".join(modes) + self._capabilities.leave)
        self._entered = self._pushed = self._mouse = self.releases = False
        self._status_asked_at = self._wheel_arrows = None

    async def discard_input(self) -> None:
        """Read what is still on its way, such as the release of Q, so that the shell does not.

        Nothing else may be reading. The wait is short, and cancelling does not end it.
        """
        now = trio.current_time()
        first_answer_by = now if self._asked_at is None else self._asked_at + FIRST_ANSWER_SECONDS
        if self._borrowed or (not self._answers and now >= first_answer_by):
            return
        self._send(LAST_QUESTION)
        latest, received = now + LAST_ANSWER_SECONDS, b""
        with trio.CancelScope(
            deadline=latest if self._answers else first_answer_by, shield=True
        ) as waiting:
            await self._connection.drain()
            while not LAST_ANSWER.search(received) and (data := await self._connection.receive()):
                received = received[-64:] + data
                if b"\x1b" in data:
                    waiting.deadline = latest

    def measure_round_trip(self) -> None:
        """Have the next frame ask for one more measurement, unless the last is still awaited."""
        asked_at = self._status_asked_at
        if asked_at is None or trio.current_time() - asked_at > LOST_ANSWER_SECONDS:
            self._status_wanted = not self._borrowed

    def hear(self, report: Report) -> None:
        """Afterwards `theme` may give another theme."""
        if report.subject == "keyboard_flags":
            self.releases = reports_releases(report.value)
        if self._borrowed:
            return
        self._answers = True
        match report:
            case ("light_background", light):
                self.light = bool(light)
            case ("keyboard_flags", _) if not self._pushed:
                self._send(PUSH_KEYBOARD + ASK_KEYBOARD)
                self._pushed = True
            case ("wheel_arrows", state) if self._wheel_arrows is None:
                self._wheel_arrows = state
                if state == MODE_ON:
                    self._send(WHEEL_ARROWS_OFF)
            case ("cursor_column", column) if self._widths_asked:  # or else it is Shift-F3
                self._widths_asked = False
                self._wide, self._unicode = column in WIDE_COLUMNS, column not in NOT_UTF8_COLUMNS
            case ("status", _) if self._status_asked_at is not None:
                self._round_trips.append(trio.current_time() - self._status_asked_at)
                self._status_asked_at = None
                # Of two in the middle, the lower: one slow answer then counts for nothing.
                self.round_trip = sorted(self._round_trips)[(len(self._round_trips) - 1) // 2]

    def forget(self) -> None:
        self._encoder.forget()

    def paint_early(self, canvas: Canvas, theme: Theme) -> None:
        """A frame from before the event loop runs. It asks nothing, since nobody reads yet."""
        self.enter()
        self._connection.write(self._encoder.encode(canvas, theme.colours, theme.ascii))
        self._encoder.forget()
        self.painted_early_at = time.monotonic()

    def paint(
        self, canvas: Canvas, theme: Theme, *, bell: bool = False, mouse: bool = False
    ) -> None:
        """`mouse` turns mouse reports on, which stops the terminal from selecting text."""
        if not (self._entered or self._borrowed):
            return
        frame = b""
        # Questions wait for a frame, whose clearing of the screen wipes out their traces.
        if self._entered and self._asked_at is None:
            frame += self._questions().encode()
        if self._widths_wanted and canvas.width >= NOT_UTF8_COLUMNS.stop:  # or the text would wrap
            self._widths_wanted, self._widths_asked = False, True
            frame += ASK_WIDTHS.encode()
        if self._entered and mouse != self._mouse:
            self._mouse = mouse
            frame += (MOUSE_ON if mouse else MOUSE_OFF).encode()
        ascii = theme.ascii and not self._ascii_for_width
        frame += self._encoder.encode(canvas, theme.colours, ascii, wide=self._ascii_for_width)
        if bell:
            frame += b"\a"
        if frame and self._status_wanted:
            self._status_wanted, self._status_asked_at = False, trio.current_time()
            frame += ASK_STATUS.encode()
        if frame:
            self._connection.write(frame)

    def _questions(self) -> str:
        profile, questions = self._connection.profile, ASK_WHEEL_ARROWS + ASK_KEYBOARD
        self._asked_at = trio.current_time()
        if profile.colours > 8:
            questions += ASK_BACKGROUND
        return questions

    def _send(self, text: str) -> None:
        self._connection.write(text.encode())

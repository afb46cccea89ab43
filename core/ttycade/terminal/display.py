"""The terminal's modes while a session has it, and what it has said about itself."""

from ttycade.graphics.canvas import Canvas
from ttycade.graphics.theme import Theme
from ttycade.terminal.connection import Connection
from ttycade.terminal.encoder import Encoder
from ttycade.terminal.keys import Report

PASTE_AND_FOCUS_ON, PASTE_AND_FOCUS_OFF = "\x1b[?2004h\x1b[?1004h", "\x1b[?1004l\x1b[?2004l"
ASK_KEYBOARD, ASK_BACKGROUND = "\x1b[?u", "\x1b]11;?\x1b\\"
# The kitty protocol, whole: with fewer flags, Enter has no release and letters no repeats.
PUSH_KEYBOARD, POP_KEYBOARD = "\x1b[>31u", "\x1b[<u"
RELEASES_OF_ALL_KEYS = 0b1010


class Display:
    """Questions are asked without waiting: a terminal that never answers starts just as fast."""

    def __init__(self, connection: Connection) -> None:
        self._connection, self._capabilities = connection, connection.profile.capabilities
        self._encoder = Encoder(self._capabilities)
        self._questions = ""
        self._pushed = False
        self.releases = False
        self.light = False

    def enter(self) -> None:
        # These wait for a frame: after an early failure, the shell would get the answers.
        self._questions = ASK_KEYBOARD + ASK_BACKGROUND * (self._connection.profile.colours > 8)
        self._send(self._capabilities.enter + PASTE_AND_FOCUS_ON)
        self._encoder.forget()

    def leave(self) -> None:
        self._send(POP_KEYBOARD * self._pushed + PASTE_AND_FOCUS_OFF + self._capabilities.leave)
        self._pushed = self.releases = False

    def hear(self, report: Report) -> None:
        if report.subject == "light_background":
            self.light = bool(report.value)
        elif report.subject == "keyboard_flags" and not self._pushed:
            self._send(PUSH_KEYBOARD + ASK_KEYBOARD)
            self._pushed = self.releases = True
        elif report.subject == "keyboard_flags" and report.value:
            # Some multiplexers take only part of the protocol; a press there would never end.
            self.releases = report.value & RELEASES_OF_ALL_KEYS == RELEASES_OF_ALL_KEYS

    def forget(self) -> None:
        self._encoder.forget()

    def paint(self, canvas: Canvas, theme: Theme, *, bell: bool = False) -> None:
        questions, self._questions = self._questions.encode(), ""
        picture = self._encoder.encode(canvas, theme.colours, theme.ascii)
        if frame := questions + picture + b"\a" * bell:
            self._connection.write(frame)

    def _send(self, text: str) -> None:
        self._connection.write(text.encode())

"""Bytes in, events out, with no I/O.

A sequence may be split anywhere, so an unfinished one waits for more. When `patience` runs out,
a lone ESC is the Esc key and anything longer is dropped. ESC followed by a plain key is those two
keys, not Alt, because a slow link often delivers two keys together; but see `alt_keys`. Pastes,
mouse reports, replies and invalid UTF-8 are never keys. Ctrl-C breaks into any unfinished sequence
but a paste.
"""

import re

from ttycade.terminal.keyboard import Keyboard, KittyKey, with_edge
from ttycade.terminal.keys import Event, Key, Paste, Report
from ttycade.terminal.sequences import csi_meaning, mouse_event, ss3_key, string_report

ESCAPE_WAIT = 0.05  # an arrow split by 20 ms is still an arrow, and Esc still feels instant
SEQUENCE_WAIT = 0.5
PASTE_WAIT = 2.0
MAX_SEQUENCE = 256
MAX_PASTE = 9000  # the rest is dropped; no line takes so much, so its editor says that it is cut
PASTE_END = b"\x1b[201~"
ALT_KEYS = {b"b": "alt+b", b"f": "alt+f", b"d": "alt+d", b"\x7f": "alt+backspace"}

_WHOLE = re.compile(
    rb"""(?P<ascii>[^\x1b\x80-\xff])
    | (?P<paste>\x1b\[200~)
    | \x1b\[\[(?P<console>[A-E])
    | \x1b\[M(?P<old_mouse>[^\x03\x1b]{3})
    | \x1b\[[0-9]+\$                                         # rxvt's Shift
    | \x1b\[(?![M\[])(?P<csi>[ -?]*[@-~])
    | \x1bO[0-9;]*(?P<ss3>[@-~])
    | \x1b[]P_](?P<string>[^\x03\x07\x1b]*)(?:\x07|\x1b\\)
    | (?P<back_tab>\x1b\t)
    | (?P<utf8>[\xc2-\xdf][\x80-\xbf] | [\xe0-\xef][\x80-\xbf]{2} | [\xf0-\xf4][\x80-\xbf]{3})
    """,
    re.VERBOSE,
)
_BEGUN = re.compile(
    rb"""\x1b(?: \[M[^\x03\x1b]{0,2} | \[\[ | \[[ -?]* | O[0-9;]*
        | []P_][^\x03\x07\x1b]*(?:\x1b\Z)? )?
    | [\xc2-\xf4][\x80-\xbf]{0,2} | .""",
    re.VERBOSE | re.DOTALL,
)


RELEASES_OF_ALL_KEYS = 0b1010


def reports_releases(keyboard_flags: int) -> bool:
    """Some multiplexers take part of the protocol, or none; a press there would never end."""
    return keyboard_flags & RELEASES_OF_ALL_KEYS == RELEASES_OF_ALL_KEYS


class KeyDecoder:
    def __init__(self) -> None:
        self.releases = False
        """Whether the terminal has said that it reports them."""
        self.alt_keys = False
        """Whether ESC before one of ALT_KEYS is Alt, as it is while a line is typed."""
        self._keyboard = Keyboard()
        self._pending = b""
        self._pasted: bytes | None = None

    @property
    def patience(self) -> float | None:
        """How many seconds of silence to allow before calling `give_up`."""
        if self._pasted is not None:
            return PASTE_WAIT
        if not self._pending:
            return None
        return ESCAPE_WAIT if self._pending == b"\x1b" else SEQUENCE_WAIT

    def give_up(self) -> list[Event]:
        events: list[Event] = []
        if self._pasted is None and self._pending in (b"\x1b", b"\x1bP", b"\x1bO"):
            events += filter(None, map(self._keyboard.typed, self._pending.decode()))
        self._pending, self._pasted = b"", None
        return events

    def feed(self, data: bytes) -> list[Event]:
        data, self._pending = self._pending + data, b""
        events: list[Event] = []
        at = 0
        while at < len(data):
            if self._pasted is not None:
                at = self._take_paste(data, at, events)
            elif match := _WHOLE.match(data, at):
                at = match.end()
                if match.lastgroup == "csi":
                    events += self._csi_events(match["csi"])
                elif match.lastgroup and (event := self._meaning(match.lastgroup, match)):
                    events.append(event)
            else:
                begun = _BEGUN.match(data, at)
                assert begun
                at = begun.end()
                if at == len(data) and (begun[0][0] == 0x1B or 0xC2 <= begun[0][0] <= 0xF4):
                    self._pending = _bounded(begun[0])
                elif begun[0] == b"\x1b" and self.alt_keys and data[at : at + 1] in ALT_KEYS:
                    events.append(Key(ALT_KEYS[data[at : at + 1]]))
                    at += 1
                elif begun[0] == b"\x1b":
                    events.append(Key("escape"))
        return events

    def _csi_events(self, body: bytes) -> list[Event]:
        meaning = csi_meaning(body.decode()) if len(body) <= MAX_SEQUENCE else None
        if isinstance(meaning, KittyKey):
            return [self._as_sent(key) for key in self._keyboard.reported(meaning)]
        if isinstance(meaning, Key):
            return [self._as_sent(meaning)]
        if meaning == Report("focus", False):
            self._keyboard.release_all()
        elif isinstance(meaning, Report) and meaning.subject == "keyboard_flags":
            self.releases = reports_releases(meaning.value)  # keys may follow in this very read
        return [meaning] if meaning else []

    def _as_sent(self, key: Key) -> Key:
        return key if self.releases or key.edge == "release" else with_edge(key, "tap")

    def _meaning(self, kind: str, match: re.Match[bytes]) -> Event | None:
        body = match[kind]
        if kind in ("ascii", "utf8"):
            char = body.decode(errors="ignore")
            return self._keyboard.typed(char) if char else None
        if kind == "ss3":
            return ss3_key(body.decode())
        if kind == "old_mouse":
            return mouse_event(*(byte - 32 for byte in body))
        if kind == "console":
            return Key(f"f{body[0] - 64}")
        if kind == "string":
            return string_report(body)
        if kind == "paste":
            self._pasted = b""
        return Key("shift+tab") if kind == "back_tab" else None

    def _take_paste(self, data: bytes, at: int, events: list[Event]) -> int:
        assert self._pasted is not None
        end = data.find(PASTE_END, at)
        if end < 0:
            kept = max(at, len(data) - len(PASTE_END) + 1)  # may be the start of the end
            self._pasted, self._pending = (self._pasted + data[at:kept])[:MAX_PASTE], data[kept:]
            return len(data)
        events.append(Paste((self._pasted + data[at:end])[:MAX_PASTE].decode(errors="ignore")))
        self._pasted = None
        return end + len(PASTE_END)


def _bounded(begun: bytes) -> bytes:
    """An endless sequence is cut down to one that ends the same way and means nothing."""
    return begun if len(begun) <= MAX_SEQUENCE else begun[:2] + b"9" * 8 + begun[-1:]

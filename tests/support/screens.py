"""Reading what a terminal would show, with pyte."""

import re

import pyte

# pyte prints or misreads device strings, keyboard modes and colour queries.
UNKNOWN_TO_PYTE = re.compile(rb"\x1b[P\]].*?\x1b\\|\x1b\[[<>=?][0-9;]*(?:[um]|\$p)")
UNFINISHED = re.compile(rb"\x1b(\[[<>=?0-9;$]*|[P\]][^\x1b]*\x1b?)?\Z")
KEYS = {
    "up": "\x1b[A",
    "down": "\x1b[B",
    "right": "\x1b[C",
    "left": "\x1b[D",
    "enter": "\r",
    "space": " ",
    "escape": "\x1b[27u",  # unlike a lone ESC, it needs no wait
    "tab": "\t",
    "backspace": "\x7f",
    "home": "\x1b[H",
    "end": "\x1b[F",
    "f2": "\x1bOQ",
    "f3": "\x1bOR",
    "ctrl+c": "\x03",
    "ctrl+l": "\x0c",
    "ctrl+z": "\x1a",
}


def key_bytes(*keys):
    """Each is a name in KEYS, or else text or bytes to send as they are."""
    return b"".join(key if isinstance(key, bytes) else KEYS.get(key, key).encode() for key in keys)


class Emulator:
    def __init__(self, columns, rows):
        self.screen = pyte.Screen(columns, rows)
        self._stream, self._held = pyte.ByteStream(self.screen), b""

    def feed(self, data):
        data = UNKNOWN_TO_PYTE.sub(b"", self._held + data)
        cut = match.start() if (match := UNFINISHED.search(data)) else len(data)
        self._stream.feed(data[:cut])
        self._held = data[cut:]

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)

    def text(self):
        rows = (self.screen.buffer[y] for y in range(self.screen.lines))
        columns = range(self.screen.columns)
        return "\n".join("".join(row[x].data for x in columns).rstrip() for row in rows)

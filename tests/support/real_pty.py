"""A program on a real pty of its own."""

import contextlib
import os
import re
import select
import signal
import subprocess
import termios
import time

from tests.support.programs import strict
from tests.support.screens import Emulator, key_bytes


def _keyboard_flags(output):
    """As kitty answers: with the flags that have been pushed and not popped."""
    stack = [b"0"]
    for pushed in re.findall(rb"\x1b\[(?:>([0-9]+)|<)u", output):
        stack = [*stack, pushed] if pushed else stack[:-1] or [b"0"]
    return b"\x1b[?%bu" % stack[-1]


KITTY = {b"\x1b[?u": _keyboard_flags}
IDENTITY = {b"\x1b[c": b"\x1b[?62c"}
PATIENCE = 20.0  # only ever used up by a failure, so a slow machine does no harm


def _take_terminal():
    """In the child, as a shell would start it."""
    os.login_tty(os.open(os.ttyname(0), os.O_RDWR | os.O_NOCTTY))
    for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGTSTP):
        signal.signal(number, signal.SIG_DFL)


class Pty:
    """`replies` maps queries to its answers, or to functions of its output so far.

    Output is parsed only on demand.
    """

    def __init__(self, argv, home, *, env=None, size=(80, 24), replies=None):
        self._master, self.tty = os.openpty()
        self.replies = {**IDENTITY, **(replies or {})}
        self._parsed, self._emulator = 0, Emulator(*size)
        self.output, self.status = bytearray(), None
        self.resize(*size)
        self.modes_before = termios.tcgetattr(self.tty)
        environment = {
            "TERM": "xterm-256color",
            "LANG": "C.UTF-8",
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "TTYCADE_HOME": str(home),
            "SSH_CONNECTION": "tests",  # which keeps the speakers quiet
            **(env or {}),
        }
        self.started = time.perf_counter()
        self._process = subprocess.Popen(
            list(map(str, argv)),
            env=strict({name: value for name, value in environment.items() if value is not None}),
            stdin=self.tty,
            preexec_fn=_take_terminal,  # not every build's posix_spawn can start a session
        )
        self.pid = self._process.pid

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.status is None:
            self.kill()
        self.hang_up()
        os.close(self.tty)

    def kill(self):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGKILL)
        self.status = self._process.wait()

    def hang_up(self):
        if self._master >= 0:
            os.close(self._master)
            self._master = -1

    def resize(self, columns, rows):
        self.text()
        self._emulator.resize(columns, rows)
        termios.tcsetwinsize(self._master, (rows, columns))

    def send(self, *keys):
        os.write(self._master, key_bytes(*keys))

    def read(self, timeout):
        """Wait for one chunk of output. Returns its size, or 0."""
        if not select.select([self._master] * (self._master >= 0), [], [], timeout)[0]:
            return 0
        data = os.read(self._master, 1 << 16)
        self.output += data
        for query, reply in self.replies.items():
            if query in data:
                self.send(reply(bytes(self.output)) if callable(reply) else reply)
        return len(data)

    def drain(self, seconds):
        """Read for a fixed time. Returns the number of bytes."""
        end, size = time.perf_counter() + seconds, 0
        while (left := end - time.perf_counter()) > 0:
            size += self.read(left)
        return size

    @property
    def screen(self):
        self._emulator.feed(bytes(self.output[self._parsed :]))
        self._parsed = len(self.output)
        return self._emulator.screen

    def text(self):
        return self.screen and self._emulator.text()

    def expect(self, pattern, timeout=PATIENCE):
        """Wait until the screen matches. Returns the match."""
        end = time.perf_counter() + timeout
        while not (match := re.search(pattern, self.text())):
            assert time.perf_counter() < end, f"no {pattern!r} on the screen:\n{self.text()}"
            if self.read(0.05):
                self.drain(0.005)
        return match

    def until(self, holds, timeout=PATIENCE):
        """Keep reading until `holds()` is true. Returns its value."""
        end = time.perf_counter() + timeout
        while not (value := holds()):
            assert time.perf_counter() < end, f"it never happened; the screen:\n{self.text()}"
            self.read(0.02)
        return value

    def wait(self, timeout=PATIENCE):
        """The exit status, or None if the program still runs."""
        end = time.perf_counter() + timeout
        while self.status is None and time.perf_counter() < end:
            self.drain(0.01)
            self.status = self._process.poll()
            if self.status is not None:
                self.drain(0.02)
        return self.status

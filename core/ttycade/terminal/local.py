"""The terminal that the program was started in."""

import contextlib
import os
import select
import signal
import termios
import time
import tty
from collections.abc import Iterator
from pathlib import Path

import trio

from ttycade.errors import UserError
from ttycade.terminal.connection import Connection, Profile, profile_of, usable_size
from ttycade.terminal.display import Display
from ttycade.terminal.zones import THIS_MACHINE

MAX_SIZE = (1000, 500)
READ_BYTES = 1024
FLUSH_SECONDS = 0.5  # for the last bytes, if the terminal has stopped reading


class LocalTerminal(Connection):
    def __init__(self, descriptor: int, profile: Profile) -> None:
        self._descriptor = descriptor
        self._unsent = b""
        self._modes = termios.tcgetattr(descriptor)
        super().__init__(profile, self._measure())

    async def receive(self) -> bytes:
        while True:
            await trio.lowlevel.wait_readable(self._descriptor)
            try:
                return os.read(self._descriptor, READ_BYTES)
            except BlockingIOError:
                continue
            except OSError:
                return b""

    def write(self, data: bytes) -> None:
        data = self._unsent + data
        try:
            self._unsent = data[os.write(self._descriptor, data) :]
        except BlockingIOError:
            self._unsent = data
        except OSError:
            self._unsent = b""  # hung up, as the reader is about to find
        self.congested = bool(self._unsent)

    async def drain(self) -> None:
        while self._unsent:
            await trio.lowlevel.wait_writable(self._descriptor)
            self.write(b"")

    def resized(self) -> None:
        self.size = self._measure()
        self.on_resize()

    def take(self) -> None:
        with contextlib.suppress(termios.error):
            tty.setraw(self._descriptor, termios.TCSANOW)

    def give_back(self) -> None:
        deadline = time.monotonic() + FLUSH_SECONDS
        while self._unsent and (left := deadline - time.monotonic()) > 0:
            select.select([], [self._descriptor], [], left)
            self.write(b"")
        with contextlib.suppress(termios.error):  # not an OSError, and raised after a hang-up
            termios.tcflush(self._descriptor, termios.TCIFLUSH)
            termios.tcsetattr(self._descriptor, termios.TCSANOW, self._modes)

    def yield_to_shell(self) -> None:
        """Returns after `fg`."""
        self.give_back()
        # Nothing is left to tidy, and a handler could not run in the background: `kill %1` kills.
        handlers = {n: signal.signal(n, signal.SIG_DFL) for n in (signal.SIGTSTP, signal.SIGTERM)}
        os.kill(0, signal.SIGTSTP)  # the whole job, as the tty driver would
        self.take()  # after `bg`, this stops it again
        for number, handler in handlers.items():
            signal.signal(number, handler)
        self.size = self._measure()

    def _measure(self) -> tuple[int, int]:
        with contextlib.suppress(OSError):
            return usable_size(*os.get_terminal_size(self._descriptor), MAX_SIZE)
        return usable_size(0, 0, MAX_SIZE)


class LocalScreen(contextlib.ExitStack):
    """The terminal, taken for a session. It is given back as the first `with` block ends."""

    def __init__(self) -> None:
        super().__init__()
        self.terminal = self.enter_context(open_terminal(local_profile()))
        self.terminal.suspend = self.terminal.yield_to_shell
        self.display = Display(self.terminal)
        self.callback(self.display.leave)


def local_profile() -> Profile:
    """Raises UserError if there is no terminal to play in."""
    if not (os.isatty(0) and os.isatty(1)):
        raise UserError("this needs a terminal: run it in one, or over SSH with ssh -t")
    environment = dict(os.environ)
    if environment.get("LC_CTYPE") == "C.UTF-8" and not _started_with(b"LC_CTYPE=C.UTF-8"):
        del environment["LC_CTYPE"]  # Python's own stand-in for the C locale
    profile = profile_of(environment.get("TERM", ""), environment, unicode=False)
    return profile._replace(zone=THIS_MACHINE)


def _started_with(variable: bytes) -> bool:
    """Only Linux keeps the environment as it was before Python changed it."""
    try:
        return variable in Path("/proc/self/environ").read_bytes().split(b"\0")
    except OSError:
        return True


@contextlib.contextmanager
def open_terminal(profile: Profile) -> Iterator[LocalTerminal]:
    """The tty in raw mode, put back as it was however the block ends."""
    with contextlib.ExitStack() as stack:
        terminal = LocalTerminal(_own_descriptor(stack), profile)
        terminal.take()
        stack.callback(terminal.give_back)
        yield terminal


def _own_descriptor(stack: contextlib.ExitStack) -> int:
    """A non-blocking one. A duplicate would share that with the shell, so it is the last resort."""
    for path in (None, "/dev/tty"):
        with contextlib.suppress(OSError):
            descriptor = os.open(path or os.ttyname(0), os.O_RDWR | os.O_NOCTTY | os.O_NONBLOCK)
            stack.callback(os.close, descriptor)
            return descriptor
    stack.callback(os.set_blocking, 0, os.get_blocking(0))
    os.set_blocking(0, False)
    return 0

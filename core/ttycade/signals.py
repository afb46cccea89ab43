"""Keeping the signals that end a process from cutting its cleaning up short."""

import contextlib
import signal
import threading
from collections.abc import Iterator

_FATAL = (
    *(signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT),
    *(signal.SIGUSR1, signal.SIGUSR2, signal.SIGALRM, signal.SIGXCPU),
)
ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
TERMINAL_SIGNALS = (signal.SIGWINCH, signal.SIGTSTP, signal.SIGCONT)


@contextlib.contextmanager
def noted() -> Iterator[list[int]]:
    """The signals that a session obeys do nothing in the block but join the list."""
    received: list[int] = []
    with contextlib.ExitStack() as stack:
        for number in (*ENDING_SIGNALS, *TERMINAL_SIGNALS):
            before = signal.signal(number, lambda number, _: received.append(number))
            stack.callback(signal.signal, number, before)
        yield received


@contextlib.contextmanager
def cleaning_up_first() -> Iterator[None]:
    """A signal that would end the process at once first leaves the block, as an exception does.

    Signals that the program handles or ignores are left to it. Only the main thread can do this.
    """
    received: list[int] = []

    def leave(number: int, _frame: object) -> None:
        received.append(number)
        if len(received) == 1:
            raise SystemExit(128 + number)

    in_main_thread = threading.current_thread() is threading.main_thread()
    fatal = [n for n in _FATAL if in_main_thread and signal.getsignal(n) == signal.SIG_DFL]
    try:
        for number in fatal:
            signal.signal(number, leave)
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])


@contextlib.contextmanager
def delayed() -> Iterator[None]:
    """They arrive after the block."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, ())
    try:
        signal.pthread_sigmask(signal.SIG_BLOCK, _FATAL)
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)

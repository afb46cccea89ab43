"""A session in the terminal that the program was started in."""

import contextlib
import signal
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator

import trio

from ttycade.runtime.debugging import captured_output
from ttycade.runtime.session import Session
from ttycade.terminal.local import LocalTerminal, local_profile, open_terminal

ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
OTHER_SIGNALS = (signal.SIGWINCH, signal.SIGTSTP, signal.SIGCONT)


@contextlib.contextmanager
def caught_signals() -> Iterator[AsyncIterator[int]]:
    """For `run_in_terminal`. Any that are left unread are raised again after the block."""
    with trio.open_signal_receiver(*ENDING_SIGNALS, *OTHER_SIGNALS) as signals:
        yield signals


async def run_in_terminal(
    program: Callable[[Session], Awaitable[None]], signals: AsyncIterator[int]
) -> int | None:
    """Gives the terminal back however it ends. Returns the signal that ended it, if one did."""
    ended_by = None

    async def obey_signals(terminal: LocalTerminal) -> None:
        nonlocal ended_by
        async for number in signals:
            if number in ENDING_SIGNALS:
                ended_by = number
                session.quit()
            elif number == signal.SIGTSTP:
                session.suspend()
            elif number == signal.SIGCONT:  # after SIGSTOP, the shell has had the terminal
                session.interrupt()
                terminal.take()
            if number in OTHER_SIGNALS:
                terminal.resized()

    with open_terminal(local_profile()) as terminal, captured_output():
        terminal.suspend = terminal.yield_to_shell
        session = Session(terminal)
        await session.run(lambda: program(session), lambda: obey_signals(terminal))
    return ended_by

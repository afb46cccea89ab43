"""A session in the terminal that the program was started in."""

import contextlib
import signal
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator

import trio

from ttycade.runtime.debugging import captured_output
from ttycade.runtime.session import Session
from ttycade.signals import ENDING_SIGNALS, TERMINAL_SIGNALS
from ttycade.terminal.local import LocalScreen


@contextlib.contextmanager
def caught_signals() -> Iterator[AsyncIterator[int]]:
    """For `run_in_terminal`. Any that are left unread are raised again after the block."""
    with trio.open_signal_receiver(*ENDING_SIGNALS, *TERMINAL_SIGNALS) as signals:
        yield signals


async def run_in_terminal(
    program: Callable[[Session], Awaitable[None]],
    signals: AsyncIterator[int],
    screen: LocalScreen | None = None,
) -> int | None:
    """Gives the terminal back however it ends. Returns the signal that ended it, if one did."""
    ended_by = None

    async def obey_signals() -> None:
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
            if number in TERMINAL_SIGNALS:
                terminal.resized()

    with screen or LocalScreen() as screen, captured_output():
        terminal = screen.terminal
        session = Session(terminal, screen.display)
        await session.run(lambda: program(session), obey_signals)
    return ended_by

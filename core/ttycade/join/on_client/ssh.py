"""Running the user's own ssh, and running it again when the link drops.

ssh gets a pty of ours, so that it asks for one on the host and passes the window's size on. Its
questions, such as for a password, still go to the real terminal.
"""

import contextlib
import os
import signal
import subprocess
import sys
import termios
import tty
from collections.abc import AsyncIterator, Sequence

import trio

from ttycade.accounts import account_of, unix_name
from ttycade.config import brought, reading
from ttycade.join.on_client.connection import HostConnection
from ttycade.join.on_client.game import JoinedGame
from ttycade.join.on_client.ssh_command import SshCommand
from ttycade.join.sound import SoundReceiver
from ttycade.signals import ENDING_SIGNALS
from ttycade.sound.jukebox import Jukebox
from ttycade.store.paths import Paths
from ttycade.terminal.local import LocalTerminal, local_profile, open_terminal
from ttycade.terminal.zones import own_zone

SSH_FAILED = 255
RECONNECT_SECONDS, RETRY_SECONDS = 60, 1.0


def join(ssh: SshCommand, command: Sequence[str]) -> int:
    """Run a command that draws. Returns the exit status."""
    settings = reading.load(Paths.find().config).settings(account_of(unix_name()))
    os.environ[brought.VARIABLE] = brought.to_variable(settings)
    return trio.run(_stay_connected, ssh, command)


async def _stay_connected(ssh: SshCommand, command: Sequence[str]) -> int:
    lost_at: float | None = None
    with (
        trio.open_signal_receiver(*ENDING_SIGNALS, signal.SIGWINCH) as signals,
        open_terminal(local_profile()) as terminal,
    ):
        terminal.give_back()  # until ssh has asked its questions
        attempt = Attempt(terminal)
        async with trio.open_nursery() as nursery:

            async def obey(signals: AsyncIterator[int]) -> None:
                async for number in signals:
                    if number in ENDING_SIGNALS:
                        nursery.cancel_scope.cancel()
                    attempt.resize()

            nursery.start_soon(obey, signals)
            while await attempt.run(ssh.drawing(command)) == SSH_FAILED:
                if attempt.host.greeted:
                    lost_at, ticket = trio.current_time(), attempt.host.ticket
                    command = ["resume", ticket] if ticket else []
                    print(
                        "The connection was lost. Connecting again; Ctrl-C stops.", file=sys.stderr
                    )
                elif lost_at is None or trio.current_time() > lost_at + RECONNECT_SECONDS:
                    break
                else:
                    await trio.sleep(RETRY_SECONDS)
                attempt = Attempt(terminal, attempt.host.game)
            nursery.cancel_scope.cancel()
    return attempt.status


class Attempt:
    """One run of ssh. The terminal is left as it was found, whatever the host has done to it."""

    def __init__(self, terminal: LocalTerminal, cut_off: JoinedGame | None = None) -> None:
        self._terminal, self._cut_off = terminal, cut_off
        self._process: subprocess.Popen[bytes] | None = None
        self.status = 0

    async def run(self, argv: list[str]) -> int:
        terminal = self._terminal
        self._pty, theirs = os.openpty()
        with contextlib.ExitStack() as stack:
            stack.callback(os.close, self._pty)
            stack.callback(terminal.give_back)
            with open(theirs, "rb", buffering=0):
                termios.tcsetwinsize(self._pty, terminal.size[::-1])
                environment = os.environ | ({"TZ": zone} if (zone := own_zone()) else {})
                self._process = subprocess.Popen(
                    argv, stdin=theirs, stdout=theirs, stderr=theirs, env=environment
                )
            stack.callback(self._end_process)
            os.set_blocking(self._pty, False)
            speaker = SoundReceiver(stack.enter_context(contextlib.closing(Jukebox())))
            self.host = HostConnection(
                terminal, LocalTerminal(self._pty, terminal.profile), speaker, self._cut_off
            )
            stack.callback(self.host.undo_modes)
            await self.host.run(self._take_terminal_once_logged_in)
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.status = self._process.wait(1)
        return self.status

    def resize(self) -> None:
        self._terminal.resized()
        if self._process:
            termios.tcsetwinsize(self._pty, self._terminal.size[::-1])
            self._process.send_signal(signal.SIGWINCH)
            self.host.resized()

    def _take_terminal_once_logged_in(self) -> bool:
        """ssh makes its pty raw when the session begins."""
        if termios.tcgetattr(self._pty)[tty.LFLAG] & termios.ICANON and not self.host.in_arcade:
            return False
        tty.setraw(self._pty, termios.TCSANOW)
        self._terminal.take()
        return True

    def _end_process(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            process.wait()

"""Running a visit in the terminal that the program was started in."""

import contextlib
import os
import pwd
import signal
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial

import trio

from ttycade.accounts import account_of
from ttycade.arcade.services import Services, open_services
from ttycade.arcade.speaker import Speaker
from ttycade.arcade.visit import Visit
from ttycade.config import reading
from ttycade.errors import UserError
from ttycade.graphics.widgets import sentence
from ttycade.runtime.session import Session
from ttycade.sound import Jukebox
from ttycade.store import players
from ttycade.store.database import StorageError
from ttycade.store.paths import Paths
from ttycade.store.players import Player
from ttycade.terminal.local import LocalTerminal, local_profile, open_terminal

Program = Callable[[Visit], Awaitable[None]]
ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
OTHER_SIGNALS = (signal.SIGWINCH, signal.SIGTSTP, signal.SIGCONT)


def run(program: Program) -> Visit:
    """Returns when the terminal is as it was and the games are on disk."""
    profile, paths = local_profile(), Paths.find()
    settings = reading.load(paths.config)
    over_ssh = any(os.environ.get(name) for name in ("SSH_CONNECTION", "SSH_CLIENT", "SSH_TTY"))

    async def main() -> Visit:
        # Signals left unread are raised again when the receiver closes, so it closes last.
        with trio.open_signal_receiver(*ENDING_SIGNALS, *OTHER_SIGNALS) as signals:
            async with open_services(paths, settings) as services:
                with open_terminal(profile) as terminal, contextlib.closing(Jukebox()) as jukebox:
                    visit = Visit(
                        services, Session(terminal), jukebox=None if over_ssh else jukebox
                    )
                    terminal.suspend = partial(_suspend_in_silence, terminal, visit.speaker)
                    await visit.session.run(lambda: _attend(visit, terminal, signals, program))
            with trio.move_on_after(0.001):
                async for _ in signals:
                    pass
        return visit

    return trio.run(main)


def _suspend_in_silence(terminal: LocalTerminal, speaker: Speaker) -> None:
    """The sound comes from a process of its own, which would play on over the shell."""
    was_on = speaker.on
    speaker.switch(False)
    terminal.yield_to_shell()
    speaker.switch(was_on)


async def _attend(
    visit: Visit, terminal: LocalTerminal, signals: AsyncIterator[int], program: Program
) -> None:
    async with trio.open_nursery() as nursery:
        nursery.start_soon(_obey, signals, visit.session, terminal)
        if visit.services.config.require_login:
            from ttycade.arcade.flows.account import require_login

            await require_login(visit)
        else:
            visit.usual_player = await _unix_player(visit.services, visit.session)
            await visit.become(visit.usual_player)
        if visit.player:
            await program(visit)
        nursery.cancel_scope.cancel()


async def _unix_player(services: Services, session: Session) -> Player:
    try:
        user = pwd.getpwuid(os.getuid()).pw_name
    except KeyError:
        user = os.environ.get("USER") or "player"
    try:
        player = await services.write(players.local, user)
    except StorageError as error:
        session.notify(sentence(error))
        return Player(account_of(user), user, "local")
    if player.banned:
        raise UserError(f"{player.name} is banned here: ask the owner")
    return player


async def _obey(signals: AsyncIterator[int], session: Session, terminal: LocalTerminal) -> None:
    async for number in signals:
        if number in ENDING_SIGNALS:
            session.quit()
        elif number == signal.SIGTSTP:
            session.suspend()
        elif number == signal.SIGCONT:  # after SIGSTOP, the shell has had the terminal
            session.interrupt()
            terminal.take()
        if number in OTHER_SIGNALS:
            terminal.resized()

"""The arcade in the terminal that the program was started in."""

import contextlib
import os
import pwd
import signal
from collections.abc import Awaitable, Callable

import trio

from ttycade.accounts import account_of
from ttycade.arcade.user import User
from ttycade.config import reading
from ttycade.errors import UserError
from ttycade.gameplay.preferences import local_preferences
from ttycade.runtime.local import caught_signals, run_in_terminal
from ttycade.runtime.session import Session
from ttycade.runtime.workers import Workers
from ttycade.store.paths import Paths
from ttycade.store.records import Player, StorageError
from ttycade.store.store import Store, open_store
from ttycade.terminal.local import local_profile
from ttycade.widgets.page import sentence

Program = Callable[[Session, Store, User], Awaitable[object]]


def run(program: Program, paths: Paths, *, as_guest: bool = False) -> tuple[Store, User | None]:
    """Returns when the terminal is as it was and the games are on disk."""
    local_profile()  # with no terminal, no data folder is made
    config, user = reading.load(paths.config), None

    async def attend(store: Store, workers: Workers, session: Session) -> None:
        nonlocal user
        with local_preferences(session, config.settings(None)) as preferences:
            user = User(session, store, workers, preferences)
            user.guest_name = "Player 1" if as_guest else user.guest_name
            async with trio.open_nursery() as nursery:
                nursery.start_soon(user.keep_settings)
                if as_guest or await _sign_in(session, store, user):
                    await program(session, store, user)
                nursery.cancel_scope.cancel()

    async def main() -> Store:
        # For afterwards: a hang-up's signal can come long after the end of input that it caused.
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        with caught_signals() as signals, contextlib.closing(Workers()) as workers:
            async with open_store(paths, config, workers) as store:
                await run_in_terminal(lambda session: attend(store, workers, session), signals)
            with trio.move_on_after(0.001):  # those that came while the games were being saved
                async for _ in signals:
                    pass
        return store

    return trio.run(main), user


async def _sign_in(session: Session, store: Store, user: User) -> bool:
    if store.config.require_login:
        from ttycade.arcade.account import require_login

        return await require_login(session, store, user)
    try:
        name = pwd.getpwuid(os.getuid()).pw_name
    except KeyError:
        name = os.environ.get("USER") or "player"
    try:
        player = await store.players.local(name)
    except StorageError as error:
        session.notify(sentence(error))
        player = Player(account_of(name), name, "local")
    if player.banned:
        raise UserError(f"{player.name} is banned here: ask the owner")
    user.usual_player = player
    await user.become(player)
    return True

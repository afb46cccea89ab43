"""The arcade in the terminal that the program was started in."""

import contextlib
import os
import signal
from collections.abc import Sequence
from functools import partial

import trio

from ttycade import lazy
from ttycade.accounts import account_of, unix_name
from ttycade.arcade.user import Screens, User
from ttycade.config import brought
from ttycade.config.reading import Config
from ttycade.errors import UserError
from ttycade.gameplay.preferences import local_jukebox
from ttycade.runtime.local import caught_signals, run_in_terminal
from ttycade.runtime.session import Session
from ttycade.runtime.workers import Workers
from ttycade.store.paths import Paths
from ttycade.store.records import Player, StorageError
from ttycade.store.store import Store, open_store
from ttycade.terminal.local import LocalScreen
from ttycade.widgets.page import sentence

with lazy.imports():
    from ttycade.arcade.menus import account


def run(
    screens: Screens,
    paths: Paths,
    config: Config,
    screen: LocalScreen,
    signalled: Sequence[int],
    guest_name: str = "",
) -> tuple[Store, User | None]:
    """Show `screens` to the Unix user, or else to a guest of that name.

    `signalled` has the signals that came since the screen was taken. It returns when the terminal
    is as it was and the games are on disk.
    """
    user = None
    must_log_in = config.require_login and not guest_name

    async def after_login(user: User) -> None:
        if not must_log_in or await account.require_login(user):
            await screens(user)

    async def attend(store: Store, session: Session) -> None:
        nonlocal user
        player = None if must_log_in or guest_name else await _unix_player(session, store)
        with local_jukebox() as jukebox:
            user = User(session, store, jukebox, player, guest_name or "Guest")
            user.brought = brought.from_environment(os.environ)  # under sshd
            await user.run(player, after_login)

    async def main() -> Store:
        with caught_signals() as signals, contextlib.closing(Workers()) as workers:
            for number in signalled:
                signal.raise_signal(number)
            async with open_store(paths, config, workers) as store:
                await run_in_terminal(partial(attend, store), signals, screen)
        return store

    return trio.run(main), user


async def _unix_player(session: Session, store: Store) -> Player:
    name = unix_name()
    try:
        player = await store.players.local(name)
    except StorageError as error:
        session.notify(sentence(error))
        player = Player(account_of(name), name, "local")
    if player.banned:
        raise UserError(f"{player.name} is banned here: ask the owner")
    return player

"""The arcade in the terminal that the program was started in."""

import contextlib
import os
import signal
import tempfile
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

import trio

from ttycade import lazy
from ttycade.accounts import account_of, unix_name
from ttycade.arcade.user import User
from ttycade.config import brought, reading
from ttycade.errors import UserError
from ttycade.gameplay.preferences import local_jukebox
from ttycade.runtime.local import caught_signals, run_in_terminal
from ttycade.runtime.session import Session
from ttycade.runtime.workers import Workers
from ttycade.store.paths import Paths
from ttycade.store.records import Player, StorageError
from ttycade.store.store import Store, open_store
from ttycade.terminal.local import local_profile
from ttycade.widgets.page import sentence

with lazy.imports():
    from ttycade.arcade.menus import account

Screens = Callable[[User], Awaitable[object]]


def run(screens: Screens, paths: Paths, guest_name: str = "") -> tuple[Store, User | None]:
    """Show `screens` to the Unix user, or else to a guest of that name.

    It returns when the terminal is as it was and the games are on disk.
    """
    local_profile()  # with no terminal, no data folder is made
    config, user = reading.load(paths.config), None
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
        # For afterwards: a hang-up's signal can come long after the end of input that it caused.
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        with caught_signals() as signals, contextlib.closing(Workers()) as workers:
            async with open_store(paths, config, workers) as store:
                await run_in_terminal(partial(attend, store), signals)
            with trio.move_on_after(0.001):  # those that came while the games were being saved
                async for _ in signals:
                    pass
        return store

    return trio.run(main), user


def run_without_keeping(screens: Screens, paths: Paths) -> None:
    """Retrying and watching read a replay back, so games are stored, but only until the end."""
    with tempfile.TemporaryDirectory(prefix="ttycade-") as folder:
        run(screens, paths._replace(data=Path(folder)), guest_name="Player 1")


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

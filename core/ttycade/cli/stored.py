"""The store, opened for one command that needs no terminal."""

import select
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from functools import partial
from pathlib import Path
from typing import TypeVar

import click
import trio

from ttycade.accounts import unix_name
from ttycade.cli.output import warn
from ttycade.config.reading import Config, load
from ttycade.engine import program
from ttycade.errors import UserError
from ttycade.store.backup import is_arcade
from ttycade.store.gateway import InlineWorkers
from ttycade.store.paths import Paths
from ttycade.store.store import Store, open_store

T = TypeVar("T")
Call = Callable[[Store], Awaitable[T]]
# With the default settings, so that a bad config.toml stops nothing.
_open = partial(open_store, config=Config(), workers=InlineWorkers())


def read(call: Call[T]) -> T:
    """Open the store for one call, and never make, upgrade or repair anything in it."""
    return _run(call, _open(_arcade(), read_only=True))


def change(call: Call[T]) -> T:
    return _run(call, _open(_arcade()))


def _arcade() -> Paths:
    if not is_arcade(paths := Paths.find()):
        raise UserError(_no_arcade(paths))
    return paths


def _no_arcade(paths: Paths) -> str:
    return (
        f"there is no arcade in {paths.data}: check TTYCADE_HOME, "
        f"or make one there by playing or by running {program.name()} serve once"
    )


def _run(call: Call[T], opening: AbstractAsyncContextManager[Store]) -> T:
    async def main() -> T:
        async with opening as store:
            try:
                return await call(store)
            finally:
                for message in store.messages:
                    warn(message)

    return trio.run(main)


def print_output(output: Callable[[Store, str | None], AsyncIterator[str | bytes]]) -> None:
    """Print what a remote command gives the Unix user."""

    async def show(store: Store) -> None:
        account, to_warn = None, not exists  # before the first game, there is no arcade
        if exists:
            await store.admin.index_pending()
            account = await _account(store)
        async for chunk in output(store, account):
            if to_warn:  # only now, so that a bad argument gets its one line
                to_warn = False
                warn(_no_arcade(paths))
            click.echo(chunk, nl=False)
            if not chunk and _reader_has_gone():
                return

    exists = is_arcade(paths := Paths.find())
    _run(show, _open(paths, read_only=not (exists and paths.replays.is_dir())))


def _reader_has_gone() -> bool:
    """Or `news --follow` would outlive its pipe, or sshd's client, until there was news."""
    watch = select.poll()
    watch.register(1, select.POLLERR | select.POLLHUP)
    return bool(watch.poll(0))


def require_viewable(file: Path) -> None:
    """Raises UserError if it is a copy of a game here whose future must be unknown."""

    async def check(store: Store) -> None:
        await store.games.require_viewable_file(file, await _account(store))

    if is_arcade(Paths.find()):
        read(check)


def read_as_outsider(call: Call[T]) -> T:
    """Only a host's store keeps private games from whoever asks. It is brought up to date first."""

    async def updated(store: Store) -> T:
        await store.admin.index_pending()
        return await call(store)

    return _run(updated, _open(_arcade(), hosted=True))


async def _account(store: Store) -> str | None:
    """The Unix user's. They have none if a login is required, or may be."""
    try:
        if load(store.paths.config).require_login:
            return None
    except UserError:
        return None
    return await store.players.local_account(unix_name())

"""Looking after players and scores. All of it is safe while a host is running."""

import contextlib
import sys
from collections.abc import Awaitable, Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from ttycade.cli.replay_files import FILE
from ttycade.graphics.text import padded, printable

if TYPE_CHECKING:
    from ttycade.store.database import Database
    from ttycade.store.store import Store

T = TypeVar("T")


def with_store(call: Callable[["Store"], Awaitable[T]]) -> T:
    """Open the data folder for one call. A fault in config.toml does not stop it."""
    import trio

    from ttycade.config.reading import Config
    from ttycade.store.backend import InlineWorkers
    from ttycade.store.paths import Paths
    from ttycade.store.store import open_store

    async def main() -> T:
        async with open_store(Paths.find(), Config(), InlineWorkers()) as store:
            try:
                return await call(store)
            finally:
                for message in store.messages:
                    click.echo(f"ttycade: {message}", err=True)

    return trio.run(main)


@contextlib.contextmanager
def opened() -> Iterator["Database"]:
    """The database, with every game that has been left indexed."""
    from ttycade.store import indexing
    from ttycade.store.database import Database
    from ttycade.store.paths import Paths

    with contextlib.closing(Database(Paths.find())) as database:
        database.refill = lambda: indexing.catch_up(database)
        try:
            indexing.catch_up(database)
            yield database
        finally:
            for message in database.messages:
                click.echo(f"ttycade: {message}", err=True)


def print_scores(game: str | None, as_json: bool, limit: int, best: bool = False) -> None:
    async def show(store: "Store") -> None:
        await store.catch_up()
        async for text in store.scores.report(game, as_json, limit, best):
            click.echo(text, nl=False)

    with_store(show)


def _say(text: str) -> None:
    click.echo(printable(text))


def _removed_folder() -> Path:
    from ttycade.store.paths import Paths

    return Paths.find().removed


@click.group()
def admin() -> None:
    """Players, keys, passwords, bans, backup, and rebuilding the scores."""


@admin.command("players")
def list_players() -> None:
    """List the players, with their keys."""
    for player, keys in with_store(lambda store: store.admin.players()):
        marks = {
            "local": player.kind == "local",
            "password": player.password,
            "banned": player.banned,
        }
        words = [word for word, applies in marks.items() if applies]
        click.echo(f"{padded(player.name, 17)}{' '.join(words + keys)}")


@admin.command()
@click.argument("name")
def ban(name: str) -> None:
    """Keep a player out, and close their sessions."""
    with_store(lambda store: store.admin.set_banned(name, True))
    _say(f"{name} is banned")


@admin.command()
@click.argument("name")
def unban(name: str) -> None:
    """Let a player back in."""
    with_store(lambda store: store.admin.set_banned(name, False))
    _say(f"{name} is no longer banned")


@admin.command()
@click.argument("name")
def remove(name: str) -> None:
    """Remove a player and free the name. Their replays are moved aside."""
    account = with_store(lambda store: store.admin.remove_player(name))
    _say(f"{account} is removed; any replays are in {_removed_folder()}")


@admin.command()
@click.argument("name")
def password(name: str) -> None:
    """Reset a player's password. It is asked for, or read from standard input."""
    player = with_store(lambda store: store.players.require(name))
    if sys.stdin.isatty():
        text = click.prompt("New password", hide_input=True, confirmation_prompt=True)
    else:
        text = sys.stdin.readline().rstrip("\r\n")
    with_store(lambda store: store.players.set_password(name, text))
    _say(f"{player.name} has a new password")


@admin.command()
@click.argument("name")
@click.argument("file", type=FILE)
def add_key(name: str, file: Path) -> None:
    """Give a player the SSH public key in FILE."""
    from ttycade.plain_text import decoded

    line = decoded(file.read_bytes())
    with_store(lambda store: store.players.add_key(name, line))
    _say("The key is added")


@admin.command()
@click.argument("name")
@click.argument("fingerprint")
def remove_key(name: str, fingerprint: str) -> None:
    """Take an SSH key from a player."""
    with_store(lambda store: store.admin.remove_key(name, fingerprint))
    _say("The key is removed")


@admin.command()
@click.argument("replay", metavar="ID")
def remove_score(replay: str) -> None:
    """Take a game off the leaderboards. Its replay is moved aside."""
    with_store(lambda store: store.admin.remove_score(replay))
    _say(f"The score is removed; its replay is in {_removed_folder()}")


@admin.command()
def rebuild() -> None:
    """Rebuild the scores by re-simulating every replay file."""
    done: list[bool] = []

    def report(replay: str, fault: str | None) -> None:
        done.append(fault is None)
        if fault:
            _say(f"{replay}: left out, {fault}")

    with_store(lambda store: store.admin.rebuild(report))
    _say(f"{sum(done)} of {len(done)} replays are indexed")


@admin.command()
@click.argument("folder", type=FILE)
def backup(folder: Path) -> None:
    """Copy everything to a new FOLDER, which works as a TTYCADE_HOME."""
    with_store(lambda store: store.admin.back_up(folder))
    _say(f"Backed up to {folder}")

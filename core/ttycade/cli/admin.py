"""Looking after players and scores. All of it is safe while a host is running."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ttycade.cli.replay_files import FILE
from ttycade.errors import UserError, quoted
from ttycade.graphics.text import padded, printable

if TYPE_CHECKING:
    from ttycade.store.database import Database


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


@click.group()
def admin() -> None:
    """Players, keys, passwords, bans, backup, and rebuilding the scores."""


@admin.command("players")
def list_players() -> None:
    """List the players, with their keys."""
    from ttycade.store import players

    with opened() as database:
        for player in database.read(players.everyone):
            marks = ("password" * bool(player.password), "banned" * player.banned)
            keys = map(players.fingerprint, database.read(players.keys_of, player.account))
            kind = "local" if player.kind == "local" else ""
            click.echo(f"{padded(player.name, 17)}{' '.join(filter(None, (kind, *marks, *keys)))}")


@admin.command()
@click.argument("name")
def ban(name: str) -> None:
    """Keep a player out, and close their sessions."""
    _set_banned(name, True)


@admin.command()
@click.argument("name")
def unban(name: str) -> None:
    """Let a player back in."""
    _set_banned(name, False)


def _set_banned(name: str, banned: bool) -> None:
    from ttycade.store import players

    with opened() as database:
        database.write(players.set_banned, name, banned)
    click.echo(f"{printable(name)} is {'banned' if banned else 'no longer banned'}")


@admin.command()
@click.argument("name")
def remove(name: str) -> None:
    """Remove a player and free the name. Their replays are moved aside."""
    from ttycade.store.removal import remove_player

    with opened() as database:
        account = remove_player(database, name)
    click.echo(printable(f"{account} is removed; any replays are in {database.paths.removed}"))


@admin.command()
@click.argument("name")
def password(name: str) -> None:
    """Reset a player's password. It is asked for, or read from standard input."""
    import sys

    from ttycade.store import passwords, players

    with opened() as database:
        player = database.read(players.require, name)
        if sys.stdin.isatty():
            text = click.prompt("New password", hide_input=True, confirmation_prompt=True)
        else:
            text = sys.stdin.readline().rstrip("\r\n")
        database.write(players.set_password, name, passwords.hashed(text))
    click.echo(f"{player.name} has a new password")


@admin.command()
@click.argument("name")
@click.argument("file", type=FILE)
def add_key(name: str, file: Path) -> None:
    """Give a player the SSH public key in FILE."""
    from ttycade.plain_text import decoded
    from ttycade.store import players

    with opened() as database:
        database.write(players.add_key, name, decoded(file.read_bytes()))
    click.echo("The key is added")


@admin.command()
@click.argument("name")
@click.argument("fingerprint")
def remove_key(name: str, fingerprint: str) -> None:
    """Take an SSH key from a player."""
    from ttycade.store import players

    with opened() as database:
        database.write(players.remove_key, name, fingerprint)
    click.echo("The key is removed")


@admin.command()
@click.argument("replay", metavar="ID")
def remove_score(replay: str) -> None:
    """Take a game off the boards. Its replay is moved aside."""
    from ttycade.store import library

    with opened() as database:
        if not database.read(library.entry, printable(replay)):
            raise UserError(f"there is no replay {quoted(replay)}: ttycade scores lists the ids")
        database.write(library.discard, database.paths, replay, None, True)
    click.echo(f"The score is removed; its replay is in {database.paths.removed}")


@admin.command()
def rebuild() -> None:
    """Rebuild the scores by re-simulating every replay file."""
    from ttycade.store import indexing

    done: list[bool] = []

    def report(summary: indexing.Summary) -> None:
        done.append(summary.fault is None)
        if summary.fault:
            click.echo(printable(f"{summary.replay}: left out, {summary.fault}"))

    with opened() as database:
        indexing.rebuild(database, report)
    click.echo(f"{sum(done)} of {len(done)} replays are indexed")


@admin.command()
@click.argument("folder", type=FILE)
def backup(folder: Path) -> None:
    """Copy everything to a new FOLDER, which works as a TTYCADE_HOME."""
    from ttycade.store.backup import back_up

    with opened() as database:
        back_up(database, folder)
    click.echo(printable(f"Backed up to {folder}"))

"""Looking after players and scores. All of it is safe while a host is running."""

import os
import sys
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from ttycade.cli import running_host
from ttycade.cli.replay_files import FILE
from ttycade.command_options import decorated
from ttycade.engine import program
from ttycade.errors import UserError
from ttycade.graphics.text import padded, printable

if TYPE_CHECKING:
    from ttycade.store.paths import Paths
    from ttycade.store.store import Store

T = TypeVar("T")


def with_store(call: Callable[["Store"], Awaitable[T]], read_only: bool = False) -> T:
    """Open an arcade that is already there for one call. A bad config.toml does not stop it."""
    if absence := _why_no_arcade():
        raise UserError(absence)
    return _with_any_store(call, read_only)


def _why_no_arcade() -> str | None:
    from ttycade.store.backup import is_arcade

    if is_arcade(paths := _paths()):
        return None
    return (
        f"there is no arcade in {paths.data}: check TTYCADE_HOME, "
        f"or make one there by playing or by running {program.name()} serve once"
    )


def _with_any_store(call: Callable[["Store"], Awaitable[T]], read_only: bool) -> T:
    import trio

    from ttycade.config.reading import Config
    from ttycade.store.gateway import InlineWorkers
    from ttycade.store.store import open_store

    async def main() -> T:
        async with open_store(_paths(), Config(), InlineWorkers(), read_only=read_only) as store:
            try:
                return await call(store)
            finally:
                for message in store.messages:
                    click.echo(f"{program.name()}: {message}", err=True)

    return trio.run(main)


def print_scores(game: str | None, as_json: bool, limit: int, best: bool) -> None:
    async def show(store: "Store") -> None:
        if not absence:
            await store.admin.index_pending()
        async for text in store.scores.report(game, as_json, limit, best):
            click.echo(text, nl=False)

    if absence := _why_no_arcade():  # no failure: before the first game there are no scores
        click.echo(printable(f"{program.name()}: {absence}"), err=True)
    _with_any_store(show, read_only=bool(absence) or not _paths().replays.is_dir())


def _say(text: str) -> None:
    click.echo(printable(text))


def _keys_given(word: str) -> list[str]:
    """Those in a file, or else the word's own."""
    from ttycade.cli import key_files

    if os.path.exists(word):
        return key_files.read(Path(word))
    return [line for _, line in key_files.numbered_lines(word)] or [word]


def _say_keys(player: str, keys: Sequence[str]) -> None:
    from ttycade.store.players import fingerprint

    for key in keys:
        _say(f"{player} has the key {fingerprint(key)}")


def _paths() -> "Paths":
    from ttycade.store.paths import Paths

    return Paths.find()


@click.group()
def admin() -> None:
    """A running host, players, keys, bans, backup, and rebuilding the scores."""


for live_command in running_host.COMMANDS:
    admin.add_command(live_command)


@admin.command("players")
def list_players() -> None:
    """List the players, with their keys."""
    for player, keys in with_store(lambda store: store.admin.players(), read_only=True):
        marks = {
            "local": player.kind == "local",
            "password": player.password,
            "banned": player.banned,
            "silenced": player.silenced,
            "lost": player.kind == "lost",
        }
        words = [word for word, applies in marks.items() if applies]
        click.echo(f"{padded(player.name, 17)}{' '.join(words + keys)}")


def _ban_options(command: Callable[..., None]) -> Callable[..., None]:
    return decorated(
        command,
        click.argument("name", required=False),
        click.option(
            "--key", multiple=True, help="An SSH key's fingerprint, or a file of public keys."
        ),
        click.option(
            "--address", multiple=True, help="An IP address, or a network such as 192.0.2.0/24."
        ),
    )


@admin.command()
@_ban_options
def ban(**whom: Any) -> None:
    """Keep a player, a key or an address out, and close their sessions."""
    _set_banned(True, **whom)


@admin.command()
@_ban_options
def unban(**whom: Any) -> None:
    """Let a player, a key or an address back in."""
    _set_banned(False, **whom)


def _set_banned(banned: bool, name: str | None, key: Sequence[str], address: Sequence[str]) -> None:
    if name is None and not key and not address:
        raise click.UsageError("name a player, a --key or an --address")
    state = "banned" if banned else "no longer banned"
    keys = [each for word in key for each in _keys_given(word)]

    async def change(store: "Store") -> None:
        if name is not None:
            await store.admin.set_banned(name, banned)
            _say(f"{name} is {state}")
        if keys:
            for fingerprint in await store.admin.set_ban("key", keys, banned):
                _say(f"{fingerprint} is {state}")
        if address:
            for network in await store.admin.set_ban("address", address, banned):
                _say(f"{network} is {state}")

    with_store(change)
    running_host.tell_hosts()


@admin.command()
def bans() -> None:
    """List the banned keys and addresses."""
    for kind, value in with_store(lambda store: store.admin.bans(), read_only=True):
        _say(f"{kind:8}{value}")


@admin.command()
@click.argument("name")
def silence(name: str) -> None:
    """Keep a player out of the chat."""
    with_store(lambda store: store.admin.set_silenced(name, True))
    _say(f"{name} is silenced")


@admin.command()
@click.argument("name")
def unsilence(name: str) -> None:
    """Let a player chat again."""
    with_store(lambda store: store.admin.set_silenced(name, False))
    _say(f"{name} is no longer silenced")


@admin.command()
@click.argument("text", required=False)
def motd(text: str | None) -> None:
    """Show or set the message of the day. An empty TEXT removes it."""
    if text is None:
        message = with_store(lambda store: store.players.motd(), read_only=True)
        click.echo(message or "There is no message of the day")
    else:
        with_store(lambda store: store.admin.set_motd(text))
        _say("The message is set" if text.strip() else "The message is removed")


@admin.command()
@click.argument("name")
@click.argument("new_name")
def rename(name: str, new_name: str) -> None:
    """Give a player a new name. They keep their games, scores and keys."""
    player = with_store(lambda store: store.admin.rename(name, new_name))
    _say(f"{name} is now {player.name}")


@admin.command()
@click.argument("name")
@click.argument("file", type=FILE)
def reserve(name: str, file: Path) -> None:
    """Keep a name for the SSH public keys in FILE."""
    from ttycade.cli import key_files

    keys = key_files.read(file)
    player = with_store(lambda store: store.admin.reserve(name, keys))
    _say(f"{player.name} is reserved")
    _say_keys(player.name, keys)


@admin.command()
@click.argument("name")
def remove(name: str) -> None:
    """Remove a player and free the name. Their replays are moved aside."""
    removed = with_store(lambda store: store.admin.remove_player(name))
    _say(f"{removed} is removed; any replays are in {_paths().removed}")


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
    """Give a player the SSH public keys in FILE."""
    from ttycade.cli import key_files

    keys = key_files.read(file)
    with_store(lambda store: store.admin.add_key(name, keys))
    _say_keys(name, keys)


@admin.command()
@click.argument("name")
@click.argument("fingerprint")
def remove_key(name: str, fingerprint: str) -> None:
    """Take an SSH key from a player."""
    with_store(lambda store: store.admin.remove_key(name, fingerprint))
    running_host.tell_hosts()
    _say("The key is removed")


@admin.command()
@click.argument("replay", metavar="ID")
def remove_score(replay: str) -> None:
    """Take a game off the leaderboards. Its replay is moved aside."""
    with_store(lambda store: store.admin.remove_score(replay))
    _say(f"The score is removed; its replay is in {_paths().removed}")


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
    with_store(lambda store: store.admin.back_up(folder), read_only=True)
    _say(f"Backed up to {folder}")

"""The commands that work on the store. All are safe while a host is running."""

import os
import select
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import click
import trio

from ttycade import contests
from ttycade.accounts import unix_name
from ttycade.cli import key_files, running_host
from ttycade.cli.replay_files import FILE, FILE_OR_STREAM
from ttycade.command_options import decorated
from ttycade.config.reading import Config, load
from ttycade.engine import catalog, program
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError, quoted
from ttycade.graphics.text import padded, printable, relative_time
from ttycade.host.owner import directions
from ttycade.store.backup import is_arcade
from ttycade.store.gateway import InlineWorkers
from ttycade.store.paths import Paths
from ttycade.store.ssh_keys import fingerprint
from ttycade.store.store import Store, open_store

T = TypeVar("T")


Call = Callable[[Store], Awaitable[T]]
# Not the `admin` group itself, which is in `hosting` so that `--help` need not load the store.
admin = click.Group()
# With the default settings, so that a bad config.toml stops nothing.
_open = partial(open_store, config=Config(), workers=InlineWorkers())


def _read(call: Call[T]) -> T:
    """Open the store for one call, and never make, upgrade or repair anything in it."""
    return _run(call, _open(_arcade(), read_only=True))


def _change(call: Call[T]) -> T:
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
                    click.echo(f"{program.name()}: {message}", err=True)

    return trio.run(main)


def print_output(output: Callable[[Store, str | None], AsyncIterator[str | bytes]]) -> None:
    """Print what a remote command gives the Unix user."""

    async def show(store: Store) -> None:
        account, to_warn = None, not exists  # before the first game, there is no arcade
        if exists:
            await store.admin.index_pending()
            account = await store.players.local_account(unix_name())
        async for chunk in output(store, None if _requires_login(paths) else account):
            if to_warn:  # only now, so that a bad argument gets its one line
                to_warn = False
                click.echo(printable(f"{program.name()}: {_no_arcade(paths)}"), err=True)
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
        account = await store.players.local_account(unix_name())
        await store.games.require_viewable_file(file, None if _requires_login(paths) else account)

    if is_arcade(paths := Paths.find()):
        _read(check)


def read_as_outsider(call: Call[T]) -> T:
    """Only a host's store keeps private games from whoever asks. It is brought up to date first."""

    async def read(store: Store) -> T:
        await store.admin.index_pending()
        return await call(store)

    return _run(read, _open(_arcade(), hosted=True))


def _requires_login(paths: Paths) -> bool:
    """Then a Unix user is not yet a player. With settings that cannot be read, it may be so."""
    try:
        return load(paths.config).require_login
    except UserError:
        return True


def _say(text: str) -> None:
    click.echo(printable(text))


def _keys_given(word: str) -> list[str]:
    """Those in a file, or else the word's own."""
    if word == "-" or os.path.exists(word):
        return key_files.read(Path(word))
    return [line for _, line in key_files.numbered_lines(word)] or [word]


def _say_keys(player: str, keys: Sequence[str]) -> None:
    for key in keys:
        _say(f"{player} has the key {fingerprint(key)}")


def _round(text: str) -> tuple[GameSpec, dict[str, str]]:
    match text.replace("--mode=", "--mode ").split():
        case [game]:
            spec = catalog.find(game)
            return spec, {"mode": (contests.ranked_modes(spec) or spec.modes)[0].name}
        case [game, "--mode", mode]:
            return catalog.find(game), {"mode": mode}
    raise UserError(f"a round cannot be {quoted(text)}: use 'GAME' or 'GAME --mode MODE'")


@admin.command()
@click.argument("name")
@click.option(
    "--round",
    "rounds",
    multiple=True,
    required=True,
    metavar="'GAME [--mode MODE]'",
    help="Give it once for each round, up to six.",
)
@click.option(
    "--days",
    type=click.IntRange(1, contests.MOST_CUP_DAYS),
    default=contests.CUP_DAYS,
    show_default=True,
    help="Until it closes.",
)
def cup(name: str, rounds: Sequence[str], days: int) -> None:
    """Open a cup: rounds that everybody may play once, with their points added."""
    games = [_round(text) for text in rounds]
    opened = _change(lambda store: store.contests.open_cup(name, games, days))
    _say(f"{opened[0].cup_name} is open for {days} day{'s' * (days > 1)}: {opened[0].cup}")
    for each in opened:
        _say(f"{each.id}  {each.game_text}")


@admin.command("players")
def list_players() -> None:
    """List the players, with their keys."""
    for player, keys in _read(lambda store: store.admin.players()):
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
    _set_banned(**whom, banned=True)


@admin.command()
@_ban_options
def unban(**whom: Any) -> None:
    """Let a player, a key or an address back in."""
    _set_banned(**whom, banned=False)


def _set_banned(
    name: str | None, key: Sequence[str], address: Sequence[str], *, banned: bool
) -> None:
    if name is None and not key and not address:
        raise click.UsageError("name a player, a --key or an --address")
    state = "banned" if banned else "no longer banned"
    keys = [each for word in key for each in _keys_given(word)]

    async def change(store: Store) -> None:
        if name is not None:
            await store.admin.set_banned(name, banned)
            _say(f"{name} is {state}")
        if keys:
            for banned_key in await store.admin.set_ban("key", keys, banned):
                _say(f"{banned_key} is {state}")
        if address:
            for network in await store.admin.set_ban("address", address, banned):
                _say(f"{network} is {state}")

    _change(change)
    running_host.tell_hosts()


@admin.command()
def bans() -> None:
    """List the banned keys and addresses."""
    for kind, value in _read(lambda store: store.admin.bans()):
        _say(f"{kind:8}{value}")


@admin.command()
@click.argument("name")
def silence(name: str) -> None:
    """Keep a player out of the chat."""
    _change(lambda store: store.admin.set_silenced(name, True))
    _say(f"{name} is silenced")


@admin.command()
@click.argument("name")
def unsilence(name: str) -> None:
    """Let a player chat again."""
    _change(lambda store: store.admin.set_silenced(name, False))
    _say(f"{name} is no longer silenced")


@admin.command()
def notice_board() -> None:
    """List the lines on the notice board, with their numbers."""
    for line in _read(lambda store: store.notice_board.lines()):
        _say(f"{line.id:5} {relative_time(line.at, time.time()):>12}  {line.name}: {line.text}")


@admin.command()
@click.argument("number", type=int)
def remove_line(number: int) -> None:
    """Take a line off the notice board."""
    line = _change(lambda store: store.notice_board.remove(number))
    running_host.tell_hosts()
    _say(f"Removed {line.name}: {line.text}")


@admin.command()
@click.argument("text", required=False)
def motd(text: str | None) -> None:
    """Show or set the message of the day. An empty TEXT removes it."""
    if text is None:
        message = _read(lambda store: store.players.motd())
        click.echo(message or "There is no message of the day")
    else:
        _change(lambda store: store.admin.set_motd(text))
        _say("The message is set" if text.strip() else "The message is removed")


@admin.command()
@click.argument("name")
@click.argument("new_name")
def rename(name: str, new_name: str) -> None:
    """Give a player a new name. They keep their games, scores and keys."""
    player = _change(lambda store: store.admin.rename(name, new_name))
    _say(f"{name} is now {player.name}")


@admin.command()
@click.argument("name")
@click.argument("file", type=FILE_OR_STREAM)
def reserve(name: str, file: Path) -> None:
    """Keep a name for the SSH public keys in FILE."""
    keys = key_files.read(file)
    player = _change(lambda store: store.admin.reserve(name, keys))
    _say(f"{player.name} is reserved")
    _say_keys(player.name, keys)


@admin.command()
@click.argument("name")
@click.argument("file", type=FILE_OR_STREAM)
def invite(name: str, file: Path) -> None:
    """Keep a name for the SSH public keys in FILE, and let them in."""
    keys = key_files.read(file)
    player = _change(lambda store: store.admin.invite(name, keys))
    _say(f"{player.name} is invited")
    _say_keys(player.name, keys)
    if not (listening := running_host.listening()):
        _say("No host is running, so check the port below")
    elif directions.is_private(listening[0]):
        _say("Only this machine can connect. To let others in, serve with --host 0.0.0.0")
    where = listening or ("", directions.DEFAULT_PORT)
    _say(f"Send them this line: {directions.ssh_line(player.name, *where)}")


@admin.command()
@click.argument("name")
def remove(name: str) -> None:
    """Remove a player and free the name. Their replays are moved aside."""
    removed = _change(lambda store: store.admin.remove_player(name))
    _say(f"{removed} is removed; any replays are in {Paths.find().removed}")


@admin.command()
@click.argument("name")
def password(name: str) -> None:
    """Reset a player's password. It is asked for, or read from standard input."""
    player = _change(lambda store: store.players.require(name))
    if sys.stdin.isatty():
        text = click.prompt("New password", hide_input=True, confirmation_prompt=True)
    else:
        text = sys.stdin.readline().rstrip("\r\n")
    _change(lambda store: store.logins.set_password(name, text))
    _say(f"{player.name} has a new password")


@admin.command()
@click.argument("name")
@click.argument("file", type=FILE_OR_STREAM)
def add_key(name: str, file: Path) -> None:
    """Give a player the SSH public keys in FILE."""
    keys = key_files.read(file)
    _change(lambda store: store.admin.add_key(name, keys))
    _say_keys(name, keys)


@admin.command()
@click.argument("name")
@click.argument("fingerprint")
def remove_key(name: str, fingerprint: str) -> None:
    """Take an SSH key from a player."""
    _change(lambda store: store.admin.remove_key(name, fingerprint))
    running_host.tell_hosts()
    _say("The key is removed")


@admin.command()
@click.argument("replay", metavar="ID")
def remove_score(replay: str) -> None:
    """Take a game off the leaderboards. Its replay is moved aside."""
    _change(lambda store: store.admin.remove_score(replay))
    _say(f"The score is removed; its replay is in {Paths.find().removed}")


@admin.command()
def rebuild() -> None:
    """Rebuild the scores by re-simulating every replay file."""
    done: list[bool] = []

    def report(replay: str, fault: str | None) -> None:
        done.append(fault is None)
        if fault:
            _say(f"{replay}: left out, {fault}")

    _change(lambda store: store.admin.rebuild(report))
    _say(f"{sum(done)} of {len(done)} replays are indexed")


@admin.command()
@click.argument("folder", type=FILE)
def backup(folder: Path) -> None:
    """Copy everything to a new FOLDER, which works as a TTYCADE_HOME."""
    _read(lambda store: store.admin.back_up(folder))
    _say(f"Backed up to {folder}")


COMMANDS = admin.commands.values()

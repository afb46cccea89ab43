"""The admin commands that work on the store. All are safe while a host is running."""

import os
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from ttycade import contests
from ttycade.cli import key_files, running_host
from ttycade.cli.output import say
from ttycade.cli.replay_files import FILE, FILE_OR_STREAM
from ttycade.cli.stored import change, read
from ttycade.command_options import together
from ttycade.engine import catalog
from ttycade.engine.spec import GameSpec
from ttycade.errors import UserError, quoted
from ttycade.graphics.text import padded, relative_time
from ttycade.host.owner import directions
from ttycade.store.paths import Paths
from ttycade.store.ssh_keys import fingerprint
from ttycade.store.store import Store

# Not the `admin` group itself, which is in `hosting` so that `--help` need not load the store.
admin = click.Group()


def _keys_given(word: str) -> list[str]:
    """Those in a file, or else the word's own."""
    if word == "-" or os.path.exists(word):
        return key_files.read(Path(word))
    return [line for _, line in key_files.numbered_lines(word)] or [word]


def _say_keys(player: str, keys: Sequence[str]) -> None:
    for key in keys:
        say(f"{player} has the key {fingerprint(key)}")


def _round(text: str) -> tuple[GameSpec, dict[str, str]]:
    match text.replace("--mode=", "--mode ").split():
        case [game]:
            return (spec := catalog.find(game)), {"mode": contests.usual_mode(spec)}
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
    opened = change(lambda store: store.contests.open_cup(name, games, days))
    say(f"{opened[0].cup_name} is open for {days} day{'s' * (days > 1)}: {opened[0].cup}")
    for each in opened:
        say(f"{each.id}  {each.game_text}")


@admin.command("players")
def list_players() -> None:
    """List the players, with their keys."""
    for player, keys in read(lambda store: store.admin.players()):
        marks = {
            "local": player.kind == "local",
            "password": player.password,
            "banned": player.banned,
            "silenced": player.silenced,
            "lost": player.kind == "lost",
        }
        words = [word for word, applies in marks.items() if applies]
        click.echo(f"{padded(player.name, 17)}{' '.join(words + keys)}")


_ban_options = together(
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

    async def apply(store: Store) -> None:
        if name is not None:
            await store.admin.set_banned(name, banned)
            say(f"{name} is {state}")
        if keys:
            for banned_key in await store.admin.set_ban("key", keys, banned):
                say(f"{banned_key} is {state}")
        if address:
            for network in await store.admin.set_ban("address", address, banned):
                say(f"{network} is {state}")

    change(apply)
    running_host.tell_hosts()


@admin.command()
def bans() -> None:
    """List the banned keys and addresses."""
    for kind, value in read(lambda store: store.admin.bans()):
        say(f"{kind:8}{value}")


@admin.command()
@click.argument("name")
def silence(name: str) -> None:
    """Keep a player out of the chat."""
    change(lambda store: store.admin.set_silenced(name, True))
    say(f"{name} is silenced")


@admin.command()
@click.argument("name")
def unsilence(name: str) -> None:
    """Let a player chat again."""
    change(lambda store: store.admin.set_silenced(name, False))
    say(f"{name} is no longer silenced")


@admin.command()
def notice_board() -> None:
    """List the lines on the notice board, with their numbers."""
    for line in read(lambda store: store.notice_board.lines()):
        say(f"{line.id:5} {relative_time(line.at, time.time()):>12}  {line.name}: {line.text}")


@admin.command()
@click.argument("number", type=int)
def remove_line(number: int) -> None:
    """Take a line off the notice board."""
    line = change(lambda store: store.notice_board.remove(number))
    running_host.tell_hosts()
    say(f"Removed {line.name}: {line.text}")


@admin.command()
@click.argument("text", required=False)
def motd(text: str | None) -> None:
    """Show or set the message of the day. An empty TEXT removes it."""
    if text is None:
        message = read(lambda store: store.players.motd())
        click.echo(message or "There is no message of the day")
    else:
        change(lambda store: store.admin.set_motd(text))
        say("The message is set" if text.strip() else "The message is removed")


@admin.command()
@click.argument("name")
@click.argument("new_name")
def rename(name: str, new_name: str) -> None:
    """Give a player a new name. They keep their games, scores and keys."""
    player = change(lambda store: store.admin.rename(name, new_name))
    say(f"{name} is now {player.name}")


@admin.command()
@click.argument("name")
@click.argument("file", type=FILE_OR_STREAM)
def reserve(name: str, file: Path) -> None:
    """Keep a name for the SSH public keys in FILE."""
    keys = key_files.read(file)
    player = change(lambda store: store.admin.reserve(name, keys))
    say(f"{player.name} is reserved")
    _say_keys(player.name, keys)


@admin.command()
@click.argument("name")
@click.argument("file", type=FILE_OR_STREAM)
def invite(name: str, file: Path) -> None:
    """Keep a name for the SSH public keys in FILE, and let them in."""
    keys = key_files.read(file)
    player = change(lambda store: store.admin.invite(name, keys))
    say(f"{player.name} is invited")
    _say_keys(player.name, keys)
    if not (listening := running_host.listening()):
        say("No host is running, so check the port below")
    elif directions.is_private(listening[0]):
        say("Only this machine can connect. To let others in, serve with --host 0.0.0.0")
    where = listening or ("", directions.DEFAULT_PORT)
    say(f"Send them this line: {directions.ssh_line(player.name, *where)}")


@admin.command()
@click.argument("name")
def remove(name: str) -> None:
    """Remove a player and free the name. Their replays are moved aside."""
    removed = change(lambda store: store.admin.remove_player(name))
    say(f"{removed} is removed; any replays are in {Paths.find().removed}")


@admin.command()
@click.argument("name")
def password(name: str) -> None:
    """Reset a player's password. It is asked for, or read from standard input."""
    player = change(lambda store: store.players.require(name))
    if sys.stdin.isatty():
        text = click.prompt("New password", hide_input=True, confirmation_prompt=True)
    else:
        text = sys.stdin.readline().rstrip("\r\n")
    change(lambda store: store.logins.set_password(name, text))
    say(f"{player.name} has a new password")


@admin.command()
@click.argument("name")
@click.argument("file", type=FILE_OR_STREAM)
def add_key(name: str, file: Path) -> None:
    """Give a player the SSH public keys in FILE."""
    keys = key_files.read(file)
    change(lambda store: store.admin.add_key(name, keys))
    _say_keys(name, keys)


@admin.command()
@click.argument("name")
@click.argument("fingerprint")
def remove_key(name: str, fingerprint: str) -> None:
    """Take an SSH key from a player."""
    change(lambda store: store.admin.remove_key(name, fingerprint))
    running_host.tell_hosts()
    say("The key is removed")


@admin.command()
@click.argument("replay", metavar="ID")
def remove_score(replay: str) -> None:
    """Take a game off the leaderboards. Its replay is moved aside."""
    change(lambda store: store.admin.remove_score(replay))
    say(f"The score is removed; its replay is in {Paths.find().removed}")


@admin.command()
def rebuild() -> None:
    """Rebuild the scores by re-simulating every replay file."""
    done: list[bool] = []

    def report(replay: str, fault: str | None) -> None:
        done.append(fault is None)
        if fault:
            say(f"{replay}: left out, {fault}")

    change(lambda store: store.admin.rebuild(report))
    say(f"{sum(done)} of {len(done)} replays are indexed")


@admin.command()
@click.argument("folder", type=FILE)
def backup(folder: Path) -> None:
    """Copy everything to a new FOLDER, which works as a TTYCADE_HOME."""
    read(lambda store: store.admin.back_up(folder))
    say(f"Backed up to {folder}")


COMMANDS = admin.commands.values()

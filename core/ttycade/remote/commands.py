"""The one table of remote commands, which `serve`, sshd's ForceCommand and `join` all read.

A new command is one entry in COMMANDS. If it prints text, that makes it a local command too.
Nothing here takes a path.
"""

import re
import shlex
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

import click

from ttycade import command_options as options
from ttycade import lazy
from ttycade.engine import program

if TYPE_CHECKING:
    from ttycade.arcade.user import Screens

with lazy.imports():  # an entry names its function in a lambda, so that only its own is loaded
    from ttycade.remote import contests, drawing, news, printing, replays

MAX_COMMAND = 4096  # characters
# A quotation opens only where a word or a value starts. Group 1 is a mark that quotes nothing.
QUOTING = re.compile(r"""(?<![^\s='"])(?:'[^']*'|"(?:\\.|[^"\\])*")|\\.|(['"\\])""", re.DOTALL)


@dataclass(frozen=True)
class Command:
    name: str
    usage: str
    """What follows the name in the help."""
    about: str
    parameters: Sequence[Callable[[Any], Any]]
    """click's decorators."""

    def parser(self, callback: Callable[..., None] = lambda: None) -> click.Command:
        declared = options.together(*self.parameters)(lambda **given: callback(**given))
        return click.command(self.name, help=self.about)(declared)


@dataclass(frozen=True)
class Prints(Command):
    """It needs no terminal."""

    output: Callable[[], Callable[..., AsyncIterator[str] | AsyncIterator[bytes]]]
    """The function takes the store, the asker's account or None, and the parameters by name."""
    binary: bool = False


@dataclass(frozen=True)
class Draws(Command):
    screens: Callable[[], Callable[..., "Screens"]]
    """The function takes the parameters by name, and refuses bad ones before anything is drawn."""
    needs_lobby: bool = False
    """Only `serve` has one."""
    greets: bool = True
    """With the message of the day."""
    local: bool = False
    """It is a local command too, as it is."""


ARCADE = Draws("", "", "The arcade.", [], lambda: drawing.arcade)
COMMANDS: tuple[Prints | Draws, ...] = (
    Draws(
        "play",
        "GAME [--mode M] [--players N] [--seed N] [--set KEY=VALUE]\n"
        "[--bot LEVEL] [--bot-speed N] [--daily]",
        "Go straight into a game.",
        [options.game_options, options.daily_option],
        lambda: drawing.play,
    ),
    Draws(
        "room",
        "NAME",
        "Enter a room, or make it.",
        [click.argument("name", nargs=-1, required=True)],
        lambda: drawing.room,
        needs_lobby=True,
    ),
    Draws(
        "resume",
        "ID",
        "Go back to a game of yours, or to your place in a room.",
        [click.argument("replay", metavar="ID")],
        lambda: drawing.resume,
        greets=False,
    ),
    Draws(
        "challenge",
        "NAME[,NAME...] GAME [--mode M]",
        "Send a challenge, and start your attempt.",
        [
            click.argument("names", metavar="NAME[,NAME...]"),
            options.game_argument(),
            options.mode_option(help="A ranked mode."),
        ],
        lambda: drawing.challenge,
        local=True,
    ),
    Draws(
        "contest",
        "ID",
        "Start or continue your attempt at a contest, or see its standings.",
        [click.argument("which", metavar="ID")],
        lambda: drawing.contest,
        local=True,
    ),
    Prints(
        "contests",
        "[--json]",
        "Print the open and recent contests, with their ids and standings.",
        [options.json_option()],
        lambda: contests.report,
    ),
    Prints(
        "scores",
        "[GAME] [--json] [--best] [--limit N]",
        "Print the leaderboards, with their averages.",
        [
            options.game_argument(required=False),
            options.json_option(),
            click.option("--best", is_flag=True, help="Each player's best only."),
            click.option(
                "--limit",
                type=click.IntRange(1, 1000),
                default=100,
                show_default=True,
                help="Rows for each leaderboard.",
            ),
        ],
        lambda: printing.scores,
    ),
    Prints(
        "news",
        "[--json] [--follow]",
        "Print the news that you may see, oldest first.",
        [
            options.json_option("Print an object on each line."),
            click.option("--follow", is_flag=True, help="Go on printing news as it comes."),
        ],
        lambda: news.report,
    ),
    Prints(
        "replays",
        "[--json]",
        "List your games with their ids, newest first.",
        [options.json_option()],
        lambda: replays.report,
    ),
    Prints(
        "replay",
        "ID > FILE",
        "A replay, by its id in replays or scores.",
        [click.argument("replay", metavar="ID")],
        lambda: printing.replay,
        binary=True,
    ),
)
PRINTING = {command.name: command for command in COMMANDS if isinstance(command, Prints)}
DRAWING = [command for command in COMMANDS if isinstance(command, Draws)]


def parse(line: str) -> tuple[Prints | Draws, dict[str, Any]]:
    """The command and its parameters. Raises click.UsageError."""
    if len(line) > MAX_COMMAND:
        raise click.UsageError(f"a command has at most {MAX_COMMAND} characters")
    words = _words(line)
    if words and PurePath(words[0]).name == program.name():  # as on a machine with a shell
        del words[0]
    if not words:
        return ARCADE, {}
    for command in COMMANDS:
        if command.name == words[0]:
            parser = command.parser()
            return command, parser.make_context(words[0], words[1:], help_option_names=[]).params
    raise click.UsageError("there is no such command")


def _words(line: str) -> list[str]:
    """As a shell splits it, except that the mark in `al's` is part of the word.

    ssh joins its arguments with spaces, after the user's own shell has taken their quotes off.
    """
    return shlex.split(QUOTING.sub(lambda found: f"\\{found[1]}" if found[1] else found[0], line))


def help_text() -> str:
    lines = [f"This is {program.name()}, an arcade. It has no shell and copies no files. Usage:"]
    for command in (ARCADE, *COMMANDS):
        ssh = "ssh -t" if command.name and isinstance(command, Draws) else "ssh"
        usage = f"{ssh} HOST {command.name} {command.usage}".strip().replace("\n", "\n" + " " * 8)
        lines += [f"  {usage}", f"      {command.about}"]
    return "\n".join(lines)

"""What a client may ask the host to run. Nothing here takes a path."""

import shlex
from collections.abc import Callable
from typing import Any

import click

from ttycade.command_options import daily_option, game_options, score_options
from ttycade.host.fairness.limits import MAX_COMMAND

HELP = """\
This is {name}, an arcade. It has no shell and copies no files. Usage:
  ssh HOST                      the arcade
  ssh -t HOST play GAME         [--mode M] [--players N] [--seed N] [--set KEY=VALUE]
                                [--bot LEVEL] [--bot-speed N] [--daily]
  ssh -t HOST room NAME         enter a room, or make it
  ssh -t HOST resume ID         go back to a game of yours, or to your place in a room
  ssh HOST scores [GAME]        [--json] [--best] [--limit N]
  ssh HOST replay ID > FILE     a replay, by its id in the scores"""


def _parser(name: str, *decorators: Callable[[Any], Any]) -> click.Command:
    def declared() -> None:
        """Only the parameters are used."""

    for decorator in decorators:
        decorator(declared)
    return click.command(name, add_help_option=False)(declared)


PARSERS = {
    "play": _parser("play", game_options, daily_option),
    "room": _parser("room", click.argument("name", nargs=-1, required=True)),
    "resume": _parser("resume", click.argument("replay", metavar="ID")),
    "scores": _parser("scores", score_options),
    "replay": _parser("replay", click.argument("replay", metavar="ID")),
}


def parse(command: str) -> tuple[str, dict[str, Any]]:
    """The command's name, "" for none, and its parameters. Raises click.UsageError."""
    try:
        name, *words = shlex.split(command[:MAX_COMMAND]) or [""]
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    if len(command) > MAX_COMMAND:
        raise click.UsageError(f"a command has at most {MAX_COMMAND} characters")
    if name not in PARSERS and (name or words):
        raise click.UsageError("there is no such command")
    return name, PARSERS[name].make_context(name, words).params if name else {}

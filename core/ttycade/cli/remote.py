"""The remote commands with no `serve`: those that print, and any under sshd's ForceCommand."""

import sys
from functools import partial
from typing import Any

import click

from ttycade.cli import interactive
from ttycade.engine import program
from ttycade.errors import UserError
from ttycade.graphics.text import printable
from ttycade.remote.commands import DRAWING, PRINTING, Draws, Prints, help_text, parse


def run_forced(line: str) -> None:
    """Run what sshd's client asked for."""
    try:
        command, parameters = parse(line)
    except click.UsageError as error:
        reason = printable(error.format_message())[:200]
        click.echo(f"{program.name()}: {reason}\n{help_text()}", err=True)
        raise click.exceptions.Exit(2) from None
    if isinstance(command, Prints):
        _print(command, **parameters)
    elif command.needs_lobby:
        raise UserError(f"{command.name} needs a host that runs {program.name()} serve")
    else:
        _draw(command, **parameters)


def _print(command: Prints, /, **parameters: Any) -> None:
    from ttycade.cli.stored import print_output

    if command.binary and sys.stdout.isatty():
        raise UserError(f"a {command.name} is binary: leave out -t, and redirect it to a file")
    print_output(partial(command.output(), **parameters))


def _draw(command: Draws, /, **parameters: Any) -> None:
    screens = command.screens()(**parameters)  # it may refuse them, before the terminal is taken
    interactive.show(lambda: screens)


COMMANDS = [each.parser(partial(_print, each)) for each in PRINTING.values() if not each.binary]
COMMANDS += [each.parser(partial(_draw, each)) for each in DRAWING if each.local]
